//! The kernel for any processor, in safe Rust.
//!
//! Each run's scale is multiplied into its weights, which leaves one long dot product of 16-bit numbers: a loop that
//! compilers vectorize, even for SSE2.

use super::activations::Activations;
use super::quant::{BLOCK, Quant, half, scale_and_minimum};
use super::routines::Routines;

// SAFETY: both are safe functions.
pub(super) const ROUTINES: Routines = unsafe { Routines::new("portable", Activations::set, task) };

/// One block of one row.
#[derive(Clone)]
struct Unpacked {
    values: [i16; BLOCK],
    minimums: [i16; 8],
    scale: f32,
    minimum_scale: f32,
}

impl Unpacked {
    fn read_q4k(&mut self, block: &[u8]) {
        (self.scale, self.minimum_scale) = (half(block), half(&block[2..]));
        for (run, values) in self.values.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let (scale, minimum) = scale_and_minimum(block, run);
            self.minimums[run] = minimum.into();
            for (value, &byte) in values.iter_mut().zip(&block[16 + run / 2 * 32..][..32]) {
                *value = (i16::from(byte) >> (run % 2 * 4) & 15) * i16::from(scale);
            }
        }
    }

    fn read_q6k(&mut self, block: &[u8]) {
        self.scale = half(&block[208..]);
        for (run, values) in self.values.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let scale = i16::from(block[192 + run] as i8);
            let lows = &block[run / 8 * 64 + run % 4 * 16..][..16];
            let highs = &block[128 + run / 8 * 32 + run % 2 * 16..][..16];
            for ((value, &low), &high) in values.iter_mut().zip(lows).zip(highs) {
                let (low, high) = (i16::from(low) >> (run / 4 % 2 * 4) & 15, i16::from(high) >> (run / 2 % 4 * 2) & 3);
                *value = ((high << 4 | low) - 32) * scale;
            }
        }
    }
}

fn dot<const N: usize>(a: &[i16; N], b: &[i16; N]) -> f32 {
    // It cannot overflow, and wrapping keeps it vectorized in builds that check.
    a.iter().zip(b).fold(0_i32, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b))) as f32
}

fn task(quant: Quant, weights: &[u8], activations: &[Activations], output: &mut [&mut [f32]]) {
    let block_bytes = quant.row_bytes(BLOCK);
    let row_bytes = activations.len() / output.len() * block_bytes;
    let empty = Unpacked { values: [0; BLOCK], minimums: [0; 8], scale: 0.0, minimum_scale: 0.0 };
    let mut unpacked = vec![empty; weights.len() / row_bytes];
    for (block, activations) in activations.chunks(output.len()).enumerate() {
        for (unpacked, row) in unpacked.iter_mut().zip(weights.chunks(row_bytes)) {
            match quant {
                Quant::Q4K => unpacked.read_q4k(&row[block * block_bytes..]),
                Quant::Q6K => unpacked.read_q6k(&row[block * block_bytes..]),
            }
        }
        for (position, sums) in activations.iter().zip(&mut *output) {
            let values = position.values.map(i16::from);
            for (sum, row) in sums.iter_mut().zip(&unpacked) {
                let mut value = dot(&row.values, &values) * row.scale;
                if quant == Quant::Q4K {
                    value = (-dot(&row.minimums, &position.sums)).mul_add(row.minimum_scale, value);
                }
                *sum = value.mul_add(position.scale, *sum);
            }
        }
    }
}
