//! A list in the formats of other programs, and on paper.

mod tables;
mod word_search;
mod worksheet;

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;
use std::sync::LazyLock;

use super::file::{Entry, ListFile};
use super::named;
use crate::base::error::{Error, Result, quoted};
use crate::base::request::{Level, Spelling};
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon::difficulty::difficulty;
use crate::lexicon::{clues, spelling};

/// The version of the JSON export.
const JSON_FORMAT: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
    Csv,
    Anki,
    Crossword,
    Worksheet,
}

/// A list, and what shapes its export.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Export<'a> {
    pub name: &'a str,
    /// The heading, as it was typed.
    pub title: &'a str,
    /// What the words are about, which picks each one's sense.
    pub topic: &'a str,
    pub words: &'a [Word],
    /// Those of `words` that are there only to fill the quota.
    pub filler: &'a [Word],
    /// People's own clues, which win over the glossary's.
    pub own_clues: &'a BTreeMap<Word, String>,
    /// With `Any`, the words' difficulty decides.
    pub level: Level,
    /// With `None`, the words' own spelling decides.
    pub spelling: Option<Spelling>,
    /// With `None`, a worksheet draws one and prints it.
    pub seed: Option<u64>,
    /// The user's block list, which a worksheet's random letters must not spell either.
    pub block: &'a HashSet<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Rendered {
    pub text: String,
    /// What the export leaves out, and why.
    pub warnings: Vec<String>,
}

impl<'a> Export<'a> {
    /// A list of which only the name and the words are known.
    pub(crate) fn new(name: &'a str, words: &'a [Word]) -> Self {
        static NO_CLUES: BTreeMap<Word, String> = BTreeMap::new();
        static NO_WORDS: LazyLock<HashSet<String>> = LazyLock::new(HashSet::new);
        Self {
            name,
            title: name,
            topic: name,
            words,
            filler: &[],
            own_clues: &NO_CLUES,
            level: Level::Any,
            spelling: None,
            seed: None,
            block: &NO_WORDS,
        }
    }

    /// The clue of each word that has one: a person's own, or else the glossary's.
    pub(crate) fn clues(&self) -> BTreeMap<Word, String> {
        let spelling = self.spelling.unwrap_or_else(|| spelling::of_words(self.words));
        // A file's name may be no topic. The words alone then pick the senses.
        let topic = Topic::new(self.topic).or_else(|_| Topic::new("-")).expect("a dash is a topic");
        let mut clues = clues::for_words(&topic, self.words, spelling);
        clues.extend(self.words.iter().filter_map(|word| Some((*word, self.own_clues.get(word)?.clone()))));
        clues
    }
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
            "worksheet" | "html" | "htm" => Ok(Self::Worksheet),
            _ => Err(Error::Invalid(format!("format must be one of {}, not {}", Self::NAMES.join(", "), quoted(text)))),
        }
    }
}

impl Format {
    pub(crate) const NAMES: &[&str] = &["text", "json", "csv", "anki", "crossword", "worksheet"];

    /// A list that was put in the folder by hand may have any name, and a header holds only plain ASCII.
    pub(crate) fn file_name(self, list_name: &str) -> String {
        let stem = deunicode::deunicode(list_name).replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        format!("{stem}.{}", self.extension())
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Anki => "tsv",
            Self::Crossword => "dict",
            Self::Worksheet => "html",
        }
    }

    pub(crate) fn media_type(self) -> &'static str {
        match self {
            Self::Text | Self::Crossword => "text/plain; charset=utf-8",
            Self::Json => "application/json",
            Self::Csv => "text/csv; charset=utf-8",
            Self::Anki => "text/tab-separated-values; charset=utf-8",
            Self::Worksheet => "text/html; charset=utf-8",
        }
    }

    /// Only a worksheet can fail.
    pub(crate) fn render(self, list: &Export) -> Result<Rendered> {
        let mut warnings = Vec::new();
        let text = match self {
            Self::Text => text(list),
            Self::Json => json(list),
            Self::Csv => tables::csv(list.words, &list.clues()),
            Self::Anki => {
                let clues = list.clues();
                warnings.extend(without_clue(list.words, &clues, "their cards have an empty back"));
                tables::anki(list.name, list.words, &clues)
            }
            Self::Crossword => tables::crossword(list.words),
            Self::Worksheet => return worksheet::render(list),
        };
        Ok(Rendered { text, warnings })
    }
}

fn text(list: &Export) -> String {
    let mut file = ListFile::headed(list.title);
    file.set_entries(&list.words.iter().copied().map(Entry::from).collect::<Vec<_>>());
    file.to_string()
}

fn json(list: &Export) -> String {
    let difficulties: BTreeMap<_, _> = list.words.iter().map(|word| (word, difficulty(word.as_str()))).collect();
    let list = serde_json::json!({
        "format": JSON_FORMAT,
        "name": list.name,
        "title": list.title,
        "words": list.words,
        "difficulties": difficulties,
        "clues": list.clues(),
    });
    format!("{list:#}\n")
}

fn without_clue(words: &[Word], clues: &BTreeMap<Word, String>, effect: &str) -> Option<String> {
    let missing = named(words.iter().filter(|word| !clues.contains_key(word)))?;
    Some(format!("some words have no meaning yet, so {effect}: {missing}; add a clue of your own for each"))
}

#[cfg(test)]
mod tests;
