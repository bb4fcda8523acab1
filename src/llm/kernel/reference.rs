//! The product that every kernel must match bit for bit, written to be read and not to be fast.

use super::activations::{LIMIT, TINY};
use super::quant::{BLOCK, Quant, half, scale_and_minimum};

pub(super) fn product(quant: Quant, weights: &[u8], width: usize, input: &[f32]) -> Vec<f32> {
    let mut output = Vec::new();
    for position in input.chunks(width) {
        let quantized: Vec<_> = position.chunks(BLOCK).map(quantize).collect();
        for row in weights.chunks(quant.row_bytes(width)) {
            let blocks = row.chunks(quant.row_bytes(BLOCK)).zip(&quantized);
            output
                .push(blocks.fold(0.0, |sum, (block, (values, scale))| dot(quant, block, values).mul_add(*scale, sum)));
        }
    }
    output
}

/// Whole numbers, and what to multiply them by.
fn quantize(values: &[f32]) -> (Vec<i32>, f32) {
    let largest = values.iter().map(|value| value.abs()).max_by(f32::total_cmp).unwrap_or(0.0);
    let factor = if largest > TINY { f32::from(LIMIT) / largest } else { 0.0 };
    (values.iter().map(|value| (value * factor).round_ties_even() as i32).collect(), largest / f32::from(LIMIT))
}

fn dot(quant: Quant, block: &[u8], values: &[i32]) -> f32 {
    let (mut total, mut offset) = (0, 0);
    match quant {
        Quant::Q4K => {
            for (index, value) in values.iter().enumerate() {
                let (scale, minimum) = scale_and_minimum(block, index / 32);
                let weight = block[16 + index / 64 * 32 + index % 32] >> (index / 32 % 2 * 4) & 15;
                total += i32::from(scale) * i32::from(weight) * value;
                offset += i32::from(minimum) * value;
            }
            (-(offset as f32)).mul_add(half(&block[2..]), total as f32 * half(block))
        }
        Quant::Q6K => {
            for (index, value) in values.iter().enumerate() {
                let low = block[index / 128 * 64 + index % 64] >> (index / 64 % 2 * 4) & 15;
                let high = block[128 + index / 128 * 32 + index % 32] >> (index / 32 % 4 * 2) & 3;
                total += i32::from(block[192 + index / 16] as i8) * (i32::from(high << 4 | low) - 32) * value;
            }
            total as f32 * half(&block[208..])
        }
    }
}
