//! One block of a vector's worth of rows, turned so that each lane holds a row.

use bytemuck::Zeroable;

use super::activations::LIMIT;
use super::quant::BLOCK;
use super::simd::Simd;

/// Added to the first and the second weight of a pair, so that with any activation added they fit an unsigned and a
/// signed byte.
pub(super) const PAIR_BIASES: [i8; 2] = [LIMIT, LIMIT - i8::MAX - 1];

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Unpacked<V> {
    /// Four consecutive weights of each row.
    pub steps: [V; BLOCK / 4],
    /// Q4K uses the first eight.
    pub run_scales: [V; 16],
    /// Q4K's, as pairs of 16-bit numbers.
    pub minimums: [V; 4],
    /// What the block's integer total starts from. It cancels the products of paired weights with each other.
    pub start: V,
    pub scale: V,
    pub minimum_scale: V,
}

/// The bits of `mask` in each byte of `vector`, after a shift to the right by `bits`, or to the left if negative.
#[inline(always)]
fn field<S: Simd>(simd: S, vector: S::Vector, bits: i32, mask: i8) -> S::Vector {
    let shifted = if bits < 0 { simd.shift_left(vector, -bits) } else { simd.shift_right(vector, bits) };
    simd.and(shifted, simd.splat_byte(mask))
}

/// One of each lane's bytes, with its sign, in the form that [`Simd::add_scaled`] takes.
#[inline(always)]
fn run_scale<S: Simd>(simd: S, bytes: S::Vector, index: usize) -> S::Vector {
    let scale = simd.shift_right(simd.shift_left(bytes, 24 - 8 * index as i32), 24);
    if S::NARROW { simd.or(simd.and(scale, simd.splat(0xffff)), simd.shift_left(scale, 16)) } else { scale }
}

/// `rows` starts at the first row's block, and the other rows' are `stride` apart.
#[inline(always)]
pub(super) fn q4k<S: Simd>(simd: S, rows: &[u8], stride: usize, out: &mut Unpacked<S::Vector>) {
    let [halves, a, b, c] = simd.columns(rows, stride);
    (out.scale, out.minimum_scale) = (simd.widen(halves), simd.widen(simd.shift_right(halves, 16)));
    let scales = [field(simd, a, 0, 0x3f), simd.or(field(simd, c, 0, 0x0f), field(simd, a, 2, 0x30))];
    let minimums = [field(simd, b, 0, 0x3f), simd.or(field(simd, c, 4, 0x0f), field(simd, b, 2, 0x30))];
    for run in 0..8 {
        out.run_scales[run] = run_scale(simd, scales[run / 4], run % 4);
    }
    for pair in 0..4 {
        let two = simd.shift_right(minimums[pair / 2], pair as i32 % 2 * 16);
        let second = simd.and(simd.shift_left(two, 8), simd.splat(0xff_0000));
        out.minimums[pair] = simd.or(simd.and(two, simd.splat(0xff)), second);
    }

    let zero = simd.splat(0);
    let mut excess = zero;
    // The same 32 bytes hold one run in their low nibbles and the next in their high ones.
    for (index, runs) in out.steps.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let firsts = simd.columns(&rows[16 + index * 32..], stride);
        let seconds = simd.columns(&rows[32 + index * 32..], stride);
        for nibble in 0..2 {
            let mut products = zero;
            for step in 0..4 {
                let mut first = field(simd, firsts[step], 4 * nibble as i32, 0x0f);
                let mut second = field(simd, seconds[step], 4 * nibble as i32, 0x0f);
                if S::PAIRED {
                    first = simd.add_bytes(first, simd.splat_byte(PAIR_BIASES[0]));
                    second = simd.add_bytes(second, simd.splat_byte(PAIR_BIASES[1]));
                    products = simd.dot(products, first, second);
                }
                (runs[nibble * 8 + step], runs[nibble * 8 + step + 4]) = (first, second);
            }
            if S::PAIRED {
                excess = simd.add_scaled(excess, products, out.run_scales[index * 2 + nibble]);
            }
        }
    }
    out.start = simd.add_scaled(zero, excess, simd.splat(-1));
}

/// As [`q4k`]. The weights keep their offset of 32, which the activations' starts take out.
#[inline(always)]
pub(super) fn q6k<S: Simd>(simd: S, rows: &[u8], stride: usize, out: &mut Unpacked<S::Vector>) {
    // The scale is the block's last two bytes, and nothing past them may be read.
    out.scale = simd.widen(simd.shift_right(simd.columns(&rows[194..], stride)[3], 16));
    let scales = simd.columns(&rows[192..], stride);
    for run in 0..16 {
        out.run_scales[run] = run_scale(simd, scales[run / 4], run % 4);
    }
    for piece in 0..4 {
        let (half, side) = (piece / 2, piece % 2);
        let highs = simd.columns(&rows[128 + piece * 16..], stride);
        for quarter in 0..2 {
            let lows = simd.columns(&rows[half * 64 + quarter * 32 + side * 16..], stride);
            for nibble in 0..2 {
                let quarter = nibble * 2 + quarter;
                for step in 0..4 {
                    let low = field(simd, lows[step], 4 * nibble as i32, 0x0f);
                    let high = field(simd, highs[step], 2 * quarter as i32 - 4, 0x30);
                    out.steps[half * 32 + quarter * 8 + side * 4 + step] = simd.or(low, high);
                }
            }
        }
    }
}
