//! Scores from the embedded vectors and subjects alone.

use super::meaning::{Meaning, leaders};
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
    let leaders = if vector.is_some() { leaders(&meaning.nearness) } else { Vec::new() };
    meaning.compare_with(&leaders, []);
    Ranker::Dictionary.log_odds(&meaning.features)
}
