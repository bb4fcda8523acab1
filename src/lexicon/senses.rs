//! Which sense of a word a topic calls for: BANK differs for Rivers and for Money.

use super::family;
use super::glossary::{Sense, senses_of};
use super::vectors::{self, Vector};
use crate::base::word::Word;

// What each kind of evidence is worth, beside the cosine of the topic and a sense's nearest theme.
/// The cosine of the topic and the sense as a whole.
const WHOLE_SENSE: f32 = 1.0;
/// The cosine of the list's other words and the sense as a whole.
const COMPANY: f32 = 1.0;
/// A theme that the topic names outright, which counts even if it has no vector.
const NAMED_THEME: f32 = 0.3;
/// Being the commonest sense, which wins when the topic says little.
const COMMONEST: f32 = 0.15;

/// A topic, and the words that were chosen for it.
pub(super) struct Context {
    families: Vec<String>,
    topic: Option<Vector>,
    /// What the words with only one sense are about. It speaks for a list called "Week 3".
    company: Option<Vector>,
}

impl Context {
    /// Both are in American spelling.
    pub(super) fn new(topic: &[String], words: &[Word]) -> Self {
        let themes = words.iter().filter_map(|&word| match senses_of(word).collect::<Vec<_>>()[..] {
            [only] => Some((vector_of(only.themes)?, 1.0)),
            _ => None,
        });
        Self { families: families(topic), topic: vectors::of_topic(topic).vector, company: Vector::mean(themes) }
    }

    /// The best of `senses`, which come commonest first.
    pub(super) fn pick(&self, senses: &[Sense]) -> Option<Sense> {
        if let [only] = senses {
            return Some(*only);
        }
        let scored = senses.iter().enumerate().map(|(rank, sense)| (self.fit(sense, rank == 0), *sense));
        scored.min_by(|(a, _), (b, _)| b.total_cmp(a)).map(|(_, sense)| sense)
    }

    fn fit(&self, sense: &Sense, is_commonest: bool) -> f32 {
        let cosine = |a: &Option<Vector>, b: &Option<Vector>| a.as_ref().zip(b.as_ref()).map_or(0.0, |(a, b)| a.dot(b));
        let themes = || sense.themes.split(", ");
        let nearest = themes().map(|theme| cosine(&vector_of(theme), &self.topic)).fold(0.0, f32::max);
        let is_named = themes().any(|theme| families(&words_of(theme)).iter().all(|word| self.families.contains(word)));
        let parts = [sense.themes, sense.definition].into_iter().filter_map(vector_of);
        let whole = Vector::mean(parts.map(|part| (part, 1.0)));
        nearest
            + WHOLE_SENSE * cosine(&whole, &self.topic)
            + COMPANY * cosine(&whole, &self.company)
            + NAMED_THEME * f32::from(is_named)
            + COMMONEST * f32::from(is_commonest)
    }
}

fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).collect()
}

fn vector_of(text: &str) -> Option<Vector> {
    vectors::of_topic(&words_of(text)).vector
}

fn families(words: &[String]) -> Vec<String> {
    words.iter().map(|word| family(&word.to_ascii_uppercase())).collect()
}
