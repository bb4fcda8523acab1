//! The topics file: one topic a line, typed or exported from a spreadsheet.

use std::path::Path;

use crate::base::error::{Error, Result, quoted};
use crate::base::text;
use crate::lists::rows::{self, DELIMITERS, Row};

/// The largest topics file: room for some 200,000 topics.
const MAX_FILE_BYTES: u64 = 4 << 20;
/// How far down a table's header may be, below its titles.
const MAX_TITLE_ROWS: usize = 10;
const HEADINGS: [&str; 6] = ["topic", "topics", "theme", "themes", "subject", "subjects"];

#[derive(Debug, Default)]
pub(crate) struct Topics {
    /// Each topic as written, valid or not, with its line number.
    pub entries: Vec<(usize, String)>,
    /// Each line that was passed over and is neither blank nor a comment, and why.
    pub notes: Vec<String>,
}

impl Topics {
    /// Reads a file, or standard input for `-`.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = if path == "-" { text::read_stdin(MAX_FILE_BYTES) } else { text::read(path, MAX_FILE_BYTES) };
        Self::parse(&text?, path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        // `C#` and `Room #5` are topics.
        let rows = rows::split(text, |before, after| {
            before.ends_with(char::is_whitespace) && after.chars().next().is_none_or(char::is_whitespace)
        });
        let filled: Vec<(&Row<'_>, bool)> =
            rows.iter().zip(rows::titles(&rows)).filter(|(row, _)| !row.is_empty()).collect();
        let delimiter = rows::delimiter(filled.iter().map(|(row, _)| row.body));
        let header = filled.iter().take(MAX_TITLE_ROWS).enumerate().find_map(|(at, (row, _))| {
            let cells = rows::cells(row.body, delimiter.as_slice());
            let column = cells.iter().position(|cell| HEADINGS.contains(&cell.to_lowercase().as_str()))?;
            // Further down a plain list, `Themes` may be a topic.
            (at == 0 || cells.len() > 1 || cells[column].eq_ignore_ascii_case("topic")).then_some((
                at,
                column,
                cells.len(),
            ))
        });
        let is_spreadsheet = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
        let mut topics = Self::default();
        for (at, &(row, is_title)) in filled.iter().enumerate() {
            let names_file = at == 0
                && row.body.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| word == "topics")
                && filled.get(1).is_some_and(|(next, _)| next.number > row.number + 1);
            let topic = match header {
                Some((header_at, ..)) if at <= header_at || row.body == filled[header_at].0.body => {
                    Err("a title or header")
                }
                Some((_, column, width)) if width > 1 => {
                    let cell = rows::cells(row.body, delimiter.as_slice()).into_iter().nth(column);
                    cell.filter(|cell| !cell.is_empty()).ok_or("nothing in the topic column")
                }
                _ if is_title || names_file => Err("a title or header"),
                _ => Ok(sole_cell(row.body, is_spreadsheet && header.is_none()).ok_or_else(|| ambiguous(path, row))?),
            };
            match topic {
                Ok(topic) => topics.entries.push((row.number, rows::strip_marker(&topic).unwrap_or(&topic).to_owned())),
                Err(reason) => {
                    topics.notes.push(format!("skipped line {}, {}: {reason}", row.number, quoted(row.body)))
                }
            }
        }
        if topics.entries.is_empty() {
            return Err(Error::Invalid(format!("{} has no topics; put one on each line", path.display())));
        }
        Ok(topics)
    }
}

/// The topic on a line that has no header above it; `None` if the line has several columns. A comma with a space
/// after it is punctuation, as in `Rock, Paper, Scissors`.
fn sole_cell(body: &str, is_spreadsheet: bool) -> Option<String> {
    let body = body.trim_matches(|c: char| c.is_whitespace() || DELIMITERS.contains(&c));
    let body = rows::strip_marker(body).filter(|item| rows::strip_marker(item).is_none()).unwrap_or(body);
    let has_columns = |delimiter: char| {
        let is_bare = body.split(delimiter).skip(1).any(|after| !after.starts_with(' '));
        rows::cells(body, &[delimiter]).len() > 1 && (delimiter == '\t' || (is_spreadsheet && is_bare))
    };
    if DELIMITERS.into_iter().any(has_columns) { None } else { rows::cells(body, &[]).pop() }
}

fn ambiguous(path: &Path, row: &Row<'_>) -> Error {
    Error::Invalid(format!(
        "{} is ambiguous: line {}, {}, has several columns; add a header row that names one of them \"Topic\"",
        path.display(),
        row.number,
        quoted(row.body)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn topics(text: &str, file: &str) -> Result<Vec<String>> {
        Ok(Topics::parse(text, Path::new(file))?.entries.into_iter().map(|(_, topic)| topic).collect())
    }

    #[test]
    fn topics_are_read_as_people_save_them() {
        for text in [
            "C#\nRock, Paper\n1984",
            "# term one\nC# # the language\n\n  Rock, Paper \n1984\n",
            "Spring term\n1. C#\n2. Rock, Paper\n3. 1984",
            "Our topics\n\nC#\nRock, Paper\n1984",
            "Topic\nC#\n\"Rock, Paper\"\n1984",
            "C#,,\n\"Rock, Paper\",,\n,,\n1984,,",
            "Spring;\nWeek;Theme\n1;C#\n2;Rock, Paper\n3;\n4;1984",
        ] {
            assert_eq!(topics(text, "topics.csv").unwrap(), ["C#", "Rock, Paper", "1984"], "{text}");
        }
    }

    #[test]
    fn columns_without_a_header_are_an_error() {
        for (text, file) in [("Ocean\tMonday", "topics.txt"), ("Ocean,Monday", "topics.csv")] {
            assert!(topics(text, file).unwrap_err().to_string().contains("ambiguous: line 1"));
        }
        assert!(topics("# nothing\n", "topics.txt").unwrap_err().to_string().contains("no topics"));
    }
}
