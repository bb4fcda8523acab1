//! Whether rows of several cells are a list of words or a table, and which of a table's columns has the words.

use std::collections::HashSet;

use super::cell;

/// How far down a table's header may be, below its titles.
pub(super) const MAX_TITLE_ROWS: usize = 10;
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
    let header = header(rows, typed);
    if let Some(columns) = header.and_then(|at| word_columns(&rows[at])) {
        return Ok(Layout::Table { header, columns });
    }
    let body = rows.iter().map(Vec::as_slice).enumerate().skip(header.map_or(0, |at| at + 1));
    let (places, wide): (Vec<usize>, Vec<&[String]>) = body.filter(|(_, row)| filled(row).count() > 1).unzip();
    let width = wide.iter().map(|row| row.len()).max().unwrap_or(0).min(MAX_COLUMNS);
    let columns: Vec<Column<'_>> = (0..width).filter_map(|index| Column::of(&wide, index)).collect();
    let is_pairs = columns.len() == 2;
    let (clues, candidates): (Vec<&Column<'_>>, Vec<&Column<'_>>) = columns.iter().partition(|column| {
        (column.phrases * 2 > wide.len() && (is_pairs || wide.len() > 1))
            || (is_pairs && column.phrases > 0 && columns.iter().any(|other| other.phrases == 0))
            || (wide.len() > 1 && column.is_category())
    });
    let is_ragged = wide.iter().any(|row| filled(row).count() != filled(wide[0]).count());
    let may_be_list = header.is_none() && clues.is_empty();
    let words = match candidates[..] {
        [] if may_be_list => return Ok(Layout::List),
        [] => clues.first().map_or(0, |first| first.index),
        [only] => only.index,
        // A clue with a comma in it spills into further columns.
        [first, second, ..] if clues.iter().any(|clue| (first.index..second.index).contains(&clue.index)) => {
            first.index
        }
        _ if may_be_list && (wide.len() == 1 || is_ragged || (typed && !is_pairs)) => return Ok(Layout::List),
        _ => return Err(places[0]),
    };
    Ok(Layout::Table { header: header.or_else(|| unnamed_header(rows, words)), columns: vec![words] })
}

fn filled(row: &[String]) -> impl Iterator<Item = &str> {
    row.iter().map(String::as_str).filter(|cell| !cell.is_empty())
}

/// The columns that a header says are words, if any.
fn word_columns(header: &[String]) -> Option<Vec<usize>> {
    let named = |test: fn(&str) -> bool| (0..header.len().min(MAX_COLUMNS)).filter(|&at| test(&header[at])).collect();
    [cell::is_plain_word_heading, cell::is_word_heading].into_iter().map(named).find(|found: &Vec<_>| !found.is_empty())
}

/// A row of several cells, near the top, with headings that we know.
fn header(rows: &[Vec<String>], typed: bool) -> Option<usize> {
    let mut is_below_entries = false;
    rows.iter().take(MAX_TITLE_ROWS).enumerate().position(|(at, row)| {
        let names: Vec<&str> = filled(row).collect();
        if names.len() < 2 {
            return false;
        }
        let known = names.iter().filter(|name| cell::is_word_heading(name) || cell::is_other_heading(name)).count();
        let says_word = names.iter().any(|name| cell::is_plain_word_heading(name));
        // One known name is weak evidence: `hint,A small clue` and `TERM;50` are entries.
        let has_clue = names.iter().any(|name| cell::is_phrase(name) && !cell::is_word_heading(name));
        let has_score = names.iter().any(|name| cell::is_number(name) && *name != "#");
        // A header has one style, so `WORD,A unit of speech` is an entry too.
        let is_entry = has_clue && names[0] == "WORD" && names[1].contains(char::is_lowercase);
        let is_header = if is_below_entries || at + 1 == rows.len() {
            says_word && known == names.len() && (!typed || names.len() == 2)
        } else {
            says_word || known * 2 > names.len() || (known * 2 == names.len() && !has_clue)
        };
        is_below_entries |= !cell::is_other_heading(names[0]) && !cell::is_phrase(names[0]);
        is_header && !has_score && !is_entry
    })
}

/// A first row with headings that we don't know, told from the rows below by its case, or by text over their numbers.
fn unnamed_header(rows: &[Vec<String>], words: usize) -> Option<usize> {
    let at = rows.iter().position(|row| filled(row).count() > 1)?;
    let (top, rest) = (&rows[at], &rows[at + 1..]);
    let below = |column: usize| {
        rest.iter().filter_map(move |row| row.get(column)).map(String::as_str).filter(|cell| !cell.is_empty())
    };
    let is_over_numbers = |(column, name): (usize, &String)| {
        !cell::is_number(name) && below(column).next().is_some() && below(column).all(cell::is_number)
    };
    let stands_out = filled(top).all(cell::may_be_heading) && cell::stands_out(top.get(words)?, below(words));
    (stands_out || top.iter().take(MAX_COLUMNS).enumerate().any(is_over_numbers)).then_some(at)
}

/// The cells of a column that is mostly text.
struct Column<'a> {
    index: usize,
    cells: Vec<&'a str>,
    phrases: usize,
}

impl<'a> Column<'a> {
    fn of(rows: &[&'a [String]], index: usize) -> Option<Self> {
        let filled = rows.iter().filter_map(|row| row.get(index)).map(String::as_str).filter(|cell| !cell.is_empty());
        let (numbers, cells): (Vec<&str>, Vec<&str>) = filled.partition(|cell| cell::is_number(cell));
        let phrases = cells.iter().filter(|cell| cell::is_phrase(cell)).count();
        (cells.len() > numbers.len()).then_some(Self { index, cells, phrases })
    }

    /// Whether the column sorts the rows into a few kinds.
    fn is_category(&self) -> bool {
        self.cells.iter().all(|cell| cell::is_part_of_speech(cell))
            || self.cells.iter().collect::<HashSet<_>>().len() * 2 <= self.cells.len()
    }
}
