//! Tree attention: each position mixes the values of its ancestors.

use rayon::prelude::*;

use super::math::{dot, softmax, widely};
use super::shape::Shape;

/// Values that are summed in registers while every ancestor passes by.
const STRIP: usize = 32;

/// Applies the rotary embedding to each head of one position.
#[inline(always)]
pub(super) fn rotate(heads: &mut [f32], rotation: &[(f32, f32)]) {
    for head in heads.chunks_mut(2 * rotation.len()) {
        let (first, second) = head.split_at_mut(rotation.len());
        for ((x, y), (sin, cos)) in first.iter_mut().zip(second).zip(rotation) {
            (*x, *y) = (*x * cos - *y * sin, *x * sin + *y * cos);
        }
    }
}

/// Replaces each head's query by the mix of values that it attends to. For each position, `seen` has the key and then
/// the value of itself and of each ancestor.
///
/// The work goes head by head, since the positions share most of their ancestors, and one head of those stays in the
/// processor's cache where all of them would not.
pub(super) fn attend(shape: &Shape, queries: &mut [f32], seen: &[Vec<&[f32]>]) {
    let size = shape.head_size();
    let mut by_position: Vec<_> =
        queries.chunks_mut(shape.hidden).map(|query| query.chunks_mut(shape.hidden / shape.kv_heads)).collect();
    let mut by_head = Vec::with_capacity(shape.kv_heads * seen.len());
    for _ in 0..shape.kv_heads {
        by_head.extend(by_position.iter_mut().filter_map(Iterator::next));
    }
    by_head.par_iter_mut().enumerate().for_each_init(Vec::new, |weights, (index, group)| {
        let (key_start, seen) = (index / seen.len() * size, &seen[index % seen.len()]);
        widely(
            #[inline(always)]
            || {
                for query in group.chunks_mut(size) {
                    weigh(query, seen, key_start, weights);
                    mix(query, seen, shape.kv_width() + key_start, weights);
                }
            },
        );
    });
}

#[inline(always)]
fn weigh(query: &[f32], seen: &[&[f32]], start: usize, weights: &mut Vec<f32>) {
    let scale = 1.0 / (query.len() as f32).sqrt();
    weights.resize(seen.len(), 0.0);
    for (weight, keys) in weights.iter_mut().zip(seen) {
        *weight = scale * dot(query, &keys[start..][..query.len()]);
    }
    softmax(weights);
}

#[inline(always)]
fn mix(mixed: &mut [f32], seen: &[&[f32]], start: usize, weights: &[f32]) {
    let (strips, rest) = mixed.as_chunks_mut::<STRIP>();
    for (index, strip) in strips.iter_mut().enumerate() {
        *strip = weighted_sum(seen, start + index * STRIP, weights);
    }
    for (index, value) in rest.iter_mut().enumerate() {
        [*value] = weighted_sum(seen, start + strips.len() * STRIP + index, weights);
    }
}

#[inline(always)]
fn weighted_sum<const N: usize>(seen: &[&[f32]], start: usize, weights: &[f32]) -> [f32; N] {
    let mut sums = [0.0; N];
    for (weight, values) in weights.iter().zip(seen) {
        for (sum, value) in sums.iter_mut().zip(&values[start..][..N]) {
            *sum += weight * value;
        }
    }
    sums
}
