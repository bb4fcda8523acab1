//! A clue for each word of a list: the definition of the sense that its topic calls for.

use std::collections::BTreeMap;

use super::glossary::senses_of;
use super::spelling::{american, respell_text};
use super::vectors;
use crate::base::request::Spelling;
use crate::base::topic::Topic;
use crate::base::word::Word;

/// The clues of those `words` that have one. The words may be in either spelling, and the clues are in `spelling`.
pub(crate) fn for_words(topic: &Topic, words: &[Word], spelling: Spelling) -> BTreeMap<Word, String> {
    let topic = vectors::of_topic(&topic.words()).vector;
    let fit = |themes: &str| {
        let words: Vec<_> = themes.split([',', ' ']).filter(|word| !word.is_empty()).map(String::from).collect();
        vectors::of_topic(&words).vector.zip(topic.as_ref()).map_or(0.0, |(sense, topic)| sense.dot(topic))
    };
    let clue = |&word: &Word| {
        let best = senses_of(american(word)).min_by(|a, b| fit(b.themes).total_cmp(&fit(a.themes)))?;
        Some((word, respell_text(best.definition, spelling)))
    };
    words.iter().filter_map(clue).collect()
}
