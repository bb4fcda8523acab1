//! How a seed varies a list.
//!
//! The best words always stay. The last ones to make the cut are each paired with a runner-up, and the seed picks one
//! of each pair. A default list has 24 pairs, and the runner-up wins in the 8 places of an octad of the Golay code. Any
//! two octads differ in at least 8 places. So another seed is sure to change 8 words, at a much smaller cost in quality
//! than the random noise that would make it merely likely.

use sha2::{Digest, Sha256};

use super::Pick;
use crate::base::request::DEFAULT_PER_LENGTH;
use crate::base::topic::Topic;

const CODE_LENGTH: usize = 24;
const MESSAGE_BITS: u32 = 12;
/// There are 759 octads. A prime just below that keeps round numbers from giving the same list.
const DISTINCT_LISTS: u64 = 757;
const STRIDE: u64 = 289;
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

    // The topic shifts the choice, so that one seed does not swap the same ranks in every list of a batch.
    let digest = Sha256::digest(topic.key());
    let choice = (seed + u64::from(u16::from_le_bytes([digest[0], digest[1]]))) % DISTINCT_LISTS;
    // Neighbouring octads start alike, and a short list has only their starts, so consecutive seeds take distant ones.
    let picks = octads().nth((choice * STRIDE % DISTINCT_LISTS) as usize).expect("there are 759 octads");
    let mut bits = (0..CODE_LENGTH).cycle().map(|bit| (picks >> bit) & 1 == 1);
    for (column, depth) in columns.iter_mut().zip(depths) {
        let loser = |(step, swap)| if swap { per_length - 1 - step } else { per_length + step };
        let dropped: Vec<usize> = (0..depth).zip(&mut bits).map(loser).collect();
        *column = (0..column.len()).filter(|rank| !dropped.contains(rank)).map(|rank| column[rank]).collect();
    }
    columns.into_iter().flat_map(|column| column.into_iter().take(per_length)).collect()
}

fn octads() -> impl Iterator<Item = u32> {
    (0..1 << MESSAGE_BITS).map(codeword).filter(|codeword| codeword.count_ones() == 8)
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
    fn any_two_octads_differ_in_eight_places() {
        let all: Vec<_> = octads().collect();
        assert_eq!(all.len(), 759);
        for (index, first) in all.iter().enumerate() {
            assert!(all[..index].iter().all(|second| (first ^ second).count_ones() >= 8));
        }
    }
}
