//! A quantized weight matrix, and the choice of kernel that multiplies by it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use candle_core::quantized::{GgmlDType, QMatMul, QStorage, QTensor};
use candle_core::{Device, Module, Tensor};
use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::candle_failed;
use crate::error::{Error, Result};

/// Weights in one quantized block. Rows are padded with zeros to a whole number of blocks.
pub(super) const BLOCK: usize = 256;

/// The two block types that have fast kernels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Quant {
    Q4K,
    Q6K,
}

impl Quant {
    pub(super) fn dtype(self) -> GgmlDType {
        match self {
            Self::Q4K => GgmlDType::Q4K,
            Self::Q6K => GgmlDType::Q6K,
        }
    }

    #[inline]
    pub(super) fn row_bytes(self, width: usize) -> usize {
        let block_bytes = match self {
            Self::Q4K => 144,
            Self::Q6K => 210,
        };
        width.div_ceil(BLOCK) * block_bytes
    }

    /// Quantizes rows of `width` values.
    pub(super) fn encode(self, values: &[f32], width: usize) -> Result<Vec<u8>> {
        let blocks = padded(values, width).and_then(|rows| QTensor::quantize(&rows, self.dtype()));
        blocks.and_then(|blocks| Ok(blocks.data()?.into_owned())).map_err(candle_failed)
    }
}

/// The values held by whole blocks of any GGML type.
pub(super) fn decode(dtype: GgmlDType, bytes: &[u8]) -> Result<Vec<f32>> {
    let count = bytes.len() / dtype.type_size() * dtype.block_size();
    tensor(dtype, bytes, &[count]).and_then(|blocks| blocks.dequantize(&Device::Cpu)?.to_vec1()).map_err(candle_failed)
}

fn tensor(dtype: GgmlDType, bytes: &[u8], shape: &[usize]) -> candle_core::Result<QTensor> {
    QTensor::new(QStorage::from_data(Cow::Borrowed(bytes), &Device::Cpu, dtype)?, shape)
}

fn padded(values: &[f32], width: usize) -> candle_core::Result<Tensor> {
    let rows = Tensor::from_slice(values, (values.len() / width, width), &Device::Cpu)?;
    rows.pad_with_zeros(1, 0, width.next_multiple_of(BLOCK) - width)
}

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
