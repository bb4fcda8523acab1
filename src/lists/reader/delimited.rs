//! Text whose cells are divided by tabs, semicolons, bars or commas, or lined up with spaces.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::MAX_COLUMNS;
use super::cell::{self, DELIMITERS};
use super::{Column, Kind, Reader, Refusal, Row, Rows, SAMPLE_ROWS, heading, mostly, typed_words};

/// The most lines that one quoted cell may span. Beyond that, its quote is taken for a stray one.
const MAX_CELL_LINES: usize = 50;
/// The longest line of a table. The parser holds a whole row, at many times the size if it is all delimiters.
const MAX_LINE_BYTES: usize = 1 << 20;

/// The rows of `text`, which follows `lines_before` lines of the file.
pub(super) fn rows(text: &str, delimiter: char, lines_before: usize) -> Rows<'_> {
    if let Some(at) = text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
        return Box::new(
            [Err(format!("is a table, but line {} is over 1 MiB long", lines_before + at + 1))].into_iter(),
        );
    }
    let mut builder = csv::ReaderBuilder::new();
    let mut parser = builder.has_headers(false).flexible(true).delimiter(delimiter as u8).from_reader(text.as_bytes());
    let (mut record, mut start, mut next_line) = (csv::StringRecord::new(), 0, lines_before + 1);
    Box::new(std::iter::from_fn(move || {
        match parser.read_record(&mut record) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(cause) => return Some(Err(format!("is not a sound table: {cause}"))),
        }
        // The parser's own count of lines leaves out the blank ones before a record.
        let end = parser.position().byte() as usize;
        let source = &text[std::mem::replace(&mut start, end)..end];
        let line = next_line + source.bytes().take_while(|&byte| byte == b'\n').count();
        next_line += source.matches('\n').count();
        let breaks = source.trim_matches('\n').matches('\n').count();
        if breaks > MAX_CELL_LINES || (breaks > 0 && source.matches('"').count() % 2 == 1) {
            return Some(Err(format!("has a quote on line {line} that is never closed; close it or take it out")));
        }
        // A Markdown table has a bar before its first cell.
        let is_framed = delimiter == '|' && source.trim_start().starts_with('|');
        let cells = record.iter().skip(usize::from(is_framed));
        let mut cells: Vec<&str> = cells.map(|cell| if delimiter == ',' { cell } else { cell.trim() }).collect();
        while cells.len() > 2 && cells.last().is_some_and(|cell| cell.trim().is_empty()) {
            cells.pop();
        }
        Some(Ok(Row { line, cells: cells.into_iter().take(MAX_COLUMNS + 1).map(String::from).collect() }))
    }))
}

/// The rows of text that is lined up with `gap` between its columns.
pub(super) fn aligned_rows<'a>(text: &'a str, gap: &'static str) -> Rows<'a> {
    Box::new(text.lines().zip(1..).map(move |(text, line)| {
        let cells = cell::split_comment(text, Kind::Words).0.split(gap).map(str::trim).filter(|cell| !cell.is_empty());
        Ok(Row { line, cells: cells.take(MAX_COLUMNS + 1).map(String::from).collect() })
    }))
}

/// What divides the columns of `wave      Rolls in` or `wave 9120`, if most lines are so.
pub(super) fn gap(top: &str) -> Option<&'static str> {
    let lines = top.lines().map(|line| cell::unmarked(cell::split_comment(line, Kind::Words).0));
    let lines: Vec<&str> = lines.filter(|line| !cell::is_blank(line)).take(SAMPLE_ROWS).collect();
    let is_aligned = |line: &&str| line.split_once("  ").is_some_and(|(first, _)| !first.contains(DELIMITERS));
    let is_scored = |line: &&str| {
        let words = line.split_whitespace().filter(|cell| !cell::is_number(cell)).count();
        words == 1 && line.rsplit_once(' ').is_some_and(|(_, last)| last.starts_with(|c: char| c.is_ascii_digit()))
    };
    match lines.len() {
        0 | 1 => None,
        _ if mostly(&lines, is_scored) => Some(" "),
        _ => mostly(&lines, |line| is_aligned(line) && !typed_words::is_labelled(line)).then_some("  "),
    }
}

/// The delimiter of the table that begins with `top`, if it is a table and not a typed list.
pub(super) fn delimiter(reader: &Reader<'_>, top: &str, is_named_table: bool) -> Option<char> {
    let splits = DELIMITERS.into_iter().filter(|&delimiter| top.contains(delimiter));
    let tables = splits
        .map(|delimiter| Split::new(reader, top, delimiter))
        .filter(|split| split.is_table(reader, is_named_table));
    // Of two that divide as many rows, the first to occur in them is the delimiter, and the other is in a clue.
    let doubt = |split: &Split| {
        let first_cells: usize = split.divided.iter().map(|row| row.cells[0].len()).sum();
        (!split.has_header, Reverse(split.divided.len()), split.delimiter != '\t', first_cells)
    };
    tables.min_by_key(doubt).map(|split| split.delimiter)
}

/// A file's first rows, as one delimiter would divide them.
struct Split {
    delimiter: char,
    has_header: bool,
    divided: Vec<Row>,
    /// How many rows it leaves whole, less the titles.
    undivided: usize,
}

impl Split {
    fn new(reader: &Reader<'_>, top: &str, delimiter: char) -> Self {
        let rows = rows(top, delimiter, 0).map_while(Result::<Row, Refusal>::ok);
        let rows: Vec<Row> = rows.filter(|row| !row.filled().all(cell::is_blank)).take(SAMPLE_ROWS).collect();
        let header = heading::known_row(&rows, reader.kind, reader.column);
        let is_divided = |row: &Row| {
            let first = row.cells[0].trim();
            let is_bullet =
                delimiter == '\t' && row.filled().count() == 2 && cell::strip_marker(&format!("{first} x")).is_some();
            let is_typed = reader.kind == Kind::Words && typed_words::is_labelled(first) && delimiter != '\t';
            let is_commented = !cell::split_comment(first, reader.kind).1.is_empty();
            row.cells.len() > 1 && !is_bullet && !is_typed && !is_commented
        };
        let is_title = |row: &&Row| !is_divided(row) && cell::is_phrase(row.cell(0));
        let body = rows.iter().filter(|row| !cell::is_comment(row.cell(0))).skip_while(is_title);
        let (divided, undivided): (Vec<Row>, Vec<Row>) = body.cloned().partition(is_divided);
        // A typed `answer, question, apple` is no header, and nor is a file's only line.
        let has_header = header.is_some_and(|at| {
            let is_known = |name: &str| heading::is_known(name, reader.kind) || reader.column.is_named(name);
            let is_sure = rows[at].filled().all(is_known)
                || rows[at].filled().any(|name| heading::rank(name, reader.kind) == Some(0));
            let is_followed = rows[at + 1..].iter().any(|row| row.cells.len() > 1);
            let (text, comment) = cell::split_comment(rows[at].cell(0), reader.kind);
            match is_spaced(&rows[at]) {
                // In `WAVE # clue: one of two, words` and `# Spelling, words`, the comma is a comment's.
                _ if !comment.is_empty() && rows[at].cell(0) != "#" => {
                    text.is_empty() && divided.len() > undivided.len()
                }
                true => is_followed && (is_sure || matches!(reader.column, Column::Named(_))),
                false => is_followed || (is_sure && rows[at].filled().filter(|name| is_known(name)).count() > 1),
            }
        });
        Self { delimiter, has_header, divided, undivided: undivided.len() }
    }

    fn is_table(&self, reader: &Reader<'_>, is_named_table: bool) -> bool {
        let is_chosen = matches!(reader.column, Column::Named(_) | Column::Number(_));
        let wide: Vec<&Row> = self.divided.iter().filter(|row| row.is_wide()).collect();
        let is_typed = mostly(&wide, |row| is_spaced(row));
        match reader.kind {
            _ if self.has_header => true,
            _ if self.divided.is_empty() => false,
            _ if self.divided.len() <= self.undivided => is_chosen && !is_typed,
            _ if is_chosen || wide.is_empty() => true,
            Kind::Topics => !is_typed && (is_named_table || self.delimiter == '\t' || wide.len() > 1),
            Kind::Words => {
                wide.len() > 1 && !is_word_list(&wide, is_typed) || has_clue(wide[0]) && !is_typed && wide.len() == 1
            }
        }
    }
}

/// Whether the row has a space after each comma, as a sentence has.
fn is_spaced(row: &Row) -> bool {
    row.cells.iter().skip(1).all(|cell| cell.starts_with(' ') || cell.is_empty())
}

fn has_clue(row: &Row) -> bool {
    row.filled().skip(1).all(|cell| !cell::is_lone_word(cell))
}

/// Whether the rows are just words, several to a line, and have no columns.
fn is_word_list(rows: &[&Row], is_typed: bool) -> bool {
    let mut widths = HashMap::new();
    rows.iter().for_each(|row| *widths.entry(row.filled().count()).or_insert(0) += 1);
    let is_ragged = widths.values().all(|count| count * 2 <= rows.len());
    let is_long = mostly(rows, |row| row.filled().count() > 2);
    let has_column = |test: fn(&str) -> bool| {
        (0..3).any(|column| mostly(rows, |row| !row.cell(column).is_empty() && test(row.cell(column))))
    };
    (is_ragged || (is_typed && is_long))
        && mostly(rows.iter().flat_map(|row| row.filled().skip(1)), cell::is_lone_word)
        && !has_column(cell::is_part_of_speech)
        && !has_column(cell::is_number)
        && !rows.iter().all(|row| cell::is_phrase(row.cell(1)))
}
