//! The shapes that typed lists and spreadsheet exports share: rows, cells, comments, numbering and titles.
//!
//! A CSV parser cannot do this, since such a file may be a table, a list, or a table under a title.

use std::sync::LazyLock;

use regex::Regex;

pub(crate) const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
/// The most lines that one quoted cell may span. Beyond that, the quote is taken for a stray one.
const MAX_CELL_LINES: usize = 20;

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\(?[0-9]{1,4}(?:[.)]+\s*|\s+[-–—]\s+|[-:]\s+)";
    let letter = r"\(?[a-z][.)]\s+|\(?[A-Z]\)\s+";
    let bullet = r"(?:[-*+>]\s+)?\[[ xX]?\]\s*|[*+>]\s+|[-–—•·◦‣⁃▪■□●○☐☑✓➢→\u{f0b7}]\s*";
    Regex::new(&format!(r"^(?:{number}|{letter}|{bullet})")).expect("a valid pattern")
});

/// One line, or several where a quoted cell spans them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row<'a> {
    /// Counted from 1.
    pub number: usize,
    pub raw: &'a str,
    /// What precedes the comment. Spaces are trimmed, but not tabs, which may be delimiters.
    pub body: &'a str,
    /// From the `#` on, or empty.
    pub comment: &'a str,
}

impl Row<'_> {
    /// Whether the row says nothing: it is blank, a comment, a ruled line or a spreadsheet's empty row.
    pub(crate) fn is_empty(&self) -> bool {
        self.body.chars().all(|c| c.is_whitespace() || DELIMITERS.contains(&c) || "-=_*:\"~".contains(c))
            || self.body.strip_prefix("sep=").is_some_and(|delimiter| delimiter.len() == 1)
    }

    pub(crate) fn is_underline(&self) -> bool {
        self.body.len() >= 3 && self.body.chars().all(|c| c == '-' || c == '=')
    }

    pub(crate) fn is_marked(&self) -> bool {
        strip_marker(self.body.trim()).is_some()
    }
}

/// Splits text into rows. A line that starts with `#` or `//` is a comment; for a later `#`, `starts_comment` decides,
/// given the text before and after it.
pub(crate) fn split(text: &str, starts_comment: fn(&str, &str) -> bool) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    let (mut rest, mut number) = (text, 1);
    while !rest.is_empty() {
        let line = rest.split('\n').next().unwrap_or(rest);
        let start = line.trim_start();
        // `#,Word,Clue` heads a table whose first column is numbered.
        let is_comment = start.starts_with("//") || start.strip_prefix('#').is_some_and(|s| !s.starts_with([',', ';']));
        let (marks, open_quote) = unquoted(line);
        let inline = marks.iter().find(|&&(at, c)| c == '#' && at > 0 && starts_comment(&line[..at], &line[at + 1..]));
        let comment_at = if is_comment { Some(0) } else { inline.map(|&(at, _)| at) };
        let raw = match comment_at {
            None if open_quote => &rest[..line.len() + rest_of_cell(&rest[line.len()..]).unwrap_or(0)],
            _ => line,
        };
        let (body, comment) = raw.split_at(comment_at.unwrap_or(raw.len()));
        let body = body.trim_matches(|c: char| c.is_whitespace() && c != '\t');
        rows.push(Row { number, raw, body, comment: comment.trim() });
        number += raw.split('\n').count();
        rest = rest.get(raw.len() + 1..).unwrap_or_default();
    }
    rows
}

/// How many bytes of `text` it takes to reach the end of the line that closes an open cell.
fn rest_of_cell(text: &str) -> Option<usize> {
    let mut length = 0;
    for line in text.split('\n').skip(1).take(MAX_CELL_LINES) {
        length += 1 + line.len();
        if let Some((_, after)) = line.replace("\"\"", "").split_once('"') {
            return (after.is_empty() || after.starts_with(DELIMITERS)).then_some(length);
        }
    }
    None
}

/// Each delimiter and `#` outside quoted cells, and whether a quote is left open. Only a cell's start opens a quote.
fn unquoted(text: &str) -> (Vec<(usize, char)>, bool) {
    let (mut marks, mut inside, mut may_open) = (Vec::new(), false, true);
    for (at, c) in text.char_indices() {
        if c == '"' && (inside || may_open) {
            // A doubled quote closes the cell and at once opens it again.
            (inside, may_open) = (!inside, true);
        } else if !inside {
            if c == '#' || DELIMITERS.contains(&c) {
                marks.push((at, c));
            }
            may_open = DELIMITERS.contains(&c) || (may_open && c == ' ');
        }
    }
    (marks, inside)
}

/// The delimiter that the most rows have; of two that tie, the one that comes first in more of them.
pub(crate) fn delimiter<'a>(bodies: impl Iterator<Item = &'a str>) -> Option<char> {
    let mut votes = DELIMITERS.map(|delimiter| (0, 0, delimiter));
    for body in bodies {
        let found: Vec<char> = unquoted(body).0.into_iter().map(|(_, c)| c).filter(|&c| c != '#').collect();
        for (rows, firsts, delimiter) in &mut votes {
            *rows += usize::from(found.contains(delimiter));
            *firsts += usize::from(found.first() == Some(delimiter) || (*delimiter == '\t' && found.contains(&'\t')));
        }
    }
    let best = votes.into_iter().rev().max_by_key(|&(rows, firsts, _)| (rows, firsts));
    best.filter(|&(rows, ..)| rows > 0).map(|(.., delimiter)| delimiter)
}

/// The row's cells, trimmed and without their quotes. There is always one at least.
pub(crate) fn cells(body: &str, delimiters: &[char]) -> Vec<String> {
    let ends = unquoted(body).0.into_iter().filter(|(_, c)| delimiters.contains(c)).map(|(at, _)| at);
    let mut start = 0;
    let cell = |end: usize| {
        let text = body[std::mem::replace(&mut start, end + 1)..end].trim();
        match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
            Some(inside) => inside.replace("\"\"", "\"").trim().to_owned(),
            None => text.to_owned(),
        }
    };
    ends.chain([body.len()]).map(cell).collect()
}

/// What follows a list item's number or bullet, if it has one. `1984` and `2.5 kg` have none.
pub(crate) fn strip_marker(text: &str) -> Option<&str> {
    let (marker, item) = text.split_at(MARKER.find(text)?.end());
    let splits_number = !marker.ends_with(char::is_whitespace) && item.starts_with(|c: char| c.is_ascii_digit());
    (!item.is_empty() && !splits_number).then_some(item)
}

/// For each row, whether its layout makes it a title: it ends with a colon, is underlined, or stands unnumbered over
/// numbered or bulleted items.
pub(crate) fn titles(rows: &[Row<'_>]) -> Vec<bool> {
    let filled: Vec<(usize, bool)> =
        rows.iter().enumerate().filter(|(_, row)| !row.is_empty()).map(|(at, row)| (at, row.is_marked())).collect();
    let mostly_marked = filled.iter().filter(|(_, marked)| *marked).count() * 2 > filled.len();
    let first_marked = filled.iter().position(|(_, marked)| *marked).unwrap_or(0);
    let mut titles = vec![false; rows.len()];
    for (place, &(at, marked)) in filled.iter().enumerate() {
        let follows_gap = at == 0 || rows[at - 1].is_empty();
        let leads_items = filled.get(place + 1).is_some_and(|(_, marked)| *marked);
        let heads_items = !marked && mostly_marked && (place < first_marked || (follows_gap && leads_items));
        let underlined = follows_gap && rows.get(at + 1).is_some_and(Row::is_underline);
        titles[at] = heads_items || underlined || rows[at].body.trim_end_matches(DELIMITERS).ends_with(':');
    }
    titles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_cell_keeps_its_delimiters_and_line_breaks() {
        let rows = split("wave,\"Rolls, #1\n\"\"in\"\"\"\n12\" ruler,x\nlast", |before, _| before.ends_with(' '));
        assert_eq!(rows.iter().map(|row| row.number).collect::<Vec<_>>(), [1, 3, 4]);
        assert_eq!(cells(rows[0].body, &[',']).len(), 2);
        assert_eq!(cells(rows[1].body, &[',']), ["12\" ruler", "x"]);
    }

    #[test]
    fn markers_go_and_numbers_that_mean_something_stay() {
        for item in ["1. wave", "1.wave", "(12) wave", "3 - wave", "a) wave", "- wave", "•wave", "- [x] wave"] {
            assert_eq!(strip_marker(item), Some("wave"), "{item}");
        }
        assert_eq!(strip_marker("7. 1984"), Some("1984"));
        for text in ["1984", "2.5 kg", "3 Little Pigs", "2-wheelers", "T. rex", "wave"] {
            assert_eq!(strip_marker(text), None, "{text}");
        }
    }
}
