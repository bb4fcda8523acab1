//! The tokens that can begin a word, and their chances over all the contexts of one search.

use std::collections::HashMap;

use crate::llm::{Node, Token, Vocabulary};

/// How much of a token's usual log-probability is taken off it. All of it would favor rare words too much.
const DISCOUNT: f32 = 0.3;

/// A space and then letters.
pub(super) struct Start {
    pub token: Token,
    /// Its mean log-probability of beginning a list, over unlike topics.
    pub usual: f32,
}

pub(super) struct Starts {
    pub all: Vec<Start>,
    /// The places in `all` of the tokens with these letters, in whatever case. The keys are uppercase.
    by_letters: HashMap<String, Vec<usize>>,
    /// The tokens that go on with a word. Those that begin with an accent show that SAUT is not whole.
    pub continuations: Vec<Token>,
}

impl Starts {
    pub(super) fn new(vocabulary: &Vocabulary, background: &[f32]) -> Self {
        let is_letters = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic());
        let mut starts = Self { all: Vec::new(), by_letters: HashMap::new(), continuations: Vec::new() };
        for (token, &usual) in (0..).zip(background) {
            let piece = vocabulary.piece(token);
            if let Some(letters) = piece.strip_prefix(' ').filter(|rest| is_letters(rest)) {
                starts.by_letters.entry(letters.to_ascii_uppercase()).or_default().push(starts.all.len());
                starts.all.push(Start { token, usual });
            } else if piece.starts_with(char::is_alphabetic) {
                starts.continuations.push(token);
            }
        }
        starts
    }

    /// The longest tokens that begin an uppercase word, and how many of its letters they cover.
    pub(super) fn opening(&self, word: &str) -> (&[usize], usize) {
        let found = (1..=word.len()).rev().find_map(|end| Some((&self.by_letters.get(&word[..end])?[..], end)));
        found.unwrap_or_default()
    }
}

/// A place in the tree where a word comes next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// After a facet that every topic has.
    Fixed,
    /// After a facet that the model proposed.
    Proposed,
    /// After a word and a comma.
    Later,
}

impl Context {
    pub(super) const ALL: [Self; 3] = [Self::Fixed, Self::Proposed, Self::Later];
}

/// What all the contexts so far say of one [`Start`].
#[derive(Clone, Copy)]
struct Tally {
    /// The sum of its chances in each kind of context, and the sum of all their logarithms.
    sums: [f32; 3],
    logs: f32,
    best: f32,
    best_context: Option<Node>,
}

/// The average of the contexts' predictions. Its methods take a place in [`Starts::all`].
pub(super) struct Mixture<'a> {
    starts: &'a Starts,
    tallies: Vec<Tally>,
    counts: [f32; 3],
}

impl<'a> Mixture<'a> {
    pub(super) fn new(starts: &'a Starts) -> Self {
        let nothing = Tally { sums: [0.0; 3], logs: 0.0, best: 0.0, best_context: None };
        Self { starts, tallies: vec![nothing; starts.all.len()], counts: [0.0; 3] }
    }

    pub(super) fn add(&mut self, kind: Context, node: Node, prediction: &[f32]) {
        self.counts[kind as usize] += 1.0;
        for (tally, start) in self.tallies.iter_mut().zip(&self.starts.all) {
            let log_chance = prediction[start.token as usize];
            let chance = log_chance.exp();
            tally.sums[kind as usize] += chance;
            tally.logs += log_chance;
            if chance >= tally.best {
                (tally.best, tally.best_context) = (chance, Some(node));
            }
        }
    }

    pub(super) fn contexts(&self) -> f32 {
        self.counts.iter().sum()
    }

    pub(super) fn chance(&self, start: usize) -> f32 {
        self.tallies[start].sums.iter().sum::<f32>() / self.contexts()
    }

    pub(super) fn chance_in(&self, kind: Context, start: usize) -> f32 {
        self.tallies[start].sums[kind as usize] / self.counts[kind as usize].max(1.0)
    }

    pub(super) fn best_chance(&self, start: usize) -> f32 {
        self.tallies[start].best
    }

    /// The mean log-probability, which is high only for a token that every context allows.
    pub(super) fn consensus(&self, start: usize) -> f32 {
        self.tallies[start].logs / self.contexts()
    }

    pub(super) fn best_context(&self, start: usize) -> Option<Node> {
        self.tallies[start].best_context
    }

    /// The log-probability, less some of what the model would give for any topic.
    pub(super) fn topicality(&self, start: usize) -> f32 {
        self.chance(start).max(f32::MIN_POSITIVE).ln() - DISCOUNT * self.starts.all[start].usual
    }

    /// How far the mixture departs from the usual, in nats. It is small for a topic that means nothing to the model.
    pub(super) fn surprise(&self) -> f32 {
        let term = |(start, token): (usize, &Start)| self.chance(start) * (self.consensus(start) - token.usual);
        self.starts.all.iter().enumerate().map(term).sum()
    }
}
