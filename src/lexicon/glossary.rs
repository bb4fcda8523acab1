//! What words mean: short, model-written definitions in American spelling.

use super::sorted::rows_of;
use crate::base::word::Word;

/// A header, then one row a sense: words in alphabetical order, and a word's commonest sense first.
const TABLE: &str = include_str!("../../words/lexicon/glossary.tsv");

/// One meaning of a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sense {
    /// In uppercase.
    pub word: &'static str,
    /// The topics that call for this meaning, in lowercase with `, ` between them.
    pub themes: &'static str,
    pub definition: &'static str,
}

impl Sense {
    fn parse(row: &'static str) -> Self {
        let mut cells = row.split('\t');
        let mut cell = || cells.next().expect("the embedded glossary is well formed");
        Self { word: cell(), themes: cell(), definition: cell() }
    }
}

/// Every sense of every word, in the table's order.
pub(crate) fn senses() -> impl Iterator<Item = Sense> {
    TABLE.lines().skip(1).map(Sense::parse)
}

/// The senses of exactly this word, commonest first.
pub(crate) fn senses_of(word: Word) -> impl Iterator<Item = Sense> {
    let rows: Vec<_> = rows_of(TABLE, word.as_str()).collect();
    rows.into_iter().map(Sense::parse)
}
