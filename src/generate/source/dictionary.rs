//! Scores from the embedded vectors and subjects alone.

use super::meaning::{Meaning, leaders};
use super::ranker::Ranker;
use super::{Origin, Query, Scores, Source};
use crate::base::error::Result;
use crate::base::topic::Topic;
use crate::lexicon::vectors::{self, Vector};

pub(crate) struct Dictionary;

impl Source for Dictionary {
    fn score(&mut self, query: &Query<'_>) -> Result<Scores> {
        Ok(score(&query.request.topic))
    }
}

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
