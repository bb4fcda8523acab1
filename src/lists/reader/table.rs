//! Rows of cells, whichever parser made them: finding the header, and reading the entries below it.

use super::columns::Columns;
use super::{
    Column, Entry, Kind, Layout, MAX_COLUMNS, Reader, Refusal, Row, Rows, cell, heading, mostly, sample, typed,
};

/// Reads rows as a person laid them out, with perhaps a title, a header and a total.
pub(super) fn read(reader: &mut Reader<'_>, rows: Rows<'_>) -> Result<Layout, Refusal> {
    let mut rows = rows.filter(|row| !row.as_ref().is_ok_and(|row| row.filled().all(cell::is_blank)));
    let mut top = sample(&mut rows)?;
    if !top.iter().any(|row| row.is_wide() && !is_comment(row)) {
        return typed::read(reader, Box::new(top.into_iter().map(Ok).chain(rows)), false);
    }
    let header =
        heading::known_row(&top, reader.kind, reader.column).or_else(|| heading::unknown_row(&top, reader.kind));
    let titles = header.unwrap_or_else(|| titles(&top));
    let mut above = top.drain(..titles + usize::from(header.is_some()));
    for row in above.by_ref().take(titles).filter(|row| !is_comment(row)) {
        reader.sink.skip(row.line, &row.text(), "a title");
    }
    let header = above.next().inspect(|row| reader.sink.skip(row.line, &row.text(), "a header"));
    drop(above);
    let mut headings: Vec<String> = header.into_iter().flat_map(|row| row.cells).collect();
    while headings.last().is_some_and(|name| name.trim().is_empty()) {
        headings.pop();
    }
    let rows = top.into_iter().map(Ok).chain(rows);
    Body { headings, is_laid_out: true }.read(reader, Box::new(rows))
}

/// Reads rows that a program wrote, all of them entries. A heading is empty where the column has none.
pub(super) fn read_headed(reader: &mut Reader<'_>, headings: Vec<String>, rows: Rows<'_>) -> Result<Layout, Refusal> {
    Body { headings, is_laid_out: false }.read(reader, rows)
}

fn is_comment(row: &Row) -> bool {
    cell::is_comment(row.cell(0))
}

/// How many rows of one cell stand as titles above a table that has no header.
fn titles(rows: &[Row]) -> usize {
    let lone = rows.iter().take_while(|row| !row.is_wide() || is_comment(row)).count();
    let below = || rows[lone..].iter().map(|row| row.cell(0));
    let is_title =
        |row: &&Row| is_comment(row) || cell::is_phrase(&row.text()) || cell::stands_out(&row.text(), below());
    rows[..lone].iter().take_while(is_title).count()
}

struct Body {
    headings: Vec<String>,
    /// Whether rows may be comments, totals and repeated headers.
    is_laid_out: bool,
}

impl Body {
    fn read(&self, reader: &mut Reader<'_>, rows: Rows<'_>) -> Result<Layout, Refusal> {
        let mut rows = rows.map(|row| row.and_then(|row| self.mend(row)));
        let top = sample(&mut rows)?;
        let typical: Vec<&Row> = top.iter().filter(|row| self.passes_over(row, false).is_none()).collect();
        let width = typical.iter().map(|row| row.cells.len()).fold(self.headings.len().max(1), usize::max);
        let mut headings: Vec<String> = self.headings.iter().map(|name| name.trim().to_owned()).collect();
        headings.resize(width, String::new());
        let columns = Columns { kind: reader.kind, headings: &headings, rows: &typical };
        let chosen = columns.of_entries(reader.column)?;
        let clues: Vec<Option<usize>> = chosen.iter().map(|&column| columns.of_clues(column, &chosen)).collect();
        let names: Vec<String> = (0..width).map(|column| columns.name(column)).collect();
        // Where most rows fit the header, one that does not has a stray delimiter, and its later cells are misplaced.
        let fits = |row: &Row| row.cells.iter().skip(self.headings.len()).all(|cell| cell.trim().is_empty());
        let needs_fit = !self.headings.is_empty() && chosen != [0] && mostly(&typical, |row| fits(row));
        let takes_all = *reader.column == Column::All;

        let mut rows = top.into_iter().map(Ok).chain(rows).peekable();
        while let Some(row) = rows.next().transpose()? {
            let last = if takes_all { row.cells.len() } else { 0 };
            let read =
                || chosen.iter().copied().zip(clues.iter().copied()).chain((width..last).map(|column| (column, None)));
            let reason = match self.passes_over(&row, rows.peek().is_none()) {
                Some(_) if is_comment(&row) && !row.is_wide() => continue,
                None if needs_fit && !takes_all && !fits(&row) => Some("more cells than the header has"),
                None if read().all(|(column, _)| row.cell(column).is_empty()) => Some(match reader.kind {
                    Kind::Words => "nothing in the word column",
                    Kind::Topics => "nothing in the topic column",
                }),
                reason => reason,
            };
            if let Some(reason) = reason {
                reader.sink.skip(row.line, &row.text(), reason);
                continue;
            }
            let others = (0..row.cells.len()).filter(|column| !takes_all && !chosen.contains(column));
            let others = others.map(|column| (names.get(column).map_or("more", String::as_str), row.cell(column)));
            let others: Vec<(&str, &str)> = others.filter(|(_, cell)| !cell.is_empty()).collect();
            for (at, (column, clue)) in read().filter(|&(column, _)| !row.cell(column).is_empty()).enumerate() {
                let clue = clue.map(|clue| self.clue(&row, clue)).unwrap_or_default();
                let others = if at == 0 || reader.kind == Kind::Topics { &others[..] } else { &[] };
                reader.sink.entry(Entry { line: row.line, text: row.cell(column), clue: &clue, others })?;
            }
        }
        let named = |columns: &mut dyn Iterator<Item = &usize>| columns.map(|&column| names[column].clone()).collect();
        let (read_columns, clue_columns) = (named(&mut chosen.iter()), named(&mut clues.iter().flatten()));
        Ok(Layout { format: "table", columns: names, read_columns, clue_columns })
    }

    /// Joins again what a comma in an unquoted cell has split, as in `3,Rock, Paper`, until the row fits the header.
    fn mend(&self, mut row: Row) -> Result<Row, Refusal> {
        if row.cells.len() > MAX_COLUMNS {
            return Err(format!(
                "has more than {MAX_COLUMNS} columns on line {}; put one entry on each line",
                row.line
            ));
        }
        let is_punctuation = |cell: &String| cell.starts_with(' ') && !cell.trim().is_empty();
        let is_spaced = self.headings.iter().any(is_punctuation);
        while self.is_laid_out && !is_spaced && (1..row.cells.len()).contains(&self.headings.len()) {
            let Some(at) = row.cells.iter().skip(1).position(is_punctuation) else { break };
            let rest = row.cells.remove(at + 1);
            row.cells[at] += &format!(",{rest}");
        }
        Ok(row)
    }

    /// The clue in `column`, with what has spilled from it past the last heading.
    fn clue(&self, row: &Row, column: usize) -> String {
        let spill = row.cells.iter().skip(column + 1).take_while(|cell| cell.starts_with(' '));
        let spill = spill.filter(|_| self.is_laid_out && column + 1 >= self.headings.len());
        spill.fold(row.cell(column).to_owned(), |clue, rest| clue + "," + rest)
    }

    /// Why the row has no entry, if it is of a kind that has none.
    fn passes_over(&self, row: &Row, is_last: bool) -> Option<&'static str> {
        let headings = self.headings.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        let is_total = || {
            let mut cells = row.filled();
            cells.next().is_some_and(|label| ["Total", "Total:", "Totals", "Grand Total"].contains(&label))
                && cells.all(cell::is_number)
        };
        match () {
            () if !self.is_laid_out => None,
            () if row.filled().eq(headings) => Some("a header"),
            () if is_comment(row) && row.cell(0) != "#" => Some("a comment"),
            () if is_last && is_total() => Some("a total"),
            () => None,
        }
    }
}
