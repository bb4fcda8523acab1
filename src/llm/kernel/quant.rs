//! GGML's Q4K and Q6K blocks.

use serde::{Deserialize, Serialize};

/// Weights in one quantized block. Rows are padded with zeros to a whole number of blocks.
pub(crate) const BLOCK: usize = 256;

/// The two block types that have kernels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Quant {
    /// Two f16 scales, eight 6-bit scales and eight 6-bit minimums in 12 bytes, then 256 nibbles.
    Q4K,
    /// 256 low nibbles, 256 high bit pairs, sixteen signed scales and an f16 scale. Values are stored plus 32.
    Q6K,
}

impl Quant {
    /// The size of a row of `width` weights.
    #[inline]
    pub(crate) const fn row_bytes(self, width: usize) -> usize {
        let block_bytes = match self {
            Self::Q4K => 144,
            Self::Q6K => 210,
        };
        width.div_ceil(BLOCK) * block_bytes
    }
}

/// The little-endian f16 that `bytes` start with.
pub(super) fn half(bytes: &[u8]) -> f32 {
    let bits = u32::from(u16::from_le_bytes([bytes[0], bytes[1]]));
    let size = match bits & 0x7fff {
        subnormal @ ..0x400 => subnormal as f32 / (1 << 24) as f32,
        normal @ ..0x7c00 => f32::from_bits((normal << 13) + ((127 - 15) << 23)),
        other => f32::from_bits(other << 13 | 0x7f80_0000),
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// The scale and the minimum of one of a Q4K block's eight runs of 32 weights.
pub(super) fn scale_and_minimum(block: &[u8], run: usize) -> (u8, u8) {
    let packed = &block[4..16];
    if run < 4 {
        (packed[run] & 63, packed[run + 4] & 63)
    } else {
        (packed[run + 4] & 15 | packed[run - 4] >> 6 << 4, packed[run + 4] >> 4 | packed[run] >> 6 << 4)
    }
}
