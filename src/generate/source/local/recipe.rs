//! The work that each effort buys. A change here needs a new fit of the rankers.

use super::search::Round;
use crate::base::request::Effort;

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// One pass of the search.
    Search(Round),
    /// A reading of so many of the best words so far.
    Probe(usize),
}

const fn round(facets: usize, recited: usize, branches: usize) -> Step {
    Step::Search(Round { facets, recited, branches })
}

const LOW: &[Step] = &[round(3, 0, 10), round(0, 4, 8), round(0, 0, 16)];
const MEDIUM: &[Step] =
    &[round(6, 0, 20), round(0, 6, 18), round(0, 6, 18), round(0, 4, 22), round(0, 0, 32), Step::Probe(210)];
const HIGH: &[Step] = &[
    round(8, 0, 32),
    round(0, 6, 32),
    round(0, 8, 32),
    round(0, 0, 40),
    Step::Probe(210),
    round(4, 10, 24),
    round(0, 10, 40),
    round(0, 0, 48),
    round(0, 0, 32),
    Step::Probe(300),
];

pub(super) fn steps(effort: Effort) -> &'static [Step] {
    match effort {
        Effort::Low => LOW,
        Effort::Medium => MEDIUM,
        Effort::High => HIGH,
    }
}

/// How many topics' rounds make one full pass of the model.
pub(super) fn topics_at_once(effort: Effort) -> usize {
    match effort {
        Effort::Low => 4,
        Effort::Medium => 2,
        Effort::High => 1,
    }
}
