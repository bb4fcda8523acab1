//! One block of one position, quantized to 8 bits.

use bytemuck::Zeroable;

use super::quant::BLOCK;

/// The largest quantized value. It is short of 127 so that a value plus a 4-bit weight still fits in a byte, which
/// pairing needs: see `Simd::PAIRED`.
pub(super) const LIMIT: i8 = 120;
/// A block with nothing larger than this is taken for zeros, since scaling it up could overflow.
pub(super) const TINY: f32 = 1e-30;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Activations {
    pub values: [i8; BLOCK],
    /// What a vector kernel starts each run's sum from, against Q6K and against Q4K. They cancel its excess.
    pub starts_of_16: [i32; 16],
    pub starts_of_32: [i32; 8],
    /// Sums of runs of 32 values, by which Q4K's minimums are multiplied.
    pub sums: [i16; 8],
    pub scale: f32,
}

impl Activations {
    /// Sets all but the starts. Inlined so that it is vectorized with the instructions of the kernel that calls it.
    #[inline(always)]
    pub(super) fn set(&mut self, source: &[f32; BLOCK]) {
        // Adding this leaves the nearest integer in the low bits of the mantissa.
        const ROUNDER: f32 = 12_582_912.0;
        // The bits of non-negative floats order as the floats do, and an integer maximum vectorizes.
        let mut largest = 0;
        for value in source {
            largest = value.abs().to_bits().max(largest);
        }
        let largest = f32::from_bits(largest);
        // If this is not finite, neither are the products, so an overflow earlier on is not hidden.
        self.scale = largest / f32::from(LIMIT);
        if largest > TINY && largest.is_finite() {
            let factor = f32::from(LIMIT) / largest;
            for (byte, value) in self.values.iter_mut().zip(source) {
                *byte = (value * factor + ROUNDER).to_bits() as i8;
            }
        } else {
            self.values = [0; BLOCK];
        }
        for (sum, run) in self.sums.iter_mut().zip(self.values.as_chunks::<32>().0) {
            *sum = run.iter().map(|&value| i16::from(value)).sum();
        }
    }
}
