//! How a seed varies a list.
//!
//! The best words always stay. The last ones to make the cut are each paired with a runner-up, and the seed picks one
//! of each pair. A default list has 24 pairs, and the picks are a word of the binary Golay code, any two of which
//! differ in at least 8 places. So seeds that share a block of 4,096 are sure to differ in 8 words, at a smaller cost
//! in quality than the random noise that would make it merely likely. Seeds of different blocks pair the words anew.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

use super::Pick;
use crate::request::DEFAULT_PER_LENGTH;
use crate::topic::Topic;

const CODE_LENGTH: usize = 24;
const MESSAGE_BITS: u32 = 12;
/// x^11 + x^9 + x^7 + x^6 + x^5 + x + 1, which generates the Golay code.
const GENERATOR: u32 = 0xae3;

/// Cuts each length's ranking down to `per_length` words, still in order.
pub(super) fn choose(mut columns: [Vec<Pick>; 3], per_length: usize, topic: &Topic, seed: u64) -> Vec<Pick> {
    // Pairs go, one at a time, to the length where a swap costs the least.
    let mut depths = [0; 3];
    for _ in 0..(per_length * CODE_LENGTH).div_ceil(DEFAULT_PER_LENGTH) {
        let cost = |column: usize| {
            let kept = columns[column].get(per_length.checked_sub(depths[column] + 1)?)?;
            let runner_up = columns[column].get(per_length + depths[column])?;
            (kept.tier == runner_up.tier).then_some((kept.merit - runner_up.merit, column))
        };
        match (0..3).filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, column)) => depths[column] += 1,
            None => break,
        }
    }

    // Only raw ChaCha output is used, which no release of a crate can change.
    let key = Sha256::new().chain_update(topic.key()).chain_update((seed >> MESSAGE_BITS).to_le_bytes()).finalize();
    let mut stream = ChaCha8Rng::from_seed(key.into());
    let picks = codeword((seed as u32).wrapping_mul(0x9e37_79b1));
    let mut pair = 0;
    for (column, depth) in columns.iter_mut().zip(depths) {
        let mut contested: Vec<_> = (per_length - depth..per_length + depth).map(|i| (stream.next_u32(), i)).collect();
        contested.sort_unstable();
        let mut dropped = Vec::new();
        for rivals in contested.chunks(2) {
            dropped.push(rivals[((picks >> (pair % CODE_LENGTH)) ^ stream.next_u32()) as usize & 1].1);
            pair += 1;
        }
        dropped.sort_unstable();
        for &index in dropped.iter().rev() {
            column.remove(index);
        }
    }
    columns.into_iter().flat_map(|column| column.into_iter().take(per_length)).collect()
}

/// The extended Golay codeword for the low 12 bits of `message`.
fn codeword(message: u32) -> u32 {
    let product =
        (0..MESSAGE_BITS).filter(|bit| (message >> bit) & 1 == 1).fold(0, |sum, bit| sum ^ (GENERATOR << bit));
    (product << 1) | (product.count_ones() & 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_two_codewords_differ_in_eight_places() {
        // The code is linear, so its least distance is its least weight.
        assert_eq!((1..1 << MESSAGE_BITS).map(|message| codeword(message).count_ones()).min(), Some(8));
    }
}
