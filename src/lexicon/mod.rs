//! The words that a list is chosen from, and how English words relate to each other.
//!
//! The data is in `words/lexicon`, whose README says where it comes from and how to rebuild it.

pub(crate) mod attested;
pub(crate) mod care;
pub(crate) mod check;
pub(crate) mod clues;
pub(crate) mod difficulty;
mod english;
mod forms;
pub(crate) mod glossary;
pub(crate) mod safety;
mod senses;
mod sorted;
pub(crate) mod spelling;
pub(crate) mod themes;
pub(crate) mod vectors;

use std::sync::LazyLock;

pub(crate) use english::facts;
pub(crate) use forms::{base_form, before, family, stems};

use crate::base::word::Word;

/// A familiar base form, or a well-known name.
pub(crate) struct Entry {
    pub word: Word,
    /// Only a name (ZEUS, MARS), never an ordinary word.
    pub is_name: bool,
    /// Zipf frequency: log10 of the uses per billion words.
    pub zipf: f32,
}

impl Entry {
    fn parse(row: &str) -> Option<Self> {
        let mut cells = row.split('\t');
        let word = Word::playable(cells.next()?)?;
        Some(Self { word, is_name: cells.next()? == "name", zipf: cells.next()?.parse().ok()? })
    }
}

/// In the order of words/lexicon/lexicon.tsv, which is alphabetical.
pub(crate) fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let rows = include_str!("../../words/lexicon/lexicon.tsv").lines().skip(1);
        rows.map(|row| Entry::parse(row).expect("the embedded lexicon is well formed")).collect()
    });
    &ENTRIES
}

/// A word's place in [`entries`].
pub(crate) fn index_of(word: Word) -> Option<usize> {
    entries().binary_search_by_key(&word, |entry| entry.word).ok()
}

/// Whether the text spells a word of the lexicon.
pub(crate) fn contains(text: &str) -> bool {
    Word::playable(text).and_then(index_of).is_some()
}

/// A short hash of all the embedded word data and ranking weights, made by `build.rs`.
pub(crate) fn version() -> &'static str {
    env!("WRDLER_LEXICON_VERSION")
}

#[cfg(test)]
mod tests;
