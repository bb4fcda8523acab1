//! What the model's predictions say about each word of the lexicon.
//!
//! Wherever a list entry begins, the prediction ranks every word's first token at once. That misleads for a word of
//! several tokens, and for one that begins a longer word (HUMP in humpback). So the most promising beginnings are
//! run as branches of their own, which tells how they go on and whether they end.

use std::collections::{BTreeMap, HashMap};

use super::Primer;
use super::spellings::Spellings;
use crate::generate::source::ranker::{Features, best, sigmoid};
use crate::lexicon;
use crate::llm::{Token, Vocabulary};

/// The log-probability assumed for a token that has not been looked at.
const UNSEEN_TOKEN: f32 = -2.5;
/// Log-probabilities below this all say the same thing.
const FLOOR: f32 = -20.0;
/// What a unit of cosine is worth beside a log-probability, in the rough score that guides the search.
const NATS_PER_COSINE: f32 = 10.0;
/// The words among which branches are sought, and the rank at which one is as likely in the list as not.
const CONTENDERS: usize = 400;
const BORDERLINE_RANK: usize = 100;
/// A word that the model offers, but that the vectors rank below this, is often only the start of another.
const SUSPECT_FROM_RANK: usize = 500;

/// What follows a word's beginning.
struct Branch {
    next: Vec<f32>,
    end: f32,
}

/// How far the model's probability of one spelling is known.
struct Reading {
    log_chance: f32,
    /// How many of the tokens were looked at, and how many were not.
    seen: usize,
    unseen: usize,
    /// The log-probability that the entry ends there, if known.
    end: Option<f32>,
}

pub(super) struct Evidence<'a> {
    vocabulary: &'a Vocabulary,
    primer: &'a Primer,
    spellings: &'a [Spellings],
    /// The prediction for the list's first entry.
    first: Vec<f32>,
    /// The sum and the highest of the predictions for later entries.
    later_sum: Vec<f32>,
    later_count: usize,
    highest: Vec<f32>,
    branches: HashMap<Vec<Token>, Branch>,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(
        vocabulary: &'a Vocabulary,
        primer: &'a Primer,
        spellings: &'a [Spellings],
        first: Vec<f32>,
    ) -> Self {
        let (later_sum, highest) = (first.clone(), first.clone());
        Self { vocabulary, primer, spellings, first, later_sum, later_count: 1, highest, branches: HashMap::new() }
    }

    pub(super) fn add_entry_start(&mut self, prediction: &[f32]) {
        self.later_count += 1;
        for ((sum, highest), &value) in self.later_sum.iter_mut().zip(&mut self.highest).zip(prediction) {
            *sum += value;
            *highest = highest.max(value);
        }
    }

    pub(super) fn add_branch(&mut self, beginning: &[Token], next: Vec<f32>) {
        self.branches
            .insert(beginning.to_vec(), Branch { end: self.vocabulary.log_chance_of_end(&next).max(FLOOR), next });
    }

    fn later(&self, token: Token) -> f32 {
        self.later_sum[token as usize] / self.later_count as f32
    }

    /// The log-probability that an entry starts with `token`.
    fn start(&self, token: Token) -> f32 {
        (self.first[token as usize] + self.later(token)) / 2.0
    }

    fn read(&self, tokens: &[Token]) -> Reading {
        let mut log_chance = self.start(tokens[0]);
        let mut seen = 1;
        let mut end = None;
        while let Some(branch) = self.branches.get(&tokens[..seen]) {
            let Some(&token) = tokens.get(seen) else {
                end = Some(branch.end);
                break;
            };
            log_chance += branch.next[token as usize];
            seen += 1;
        }
        Reading { log_chance, seen, unseen: tokens.len() - seen, end }
    }

    /// How strongly the model offers a spelling for this topic in particular.
    fn topicality(&self, tokens: &[Token]) -> f32 {
        let reading = self.read(tokens);
        let log_chance = reading.log_chance + UNSEEN_TOKEN * reading.unseen as f32 + reading.end.unwrap_or(0.0);
        log_chance - self.primer.discount(tokens[0])
    }

    /// Each word's most topical spelling, and its topicality.
    fn best_spellings(&self) -> (Vec<&'a [Token]>, Vec<f32>) {
        let best_of = |spellings: &'a Spellings| {
            let scored = spellings.iter().map(|tokens| (&tokens[..], self.topicality(tokens)));
            scored.reduce(|a, b| if b.1 > a.1 { b } else { a }).expect("a word has three spellings")
        };
        self.spellings.iter().map(best_of).unzip()
    }

    /// The model's own score for each word, trusting only spellings that were seen to their end.
    pub(super) fn confirmed_scores(&self) -> Vec<f32> {
        let (spellings, scores) = self.best_spellings();
        let confirmed = |(tokens, score): (&[Token], f32)| if self.read(tokens).unseen == 0 { score } else { FLOOR };
        spellings.into_iter().zip(scores).map(confirmed).collect()
    }

    /// The model's score with the vectors' `nearness` mixed in.
    pub(super) fn rough_scores(&self, nearness: &[f32]) -> Vec<f32> {
        self.best_spellings().1.iter().zip(nearness).map(|(score, near)| score + NATS_PER_COSINE * near).collect()
    }

    /// The word beginnings whose continuation would settle the most.
    pub(super) fn next_branches(&self, nearness: &[f32], count: usize) -> Vec<&'a [Token]> {
        let (spellings, scores) = (self.best_spellings().0, self.rough_scores(nearness));
        let contenders = best(&scores, CONTENDERS);
        let suspect_below = nearness[best(nearness, SUSPECT_FROM_RANK)[SUSPECT_FROM_RANK - 1]];
        let mut worth: BTreeMap<&[Token], f32> = BTreeMap::new();
        for &word in &contenders {
            let reading = self.read(spellings[word]);
            let doubt = match reading {
                Reading { end: Some(_), .. } => continue,
                Reading { unseen: 1.., .. } => 1.0,
                _ if nearness[word] < suspect_below => 1.0,
                _ => 0.1,
            };
            let chance = sigmoid(scores[word] - scores[contenders[BORDERLINE_RANK]]);
            *worth.entry(&spellings[word][..reading.seen]).or_default() += doubt * chance;
        }
        let (beginnings, worth): (Vec<_>, Vec<_>) = worth.into_iter().unzip();
        best(&worth, count).into_iter().map(|index| beginnings[index]).collect()
    }

    /// The most topical tokens that are long words by themselves. They are no use in the game, but show the topic.
    pub(super) fn long_words(&self, count: usize) -> Vec<&'a str> {
        let mut scores = self.primer.topicality(&self.first);
        for (token, score) in scores.iter_mut().enumerate() {
            let piece = self.vocabulary.piece(token as Token);
            if !piece.starts_with(' ') || piece.len() < " longest".len() {
                *score = f32::MIN;
            }
        }
        best(&scores, count).into_iter().map(|token| self.vocabulary.piece(token as Token).trim()).collect()
    }

    pub(super) fn describe(&self, features: &mut Features) {
        let (spellings, scores) = self.best_spellings();
        features.push_with_standing(scores.iter().map(|score| score.max(FLOOR)).collect());
        for form in 0..3 {
            features
                .push(self.spellings.iter().map(|spellings| self.topicality(&spellings[form]).max(FLOOR)).collect());
        }
        let rows: Vec<_> = (spellings.iter().zip(lexicon::entries()))
            .map(|(tokens, entry)| {
                let (reading, start) = (self.read(tokens), tokens[0]);
                let letters =
                    |tokens: &[Token]| tokens.iter().map(|&token| self.vocabulary.piece(token).trim().len()).sum();
                let share = |letters: usize| letters.min(entry.word.len()) as f32 / entry.word.len() as f32;
                [
                    self.first[start as usize].max(FLOOR),
                    self.later(start).max(FLOOR),
                    self.highest[start as usize].max(FLOOR),
                    self.primer.discount(start),
                    (reading.log_chance - self.start(start)).max(FLOOR),
                    reading.end.unwrap_or(0.0),
                    f32::from(reading.end.is_some()),
                    f32::from(reading.unseen > 0),
                    share(letters(&tokens[..1])),
                    share(letters(&tokens[..reading.seen])),
                ]
            })
            .collect();
        features.extend((0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()));
        // A model with no idea of the topic offers what it would for any topic.
        features.push_constant(self.primer.surprise(&self.first));
    }
}
