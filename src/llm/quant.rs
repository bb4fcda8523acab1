//! The block types that weights are stored in.

use std::borrow::Cow;

use candle_core::quantized::{GgmlDType, QStorage, QTensor};
use candle_core::{Device, Tensor};
use serde::{Deserialize, Serialize};

use super::candle_failed;
use crate::base::error::Result;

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

pub(super) fn tensor(dtype: GgmlDType, bytes: &[u8], shape: &[usize]) -> candle_core::Result<QTensor> {
    QTensor::new(QStorage::from_data(Cow::Borrowed(bytes), &Device::Cpu, dtype)?, shape)
}

pub(super) fn padded(values: &[f32], width: usize) -> candle_core::Result<Tensor> {
    let rows = Tensor::from_slice(values, (values.len() / width, width), &Device::Cpu)?;
    rows.pad_with_zeros(1, 0, width.next_multiple_of(BLOCK) - width)
}
