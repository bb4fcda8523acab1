//! American and British spelling. All the other word data is American.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::sorted::rows_of;
use crate::base::request::Spelling;
use crate::base::word::Word;

/// A header, then an American spelling and its British one on each row, sorted by the first.
const TABLE: &str = include_str!("../../words/lexicon/spellings.tsv");

/// An American word as `spelling` has it. One that would outgrow a [`Word`] stays as it is.
pub(crate) fn respell(word: Word, spelling: Spelling) -> Word {
    match spelling {
        Spelling::Us => word,
        Spelling::Uk => to_british(word.as_str()).and_then(Word::new).unwrap_or(word),
    }
}

/// The American spelling of a British word, and any other word as it is.
pub(crate) fn american(word: Word) -> Word {
    to_american(word.as_str()).and_then(Word::new).unwrap_or(word)
}

/// British if a list has words that are spelled so, and none that are only American.
pub(crate) fn of_words(words: &[Word]) -> Spelling {
    let any = |other: fn(&str) -> Option<&'static str>| words.iter().any(|word| other(word.as_str()).is_some());
    if any(to_american) && !any(to_british) { Spelling::Uk } else { Spelling::Us }
}

/// [`respell`] for each word of running text.
pub(crate) fn respell_text(text: &str, spelling: Spelling) -> String {
    match spelling {
        Spelling::Us => text.to_owned(),
        Spelling::Uk => replace_words(text, to_british),
    }
}

/// [`american`] for each word of running text.
pub(crate) fn american_text(text: &str) -> String {
    replace_words(text, to_american)
}

fn to_british(word: &str) -> Option<&'static str> {
    Some(rows_of(TABLE, word).next()?.split_once('\t')?.1)
}

fn to_american(word: &str) -> Option<&'static str> {
    static BY_BRITISH: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        TABLE.lines().skip(1).filter_map(|row| row.split_once('\t')).map(|(us, uk)| (uk, us)).collect()
    });
    BY_BRITISH.get(word).copied()
}

/// Swaps each word for which `other`, which reads and writes uppercase, has a spelling. Capitals are kept.
fn replace_words(text: &str, other: impl Fn(&str) -> Option<&'static str>) -> String {
    let mut replaced = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c: char| !c.is_alphabetic()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        match other(&word.to_ascii_uppercase()) {
            Some(new) => {
                let capitals = if word.contains(char::is_lowercase) {
                    usize::from(word.starts_with(char::is_uppercase))
                } else {
                    new.len()
                };
                replaced.extend([&new[..capitals], &new[capitals..].to_ascii_lowercase(), &piece[word.len()..]]);
            }
            None => replaced.push_str(piece),
        }
    }
    replaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_goes_to_british_and_back() {
        for (us, uk) in [("COLOR", "COLOUR"), ("GRAY", "GREY"), ("PAJAMAS", "PYJAMAS"), ("OCEAN", "OCEAN")] {
            let [us, uk] = [us, uk].map(|word| Word::new(word).unwrap());
            assert_eq!([respell(us, Spelling::Uk), respell(uk, Spelling::Uk)], [uk, uk]);
            assert_eq!([respell(us, Spelling::Us), american(uk), american(us)], [us, us, us]);
        }
    }

    #[test]
    fn every_pair_is_found() {
        for (us, uk) in TABLE.lines().skip(1).map(|row| row.split_once('\t').unwrap()) {
            assert_eq!(to_british(us), Some(uk));
            assert_eq!(to_american(uk).and_then(to_british), Some(uk));
        }
    }

    #[test]
    fn text_keeps_its_capitals_and_punctuation() {
        let (us, uk) =
            ("Gray, COLORFUL café; a neighbor's two-color ax", "Grey, COLOURFUL café; a neighbour's two-colour axe");
        assert_eq!(respell_text(us, Spelling::Uk), uk);
        assert_eq!(respell_text(us, Spelling::Us), us);
        assert_eq!(american_text(uk), us);
    }
}
