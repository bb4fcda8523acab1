//! Whether people really write a word: the core lexicon, and a far larger table that nobody has vetted word by word.

use super::sorted::{rows_from, rows_of};
use crate::base::word::Word;

/// A header, then one row a word in alphabetical order. It has no inflections, and no word of the core lexicon.
const TABLE: &str = include_str!("../../words/lexicon/attested.tsv");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// Only a name, never an ordinary word.
    Name,
    /// Often written, but in no spelling dictionary: a new word, a loan or a name from fiction.
    Unlisted,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Attested {
    pub kind: Kind,
    /// Zipf frequency: log10 of the uses per billion words.
    pub zipf: f32,
}

/// What the tables say of a base form in American spelling.
pub(crate) fn find(word: Word) -> Option<Attested> {
    if let Some(index) = super::index_of(word) {
        let entry = &super::entries()[index];
        return Some(Attested { kind: if entry.is_name { Kind::Name } else { Kind::Word }, zipf: entry.zipf });
    }
    let mut cells = rows_of(TABLE, word.as_str()).next()?.split('\t').skip(1);
    let kind = match cells.next()? {
        "w" => Kind::Word,
        "n" => Kind::Name,
        _ => Kind::Unlisted,
    };
    Some(Attested { kind, zipf: cells.next()?.parse().ok()? })
}

/// The attested words that begin with the uppercase `start` and go on.
pub(crate) fn completions(start: &str) -> impl Iterator<Item = &'static str> {
    let entries = super::entries();
    let core = entries[entries.partition_point(|entry| entry.word.as_str() < start)..].iter();
    let core = core.map(|entry| entry.word.as_str()).take_while(move |word| word.starts_with(start));
    let others = rows_from(TABLE, start).filter_map(|row| row.split('\t').next());
    core.chain(others.take_while(move |word| word.starts_with(start))).filter(move |&word| word != start)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(text: &str) -> Option<Kind> {
        find(Word::new(text).unwrap()).map(|found| found.kind)
    }

    #[test]
    fn words_and_names_are_attested_but_plurals_and_misspellings_are_not() {
        assert_eq!(["SHARK", "CECUM", "CHLOROPHYLL"].map(kind), [Some(Kind::Word); 3]);
        assert_eq!(["ZEUS", "BART"].map(kind), [Some(Kind::Name); 2]);
        assert!(["JUTSU", "TAHDIG"].map(kind).iter().all(Option::is_some));
        assert_eq!(["SHARKS", "SQWID", "ZODIAK"].map(kind), [None; 3]);
    }

    #[test]
    fn completions_come_from_both_tables() {
        let found: Vec<_> = completions("GLAD").collect();
        assert!(found.contains(&"GLADE") && found.contains(&"GLADIATOR") && !found.contains(&"GLAD"), "{found:?}");
        assert_eq!(completions("SQW").count(), 0);
    }
}
