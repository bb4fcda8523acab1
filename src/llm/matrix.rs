//! A quantized weight matrix, where it lies in the mapped file.

use std::ops::Range;
use std::sync::Arc;

use memmap2::Mmap;

use super::kernel::Input;
use super::quant::{Quant, decode};
use crate::base::error::{Error, Result};

pub(super) struct Matrix {
    file: Arc<Mmap>,
    range: Range<usize>,
    quant: Quant,
    width: usize,
}

impl Matrix {
    pub(super) fn new(file: Arc<Mmap>, range: Range<usize>, quant: Quant, width: usize) -> Self {
        Self { file, range, quant, width }
    }

    pub(super) fn first_rows(self, count: usize) -> Self {
        Self { range: self.range.start..self.range.start + count * self.quant.row_bytes(self.width), ..self }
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
    pub(super) fn apply(&self, input: &Input) -> Vec<f32> {
        input.product(self.quant, self.bytes())
    }
}
