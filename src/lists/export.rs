//! A list in the formats of other programs.
//!
//! Every cell is a word of A to Z, a number or a tag that we built, so none needs quoting or can start a formula.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::edit;
use crate::base::error::{Error, Result, quoted};
use crate::base::word::Word;
use crate::lexicon::difficulty::{difficulty, guess_difficulty};

/// The version of the JSON export.
const JSON_FORMAT: u32 = 1;
/// Crossword builders rank fill from 0 to 100, and take 50 for an ordinary word.
const CROSSWORD_SCORES: (f64, f64) = (30.0, 70.0);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
    Csv,
    Anki,
    Crossword,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "text" | "txt" | "game" => Ok(Self::Text),
            "json" => Ok(Self::Json),
            "csv" => Ok(Self::Csv),
            "anki" | "tsv" => Ok(Self::Anki),
            "crossword" | "dict" => Ok(Self::Crossword),
            _ => Err(Error::Invalid(format!("format must be one of {}, not {}", Self::NAMES.join(", "), quoted(text)))),
        }
    }
}

impl Format {
    pub(crate) const NAMES: &[&str] = &["text", "json", "csv", "anki", "crossword"];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Anki => "tsv",
            Self::Crossword => "dict",
        }
    }

    pub(crate) fn media_type(self) -> &'static str {
        match self {
            Self::Text | Self::Crossword => "text/plain; charset=utf-8",
            Self::Json => "application/json",
            Self::Csv => "text/csv; charset=utf-8",
            Self::Anki => "text/tab-separated-values; charset=utf-8",
        }
    }

    pub(crate) fn render(self, name: &str, words: &[Word]) -> String {
        let table = |header: &str, row: &dyn Fn(&str) -> String| {
            words.iter().fold(header.to_owned(), |text, word| text + &row(word.as_str()))
        };
        match self {
            Self::Text => edit::create(name, words),
            Self::Json => {
                let difficulties: BTreeMap<_, _> = words.iter().map(|word| (word, difficulty(word.as_str()))).collect();
                let list = serde_json::json!({"format": JSON_FORMAT, "name": name, "words": words, "difficulties": difficulties});
                format!("{list:#}\n")
            }
            Self::Csv => table("word,length,difficulty,guess_difficulty\r\n", &|word| {
                format!("{word},{},{},{}\r\n", word.len(), difficulty(word), guess_difficulty(word))
            }),
            Self::Anki => {
                let tag: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
                table("#separator:tab\n#html:false\n#tags column:3\n", &|word| {
                    format!("{word}\t{} letters, difficulty {:.2}\twrdler::{tag}\n", word.len(), difficulty(word))
                })
            }
            Self::Crossword => {
                let (hardest, easiest) = CROSSWORD_SCORES;
                table("", &|word| format!("{word};{:.0}\n", easiest - (easiest - hardest) * difficulty(word)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lists::reader::{Document, Place};

    #[test]
    fn every_export_imports_as_the_same_words() {
        for list in [&["WORD", "CLUE", "TOTAL"][..], &["TERM"], &["WAVE", "CORAL", "MARINE"]] {
            let words: Vec<Word> = list.iter().map(|word| word.parse().unwrap()).collect();
            for format in Format::NAMES {
                let text = format.parse::<Format>().unwrap().render("=cmd()\tsea\nKELP", &words);
                assert_eq!(Document::parse(&text, Place::Elsewhere, format).unwrap().words().0, words, "{text}");
            }
        }
    }

    #[test]
    fn a_name_cannot_put_a_formula_in_a_cell() {
        for format in [Format::Csv, Format::Anki, Format::Crossword] {
            assert!(!format.render("=cmd()\t=x", &["WAVE".parse().unwrap()]).contains('='));
        }
    }
}
