//! The one reader of word lists, however they were typed or exported.

mod cell;
mod layout;
mod line;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fmt::Display;

use serde_json::Value;

use self::layout::{Layout, MAX_TITLE_ROWS};
pub(super) use self::line::Line;
use super::{Skipped, game};
use crate::base::error::{Error, Result, quoted};
use crate::base::word::Word;
use crate::lists::rows::{self, DELIMITERS, Row};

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

impl Document {
    /// `label` names the file in an error.
    pub(super) fn parse(text: &str, place: Place, label: impl Display) -> Result<Self> {
        if let Some(inside) = text.trim_start().strip_prefix(['{', '[']) {
            match serde_json::from_str(text) {
                Ok(json) => return Self::from_json(&json, label),
                Err(cause) if inside.trim_start().starts_with(['"', '{']) => {
                    return Err(Error::Invalid(format!("{label} is not valid JSON: {cause}")));
                }
                // A tick box, or a title in brackets.
                Err(_) => {}
            }
        }
        let rows =
            rows::split(text, |before, _| before.ends_with(char::is_whitespace) || Word::playable(before).is_some());
        let mut lines: Vec<Line> = rows.iter().map(Line::unread).collect();
        let trusted = place == Place::Library || text.contains(game::FORMAT_MARK);
        let (titles, mut open, mut in_table) = (rows::titles(&rows), Vec::new(), false);
        let filled = rows.iter().enumerate().filter(|(_, row)| !row.is_empty());
        // The rows that may head the list: the first, and the first of a single word, which may be under a title.
        let lone = filled.clone().take(MAX_TITLE_ROWS).find(|(_, row)| !cell::is_phrase(row.body));
        let tops = [filled.clone().next(), lone].map(|top| top.map(|(at, _)| at));
        for (at, row) in filled {
            let is_header = is_header(row);
            in_table |= is_header;
            if trusted && game::word_on(row.raw).is_some() {
                lines[at].take_only(row.body);
            } else if !is_header && (titles[at] || (tops.contains(&Some(at)) && heads_list(&rows[at..]))) {
                lines[at].reject(row.body, "a title or header");
            } else if in_table || !lines[at].take_labelled(row).map_err(|()| ambiguous(&label, row))? {
                open.push(at);
            }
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
                match Word::playable(text) {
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
    Word::playable(&word).ok_or_else(|| wrong_length(&word))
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

/// Whether the first of the rows heads the others: a lone `Word`, or an `Ocean` or `Ocean, week 3` that is set apart
/// from them and capitalized as they are not.
fn heads_list(rows: &[Row<'_>]) -> bool {
    let cells = |row: &Row<'_>| -> Vec<String> {
        rows::cells(row.body, &DELIMITERS).into_iter().filter(|cell| !cell.is_empty()).collect()
    };
    let (top, below) = (cells(&rows[0]), rows[1..].iter().filter(|row| !row.is_empty()).map(cells).collect::<Vec<_>>());
    let Some(next) = below.first().filter(|_| !rows[0].is_marked()) else { return false };
    let is_apart = match &top[..] {
        [only] if cell::is_word_heading(only) => return true,
        [_] => rows[1].is_empty() || below.iter().all(|row| row.len() > 1),
        _ => rows[1].is_empty() && next.len() == 1 && top.iter().any(|cell| cell::is_phrase(cell)),
    };
    let lead = top.first().and_then(|cell| cell.split(' ').next()).unwrap_or_default();
    is_apart
        && cell::stands_out(
            lead,
            below.iter().filter_map(|row| row.iter().map(String::as_str).find(|cell| !cell::is_number(cell))),
        )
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
    for (index, (&at, cells)) in open.iter().zip(&table).enumerate() {
        let (line, body) = (&mut lines[at], rows[at].body);
        match &layout {
            Layout::Table { header: Some(header), .. } if *cells == table[*header] => line.reject(body, "a header"),
            Layout::Table { header: Some(header), .. } if index < *header => line.reject(body, "a title"),
            Layout::Table { .. } if is_footer(cells) && index + 1 == table.len() => line.reject(body, "a total"),
            Layout::Table { columns, .. } if cells.len() > 1 => line.take_columns(cells, columns),
            _ if cells.len() == 1 && !body.contains(DELIMITERS) => line.take_only(body),
            _ if is_aligned => line.take_all(cells),
            _ => line.take_all(&rows::cells(body, &DELIMITERS)),
        }
    }
    Ok(())
}

fn is_footer(cells: &[String]) -> bool {
    cells[0] == "Total" && cells[1..].iter().all(|cell| cell::is_number(cell))
}
