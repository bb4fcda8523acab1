//! Facts about English words of any length.

use super::sorted::rows_of;

/// A header, then one row a word in alphabetical order. Regular inflections have no row unless they are ambiguous.
const TABLE: &str = include_str!("../../words/lexicon/english.tsv");

/// One word's row.
#[derive(Clone, Copy)]
pub(crate) struct Facts(&'static str);

impl Facts {
    /// From 0, for a word that a small child knows, to 1.
    pub(crate) fn difficulty(self) -> f64 {
        self.number(1)
    }

    /// Zipf frequency: log10 of the uses per billion words.
    pub(crate) fn zipf(self) -> f64 {
        self.number(2)
    }

    /// The word that this one is an inflection or another spelling of.
    pub(super) fn base(self) -> Option<&'static str> {
        self.cell(3)
    }

    /// The word that this one is derived from, at whatever remove.
    pub(super) fn root(self) -> Option<&'static str> {
        self.cell(4)
    }

    fn cell(self, column: usize) -> Option<&'static str> {
        self.0.split('\t').nth(column).filter(|cell| !cell.is_empty())
    }

    fn number(self, column: usize) -> f64 {
        self.cell(column).and_then(|cell| cell.parse().ok()).expect("the embedded table is well formed")
    }
}

/// The row of an uppercase word.
pub(crate) fn facts(word: &str) -> Option<Facts> {
    rows_of(TABLE, word).next().map(Facts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_and_well_formed() {
        for row in TABLE.lines().skip(1) {
            let found = Facts(row).cell(0).and_then(facts).expect(row);
            assert_eq!(found.0, row);
            assert!((0.0..=1.0).contains(&found.difficulty()) && found.zipf() >= 0.0, "{row}");
            for other in found.base().into_iter().chain(found.root()) {
                assert!(facts(other).is_some_and(|other| other.base().is_none()), "{row}");
            }
        }
    }

    #[test]
    fn a_prefix_the_header_and_the_ends_of_the_alphabet_have_no_row() {
        for missing in ["", "OCEA", "word", "AAAAAAAA", "ZZZZZZZZ", "OCEAN\t"] {
            assert!(facts(missing).is_none(), "{missing}");
        }
    }
}
