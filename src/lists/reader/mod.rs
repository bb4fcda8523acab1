//! The one reader of word and topic files, however they were typed or exported.
//!
//! A file's format is decided once, in `format`, and a parser for that format turns it into rows. `table` picks the
//! column of a table, and `typed` reads a typed list. Both hand each entry, and each thing that they pass over, to a
//! `Sink`. Rows are streamed, and every choice is made from the first few, so time is linear and memory small.

mod anki;
mod cell;
mod columns;
mod delimited;
mod document;
mod format;
mod heading;
mod json;
mod table;
#[cfg(test)]
mod tests;
mod topics;
mod typed;
mod typed_words;
mod words;
mod workbook;

use std::convert::Infallible;
use std::path::Path;
use std::str::FromStr;

use serde::Serialize;

pub(super) use self::document::{Document, Line};
pub(crate) use self::topics::{TopicFile, TopicRow};
pub(super) use self::words::{MAX_CLUED, WordFile, entry};
use crate::base::error::{Error, Result};
use crate::base::text;

/// The largest word or topic file: room for ten times a full English dictionary.
pub(crate) const MAX_INPUT_BYTES: u64 = 32 << 20;
/// How many skipped entries are named for one reason. The rest are counted.
pub(super) const MAX_NAMED_SKIPS: usize = 200;
/// How many rows a choice of column or layout looks at.
const SAMPLE_ROWS: usize = 500;
/// How far down a header may be, below its titles.
const MAX_TITLE_ROWS: usize = 10;
/// The most columns of a table.
const MAX_COLUMNS: usize = 1000;

/// A file's bytes, and its name for messages. The name's ending is a hint at the format.
pub(crate) struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// Reads a file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Ok(if path == "-" {
            Self {
                name: text::STDIN.into(),
                bytes: text::read_at_most(std::io::stdin(), text::STDIN, MAX_INPUT_BYTES)?,
            }
        } else {
            Self { name: path.display().to_string(), bytes: text::read_bytes(path, MAX_INPUT_BYTES)? }
        })
    }
}

/// Which column of a table has the entries.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Column {
    /// The one whose heading says so, or else the only one that could.
    #[default]
    Auto,
    /// Every cell is an entry.
    All,
    /// Counted from 1.
    Number(usize),
    Named(String),
}

impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.trim() {
            "" => Self::Auto,
            all if all.eq_ignore_ascii_case("all") => Self::All,
            text => text.parse().map_or_else(|_| Self::Named(text.to_owned()), Self::Number),
        })
    }
}

impl Column {
    fn is_named(&self, heading: &str) -> bool {
        matches!(self, Self::Named(name) if cell::tidy(name).to_lowercase() == cell::tidy(heading).to_lowercase())
    }
}

/// How a file was read.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Layout {
    /// `list`, `table`, `Anki`, `JSON` or `Excel`.
    pub format: &'static str,
    /// A table's headings, with `column 2` for one that is missing. None for a list.
    pub columns: Vec<String>,
    /// The columns that the entries came from.
    pub read_columns: Vec<String>,
    pub clue_columns: Vec<String>,
}

/// What a file is a list of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Words,
    Topics,
}

/// Why a file is refused, in words that follow its name.
type Refusal = String;
type Rows<'a> = Box<dyn Iterator<Item = Result<Row, Refusal>> + 'a>;

#[derive(Debug, Clone)]
struct Row {
    /// Where it begins, counted from 1.
    line: usize,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    fn is_wide(&self) -> bool {
        self.filled().nth(1).is_some()
    }

    fn text(&self) -> String {
        self.filled().collect::<Vec<_>>().join(", ")
    }
}

/// A word or a topic as it was written, which may yet prove to be neither.
#[derive(Clone, Copy, Default)]
struct Entry<'a> {
    line: usize,
    text: &'a str,
    clue: &'a str,
    /// The rest of its row, the clue too: each cell with its heading.
    others: &'a [(&'a str, &'a str)],
}

/// Receives all that a file holds, but for its blank lines and comments.
trait Sink {
    fn entry(&mut self, entry: Entry<'_>) -> Result<(), Refusal>;
    fn skip(&mut self, line: usize, text: &str, reason: &'static str);
}

struct Reader<'a> {
    kind: Kind,
    column: &'a Column,
    sink: &'a mut dyn Sink,
}

impl Reader<'_> {
    fn read(&mut self, Input { name, bytes }: Input) -> Result<Layout> {
        if workbook::is_workbook(&bytes) {
            return workbook::read(self, &bytes).map_err(|refusal| refused(&name, &refusal));
        }
        let mut text = text::decode(&bytes, &name)?;
        drop(bytes);
        // A list that was piped from a terminal program may have its colours.
        if text.contains('\x1b') {
            text = anstream::adapter::strip_str(&text).to_string();
        }
        self.read_text(&text, &name)
    }

    fn read_text(&mut self, text: &str, name: &str) -> Result<Layout> {
        let ending = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        format::read(self, text, &ending).map_err(|refusal| refused(name, &refusal))
    }
}

fn refused(name: &str, refusal: &str) -> Error {
    Error::Invalid(format!("{name} {refusal}"))
}

/// Takes the first rows off a stream.
fn sample<T>(rows: &mut impl Iterator<Item = Result<T, Refusal>>) -> Result<Vec<T>, Refusal> {
    rows.take(SAMPLE_ROWS).collect()
}

/// Whether more than half of the items pass the test.
fn mostly<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    items.into_iter().map(|item| if test(item) { 1 } else { -1 }).sum::<isize>() > 0
}

fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("a valid pattern")
}
