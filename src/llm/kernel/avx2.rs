//! The kernels for x86 processors with 256-bit vectors: AVX-VNNI and plain AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::routines::Routines;
use super::simd::{Simd, heads, operations};
use super::tiled::routines;

/// Best first.
pub(super) fn detect() -> Vec<Routines> {
    let mut found = Vec::new();
    if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("f16c")) {
        return found;
    }
    if is_x86_feature_detected!("avxvnni") {
        // SAFETY: the features were just detected.
        found.push(unsafe { routines!("avx-vnni", "avx2,fma,f16c,avxvnni", AvxVnni(()), 2 x 3) });
    }
    #[cfg(test)]
    if is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512vnni") {
        // SAFETY: as above.
        found.push(unsafe { routines!("avx-vnni-twin", "avx512vl,avx512vnni", Twin(()), 2 x 3) });
    }
    // SAFETY: as above.
    found.push(unsafe { routines!("avx2", "avx2,fma,f16c", Avx2(()), 4 x 2) });
    found
}

/// All but the integer products.
macro_rules! shared {
    () => {
        type Vector = __m256i;

        operations! {
            splat(value: i32) = _mm256_set1_epi32(value);
            and(a, b) = _mm256_and_si256(a, b);
            or(a, b) = _mm256_or_si256(a, b);
            shift_left(a, bits: i32) = _mm256_sll_epi32(a, _mm_cvtsi32_si128(bits));
            shift_right(a, bits: i32) = _mm256_sra_epi32(a, _mm_cvtsi32_si128(bits));
            add_bytes(a, b) = _mm256_add_epi8(a, b);
            sub_bytes(a, b) = _mm256_sub_epi8(a, b);
            float(integers) = cast(_mm256_cvtepi32_ps(integers));
            widen(halves) = {
                let [low, high]: [__m128i; 2] = cast(_mm256_and_si256(halves, _mm256_set1_epi32(0xffff)));
                cast(_mm256_cvtph_ps(_mm_packus_epi32(low, high)))
            };
            mul(a, b) = cast(_mm256_mul_ps(cast(a), cast(b)));
            mul_add(a, b, c) = cast(_mm256_fmadd_ps(cast(a), cast(b), cast(c)));
            mul_sub(a, b, c) = cast(_mm256_fnmadd_ps(cast(a), cast(b), cast(c)));
            prefetch(address: *const u8) -> () = _mm_prefetch::<_MM_HINT_T1>(address.cast());
            columns(rows: &[u8], stride: usize) -> [__m256i; 4] = {
                let heads: [__m128i; 8] = heads(rows, stride);
                let (a, b) = (_mm256_set_m128i(heads[4], heads[0]), _mm256_set_m128i(heads[5], heads[1]));
                let (c, d) = (_mm256_set_m128i(heads[6], heads[2]), _mm256_set_m128i(heads[7], heads[3]));
                let (a, b) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
                let (c, d) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
                let (first, second) = (_mm256_unpacklo_epi64(a, c), _mm256_unpackhi_epi64(a, c));
                [first, second, _mm256_unpacklo_epi64(b, d), _mm256_unpackhi_epi64(b, d)]
            };
        }
    };
}

#[derive(Clone, Copy)]
struct Avx2(());

impl Simd for Avx2 {
    const NARROW: bool = true;

    shared!();
    operations! {
        dot(sum, unsigned, signed) = _mm256_add_epi16(sum, _mm256_maddubs_epi16(unsigned, signed));
        add_scaled(total, sum, scale) = _mm256_add_epi32(total, _mm256_madd_epi16(sum, scale));
        dot_words(total, a, b) = _mm256_add_epi32(total, _mm256_madd_epi16(a, b));
    }
}

macro_rules! vnni {
    ($name:ident, $bytes:ident, $words:ident) => {
        #[derive(Clone, Copy)]
        struct $name(());

        impl Simd for $name {
            shared!();
            operations! {
                dot(sum, unsigned, signed) = $bytes(sum, unsigned, signed);
                add_scaled(total, sum, scale) = _mm256_add_epi32(total, _mm256_mullo_epi32(sum, scale));
                dot_words(total, a, b) = $words(total, a, b);
            }
        }
    };
}

// Nothing saturates, but the compiler would split a plain `dpwssd` into two instructions.
vnni!(AvxVnni, _mm256_dpbusd_avx_epi32, _mm256_dpwssds_avx_epi32);
// The same two instructions in AVX-512's encoding, so that the tests can run this code on more machines.
#[cfg(test)]
vnni!(Twin, _mm256_dpbusd_epi32, _mm256_dpwssds_epi32);
