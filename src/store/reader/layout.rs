//! Whether rows of several cells are a list of words or a table, and which of a table's columns has the words.

use std::collections::HashSet;

use super::cell;

/// How far down a table's header may be, below its titles.
const MAX_TITLE_ROWS: usize = 10;
/// The most columns that are searched for the words.
const MAX_COLUMNS: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// Every cell is an entry.
    List,
    /// The entries are in `columns`, and the other cells are clues. `header` indexes the rows.
    Table { header: Option<usize>, columns: Vec<usize> },
}

/// The layout, or the index of a row that could be read two ways. `typed` says that the cells are separated as in a
/// sentence, by a comma and a space, and not as a spreadsheet would.
pub(super) fn detect(rows: &[Vec<String>], typed: bool) -> Result<Layout, usize> {
    let header = header(rows);
    if let Some(at) = header {
        let named = |test: fn(&str) -> bool| -> Vec<usize> {
            rows[at]
                .iter()
                .take(MAX_COLUMNS)
                .enumerate()
                .filter(|(_, cell)| test(cell))
                .map(|(column, _)| column)
                .collect()
        };
        if let Some(columns) =
            [cell::is_plain_word_heading, cell::is_word_heading].into_iter().map(named).find(|c| !c.is_empty())
        {
            return Ok(Layout::Table { header, columns });
        }
    }
    let first = header.map_or(0, |at| at + 1);
    let filled = |row: &[String]| row.iter().filter(|cell| !cell.is_empty()).count();
    let (places, wide): (Vec<usize>, Vec<&[String]>) =
        rows.iter().map(Vec::as_slice).enumerate().skip(first).filter(|(_, row)| filled(row) > 1).unzip();
    let width = wide.iter().map(|row| row.len()).max().unwrap_or(0).min(MAX_COLUMNS);
    let columns: Vec<Column<'_>> =
        (0..width).map(|index| Column::of(&wide, index)).filter(|c| !c.cells.is_empty()).collect();
    let is_pairs = columns.len() == 2;
    let is_clue = |column: &&Column<'_>| {
        let phrases = column.phrases;
        (phrases * 2 > wide.len() && (is_pairs || wide.len() > 1))
            || (is_pairs && phrases > 0 && columns.iter().any(|other| other.phrases == 0))
            || (wide.len() > 1 && column.is_category())
    };
    let candidates: Vec<&Column<'_>> = columns.iter().filter(|column| !is_clue(column)).collect();
    let table = |column: &Column<'_>| {
        Ok(Layout::Table { header: header.or_else(|| unnamed_header(rows, column.index)), columns: vec![column.index] })
    };
    let is_grid = wide.iter().all(|row| filled(row) == filled(wide[0]));
    match candidates[..] {
        [only] => table(only),
        [] if header.is_none() && columns.is_empty() => Ok(Layout::List),
        [] => Ok(columns.first().map_or(Layout::Table { header, columns: vec![0] }, |first| Layout::Table {
            header,
            columns: vec![first.index],
        })),
        // A clue with a comma in it spills into further columns.
        [first, second, ..]
            if candidates.len() < columns.len()
                && columns.iter().any(|c| is_clue(&c) && c.index > first.index && c.index < second.index) =>
        {
            table(first)
        }
        _ if header.is_none()
            && candidates.len() == columns.len()
            && (wide.len() == 1 || !is_grid || (typed && !is_pairs)) =>
        {
            Ok(Layout::List)
        }
        _ => Err(places[0]),
    }
}

/// A row of several cells, near the top and above another, that is made of headings.
fn header(rows: &[Vec<String>]) -> Option<usize> {
    let mut seen_data = false;
    rows.iter().take(MAX_TITLE_ROWS.min(rows.len().saturating_sub(1))).position(|row| {
        let names: Vec<&String> = row.iter().filter(|cell| !cell.is_empty()).collect();
        let known = names.iter().filter(|name| cell::is_word_heading(name) || cell::is_other_heading(name)).count();
        let short = names.iter().all(|name| !cell::is_number(name) || *name == "#");
        let has_words = names.iter().any(|name| cell::is_plain_word_heading(name));
        // One known name is weak evidence: `hint,A small clue` and `TERM;50` are entries.
        let is_header = names.len() > 1
            && short
            && (known == names.len()
                || (!seen_data && (has_words || known * 2 > names.len()))
                || (!seen_data
                    && known > 0
                    && names.len() == 2
                    && !names.iter().any(|name| cell::is_phrase(name) && !cell::is_word_heading(name))));
        let is_title = names.len() < 2 || cell::is_other_heading(names[0]) || cell::is_phrase(names[0]);
        let is_first_kind = !seen_data || names.iter().any(|name| cell::is_plain_word_heading(name));
        seen_data |= !is_title;
        is_header && is_first_kind
    })
}

/// A first row with headings that we don't know, told from the rows below by its case, or by its text over their numbers.
fn unnamed_header(rows: &[Vec<String>], words: usize) -> Option<usize> {
    let at = rows.iter().position(|row| row.iter().filter(|cell| !cell.is_empty()).count() > 1)?;
    let (top, rest) = (&rows[at], &rows[at + 1..]);
    let below = |column: usize| {
        rest.iter().filter_map(move |row| row.get(column)).map(String::as_str).filter(|cell| !cell.is_empty())
    };
    let over_numbers = |(column, name): (usize, &String)| {
        !cell::is_number(name) && below(column).next().is_some() && below(column).all(cell::is_number)
    };
    let over_phrases = top.iter().all(|name| !cell::is_number(name) && !cell::is_phrase(name));
    let by_case = over_phrases && cell::stands_out(top.get(words)?, below(words));
    (by_case || top.iter().take(MAX_COLUMNS).enumerate().any(over_numbers)).then_some(at)
}

/// The cells of a column that is mostly text.
struct Column<'a> {
    index: usize,
    cells: Vec<&'a str>,
    phrases: usize,
}

impl<'a> Column<'a> {
    fn of(rows: &[&'a [String]], index: usize) -> Self {
        let filled = rows.iter().filter_map(|row| row.get(index)).map(String::as_str).filter(|cell| !cell.is_empty());
        let (numbers, mut cells): (Vec<&str>, Vec<&str>) = filled.partition(|cell| cell::is_number(cell));
        if numbers.len() >= cells.len() {
            cells.clear();
        }
        Self { index, phrases: cells.iter().filter(|cell| cell::is_phrase(cell)).count(), cells }
    }

    /// Whether the column sorts the rows into a few kinds.
    fn is_category(&self) -> bool {
        self.cells.iter().all(|cell| cell::is_part_of_speech(cell))
            || self.cells.iter().collect::<HashSet<_>>().len() * 2 <= self.cells.len()
    }
}
