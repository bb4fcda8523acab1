//! Topic in, scored candidates out: from a model, a Space or the dictionary.

mod cache;
pub(crate) mod dictionary;
#[cfg(feature = "lab")]
mod lab;
pub(crate) mod local;
mod meaning;
mod ranker;
pub(crate) mod space;
mod subjects;

use std::collections::HashSet;

use crate::base::error::Result;
use crate::base::progress::Observer;
use crate::base::request::Request;
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon;
use crate::lexicon::vectors::{self, Vector};

/// The log-odds of a word about which nothing is known.
const UNKNOWN: f32 = -8.0;
/// The log-odds of a Space's first word, and what each later word loses, down to [`LAST_FROM_SPACE`].
const FIRST_FROM_SPACE: f32 = 3.0;
const STEP_FROM_SPACE: f32 = 0.01;
const LAST_FROM_SPACE: f32 = 1.5;
/// The number of given words at which they weigh as much as the topic itself in steering the rest.
const EVEN_STEERING: f32 = 8.0;

/// A local model, a Space or the dictionary.
pub(crate) trait Source {
    fn score(&mut self, query: &Query<'_>) -> Result<Scores>;
}

pub(crate) struct Query<'a> {
    pub request: &'a Request,
    /// Whether a word would pass the filters, for a source that can ask for more.
    pub usable: &'a dyn Fn(Word) -> bool,
    pub observer: &'a dyn Observer,
}

/// Who proposed a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Caller,
    Model,
    Space,
    Dictionary,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Candidate {
    pub word: Word,
    /// The log-odds that the word is on topic.
    pub log_odds: f32,
    /// The chance that it is unrelated or wrong, and not merely loose.
    pub wrong: f32,
    pub origin: Origin,
    pub is_name: bool,
    /// False for a word that nobody has vetted, which gets in on the model's evidence or not at all.
    pub may_fill: bool,
}

impl Candidate {
    pub(crate) fn relevance(&self) -> f32 {
        ranker::sigmoid(self.log_odds)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scores {
    /// The lexicon's words in its order, then any others.
    pub candidates: Vec<Candidate>,
    /// The model's or the Space's own list, before any filter.
    pub raw: String,
    pub warnings: Vec<String>,
}

impl Scores {
    fn of_lexicon(log_odds: impl IntoIterator<Item = f32>, origin: Origin, raw: String) -> Self {
        let candidate = |(entry, log_odds): (&lexicon::Entry, _)| Candidate {
            word: entry.word,
            log_odds,
            wrong: 0.0,
            may_fill: true,
            origin,
            is_name: entry.is_name,
        };
        Self { candidates: lexicon::entries().iter().zip(log_odds).map(candidate).collect(), raw, warnings: Vec::new() }
    }

    /// The word's candidate, added with nothing known about it if there is none yet.
    fn candidate(&mut self, word: Word) -> &mut Candidate {
        let others = lexicon::entries().len()..self.candidates.len();
        let found = lexicon::index_of(word).or_else(|| others.into_iter().find(|&i| self.candidates[i].word == word));
        let index = found.unwrap_or_else(|| {
            self.candidates.push(Candidate {
                word,
                log_odds: UNKNOWN,
                origin: Origin::Dictionary,
                is_name: false,
                wrong: 0.0,
                may_fill: true,
            });
            self.candidates.len() - 1
        });
        &mut self.candidates[index]
    }

    /// Lets words from outside the lexicon compete. One that has a vector scores as the lexicon's nearest word does.
    pub(crate) fn admit(&mut self, words: &[Word]) {
        let mut present: HashSet<Word> =
            self.candidates[lexicon::entries().len()..].iter().map(|other| other.word).collect();
        for &word in words.iter().filter(|&&word| lexicon::index_of(word).is_none() && present.insert(word)) {
            let borrowed = vector_of(word).and_then(|vector| meaning::synonym(&vector));
            let log_odds = borrowed.map_or(UNKNOWN, |index| self.candidates[index].log_odds);
            self.candidates.push(Candidate {
                word,
                log_odds,
                origin: Origin::Dictionary,
                is_name: false,
                wrong: 0.0,
                may_fill: true,
            });
        }
    }

    /// Moves the scores toward the kind of word that `given` holds, the more so the more of them there are.
    pub(crate) fn steer(&mut self, given: &[Word]) {
        let seeds: Vec<_> = given.iter().filter_map(|&word| vector_of(word)).map(|vector| (vector, 1.0)).collect();
        let Some(theme) = Vector::mean(seeds.iter().cloned()) else { return };
        let share = seeds.len() as f32 / (seeds.len() as f32 + EVEN_STEERING);
        for (candidate, akin) in self.candidates.iter_mut().zip(dictionary::log_odds(Some(&theme), 1.0)) {
            // The given words count for more where they speak for a word than where they merely do not mention its kind.
            let pull = if akin > candidate.log_odds { share.sqrt() } else { share / 2.0 };
            candidate.log_odds += pull * (akin - candidate.log_odds);
        }
    }
}

/// The Space's words first, and behind them the dictionary's, steered by those.
fn from_space(topic: &Topic, words: &[Word], raw: String) -> Scores {
    let mut scores = Scores { raw, ..dictionary::score(topic) };
    scores.steer(words);
    for (place, &word) in words.iter().enumerate() {
        let candidate = scores.candidate(as_listed(word));
        let log_odds = (FIRST_FROM_SPACE - STEP_FROM_SPACE * place as f32).max(LAST_FROM_SPACE);
        if candidate.origin != Origin::Space {
            *candidate = Candidate { log_odds, origin: Origin::Space, ..*candidate };
        }
    }
    scores
}

/// A written word in the form that a list would have: WAVE for WAVES.
fn as_listed(word: Word) -> Word {
    lexicon::base_form(word.as_str()).and_then(|base| Word::playable(&base)).unwrap_or(word)
}

fn vector_of(word: Word) -> Option<Vector> {
    vectors::of_word(&word.as_str().to_ascii_lowercase())
}
