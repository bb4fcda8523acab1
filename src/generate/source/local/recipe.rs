//! The work that each effort buys. Measure speed and quality anew after a change here.

use super::search::Round;
use crate::base::request::Effort;

pub(super) struct Recipe {
    /// The passes of the search, after the one that reads the topic.
    pub rounds: &'static [Round],
    /// How many of the best words are then probed.
    pub probed: usize,
    /// How many topics' rounds make one full pass of the model.
    pub topics_at_once: usize,
}

const fn round(facets: usize, recited: usize, branches: usize) -> Round {
    Round { facets, recited, branches }
}

const LOW: Recipe = Recipe { rounds: &[round(2, 0, 8), round(0, 3, 12)], probed: 0, topics_at_once: 4 };
const MEDIUM: Recipe =
    Recipe { rounds: &[round(4, 0, 14), round(0, 6, 16), round(0, 0, 14)], probed: 186, topics_at_once: 2 };
const HIGH: Recipe = Recipe {
    rounds: &[round(8, 0, 24), round(0, 8, 24), round(0, 8, 28), round(0, 6, 28), round(0, 0, 32)],
    probed: 330,
    topics_at_once: 1,
};

impl Recipe {
    pub(super) fn of(effort: Effort) -> Self {
        match effort {
            Effort::Low => LOW,
            Effort::Medium => MEDIUM,
            Effort::High => HIGH,
        }
    }
}
