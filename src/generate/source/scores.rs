//! What a source returns: how likely each word is to belong to the topic.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Wanted, dictionary};
use crate::base::error::Result;
use crate::base::request::Request;
use crate::base::word::Word;
use crate::generate::ranking::{Examples, Judgement, Meaning, Row, Stock, sigmoid};
use crate::lexicon::vectors::{self, Vector};
use crate::lexicon::{self, attested};

/// The log-odds of a word about which nothing is known.
const UNKNOWN: f32 = -8.0;
/// What a cosine of 1 with the best words adds to that, for a word of `selected_file` that no ranker has judged.
const PER_COSINE: f32 = 14.0;
/// The log-odds of a Space's first word, and what each later word loses, down to [`LAST_FROM_SPACE`].
const FIRST_FROM_SPACE: f32 = 3.0;
const STEP_FROM_SPACE: f32 = 0.01;
const LAST_FROM_SPACE: f32 = 1.5;
/// The most that the topic counts against a word that the given words speak for, since they may show another sense of it.
const DOUBTFUL: f32 = -2.5;
/// The number of given words at which they weigh as much as the topic itself in steering the rest.
const EVEN_STEERING: f32 = 8.0;

/// Who proposed a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    Caller,
    Model,
    Space,
    Dictionary,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Candidate {
    /// A base form in American spelling.
    pub word: Word,
    /// The log-odds that the word plainly belongs to the topic.
    pub log_odds: f32,
    /// The chance that it is unrelated or wrong, and not merely loose.
    pub wrong: f32,
    pub origin: Origin,
    pub is_name: bool,
    /// False for a word that nobody has vetted, which gets in on the model's evidence or not at all.
    pub may_fill: bool,
}

impl Candidate {
    pub(super) fn judged(row: &Row, Judgement { log_odds, wrong }: Judgement, origin: Origin) -> Self {
        Self { word: row.word, log_odds, wrong, origin, is_name: row.is_name(), may_fill: row.is_vetted }
    }

    /// A word that no ranker has seen is taken to be wrong unless it belongs.
    fn unjudged(word: Word, log_odds: f32, origin: Origin, is_name: bool) -> Self {
        Self { word, log_odds, wrong: sigmoid(-log_odds), origin, is_name, may_fill: true }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scores {
    pub candidates: BTreeMap<Word, Candidate>,
    /// The model's or the Space's own list, before any filter.
    pub raw: String,
    pub warnings: Vec<String>,
}

impl Scores {
    /// The `judged` words and, behind them, every other vetted word in the order of its `rough` score.
    pub(super) fn new(judged: Vec<Candidate>, rough: &[f32], wanted: Wanted) -> Self {
        let rest = Stock::embedded().words.iter().zip(rough).filter(|(vetted, _)| wanted.has(vetted.word));
        let rest = rest.map(|(vetted, rough)| {
            (vetted.word, Candidate::unjudged(vetted.word, UNKNOWN + 2.0 * rough, Origin::Dictionary, vetted.is_name))
        });
        let mut candidates: BTreeMap<_, _> = rest.collect();
        candidates.extend(judged.into_iter().map(|candidate| (candidate.word, candidate)));
        Self { candidates, raw: String::new(), warnings: Vec::new() }
    }

    /// The Space's words first, and behind them the dictionary's, steered by those.
    pub(super) fn from_space(request: &Request, words: &[Word], raw: String) -> Result<Self> {
        let wanted = Wanted::by(request);
        let mut scores = Self { raw, ..dictionary::score(&request.topic, wanted)? };
        scores.steer(words, wanted)?;
        // Backward, so that a word written twice keeps its first place.
        for (place, &written) in words.iter().enumerate().rev() {
            let word = lexicon::base_form(written.as_str()).and_then(|base| Word::new(&base)).unwrap_or(written);
            let log_odds = (FIRST_FROM_SPACE - STEP_FROM_SPACE * place as f32).max(LAST_FROM_SPACE);
            let is_name = attested::find(word).is_some_and(|found| found.kind == attested::Kind::Name);
            scores.candidates.insert(word, Candidate::unjudged(word, log_odds, Origin::Space, is_name));
        }
        Ok(scores)
    }

    /// Lets a user's own words compete, and fill. One that was not judged scores by its likeness to the best words.
    pub(crate) fn admit(&mut self, words: impl Iterator<Item = Word>) {
        let mut words = words.peekable();
        if words.peek().is_none() {
            return;
        }
        let fitting = self.candidates.values().filter(|candidate| candidate.log_odds > 0.0);
        let centre = Examples::new(Stock::embedded(), best_first(fitting)).centre.map(|centre| centre.query());
        for word in words {
            let guess = || {
                let cosine = vectors::stored(word).zip(centre.as_ref()).map_or(0.0, |(own, centre)| own.cosine(centre));
                Candidate::unjudged(word, UNKNOWN + PER_COSINE * cosine, Origin::Dictionary, false)
            };
            self.candidates.entry(word).or_insert_with(guess).may_fill = true;
        }
    }

    /// Moves the scores toward the kind of word that `given` holds, the more so the more of them there are.
    pub(crate) fn steer(&mut self, given: &[Word], wanted: Wanted) -> Result<()> {
        let known: Vec<_> = given.iter().filter_map(|&word| Some((vectors::stored(word)?.vector(), 1.0))).collect();
        let share = known.len() as f32 / (known.len() as f32 + EVEN_STEERING);
        let Some(theme) = Vector::mean(known) else { return Ok(()) };
        let meaning = Meaning::of_words(Stock::embedded(), given, theme);
        for akin in dictionary::score_meaning("the given words", &meaning, wanted)?.candidates.values() {
            let Some(candidate) = self.candidates.get_mut(&akin.word) else { continue };
            // The given words count for more where they speak for a word than where they merely do not mention its kind.
            let pull = if akin.log_odds > candidate.log_odds { share.sqrt() } else { share / 2.0 };
            if akin.log_odds > DOUBTFUL && candidate.log_odds < DOUBTFUL {
                (candidate.log_odds, candidate.wrong) = (DOUBTFUL, akin.wrong);
            }
            candidate.log_odds += pull * (akin.log_odds - candidate.log_odds);
            candidate.wrong += pull * (akin.wrong - candidate.wrong);
        }
        Ok(())
    }
}

pub(super) fn best_first<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> impl Iterator<Item = Word> {
    let mut sorted: Vec<_> = candidates.collect();
    sorted.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));
    sorted.into_iter().map(|candidate| candidate.word)
}
