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
    /// From 1, among the word's senses.
    pub number: u8,
    /// Some subjects that call for this meaning, in lowercase with `, ` between them. One that only themes call for has none.
    pub subjects: &'static str,
    pub definition: &'static str,
}

impl Sense {
    fn parse(row: &'static str, number: u8) -> Self {
        let mut cells = row.split('\t');
        let mut cell = || cells.next().expect("the embedded glossary is well formed");
        Self { word: cell(), number, subjects: cell(), definition: cell() }
    }
}

/// Every sense of every word, in the table's order.
pub(crate) fn senses() -> impl Iterator<Item = Sense> {
    TABLE.lines().skip(1).scan(None, |last: &mut Option<Sense>, row| {
        let sense = Sense::parse(row, 1);
        let number = last.filter(|last| last.word == sense.word).map_or(1, |last| last.number + 1);
        *last = Some(Sense { number, ..sense });
        *last
    })
}

/// The senses of exactly this word, commonest first.
pub(crate) fn senses_of(word: Word) -> impl Iterator<Item = Sense> {
    let rows: Vec<_> = rows_of(TABLE, word.as_str()).collect();
    rows.into_iter().zip(1..).map(|(row, number)| Sense::parse(row, number))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::family;

    #[test]
    fn the_senses_are_in_order_and_numbered_alike_by_either_way_in() {
        assert!(senses().is_sorted_by_key(|sense| (sense.word, sense.number)));
        let bank: Vec<Sense> = senses_of(Word::new("bank").unwrap()).collect();
        assert!(bank.len() > 1 && senses().filter(|sense| sense.word == "BANK").eq(bank));
    }

    #[test]
    fn no_definition_holds_its_word_or_a_form_of_it() {
        for Sense { word, definition, .. } in senses() {
            let (text, own) = (definition.to_ascii_uppercase(), family(word));
            let gives_away = |other: &str| family(other) == own;
            assert!(!text.split(|c: char| !c.is_ascii_alphabetic()).any(gives_away), "{word}: {definition}");
        }
    }
}
