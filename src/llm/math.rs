//! Element-wise arithmetic, written so that it vectorizes and always sums in one order.

const LANES: usize = 8;

/// Runs `work` with the widest vectors that pay. It must be `#[inline(always)]`, as all that it calls here is. The
/// compiler neither reorders nor fuses arithmetic, so the results are the same either way.
#[inline(always)]
pub(super) fn widely<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the feature was just detected.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// e^x to about two parts in a million. Unlike `f32::exp` it vectorizes, and is the same on every platform.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the low bits of the mantissa.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-87.0, 87.0);
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// The sum of `term` over the pairs of `a` and `b`.
#[inline(always)]
fn sum_pairs(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    let mut sum = across(lanes);
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sum += term(a, b);
    }
    sum
}

/// Adds the lanes by halves, as vector instructions can.
#[inline(always)]
fn across([a, b, c, d, e, f, g, h]: [f32; LANES]) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
fn largest(values: &[f32]) -> f32 {
    let (whole, rest) = values.as_chunks::<LANES>();
    let mut lanes = [f32::MIN; LANES];
    for values in whole {
        for (lane, &value) in lanes.iter_mut().zip(values) {
            *lane = if value > *lane { value } else { *lane };
        }
    }
    lanes.iter().chain(rest).copied().fold(f32::MIN, f32::max)
}

/// The natural logarithm. The libraries of different systems disagree in the last bit, but that of an f64 is all but
/// always lost in rounding.
fn ln(x: f32) -> f32 {
    f64::from(x).ln() as f32
}

/// The sine and the cosine, by way of an f64 for the same reason.
pub(super) fn sin_cos(angle: f32) -> (f32, f32) {
    let (sin, cos) = f64::from(angle).sin_cos();
    (sin as f32, cos as f32)
}

#[inline(always)]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| a * b)
}

pub(crate) fn add_scaled(target: &mut [f32], source: &[f32], scale: f32) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += scale * source);
}

pub(super) fn rms_norm(positions: &[f32], weights: &[f32], epsilon: f32) -> Vec<f32> {
    let mut normed = Vec::with_capacity(positions.len());
    for position in positions.chunks(weights.len()) {
        let scale = 1.0 / (dot(position, position) / weights.len() as f32 + epsilon).sqrt();
        normed.extend(position.iter().zip(weights).map(|(value, weight)| value * scale * weight));
    }
    normed
}

/// Replaces `gate` by `silu(gate) * up`.
pub(super) fn swiglu(gate: &mut [f32], up: &[f32]) {
    widely(
        #[inline(always)]
        || {
            for (gate, up) in gate.iter_mut().zip(up) {
                *gate *= up / (1.0 + exp(-*gate));
            }
        },
    );
}

#[inline(always)]
pub(super) fn log_softmax(values: &mut [f32]) {
    let largest = largest(values);
    let total = largest + ln(sum_pairs(values, values, |value, _| exp(value - largest)));
    for value in values {
        *value -= total;
    }
}

#[inline(always)]
pub(super) fn softmax(values: &mut [f32]) {
    let largest = largest(values);
    for value in &mut *values {
        *value = exp(*value - largest);
    }
    let total = sum_pairs(values, values, |value, _| value);
    for value in values {
        *value /= total;
    }
}

/// The logarithm of the sum of `weights` times e to the `log_values`.
pub(super) fn log_weighted_mass(log_values: &[f32], weights: &[f32]) -> f32 {
    ln(widely(
        #[inline(always)]
        || sum_pairs(log_values, weights, |log_value, weight| weight * exp(log_value)),
    ))
}
