//! A quick comparison with the reference, before a kernel is trusted on a processor that we may never have run on.

use super::quant::{BLOCK, Quant};
use super::reference;
use super::routines::{Input, Routines};

// Enough for a second block, and a whole tile of rows and of positions with some left over.
const ROWS: usize = 33;
const WIDTH: usize = BLOCK + 40;
const POSITIONS: usize = 5;

pub(super) struct Case {
    quant: Quant,
    weights: Vec<u8>,
    input: Vec<f32>,
    expected: Vec<f32>,
}

pub(super) fn cases() -> [Case; 2] {
    let mut state = 1_u32;
    let mut next = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    };
    [Quant::Q4K, Quant::Q6K].map(|quant| {
        let mut weights: Vec<_> = (0..ROWS * quant.row_bytes(WIDTH)).map(|_| next()).collect();
        let mut input: Vec<_> = (0..POSITIONS * WIDTH).map(|_| f32::from(next() as i8) / 7.0).collect();
        // The largest sums there can be.
        weights[..quant.row_bytes(BLOCK)].fill(0xff);
        input[..BLOCK].fill(1.0);
        make_finite(quant, &mut weights);
        let expected = reference::product(quant, &weights, WIDTH, &input);
        Case { quant, weights, input, expected }
    })
}

/// Turns arbitrary bytes into valid blocks, by clearing the top bit of each f16's exponent.
pub(super) fn make_finite(quant: Quant, weights: &mut [u8]) {
    let tops: &[usize] = if quant == Quant::Q4K { &[1, 3] } else { &[209] };
    for block in weights.chunks_mut(quant.row_bytes(BLOCK)) {
        tops.iter().for_each(|&top| block[top] &= !0x40);
    }
}

impl Case {
    /// This is too small to be split, so it stays on the calling thread. That matters: a thread that waited for the
    /// pool could be handed other work that needs the kernel being chosen, and never wake.
    pub(super) fn passes(&self, routines: Routines) -> bool {
        let output = Input::new(routines, WIDTH, &self.input).product(self.quant, &self.weights);
        output.iter().map(|value| value.to_bits()).eq(self.expected.iter().map(|value| value.to_bits()))
    }
}
