//! To and from quantized blocks, by candle.

use std::borrow::Cow;

use candle_core::quantized::{GgmlDType, QStorage, QTensor};
use candle_core::{Device, Tensor};

use super::candle_failed;
pub(super) use super::kernel::{BLOCK, Quant};
use crate::base::error::Result;

impl Quant {
    pub(super) fn dtype(self) -> GgmlDType {
        match self {
            Self::Q4K => GgmlDType::Q4K,
            Self::Q6K => GgmlDType::Q6K,
        }
    }

    /// Quantizes rows of `width` values.
    pub(super) fn encode(self, values: &[f32], width: usize) -> Result<Vec<u8>> {
        let encode = || {
            let rows = Tensor::from_slice(values, (values.len() / width, width), &Device::Cpu)?;
            let padded = rows.pad_with_zeros(1, 0, width.next_multiple_of(BLOCK) - width)?;
            Ok(QTensor::quantize(&padded, self.dtype())?.data()?.into_owned())
        };
        encode().map_err(candle_failed)
    }
}

/// The values held by whole blocks of any GGML type.
pub(super) fn decode(dtype: GgmlDType, bytes: &[u8]) -> Result<Vec<f32>> {
    let count = bytes.len() / dtype.type_size() * dtype.block_size();
    let blocks = QStorage::from_data(Cow::Borrowed(bytes), &Device::Cpu, dtype);
    blocks.and_then(|blocks| QTensor::new(blocks, count)?.dequantize(&Device::Cpu)?.to_vec1()).map_err(candle_failed)
}
