//! The kernel for Arm processors with the dot product instructions, which every Arm Mac has.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::routines::Routines;
use super::simd::{Simd, heads, operations};
use super::tiled::routines;

pub(super) fn detect() -> Option<Routines> {
    if !(is_aarch64_feature_detected!("neon") && is_aarch64_feature_detected!("dotprod")) {
        return None;
    }
    // SAFETY: the features were just detected.
    Some(unsafe { routines!("arm-dotprod", "neon,dotprod", Dotprod(()), 4 x 3) })
}

#[derive(Clone, Copy)]
struct Dotprod(());

impl Simd for Dotprod {
    type Vector = int32x4_t;

    operations! {
        splat(value: i32) = vdupq_n_s32(value);
        and(a, b) = vandq_s32(a, b);
        or(a, b) = vorrq_s32(a, b);
        shift_left(a, bits: i32) = vshlq_s32(a, vdupq_n_s32(bits));
        shift_right(a, bits: i32) = vshlq_s32(a, vdupq_n_s32(-bits));
        add_bytes(a, b) = cast(vaddq_s8(cast(a), cast(b)));
        sub_bytes(a, b) = cast(vsubq_s8(cast(a), cast(b)));
        // Without pairs the weights are under 64, so they read the same as signed bytes.
        dot(sum, unsigned, signed) = sdot(sum, unsigned, signed);
        add_scaled(total, sum, scale) = vmlaq_s32(total, sum, scale);
        dot_words(total, a, b) = {
            let (a, b): (int16x8_t, int16x8_t) = (cast(a), cast(b));
            vaddq_s32(total, vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)))
        };
        float(integers) = cast(vcvtq_f32_s32(integers));
        widen(halves) = fcvtl(vmovn_s32(halves));
        mul(a, b) = cast(vmulq_f32(cast(a), cast(b)));
        mul_add(a, b, c) = cast(vfmaq_f32(cast(c), cast(a), cast(b)));
        mul_sub(a, b, c) = cast(vfmsq_f32(cast(c), cast(a), cast(b)));
        prefetch(address: *const u8) -> () =
            asm!("prfm pldl2keep, [{0}]", in(reg) address, options(readonly, nostack, preserves_flags));
        columns(rows: &[u8], stride: usize) -> [int32x4_t; 4] = {
            let [a, b, c, d]: [int32x4_t; 4] = heads(rows, stride);
            let (a, c) = (vzip1q_s32(a, c), vzip2q_s32(a, c));
            let (b, d) = (vzip1q_s32(b, d), vzip2q_s32(b, d));
            [vzip1q_s32(a, b), vzip2q_s32(a, b), vzip1q_s32(c, d), vzip2q_s32(c, d)]
        };
    }
}

/// `vdotq_s32`, which is not stable in our oldest Rust.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn sdot(mut sum: int32x4_t, a: int32x4_t, b: int32x4_t) -> int32x4_t {
    // SAFETY: the feature is enabled, and the instruction touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sum, in(vreg) a, in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sum
}

/// Widens four f16s, without Rust's f16 types.
#[inline]
#[target_feature(enable = "neon")]
fn fcvtl(halves: int16x4_t) -> int32x4_t {
    let floats: int32x4_t;
    // SAFETY: the instruction is part of NEON, and touches only these registers and the floating-point flags.
    unsafe { asm!("fcvtl {0:v}.4s, {1:v}.4h", lateout(vreg) floats, in(vreg) halves, options(pure, nomem, nostack)) };
    floats
}
