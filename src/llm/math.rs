//! Element-wise arithmetic, written so that it vectorizes and always sums in one order.

const LANES: usize = 8;

/// e^x to about two parts in a million. Unlike `f32::exp` it vectorizes, and is the same on every platform.
#[inline]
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
#[inline]
fn sum_pairs(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f32>()
}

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
    gate.iter_mut().zip(up).for_each(|(gate, up)| *gate *= up / (1.0 + exp(-*gate)));
}

pub(super) fn log_softmax(values: &mut [f32]) {
    let largest = values.iter().copied().fold(f32::MIN, f32::max);
    let total = largest + sum_pairs(values, values, |value, _| exp(value - largest)).ln();
    values.iter_mut().for_each(|value| *value -= total);
}

pub(super) fn softmax(values: &mut [f32]) {
    let largest = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = exp(*value - largest));
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}

/// The sum of `weights` times e to the `log_values`.
pub(super) fn weighted_mass(log_values: &[f32], weights: &[f32]) -> f32 {
    sum_pairs(log_values, weights, |log_value, weight| weight * exp(log_value))
}
