//! A list while it is being changed, and the rules that every change keeps: families, filler and the game's limit.

use std::collections::{HashMap, HashSet};

use super::Skipped;
use super::change::Change;
use super::file::{self, Entry};
use super::game::{MAX_WORDS, MIN_PER_LENGTH};
use super::standing::{Quota, Standing};
use super::view::Stored;
use crate::base::word::{ANY_LENGTH, Word};
use crate::lexicon;

/// How many words there are of each length.
pub(super) type Counts = [usize; *ANY_LENGTH.end() + 1];

pub(super) const FULL: &str = "the list is full";

pub(super) struct Draft {
    pub name: String,
    pub entries: Vec<Entry>,
    pub standing: Standing,
    /// Whether the list begins anew, owing nothing to its history.
    pub is_fresh: bool,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

/// The word that stands for each family in a list.
pub(super) struct Families(HashMap<String, Word>);

impl Draft {
    pub(super) fn of(list: &Stored) -> Self {
        let is_fresh = list.bytes.is_none();
        Self {
            name: list.name.clone(),
            entries: list.file.entries(),
            standing: if is_fresh { Standing::default() } else { list.standing.clone() },
            is_fresh,
            skipped: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn skip(&mut self, word: Word, reason: impl Into<String>) {
        self.skipped.push(Skipped::new(word.as_str(), reason));
    }

    pub(super) fn words(&self) -> HashSet<Word> {
        file::words(&self.entries).collect()
    }

    pub(super) fn counts(&self) -> Counts {
        self.entries.iter().fold(Counts::default(), |mut counts, entry| {
            counts[entry.word.len()] += 1;
            counts
        })
    }

    pub(super) fn families(&self) -> Families {
        Families(file::words(&self.entries).map(|word| (lexicon::family(word.as_str()), word)).collect())
    }

    /// Drops `relative` for a better `word` of its family, if it is only filler and leaves no gap.
    pub(super) fn supersede(&mut self, relative: Word, word: Word) -> bool {
        let at = self.entries.iter().position(|entry| entry.word == relative && entry.is_filler);
        at.filter(|_| relative.len() == word.len()).map(|at| self.entries.remove(at)).is_some()
    }

    /// Appends as many of the `new` words as there is room for, keeping the lengths as even as they can be.
    pub(super) fn extend(&mut self, new: Vec<Entry>) {
        let (mut counts, room) = (self.counts(), MAX_WORDS.saturating_sub(self.entries.len()));
        let turn = |(entry, at): (&Entry, usize)| {
            counts[entry.word.len()] += 1;
            (entry.is_filler, counts[entry.word.len()], at)
        };
        let mut turns: Vec<_> = new.iter().zip(0..).map(turn).collect();
        turns.sort_unstable();
        let taken: HashSet<usize> = turns.iter().take(room).map(|&(.., at)| at).collect();
        if new.len() > room {
            self.warnings.push(format!(
                "{}.txt is full at the game's limit of {MAX_WORDS} words, so {} of these were not saved; remove some to make room",
                self.name,
                new.len() - room
            ));
        }
        for (at, entry) in new.into_iter().enumerate() {
            if taken.contains(&at) { self.entries.push(entry) } else { self.skip(entry.word, FULL) }
        }
    }

    /// Drops the filler that neither the list's quota, nor `asked`, nor the game still needs, from the last.
    pub(super) fn shed_filler(&mut self, asked: Quota) {
        let quota = Some(self.standing.quota.max(asked)).filter(|&quota| quota != Quota::default());
        let (quota, mut counts) = (quota.unwrap_or(Quota::GAME), self.counts());
        for at in (0..self.entries.len()).rev() {
            let Entry { word, is_filler, .. } = self.entries[at];
            let count = &mut counts[word.len()];
            let is_needed = *count <= quota.per_length || (word.is_playable() && *count == MIN_PER_LENGTH);
            if is_filler && !is_needed && self.entries.len() > quota.total {
                *count -= 1;
                self.entries.remove(at);
            }
        }
    }

    /// What has changed, and the file's new text unless it can stay as it is.
    pub(super) fn finish(self, list: &Stored, title: &str) -> (Change, Option<String>) {
        let (old, mut file) = (list.file.entries(), list.file.clone());
        let changed = self.entries != old
            || list.bytes.as_ref().is_some_and(|bytes| self.is_fresh || !file.agrees_with_game(bytes));
        if !self.is_fresh {
            file.set_entries(&self.entries);
        } else {
            // The history will no longer tell the title.
            file.set_title(title);
            file.replace_entries(&self.entries);
        }
        let change = Change::between(&self.name, &old, &self.entries);
        (
            Change { changed, skipped: self.skipped, warnings: self.warnings, ..change },
            changed.then(|| file.to_string()),
        )
    }
}

impl Families {
    pub(super) fn relative(&self, word: Word) -> Option<Word> {
        self.0.get(&lexicon::family(word.as_str())).copied()
    }

    pub(super) fn insert(&mut self, word: Word) {
        self.0.insert(lexicon::family(word.as_str()), word);
    }
}
