//! One line of a word list, and the ways to read it.

use super::{cell, entry};
use crate::base::word::Word;
use crate::lists::rows::{self, DELIMITERS, Row};

/// The fewest words on a line that are taken for a list with only spaces between them. Two would be `sea lion`.
const MIN_SPACED_WORDS: usize = 3;

#[derive(Debug, Default)]
pub(in crate::lists) struct Line {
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

impl Line {
    pub(super) fn unread(row: &Row<'_>) -> Self {
        let (raw, comment) = (row.raw.to_owned(), row.comment.to_owned());
        Self { number: row.number, raw, comment, is_simple: row.is_empty(), ..Self::default() }
    }

    pub(super) fn take(&mut self, entry: &str) {
        match cell::word(entry) {
            Ok(word) => self.words.push(word),
            Err(reason) => self.reject(entry, reason),
        }
    }

    /// Takes the entries of `wave, coral, and marine`.
    pub(super) fn take_all(&mut self, entries: &[String]) {
        for entry in entries.iter().filter(|entry| !entry.is_empty()) {
            self.take(entry.strip_prefix("and ").unwrap_or(entry));
        }
    }

    pub(super) fn take_only(&mut self, entry: &str) {
        self.is_simple = true;
        self.take(entry);
    }

    pub(super) fn reject(&mut self, text: &str, reason: &'static str) {
        self.rejected.push((text.trim().to_owned(), reason));
    }

    pub(super) fn take_columns(&mut self, cells: &[String], columns: &[usize]) {
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if columns.contains(&column) { self.take(cell) } else { self.clues.push(cell.clone()) }
        }
    }

    /// Reads `wave - Rolls in`, `Date: 3 May` or `Sea words: wave, coral`, and says whether the row was one of those.
    /// `Ocean: wave, coral` could be either the first or the last, which is an error.
    pub(super) fn take_labelled(&mut self, row: &Row<'_>) -> Result<bool, ()> {
        let Some(cell::Labelled { label, rest, by_colon }) = cell::labelled(row.body) else { return Ok(false) };
        let entries: Vec<String> = rows::cells(rest, &DELIMITERS).into_iter().filter(|cell| !cell.is_empty()).collect();
        let is_list = by_colon
            && entries.len() > 1
            && entries.iter().filter(|cell| cell::is_phrase(cell)).count() * 2 < entries.len();
        if by_colon && cell::is_other_heading(label) && !row.is_marked() {
            self.reject(row.body, "a title");
        } else if is_list && entry(label).is_ok() && !cell::is_word_heading(label) {
            return Err(());
        } else if is_list {
            self.reject(label, "a title");
            self.take_all(&entries);
        } else {
            self.take(label);
            self.clues.push(rest.to_owned());
        }
        Ok(true)
    }

    /// Reads `wave coral marine`, where every word would fit the game, as no sentence's do.
    pub(super) fn take_spaced(&mut self, row: &Row<'_>) {
        let words: Option<Vec<Word>> = row.body.split_whitespace().map(Word::playable).collect();
        if let Some(words) = words.filter(|words| words.len() >= MIN_SPACED_WORDS) {
            (self.words, self.is_simple) = (words.iter().map(Word::to_string).collect(), false);
            self.rejected.clear();
        }
    }
}
