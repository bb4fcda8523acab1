//! The product that all the vector kernels share.
//!
//! The lanes of a vector hold rows, and four activations at a time are broadcast across them. Lanes never mix, and no
//! work is spent on padding, whatever the number of positions. Turning the rows is paid for once for all positions.

// A tile's indexes run over several arrays at once, and plain loops are what the compiler reliably keeps in registers.
#![allow(clippy::needless_range_loop)]

use bytemuck::{Zeroable, cast, cast_slice};

use super::activations::Activations;
use super::quant::{BLOCK, Quant};
use super::routines::TASK_ROWS;
use super::simd::Simd;
use super::unpack::{self, PAIR_BIASES, Unpacked};

const CACHE_LINE: usize = 64;

/// Makes an instruction set's `Routines`, with a tile of so many vectors of rows by so many positions.
/// It must be called in an `unsafe` block, having seen that the processor has `$features`.
macro_rules! routines {
    ($name:literal, $features:literal, $simd:expr, $vectors:literal x $positions:literal) => {{
        use super::activations::Activations;
        use super::quant::{BLOCK, Quant};
        use super::tiled;

        #[target_feature(enable = $features)]
        fn quantize(activations: &mut Activations, source: &[f32; BLOCK]) {
            tiled::quantize($simd, activations, source);
        }

        #[target_feature(enable = $features)]
        fn task(quant: Quant, weights: &[u8], activations: &[Activations], output: &mut [&mut [f32]]) {
            match quant {
                Quant::Q4K => tiled::task::<_, false, $vectors, $positions>($simd, weights, activations, output),
                Quant::Q6K => tiled::task::<_, true, $vectors, $positions>($simd, weights, activations, output),
            }
        }

        super::routines::Routines::new($name, quantize, task)
    }};
}
pub(super) use routines;

/// Quantizes a block, and works out where this instruction set's sums must start.
#[inline(always)]
pub(super) fn quantize<S: Simd>(simd: S, activations: &mut Activations, source: &[f32; BLOCK]) {
    activations.set(source);
    let mut bytes = [0; BLOCK + 16];
    bytes[..BLOCK].copy_from_slice(cast_slice(&activations.values));
    let zero = simd.splat(0);
    // Here each lane takes 16 values.
    for first in (0..16).step_by(S::LANES) {
        let steps = simd.columns(&bytes[first * 16..], 16);
        // With Q6K's offset taken out, a narrow sum ends within 8 x 32 x 120, just under 2^15.
        let mut starts = zero;
        for step in steps {
            starts = simd.dot(starts, simd.splat_byte(32), simd.sub_bytes(zero, step));
        }
        activations.starts_of_16[first..][..S::LANES].copy_from_slice(cast_slice(&[starts]));

        if S::PAIRED {
            // What the pairs give for weights of zero, less the biases' own product, which the rows take out.
            let partners = simd.columns(&bytes[first * 16 + 16..], 16);
            let mut excess = simd.splat(-16 * i32::from(PAIR_BIASES[0]) * i32::from(PAIR_BIASES[1]));
            for step in 0..4 {
                let unsigned = simd.add_bytes(simd.splat_byte(PAIR_BIASES[0]), partners[step]);
                excess = simd.dot(excess, unsigned, simd.add_bytes(simd.splat_byte(PAIR_BIASES[1]), steps[step]));
            }
            for lane in (0..S::LANES).step_by(2) {
                activations.starts_of_32[(first + lane) / 2] = -cast_slice::<_, i32>(&[excess])[lane];
            }
        }
    }
}

/// Rows are read a block at a time, which the hardware cannot foresee, so the next ones are fetched meanwhile. That is
/// done a little at a time, because a burst of requests would hold up the arithmetic.
struct Ahead {
    next: *const u8,
    /// Bytes for each advance.
    pace: usize,
}

impl Ahead {
    /// Whether to advance with each run, or only with each tile: short vectors make for few rows and quick runs.
    const fn each_run<S: Simd>() -> bool {
        S::LANES >= 16
    }

    #[inline(always)]
    fn advance(&mut self, simd: impl Simd) {
        simd.prefetch(self.next);
        let mut offset = CACHE_LINE;
        while offset < self.pace {
            simd.prefetch(self.next.wrapping_add(offset));
            offset += CACHE_LINE;
        }
        self.next = self.next.wrapping_add(self.pace);
    }
}

/// Up to `TASK_ROWS` rows against every position.
#[inline(always)]
pub(super) fn task<S: Simd, const SIX_BIT: bool, const VECTORS: usize, const POSITIONS: usize>(
    simd: S,
    weights: &[u8],
    activations: &[Activations],
    output: &mut [&mut [f32]],
) {
    const { assert!(TASK_ROWS.is_multiple_of(VECTORS * S::LANES) && !(S::NARROW && S::PAIRED)) };
    let positions = output.len();
    let block_bytes = if SIX_BIT { Quant::Q6K } else { Quant::Q4K }.row_bytes(BLOCK);
    let row_bytes = activations.len() / positions * block_bytes;
    let group_bytes = VECTORS * S::LANES * row_bytes;
    let mut unpacked = [Unpacked::zeroed(); VECTORS];
    let mut sums = vec![[simd.splat(0); VECTORS]; positions];
    let tiles = positions / POSITIONS + positions % POSITIONS;
    let advances = tiles * if Ahead::each_run::<S>() { if SIX_BIT { 16 } else { 8 } } else { 1 };
    let pace = (VECTORS * S::LANES * block_bytes).div_ceil(advances);

    for (group, rows) in weights.chunks(group_bytes).enumerate() {
        let mut ahead = Ahead { next: rows.as_ptr_range().end, pace };
        let mut padded = Vec::new();
        if rows.len() < group_bytes {
            padded.extend_from_slice(rows);
            padded.resize(group_bytes, 0);
        }
        let rows = if padded.is_empty() { rows } else { &padded };
        sums.fill([simd.splat(0); VECTORS]);

        for (block, activations) in activations.chunks(positions).enumerate() {
            for (vector, unpacked) in unpacked.iter_mut().enumerate() {
                let rows = &rows[vector * S::LANES * row_bytes + block * block_bytes..];
                if SIX_BIT {
                    unpack::q6k(simd, rows, row_bytes, unpacked);
                } else {
                    unpack::q4k(simd, rows, row_bytes, unpacked);
                }
            }
            let ((whole, rest), (whole_sums, rest_sums)) = (activations.as_chunks(), sums.as_chunks_mut());
            for (activations, sums) in whole.iter().zip(whole_sums) {
                tile::<S, SIX_BIT, VECTORS, POSITIONS>(simd, &unpacked, activations, sums, &mut ahead);
            }
            for (activations, sums) in rest.as_chunks().0.iter().zip(rest_sums.as_chunks_mut().0) {
                tile::<S, SIX_BIT, VECTORS, 1>(simd, &unpacked, activations, sums, &mut ahead);
            }
        }
        for (output, sums) in output.iter_mut().zip(&sums) {
            for (value, &sum) in output[group * VECTORS * S::LANES..].iter_mut().zip(cast_slice::<_, f32>(sums)) {
                *value = sum;
            }
        }
    }
}

/// Adds one block's products to `sums`, for as many rows and positions as stay in registers.
#[inline(always)]
fn tile<S: Simd, const SIX_BIT: bool, const VECTORS: usize, const POSITIONS: usize>(
    simd: S,
    rows: &[Unpacked<S::Vector>; VECTORS],
    activations: &[Activations; POSITIONS],
    sums: &mut [[S::Vector; VECTORS]; POSITIONS],
    ahead: &mut Ahead,
) {
    let zero = simd.splat(0);
    if !Ahead::each_run::<S>() {
        ahead.advance(simd);
    }
    let mut totals = [[zero; VECTORS]; POSITIONS];
    if !SIX_BIT && S::PAIRED {
        for v in 0..VECTORS {
            for p in 0..POSITIONS {
                totals[p][v] = rows[v].start;
            }
        }
    }
    // A run of Q4K fits a narrow sum too: 16 x 15 x 120 is under 2^15.
    let steps = if SIX_BIT { 4 } else { 8 };
    for run in 0..BLOCK / 4 / steps {
        if Ahead::each_run::<S>() {
            ahead.advance(simd);
        }
        let mut dots = [[zero; VECTORS]; POSITIONS];
        for p in 0..POSITIONS {
            if SIX_BIT {
                dots[p] = [simd.splat(activations[p].starts_of_16[run]); VECTORS];
            } else if S::PAIRED {
                dots[p] = [simd.splat(activations[p].starts_of_32[run]); VECTORS];
            }
        }
        // Spelled out because the compiler finds a loop this large not worth unrolling.
        let first = run * steps;
        if SIX_BIT {
            two_steps(simd, false, [first, first + 1], rows, activations, &mut dots);
            two_steps(simd, false, [first + 2, first + 3], rows, activations, &mut dots);
        } else {
            two_steps(simd, S::PAIRED, [first, first + 4], rows, activations, &mut dots);
            two_steps(simd, S::PAIRED, [first + 1, first + 5], rows, activations, &mut dots);
            two_steps(simd, S::PAIRED, [first + 2, first + 6], rows, activations, &mut dots);
            two_steps(simd, S::PAIRED, [first + 3, first + 7], rows, activations, &mut dots);
        }
        for v in 0..VECTORS {
            for p in 0..POSITIONS {
                totals[p][v] = simd.add_scaled(totals[p][v], dots[p][v], rows[v].run_scales[run]);
            }
        }
    }
    for p in 0..POSITIONS {
        let run_sums: &[i32] = cast_slice(&activations[p].sums);
        let scale = simd.splat(cast(activations[p].scale));
        for v in 0..VECTORS {
            let mut value = simd.mul(simd.float(totals[p][v]), rows[v].scale);
            if !SIX_BIT {
                let mut offset = zero;
                for pair in 0..4 {
                    offset = simd.dot_words(offset, rows[v].minimums[pair], simd.splat(run_sums[pair]));
                }
                value = simd.mul_sub(simd.float(offset), rows[v].minimum_scale, value);
            }
            sums[p][v] = simd.mul_add(value, scale, sums[p][v]);
        }
    }
}

/// Adds eight weights' products to `dots`.
#[inline(always)]
fn two_steps<S: Simd, const VECTORS: usize, const POSITIONS: usize>(
    simd: S,
    paired: bool,
    [first, second]: [usize; 2],
    rows: &[Unpacked<S::Vector>; VECTORS],
    activations: &[Activations; POSITIONS],
    dots: &mut [[S::Vector; VECTORS]; POSITIONS],
) {
    if paired {
        for p in 0..POSITIONS {
            let values: &[i32] = cast_slice(&activations[p].values);
            let (a, b) = (simd.splat(values[first]), simd.splat(values[second]));
            for v in 0..VECTORS {
                let steps = &rows[v].steps;
                dots[p][v] = simd.dot(dots[p][v], simd.add_bytes(steps[first], b), simd.add_bytes(steps[second], a));
            }
        }
    } else {
        for step in [first, second] {
            for p in 0..POSITIONS {
                let values = simd.splat(cast_slice(&activations[p].values)[step]);
                for v in 0..VECTORS {
                    dots[p][v] = simd.dot(dots[p][v], rows[v].steps[step], values);
                }
            }
        }
    }
}
