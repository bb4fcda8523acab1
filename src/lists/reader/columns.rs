//! Which of a table's columns has the entries, and which their clues. Each test is of most of a column's cells, so that
//! an odd one changes nothing.

use std::collections::HashSet;

use super::heading::{self, DOUBTFUL_RANK};
use super::{Column, Kind, Refusal, Row, cell, mostly};
use crate::base::error::quoted;

/// The most columns that a message names.
const MAX_NAMED: usize = 12;
/// With fewer rows than this, a repeated cell says nothing of its column.
const MIN_CATEGORY_ROWS: usize = 3;

/// A table's headings, which are empty where it has none, and its first rows.
pub(super) struct Columns<'a> {
    pub kind: Kind,
    pub headings: &'a [String],
    pub rows: &'a [&'a Row],
}

impl Columns<'_> {
    pub(super) fn name(&self, column: usize) -> String {
        Some(self.headings[column].clone()).filter(|name| !name.is_empty()).unwrap_or(format!("column {}", column + 1))
    }

    fn all(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        0..self.headings.len()
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    fn is_text(&self, column: usize) -> bool {
        mostly(self.cells(column), |cell| !cell::is_number(cell))
    }

    /// Whether the column sorts the rows into a few kinds.
    fn is_category(&self, column: usize) -> bool {
        let (count, distinct) = (self.cells(column).count(), self.cells(column).collect::<HashSet<_>>().len());
        mostly(self.cells(column), cell::is_part_of_speech) || (count >= MIN_CATEGORY_ROWS && distinct * 2 <= count)
    }

    fn could_be_entries(&self, column: usize) -> bool {
        // What spills from a clue with a comma in it makes a column that most rows lack.
        let is_sparse = self.cells(column).count() * 2 < self.rows.len();
        let is_prose = self.kind == Kind::Words && mostly(self.cells(column), |cell| !cell::is_lone_word(cell));
        let follows_clue = self.headings[column].is_empty() && self.is_spill(column);
        self.is_text(column) && !is_sparse && !is_prose && !follows_clue && !self.is_category(column)
    }

    /// Whether the column is the rest of the one before, cut at a comma and a space.
    fn is_spill(&self, column: usize) -> bool {
        let raw = |column: usize| self.rows.iter().filter_map(move |row| row.cells.get(column));
        let is_spaced = |column| mostly(raw(column), |cell| cell.starts_with(' '));
        column > 1 && is_spaced(column) && (!is_spaced(1) || mostly(self.cells(column - 1), cell::is_phrase))
    }

    pub(super) fn of_entries(&self, wanted: &Column) -> Result<Vec<usize>, Refusal> {
        let missing = |name: String| format!("has no column {name}; it has {}", self.describe(self.all()));
        match wanted {
            Column::Auto => self.by_heading().map_or_else(|| self.by_content(), Ok),
            Column::All => Ok(self.all().collect()),
            Column::Number(number) if (1..=self.headings.len()).contains(number) => Ok(vec![number - 1]),
            Column::Number(number) => Err(missing(number.to_string())),
            Column::Named(name) => {
                let is_it = |&column: &usize| wanted.is_named(&self.name(column));
                Some(self.all().filter(is_it).collect::<Vec<_>>())
                    .filter(|found| !found.is_empty())
                    .ok_or_else(|| missing(quoted(name)))
            }
        }
    }

    /// Words may fill several columns, as under `4 letters` and `5 letters`.
    fn by_heading(&self) -> Option<Vec<usize>> {
        let is_sound = |&(column, rank): &(usize, usize)| {
            rank < DOUBTFUL_RANK || self.rows.is_empty() || (self.is_text(column) && !self.is_category(column))
        };
        let rank = |column: usize| Some((column, heading::rank(&self.headings[column], self.kind)?));
        let ranked: Vec<(usize, usize)> = self.all().filter_map(rank).filter(is_sound).collect();
        let best = ranked.iter().map(|&(_, rank)| rank).min()?;
        let found: Vec<usize> = ranked.iter().filter(|&&(_, rank)| rank == best).map(|&(column, _)| column).collect();
        // A `Subject` beside a `Lesson` is no more likely to be the topic than that is.
        let is_rival = |column: usize| self.is_open(column) && rank(column).is_none() && self.could_be_entries(column);
        let is_contested =
            self.kind == Kind::Topics && (found.len() > 1 || (best >= DOUBTFUL_RANK && self.all().any(is_rival)));
        (!is_contested).then_some(found)
    }

    /// Whether the column has text, under no heading that rules it out.
    fn is_open(&self, column: usize) -> bool {
        self.is_text(column) && !heading::is_other(&self.headings[column], self.kind)
    }

    /// The first column of text, if no other could be the entries.
    fn by_content(&self) -> Result<Vec<usize>, Refusal> {
        let mut open = self.all().filter(|&column| self.is_open(column));
        let first = open.next();
        let rivals: Vec<usize> = open.filter(|&column| self.could_be_entries(column)).collect();
        let choices: Vec<usize> = match first {
            Some(first) if rivals.is_empty() => return Ok(vec![first]),
            None if self.headings.len() == 1 || self.rows.is_empty() => return Ok(vec![0]),
            Some(first) => [first].into_iter().chain(rivals).collect(),
            None => self.all().collect(),
        };
        let (what, advice) = match self.kind {
            Kind::Words => ("words", "or --column all for every cell, or add a header row such as \"Word,Clue\""),
            Kind::Topics => ("topics", "or add a header row that names it \"Topic\""),
        };
        Err(format!(
            "is ambiguous: the {what} could be in {}; choose with --column NAME or NUMBER, {advice}",
            self.describe(choices.into_iter())
        ))
    }

    /// The column of clues for the words in `column`: the next that is headed so, or else the one of phrases.
    pub(super) fn of_clues(&self, column: usize, entries: &[usize]) -> Option<usize> {
        let others = || (column + 1..self.headings.len()).chain(0..column).filter(|other| !entries.contains(other));
        let headed = others().find(|&other| heading::is_clue(&self.headings[other]));
        let unheaded: Vec<usize> = others().filter(|&other| self.is_open(other) && !self.is_category(other)).collect();
        let of_phrases = unheaded.iter().find(|&&other| mostly(self.cells(other), cell::is_phrase));
        let sole =
            unheaded.first().filter(|&&only| unheaded.len() == 1 && mostly(self.cells(only), cell::is_lone_word));
        headed.or(of_phrases.or(sole).copied().filter(|_| entries.len() == 1)).filter(|_| self.kind == Kind::Words)
    }

    /// Each column's number, with its heading or else its first cell.
    fn describe(&self, columns: impl Iterator<Item = usize>) -> String {
        let describe = |column: usize| {
            let heading = Some(self.headings[column].as_str()).filter(|name| !name.is_empty());
            format!("column {} ({})", column + 1, quoted(heading.or(self.cells(column).next()).unwrap_or_default()))
        };
        columns.take(MAX_NAMED).map(describe).collect::<Vec<_>>().join(", ")
    }
}
