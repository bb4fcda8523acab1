//! Word vectors: how near in meaning a word is to a topic, with no model.
//!
//! `words/lexicon/VECTORS.md` says how they were made.

mod table;

use std::collections::HashSet;
use std::sync::LazyLock;

use foldhash::fast::FixedState;

pub(crate) use table::Query;
use table::{DIMENSIONS, Row, TABLE, Term};

use crate::base::word::Word;

/// The most words in a phrase of the table, such as "day of the dead".
const MAX_PHRASE_WORDS: usize = 4;

/// What an unknown word counts for in [`TopicVector::known`]: as much as the rarest known one.
const UNKNOWN_WEIGHT: f32 = 1.0;

/// Words that frame a topic and say nothing of its subject.
const STOP_WORDS: &str = "a about all an and any are around as associated at be by can could d do does find for found \
    from give grade graders has have how i in into is it items its kids kinds list ll m make me might my of on or our \
    please re related s should some stuff t terms that the their theme themed these they things this those to topic \
    types us use used ve vocab vocabulary was we were what when where which who why will with word words would you \
    your";

/// Endings of inflected words, each with what the base form has in its place.
const ENDINGS: [(&str, &str); 8] =
    [("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ing", "e"), ("ing", ""), ("ed", "e"), ("ed", "")];

/// The shortest base form that an ending is stripped down to.
const MIN_STEM: usize = 3;

/// A stored prior of this size is worth a cosine of 1.
const PRIOR_UNITS: f32 = 256.0;

/// A meaning, as a direction of unit length.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Vector([f32; DIMENSIONS]);

impl Vector {
    /// The cosine: 1 for the same meaning, about 0 for unrelated ones.
    pub(crate) fn dot(&self, other: &Self) -> f32 {
        // Separate running sums let the compiler vectorize without reordering any addition.
        let mut sums = [0.0; 8];
        for (ours, theirs) in self.0.as_chunks::<8>().0.iter().zip(other.0.as_chunks::<8>().0) {
            for ((sum, a), b) in sums.iter_mut().zip(ours).zip(theirs) {
                *sum += a * b;
            }
        }
        sums.iter().sum()
    }

    /// The form in which to compare it with many stored vectors.
    pub(crate) fn query(&self) -> Query {
        Query::new(&self.0)
    }

    /// The direction of the weighted sum, if it has one.
    pub(crate) fn mean(parts: impl IntoIterator<Item = (Self, f32)>) -> Option<Self> {
        let mut total = Self([0.0; DIMENSIONS]);
        for (vector, weight) in parts {
            for (sum, value) in total.0.iter_mut().zip(vector.0) {
                *sum += weight * value;
            }
        }
        let length = total.dot(&total).sqrt();
        length.is_normal().then(|| Self(total.0.map(|value| value / length)))
    }
}

/// What the table makes of a topic.
#[derive(Debug, Clone)]
pub(crate) struct TopicVector {
    /// `None` when the table has none of the topic's words.
    pub vector: Option<Vector>,
    /// The weighted share of the topic's content words that the table has, from 0 to 1.
    pub known: f32,
}

/// A word's vector where it lies in the table.
#[derive(Clone, Copy)]
pub(crate) struct Stored(&'static Row);

impl Stored {
    pub(crate) fn vector(self) -> Vector {
        Vector(self.0.values())
    }

    pub(crate) fn cosine(self, query: &Query) -> f32 {
        query.dot(self.0)
    }
}

/// As [`of_word`], without unpacking it.
pub(crate) fn stored(word: Word) -> Option<Stored> {
    stored_text(&word.as_str().to_ascii_lowercase())
}

/// The same, for lowercase text.
pub(super) fn stored_text(text: &str) -> Option<Stored> {
    find(text).map(|term| Stored(&TABLE.words[term.row()]))
}

/// The vector of a lowercase word of any length, or else of its base form.
pub(crate) fn of_word(word: &str) -> Option<Vector> {
    find(word).map(of_term)
}

/// How likely a row of the lexicon is to belong in a list, whatever the topic: high for OTTER, low for ABATE.
///
/// It is centred on 0 and scaled to be added to a cosine. Panics if there is no such row.
pub(crate) fn prior(index: usize) -> f32 {
    f32::from(TABLE.priors[index]) / PRIOR_UNITS
}

/// The meaning of a topic, given as lowercase words. Known phrases are read whole, and rarer words weigh more.
pub(crate) fn of_topic(words: &[String]) -> TopicVector {
    let mut terms = read_terms(words, is_filler);
    if terms.is_empty() {
        // A topic such as "Words" is about just that.
        terms = read_terms(words, |_| false);
    }
    let total: f32 = terms.iter().map(|term| term.map_or(UNKNOWN_WEIGHT, Term::weight)).sum();
    let known: f32 = terms.iter().flatten().map(|term| term.weight()).sum();
    let vector = Vector::mean(terms.into_iter().flatten().map(|term| (of_term(term), term.weight())));
    TopicVector { known: if vector.is_some() { known / total } else { 0.0 }, vector }
}

/// For each row of the lexicon, the cosine of the nearest of its senses, or -1 if it has only its own vector.
pub(crate) fn nearest_senses(query: &Query) -> Vec<f32> {
    let mut nearest = vec![-1.0f32; TABLE.entries];
    for (owner, row) in TABLE.senses() {
        nearest[owner] = nearest[owner].max(query.dot(row));
    }
    nearest
}

fn of_term(term: &Term) -> Vector {
    Vector(TABLE.words[term.row()].values())
}

fn find(text: &str) -> Option<&'static Term> {
    TABLE.find(text).or_else(|| {
        let bases = ENDINGS.iter().filter_map(|(ending, base)| Some(format!("{}{base}", text.strip_suffix(ending)?)));
        bases.filter(|base| base.len() >= MIN_STEM).find_map(|base| TABLE.find(&base))
    })
}

pub(super) fn is_filler(word: &str) -> bool {
    static STOPS: LazyLock<HashSet<&str, FixedState>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    word.starts_with(|c: char| c.is_ascii_digit()) || STOPS.contains(word)
}

/// Splits a topic into the longest phrases that the table has, with `None` for each unknown word.
fn read_terms(mut words: &[String], skip: fn(&str) -> bool) -> Vec<Option<&'static Term>> {
    let mut terms = Vec::new();
    while let Some(first) = words.first() {
        let mut lengths = (2..=words.len().min(MAX_PHRASE_WORDS)).rev();
        let phrase = lengths.find_map(|length| Some((length, find(&words[..length].join(" "))?)));
        match phrase {
            Some((_, term)) => terms.push(Some(term)),
            None if skip(first) => {}
            None => terms.push(find(first)),
        }
        words = &words[phrase.map_or(1, |(length, _)| length)..];
    }
    terms
}

#[cfg(test)]
mod tests;
