//! A matrix product for x86 processors with AVX2, on GGML's Q4K and Q6K blocks.
//!
//! candle's tiled kernels need a second, repacked copy of the weights. This one reads the blocks where they lie in the
//! mapped file, so loading costs nothing and memory is not doubled. It tiles the activations instead: the eight lanes
//! of a vector hold eight positions, and four weights at a time are broadcast across them. Lanes never mix and each
//! row is summed in one fixed order, so a position's result depends on neither its batch nor the thread count.

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast, pod_read_unaligned};
use rayon::prelude::*;

use super::quant::{BLOCK, Quant};

/// Positions in one vector.
const LANES: usize = 8;
/// Rows in one task. Their unpacked blocks stay in the L1 cache while every position passes over them.
const TASK_ROWS: usize = 32;

/// Proof that this processor has the instructions that the kernel uses.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        (present && is_x86_feature_detected!("f16c")).then_some(Self(()))
    }

    /// Multiplies each `width`-long position of `input` by every row of `weights`.
    pub(super) fn product(self, quant: Quant, weights: &[u8], width: usize, input: &[f32]) -> Vec<f32> {
        let blocks = width.div_ceil(BLOCK);
        let row_bytes = quant.row_bytes(width);
        let (rows, positions) = (weights.len() / row_bytes, input.len() / width);
        let groups = positions.div_ceil(LANES);

        let mut tiles = vec![Activations::zeroed(); blocks * groups];
        tiles.par_iter_mut().enumerate().for_each(|(index, tile)| {
            let (block, group) = (index / groups, index % groups);
            for (lane, position) in input.chunks(width).skip(group * LANES).take(LANES).enumerate() {
                // SAFETY: `self` exists only if the processor has these features.
                unsafe { tile.set_lane(lane, &position[block * BLOCK..width.min((block + 1) * BLOCK)]) };
            }
        });

        let mut output = vec![0.0; positions * rows];
        let mut pieces: Vec<_> = output.chunks_mut(rows).map(|position| position.chunks_mut(TASK_ROWS)).collect();
        let tasks: Vec<(&[u8], Vec<&mut [f32]>)> = weights
            .chunks(TASK_ROWS * row_bytes)
            .map(|weights| (weights, pieces.iter_mut().filter_map(Iterator::next).collect()))
            .collect();
        tasks.into_par_iter().for_each(|(weights, mut output)| {
            // SAFETY: as above.
            unsafe {
                match quant {
                    Quant::Q4K => task::<false>(weights, blocks, &tiles, &mut output),
                    Quant::Q6K => task::<true>(weights, blocks, &tiles, &mut output),
                }
            }
        });
        output
    }
}

/// One block of eight positions, quantized to 8 bits with a scale for each position.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(32))]
struct Activations {
    /// Four consecutive values of each position.
    values: [[[i8; 4]; LANES]; BLOCK / 4],
    /// Sums of runs of 16 and of 32 values, paired for `madd`, from which the weights' offsets are taken out.
    sums_of_16: [[[i16; 2]; LANES]; 8],
    sums_of_32: [[[i16; 2]; LANES]; 4],
    scales: [f32; LANES],
}

impl Activations {
    #[target_feature(enable = "avx2,fma,f16c")]
    fn set_lane(&mut self, lane: usize, source: &[f32]) {
        let mut padded = [0.0; BLOCK];
        padded[..source.len()].copy_from_slice(source);
        // The bits of non-negative floats order as the floats do, and an integer maximum vectorizes.
        let largest = f32::from_bits(padded.iter().map(|value| value.abs().to_bits()).fold(0, u32::max));
        self.scales[lane] = largest / 127.0;
        let factor = _mm256_set1_ps(if largest > 1e-30 { 127.0 / largest } else { 0.0 });
        let padded: [[[f32; 8]; 2]; 16] = cast(padded);
        for (run, [first, second]) in padded.into_iter().enumerate() {
            let first: [__m128i; 2] = cast(_mm256_cvtps_epi32(_mm256_mul_ps(cast(first), factor)));
            let second: [__m128i; 2] = cast(_mm256_cvtps_epi32(_mm256_mul_ps(cast(second), factor)));
            let bytes = _mm_packs_epi16(_mm_packs_epi32(first[0], first[1]), _mm_packs_epi32(second[0], second[1]));
            for (step, four) in cast::<_, [[i8; 4]; 4]>(bytes).into_iter().enumerate() {
                self.values[run * 4 + step][lane] = four;
            }
            let sum: i16 = cast::<_, [i8; 16]>(bytes).into_iter().map(i16::from).sum();
            self.sums_of_16[run / 2][lane][run % 2] = sum;
            self.sums_of_32[run / 4][lane][run / 2 % 2] += sum;
        }
    }
}

/// One block of one row, with a byte for each weight.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(32))]
struct Unpacked {
    values: [i32; BLOCK / 4],
    /// Each run's 16-bit scale, twice over.
    run_scales: [i32; 16],
    /// The runs' 16-bit offsets, in pairs.
    run_offsets: [i32; 8],
    scale: f32,
    offset_scale: f32,
}

impl Unpacked {
    /// Q4K: two f16 scales, eight 6-bit scales and eight 6-bit minimums in 12 bytes, then 256 nibbles.
    #[inline]
    #[target_feature(enable = "avx2,fma,f16c")]
    fn read_q4k(&mut self, block: &[u8]) {
        let [halves, a, b, c]: [u32; 4] = pod_read_unaligned(&block[..16]);
        [self.scale, self.offset_scale, _, _] = cast(_mm_cvtph_ps(_mm_cvtsi32_si128(halves as i32)));
        let (six, four, two) = (0x3f3f_3f3f, 0x0f0f_0f0f, 0x3030_3030);
        let scales = _mm256_cvtepu8_epi32(cast([a & six, (c & four) | ((a >> 2) & two), 0, 0]));
        let minimums = _mm_cvtepu8_epi16(cast([b & six, ((c >> 4) & four) | ((b >> 2) & two), 0, 0]));
        let doubled: [i32; 8] = cast(_mm256_or_si256(scales, _mm256_slli_epi32::<16>(scales)));
        self.run_scales[..8].copy_from_slice(&doubled);
        self.run_offsets[..4].copy_from_slice(&cast::<_, [i32; 4]>(minimums));

        let nibble = _mm256_set1_epi8(0x0f);
        let values: &mut [[__m256i; 2]; 4] = bytemuck::cast_mut(&mut self.values);
        for (index, pair) in values.iter_mut().enumerate() {
            let packed: __m256i = pod_read_unaligned(&block[16 + index * 32..][..32]);
            *pair = [_mm256_and_si256(packed, nibble), _mm256_and_si256(_mm256_srli_epi16::<4>(packed), nibble)];
        }
    }

    /// Q6K: 256 low nibbles, 256 high bit pairs, sixteen signed scales and an f16 scale. Values are stored plus 32.
    #[inline]
    #[target_feature(enable = "avx2,fma,f16c")]
    fn read_q6k(&mut self, block: &[u8]) {
        let half = u16::from_le_bytes([block[208], block[209]]);
        self.scale = _mm_cvtss_f32(_mm_cvtph_ps(_mm_cvtsi32_si128(half.into())));
        self.offset_scale = 32.0 * self.scale;
        let scales = _mm256_cvtepi8_epi16(pod_read_unaligned(&block[192..208]));
        self.run_offsets = cast(scales);
        let ordered = _mm256_permute4x64_epi64::<0b11_01_10_00>(scales);
        self.run_scales = cast([_mm256_unpacklo_epi16(ordered, ordered), _mm256_unpackhi_epi16(ordered, ordered)]);

        let (nibble, top) = (_mm256_set1_epi8(0x0f), _mm256_set1_epi8(0x30));
        let join = |low, high| _mm256_or_si256(_mm256_and_si256(low, nibble), _mm256_and_si256(high, top));
        let values: &mut [[__m256i; 4]; 2] = bytemuck::cast_mut(&mut self.values);
        for (index, half) in values.iter_mut().enumerate() {
            let [a, b]: [__m256i; 2] = pod_read_unaligned(&block[index * 64..][..64]);
            let high: __m256i = pod_read_unaligned(&block[128 + index * 32..][..32]);
            *half = [
                join(a, _mm256_slli_epi16::<4>(high)),
                join(b, _mm256_slli_epi16::<2>(high)),
                join(_mm256_srli_epi16::<4>(a), high),
                join(_mm256_srli_epi16::<4>(b), _mm256_srli_epi16::<2>(high)),
            ];
        }
    }
}

/// Up to `TASK_ROWS` rows against every position.
#[target_feature(enable = "avx2,fma,f16c")]
fn task<const SIX_BIT: bool>(weights: &[u8], blocks: usize, tiles: &[Activations], output: &mut [&mut [f32]]) {
    let block_bytes = if SIX_BIT { Quant::Q6K } else { Quant::Q4K }.row_bytes(BLOCK);
    let groups = tiles.len() / blocks;
    let mut sums = vec![[_mm256_setzero_ps(); TASK_ROWS]; groups];
    let mut unpacked = [Unpacked::zeroed(); TASK_ROWS];
    let mut ahead = weights.as_ptr_range().end;
    for (block, tiles) in tiles.chunks(groups).enumerate() {
        for (row, unpacked) in weights.chunks_exact(blocks * block_bytes).zip(&mut unpacked) {
            // Rows are read a block at a time, which the hardware cannot foresee, so fetch the next task's meanwhile.
            for line in 0..block_bytes.div_ceil(64) {
                _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(line * 64).cast());
            }
            ahead = ahead.wrapping_add(block_bytes);
            let bytes = &row[block * block_bytes..][..block_bytes];
            if SIX_BIT { unpacked.read_q6k(bytes) } else { unpacked.read_q4k(bytes) }
        }
        let (tile_pairs, last_tile) = tiles.as_chunks::<2>();
        let (sum_pairs, last_sum) = sums.as_chunks_mut::<2>();
        for (tiles, sums) in tile_pairs.iter().zip(sum_pairs) {
            accumulate::<SIX_BIT, 2, 2>(&unpacked, tiles, sums);
        }
        if let (Some(tile), Some(sum)) = (last_tile.first_chunk(), last_sum.first_chunk_mut()) {
            accumulate::<SIX_BIT, 4, 1>(&unpacked, tile, sum);
        }
    }
    let sums: &[[[f32; LANES]; TASK_ROWS]] = bytemuck::cast_slice(&sums);
    for (position, output) in output.iter_mut().enumerate() {
        for (value, lanes) in output.iter_mut().zip(&sums[position / LANES]) {
            *value = lanes[position % LANES];
        }
    }
}

/// Adds one block's products to `sums`, `ROWS` rows by `GROUPS` vectors at a time so that they stay in registers.
#[inline(never)]
#[target_feature(enable = "avx2,fma,f16c")]
fn accumulate<const SIX_BIT: bool, const ROWS: usize, const GROUPS: usize>(
    unpacked: &[Unpacked; TASK_ROWS],
    tiles: &[Activations; GROUPS],
    sums: &mut [[__m256; TASK_ROWS]; GROUPS],
) {
    // As many steps as a 16-bit sum can take: 8 x 2 x 15 x 127 and 2 x 2 x 63 x 127 are both just under 2^15.
    let (steps, spans_per_run) = if SIX_BIT { (2, 2) } else { (8, 1) };
    let zero = [[_mm256_setzero_si256(); GROUPS]; ROWS];
    for (index, rows) in unpacked.as_chunks::<ROWS>().0.iter().enumerate() {
        let mut wide = zero;
        for span in 0..BLOCK / 4 / steps {
            let mut narrow = zero;
            for step in span * steps..(span + 1) * steps {
                for r in 0..ROWS {
                    let weights = _mm256_set1_epi32(rows[r].values[step]);
                    for g in 0..GROUPS {
                        let products = _mm256_maddubs_epi16(weights, cast(tiles[g].values[step]));
                        narrow[r][g] = _mm256_add_epi16(narrow[r][g], products);
                    }
                }
            }
            for r in 0..ROWS {
                let scale = _mm256_set1_epi32(rows[r].run_scales[span / spans_per_run]);
                for g in 0..GROUPS {
                    wide[r][g] = _mm256_add_epi32(wide[r][g], _mm256_madd_epi16(narrow[r][g], scale));
                }
            }
        }
        for (r, row) in rows.iter().enumerate() {
            for (g, tile) in tiles.iter().enumerate() {
                let run_sums: &[_] = if SIX_BIT { &tile.sums_of_16 } else { &tile.sums_of_32 };
                let mut offset = _mm256_setzero_si256();
                for (&run_sum, &pair) in run_sums.iter().zip(&row.run_offsets) {
                    offset = _mm256_add_epi32(offset, _mm256_madd_epi16(cast(run_sum), _mm256_set1_epi32(pair)));
                }
                let value = _mm256_mul_ps(_mm256_cvtepi32_ps(wide[r][g]), _mm256_set1_ps(row.scale));
                let value = _mm256_fnmadd_ps(_mm256_cvtepi32_ps(offset), _mm256_set1_ps(row.offset_scale), value);
                let sum = &mut sums[g][index * ROWS + r];
                *sum = _mm256_fmadd_ps(value, cast(tile.scales), *sum);
            }
        }
    }
}
