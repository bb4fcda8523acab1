//! The kernels for x86 processors with AVX-512 VNNI.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::routines::Routines;
use super::simd::{Simd, heads, operations};
use super::tiled::routines;

/// Best first.
pub(super) fn detect() -> Vec<Routines> {
    let present = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
    if !(present && is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512vnni")) {
        return Vec::new();
    }
    // SAFETY: the features were just detected.
    let (plain, paired) = unsafe {
        (
            routines!("avx512-vnni", "avx512bw,avx512vl,avx512vnni", Avx512::<false>(()), 2 x 4),
            routines!("avx512-vnni-paired", "avx512bw,avx512vl,avx512vnni", Avx512::<true>(()), 2 x 4),
        )
    };
    // AMD's cores have as many vector pipes that only add as ones that multiply. On Intel's, additions take the
    // multiplications' ports.
    if __cpuid(0).ebx.to_le_bytes() == *b"Auth" { vec![paired, plain] } else { vec![plain, paired] }
}

#[derive(Clone, Copy)]
struct Avx512<const PAIRED: bool>(());

impl<const PAIRED: bool> Simd for Avx512<PAIRED> {
    type Vector = __m512i;
    const PAIRED: bool = PAIRED;

    operations! {
        splat(value: i32) = _mm512_set1_epi32(value);
        and(a, b) = _mm512_and_si512(a, b);
        or(a, b) = _mm512_or_si512(a, b);
        shift_left(a, bits: i32) = _mm512_sll_epi32(a, _mm_cvtsi32_si128(bits));
        shift_right(a, bits: i32) = _mm512_sra_epi32(a, _mm_cvtsi32_si128(bits));
        add_bytes(a, b) = _mm512_add_epi8(a, b);
        sub_bytes(a, b) = _mm512_sub_epi8(a, b);
        dot(sum, unsigned, signed) = _mm512_dpbusd_epi32(sum, unsigned, signed);
        add_scaled(total, sum, scale) = _mm512_add_epi32(total, _mm512_mullo_epi32(sum, scale));
        // Nothing saturates, but the compiler would split the plain form into two instructions.
        dot_words(total, a, b) = _mm512_dpwssds_epi32(total, a, b);
        float(integers) = cast(_mm512_cvtepi32_ps(integers));
        widen(halves) = cast(_mm512_cvtph_ps(_mm512_cvtepi32_epi16(halves)));
        mul(a, b) = cast(_mm512_mul_ps(cast(a), cast(b)));
        mul_add(a, b, c) = cast(_mm512_fmadd_ps(cast(a), cast(b), cast(c)));
        mul_sub(a, b, c) = cast(_mm512_fnmadd_ps(cast(a), cast(b), cast(c)));
        prefetch(address: *const u8) -> () = _mm_prefetch::<_MM_HINT_T1>(address.cast());
        columns(rows: &[u8], stride: usize) -> [__m512i; 4] = {
            let heads: [__m128i; 16] = heads(rows, stride);
            let mut joined = [_mm512_setzero_si512(); 4];
            for (row, joined) in joined.iter_mut().enumerate() {
                let low = _mm512_castsi256_si512(_mm256_set_m128i(heads[row + 4], heads[row]));
                *joined = _mm512_inserti64x4::<1>(low, _mm256_set_m128i(heads[row + 12], heads[row + 8]));
            }
            let [a, b, c, d] = joined;
            let (a, b) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let (c, d) = (_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let (first, second) = (_mm512_unpacklo_epi64(a, c), _mm512_unpackhi_epi64(a, c));
            [first, second, _mm512_unpacklo_epi64(b, d), _mm512_unpackhi_epi64(b, d)]
        };
    }
}
