//! The one reader of word lists, however they were typed or exported.

mod cell;
mod layout;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fmt::Display;

use serde_json::Value;

use self::layout::Layout;
use super::{Skipped, game};
use crate::error::{Error, Result, quoted};
use crate::rows::{self, DELIMITERS, Row};
use crate::word::Word;

/// The fewest words on a line that are taken for a list with only spaces between them. Two would be `sea lion`.
const MIN_SPACED_WORDS: usize = 3;

/// Where a file lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// In the words folder, where a line that the game plays is a word even if it looks like a heading.
    Library,
    Elsewhere,
}

/// A file's lines, each with what it was found to hold.
#[derive(Debug, Default)]
pub(super) struct Document {
    pub lines: Vec<Line>,
}

#[derive(Debug, Default)]
pub(super) struct Line {
    pub number: usize,
    pub raw: String,
    /// Uppercase A-Z, of any length.
    pub words: Vec<String>,
    /// The entries that are not words, and why.
    pub rejected: Vec<(String, &'static str)>,
    /// The clues and scores beside the words.
    pub clues: Vec<String>,
    /// From the `#` on, or empty.
    pub comment: String,
    /// Whether the line is a single entry, which no later reading could take for anything else.
    pub is_simple: bool,
}

impl Document {
    /// `label` names the file in an error.
    pub(super) fn parse(text: &str, place: Place, label: impl Display) -> Result<Self> {
        if text.trim_start().starts_with(['{', '[']) && !text.trim_start().starts_with("[ ]") {
            match serde_json::from_str(text) {
                Ok(json) => return Self::from_json(&json, label),
                Err(cause) if text.trim_start()[1..].trim_start().starts_with(['"', '{']) => {
                    return Err(Error::Invalid(format!("{label} is not valid JSON: {cause}")));
                }
                Err(_) => {}
            }
        }
        let rows = rows::split(text, |before, _| before.ends_with(char::is_whitespace) || Word::new(before).is_some());
        let mut lines: Vec<Line> = rows.iter().map(Line::unread).collect();
        let trusted = place == Place::Library || text.contains(super::edit::FORMAT_MARK);
        let mut open = Vec::new();
        for (at, (row, is_title)) in
            rows.iter().zip(rows::titles(&rows)).enumerate().filter(|(_, (row, _))| !row.is_empty())
        {
            if trusted && game::word_on(row.raw).is_some() {
                lines[at].take_only(row.body);
            } else if is_title && !is_header(row) {
                lines[at].reject(row.body, "a title");
            } else if !lines[at].take_labelled(row).map_err(|()| ambiguous(&label, row))? {
                open.push(at);
            }
        }
        if let Some(&at) = open.first().filter(|&&at| heads_list(&rows, at)) {
            lines[at].reject(rows[at].body, "a title or header");
            open.remove(0);
        }
        read_cells(&rows, &open, &mut lines).map_err(|at| ambiguous(&label, &rows[at]))?;
        if lines.iter().all(|line| line.words.is_empty()) {
            open.iter().for_each(|&at| lines[at].take_spaced(&rows[at]));
        }
        Ok(Self { lines })
    }

    /// A list of strings or of `{"word": ...}`, bare or under `words`: what `generate` and `lists export` print.
    fn from_json(json: &Value, label: impl Display) -> Result<Self> {
        let Some(items) = json.get("words").unwrap_or(json).as_array() else {
            return Err(Error::Invalid(format!("{label} is JSON, but has no list under \"words\"")));
        };
        let mut line = Line { number: 1, raw: json.to_string(), comment: format!("# {json}"), ..Line::default() };
        for item in items {
            match item.get("word").unwrap_or(item).as_str() {
                Some(entry) => line.take(entry),
                None => line.reject(&item.to_string(), "not a word"),
            }
        }
        Ok(Self { lines: vec![line] })
    }

    /// The distinct words that the game can play, in order, and everything else but the comments.
    pub(super) fn words(&self) -> (Vec<Word>, Vec<Skipped>) {
        let (mut words, mut skipped, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for line in &self.lines {
            let mut skip =
                |text: &str, reason: &str| skipped.push(Skipped::new(text, format!("{reason} (line {})", line.number)));
            for text in &line.words {
                match Word::new(text) {
                    Some(word) if seen.insert(word) => words.push(word),
                    Some(_) => skip(text, "a duplicate"),
                    None => skip(text, &wrong_length(text)),
                }
            }
            line.rejected.iter().for_each(|(text, reason)| skip(text, reason));
        }
        let mut clues = self.lines.iter().flat_map(|line| &line.clues);
        if let Some(first) = clues.next() {
            skipped.push(Skipped::new(first, format!("a clue or score beside a word ({} in all)", 1 + clues.count())));
        }
        (words, skipped)
    }
}

/// An entry given on its own, as a word that the game can play, or why it is not one.
pub(super) fn entry(text: &str) -> Result<Word, String> {
    let word = cell::word(text).map_err(|reason| if text.trim().is_empty() { "blank" } else { reason })?;
    Word::new(&word).ok_or_else(|| wrong_length(&word))
}

fn wrong_length(word: &str) -> String {
    format!("too {}: the game takes 4 to 6 letters", if word.len() < 4 { "short" } else { "long" })
}

fn ambiguous(label: impl Display, row: &Row<'_>) -> Error {
    Error::Invalid(format!(
        "{label} is ambiguous: line {}, {}, could be several words, or a word and its clue; \
         put one word on each line, or add a header row such as \"Word,Clue\" or \"Word,Word\"",
        row.number,
        quoted(row.body)
    ))
}

/// Whether the row names a table's columns. It can look like a title, being underlined or above numbered rows.
fn is_header(row: &Row<'_>) -> bool {
    let cells = rows::cells(row.body, &DELIMITERS);
    cells.iter().filter(|cell| !cell.is_empty()).count() > 1
        && cells.iter().any(|cell| cell::is_plain_word_heading(cell))
}

/// Whether the row at `at` is a lone `Word` or `Ocean` that heads the rows below, and is not the first of them.
fn heads_list(rows: &[Row<'_>], at: usize) -> bool {
    let filled = |row: &Row<'_>| rows::cells(row.body, &DELIMITERS).into_iter().filter(|cell| !cell::is_number(cell));
    let [only] = &filled(&rows[at]).collect::<Vec<_>>()[..] else { return false };
    let below: Vec<String> = rows[at + 1..].iter().filter_map(|row| filled(row).next()).collect();
    let is_alone = only == rows[at].body.trim_matches(|c| DELIMITERS.contains(&c) || c == '"' || c == ' ');
    let is_first = rows[..at].iter().all(|row| row.is_empty() || game::word_on(row.raw).is_none());
    let is_apart =
        rows.get(at + 1).is_some_and(Row::is_empty) && cell::stands_out(only, below.iter().map(String::as_str));
    is_alone && is_first && !rows[at].is_marked() && !below.is_empty() && (cell::is_word_heading(only) || is_apart)
}

/// Reads the `open` rows as one list or table. An error is the index of an ambiguous row.
fn read_cells(rows: &[Row<'_>], open: &[usize], lines: &mut [Line]) -> Result<(), usize> {
    let bodies = || open.iter().map(|&at| rows[at].body);
    let most = |part: &str| bodies().filter(|body| body.contains(part)).count() * 2 > open.len();
    let is_aligned = open.len() > 1 && most("  ") && !DELIMITERS.iter().any(|c| most(&c.to_string()));
    let delimiter = rows::delimiter(bodies());
    let split = |body: &str| match is_aligned {
        true => body.split("  ").map(|cell| cell.trim().to_owned()).filter(|cell| !cell.is_empty()).collect(),
        false => rows::cells(body, delimiter.as_slice()),
    };
    let table: Vec<Vec<String>> = bodies().map(split).collect();
    let typed = bodies().filter(|body| body.contains(',')).all(|body| body.contains(", ")) && delimiter == Some(',');
    let layout = layout::detect(&table, typed).map_err(|index| open[index])?;
    let is_below_header = |index| matches!(layout, Layout::Table { header: Some(header), .. } if index > header);
    for (index, (&at, cells)) in open.iter().zip(&table).enumerate() {
        let (line, body) = (&mut lines[at], rows[at].body);
        match &layout {
            Layout::Table { header: Some(header), .. } if *cells == table[*header] => line.reject(body, "a header"),
            Layout::Table { header: Some(header), .. } if index < *header => line.reject(body, "a title"),
            Layout::Table { .. } if is_below_header(index) && is_footer(cells) && index + 1 == table.len() => {
                line.reject(body, "a total")
            }
            Layout::Table { columns, .. } if cells.len() > 1 => line.take_columns(cells, columns),
            _ if cells.len() == 1 && !body.contains(DELIMITERS) => line.take_only(body),
            _ => {
                let entries = if is_aligned { cells.clone() } else { rows::cells(body, &DELIMITERS) };
                entries.iter().filter(|entry| !entry.is_empty()).for_each(|entry| line.take(entry));
            }
        }
    }
    Ok(())
}

fn is_footer(cells: &[String]) -> bool {
    cells[0].eq_ignore_ascii_case("total") && cells[0] != "total" && cells[1..].iter().all(|cell| cell::is_number(cell))
}

impl Line {
    fn unread(row: &Row<'_>) -> Self {
        let (raw, comment) = (row.raw.to_owned(), row.comment.to_owned());
        Self { number: row.number, raw, comment, is_simple: row.is_empty(), ..Self::default() }
    }

    fn take(&mut self, entry: &str) {
        match cell::word(entry) {
            Ok(word) => self.words.push(word),
            Err(reason) => self.reject(entry, reason),
        }
    }

    fn take_only(&mut self, entry: &str) {
        self.is_simple = true;
        self.take(entry);
    }

    fn reject(&mut self, text: &str, reason: &'static str) {
        self.rejected.push((text.trim().to_owned(), reason));
    }

    fn take_columns(&mut self, cells: &[String], columns: &[usize]) {
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if columns.contains(&column) { self.take(cell) } else { self.clues.push(cell.clone()) }
        }
    }

    /// Reads `wave - Rolls in`, `Date: 3 May` or `Sea words: wave, coral`, and says whether the row was one of those.
    /// `Ocean: wave, coral` could be either the first or the last, which is an error.
    fn take_labelled(&mut self, row: &Row<'_>) -> Result<bool, ()> {
        let Some(cell::Labelled { label, rest, by_colon }) = cell::labelled(row.body) else { return Ok(false) };
        let entries: Vec<String> = rows::cells(rest, &DELIMITERS).into_iter().filter(|cell| !cell.is_empty()).collect();
        let is_list = by_colon
            && entries.len() > 1
            && entries.iter().filter(|cell| cell::is_phrase(cell)).count() * 2 < entries.len();
        if is_header(row) && !by_colon {
            return Ok(false);
        } else if by_colon && cell::is_other_heading(label) && !row.is_marked() {
            self.reject(row.body, "a title");
        } else if is_list && entry(label).is_ok() && !cell::is_word_heading(label) {
            return Err(());
        } else if is_list {
            self.reject(label, "a title");
            entries.iter().for_each(|entry| self.take(entry));
        } else {
            self.take(label);
            self.clues.push(rest.to_owned());
        }
        Ok(true)
    }

    /// Reads `wave coral marine`, where every word would fit the game, as no sentence's do.
    fn take_spaced(&mut self, row: &Row<'_>) {
        let words: Option<Vec<Word>> = row.body.split_whitespace().map(Word::new).collect();
        if let Some(words) = words.filter(|words| words.len() >= MIN_SPACED_WORDS) {
            (self.words, self.is_simple) = (words.iter().map(Word::to_string).collect(), false);
            self.rejected.clear();
        }
    }
}
