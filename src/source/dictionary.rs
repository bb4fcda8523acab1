//! Scores from the embedded word vectors alone.

use super::meaning::{Meaning, best_seeds};
use super::ranker::Ranker;
use super::{Origin, Scores};
use crate::topic::Topic;
use crate::vectors::{self, Vector};

pub(crate) fn score(topic: &Topic) -> Scores {
    let topic = vectors::of_topic(&topic.words());
    Scores::of_lexicon(log_odds(topic.vector.as_ref(), topic.known), Origin::Dictionary, String::new())
}

pub(super) fn log_odds(vector: Option<&Vector>, known: f32) -> Vec<f32> {
    let mut meaning = Meaning::new(vector, known);
    let seeds = if vector.is_some() { best_seeds(&meaning.nearness) } else { Vec::new() };
    meaning.compare_with(&seeds);
    Ranker::Dictionary.log_odds(&meaning.features)
}
