//! Topic in, scored candidates out: from a model, a Space or the dictionary.

mod cache;
pub(crate) mod dictionary;
pub(crate) mod local;
mod scores;
pub(crate) mod space;

pub(crate) use self::scores::{Candidate, Origin, Scores};
use crate::base::error::Result;
use crate::base::lengths::Lengths;
use crate::base::progress::Observer;
use crate::base::request::{Request, Spelling};
use crate::base::word::Word;
use crate::lexicon::spelling::respell;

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

/// The words that a request has room for. With its topic and effort, this is all of a request that scores depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wanted {
    lengths: Lengths,
    spelling: Spelling,
    /// Whether each length has a quota of its own.
    by_length: bool,
}

impl Wanted {
    pub(crate) fn by(request: &Request) -> Self {
        Self { lengths: request.wanted_lengths(), spelling: request.spelling, by_length: request.count.is_none() }
    }

    /// Whether there is room for a word that is given in American spelling.
    pub(crate) fn has(self, word: Word) -> bool {
        self.quota_of(word).is_some()
    }

    /// Which of the quotas the word would count toward. They are numbered from 0, by length.
    pub(crate) fn quota_of(self, word: Word) -> Option<usize> {
        self.quota_of_length(respell(word, self.spelling).len())
    }

    pub(crate) fn quota_of_length(self, length: usize) -> Option<usize> {
        let place = self.lengths.iter().position(|wanted| wanted == length)?;
        Some(if self.by_length { place } else { 0 })
    }

    pub(crate) fn quotas(self) -> usize {
        if self.by_length { self.lengths.iter().count() } else { 1 }
    }
}
