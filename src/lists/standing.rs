//! What a list's history settles for its future: what it was made for, its quota, and the words it has turned out.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::game::MIN_PER_LENGTH;
use super::history;
use crate::base::error::Result;
use crate::base::request::{Audience, Level, Request, Spelling};
use crate::base::word::Word;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Standing {
    /// From the generation that began the list, or last replaced it.
    pub purpose: Option<Purpose>,
    /// The most that any generation has asked for.
    pub quota: Quota,
    /// The words that a person removed and did not put back.
    pub removed: BTreeSet<Word>,
}

/// The parts of a request that describe a list for as long as it lives.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Purpose {
    pub topic: String,
    pub audience: Audience,
    pub level: Level,
    pub spelling: Spelling,
}

/// How far filler is wanted. Zero asks for none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Quota {
    pub per_length: usize,
    pub total: usize,
}

/// As much of a record as matters here. The rest is never held in memory.
#[derive(Deserialize)]
struct Event {
    action: String,
    added: Vec<Word>,
    removed: Vec<Word>,
    request: Option<Asked>,
    /// Takes the place of all that earlier records settled.
    standing: Option<Standing>,
}

#[derive(Deserialize)]
struct Asked {
    #[serde(flatten)]
    purpose: Purpose,
    words_per_length: usize,
    count: Option<usize>,
}

impl Standing {
    pub(super) fn read(path: &Path) -> Result<Self> {
        history::read::<Event>(path)?.try_fold(Self::default(), |standing, event| Ok(standing.after(event?)))
    }

    fn after(self, event: Event) -> Self {
        let mut standing = event.standing.unwrap_or(self);
        event.added.iter().for_each(|word| _ = standing.removed.remove(word));
        if event.action == history::REMOVE {
            standing.removed.extend(event.removed);
        }
        if let Some(Asked { purpose, words_per_length, count }) = event.request {
            standing.purpose.get_or_insert(purpose);
            standing.quota = standing.quota.max(Quota::new(words_per_length, count));
        }
        standing
    }

    pub(super) fn audience(&self) -> Audience {
        self.purpose.as_ref().map(|purpose| purpose.audience).unwrap_or_default()
    }
}

impl Quota {
    pub(super) const GAME: Self = Self { per_length: MIN_PER_LENGTH, total: 0 };

    pub(super) fn of(request: &Request) -> Self {
        Self::new(request.words_per_length, request.count)
    }

    fn new(words_per_length: usize, count: Option<usize>) -> Self {
        let per_length = if count.is_some() { 0 } else { words_per_length.min(MIN_PER_LENGTH) };
        Self { per_length, total: count.unwrap_or(0) }
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self { per_length: self.per_length.max(other.per_length), total: self.total.max(other.total) }
    }
}
