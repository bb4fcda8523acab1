//! A quantized weight matrix, and the choice of kernel that multiplies by it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use candle_core::Module;
use candle_core::quantized::QMatMul;
use memmap2::Mmap;

use super::candle_failed;
use super::quant::{BLOCK, Quant, decode, padded, tensor};
use crate::base::error::{Error, Result};

pub(super) struct Matrix {
    file: Arc<Mmap>,
    range: Range<usize>,
    quant: Quant,
    width: usize,
    /// candle's own copy, made only where its kernel is the one in use.
    portable: OnceLock<QMatMul>,
}

impl Matrix {
    pub(super) fn new(file: Arc<Mmap>, range: Range<usize>, quant: Quant, width: usize) -> Self {
        Self { file, range, quant, width, portable: OnceLock::new() }
    }

    fn bytes(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }

    pub(super) fn row(&self, index: usize) -> Result<Vec<f32>> {
        let Some(bytes) = self.bytes().chunks(self.quant.row_bytes(self.width)).nth(index) else {
            return Err(Error::Model(format!("token {index} is outside the model's vocabulary")));
        };
        let mut row = decode(self.quant.dtype(), bytes)?;
        row.truncate(self.width);
        Ok(row)
    }

    /// Multiplies each position of `input` by every row, giving the positions' results one after another.
    pub(super) fn apply(&self, input: &[f32]) -> Result<Vec<f32>> {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = super::avx2::Avx2::detect() {
            return Ok(kernel.product(self.quant, self.bytes(), self.width, input));
        }
        self.apply_portably(input).map_err(candle_failed)
    }

    /// The same product on candle's kernels, which cover Arm and every other processor.
    pub(super) fn apply_portably(&self, input: &[f32]) -> candle_core::Result<Vec<f32>> {
        let kernel = match self.portable.get() {
            Some(kernel) => kernel,
            None => {
                let rows = self.range.len() / self.quant.row_bytes(self.width);
                let weights = tensor(self.quant.dtype(), self.bytes(), &[rows, self.width.next_multiple_of(BLOCK)])?;
                self.portable.get_or_init(|| QMatMul::QTensor(Arc::new(weights)))
            }
        };
        kernel.forward(&padded(input, self.width)?)?.flatten_all()?.to_vec1()
    }
}
