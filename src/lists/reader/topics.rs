//! The topics of a file, each with the rest of its row.

use super::{Column, Entry, Input, Kind, MAX_NAMED_SKIPS, Reader, Refusal, Sink, cell, refused};
use crate::base::error::{Result, quoted};

/// The most topics: days of work, and some 100 MB.
const MAX_TOPICS: usize = 500_000;

#[derive(Debug, Default)]
pub(crate) struct TopicFile {
    pub rows: Vec<TopicRow>,
    /// Each line that was passed over and is neither blank nor a comment, and why.
    pub notes: Vec<String>,
    skipped: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct TopicRow {
    pub line: usize,
    /// As written, valid or not.
    pub topic: String,
    /// The row's other cells that are filled, each with its heading.
    pub others: Vec<(String, String)>,
}

impl TopicFile {
    pub(crate) fn read(input: Input, column: &Column) -> Result<Self> {
        let (name, mut file) = (input.name.clone(), Self::default());
        Reader { kind: Kind::Topics, column, sink: &mut file }.read(input)?;
        if file.skipped > MAX_NAMED_SKIPS {
            file.notes.push(format!("skipped {} more lines", file.skipped - MAX_NAMED_SKIPS));
        }
        if file.rows.is_empty() { Err(refused(&name, "has no topics; put one on each line")) } else { Ok(file) }
    }
}

impl Sink for TopicFile {
    fn entry(&mut self, Entry { line, text, others, .. }: Entry<'_>) -> Result<(), Refusal> {
        if self.rows.len() == MAX_TOPICS {
            return Err(format!("has more than {MAX_TOPICS} topics, which is the limit; split it"));
        }
        if cell::is_spreadsheet_error(text) {
            self.skip(line, text, "a spreadsheet's error");
            return Ok(());
        }
        let others = others.iter().map(|&(heading, cell)| (heading.to_owned(), cell.to_owned())).collect();
        self.rows.push(TopicRow { line, topic: plain(&cell::unlinked(cell::unmarked(text))), others });
        Ok(())
    }

    fn skip(&mut self, line: usize, text: &str, reason: &'static str) {
        self.skipped += 1;
        if self.skipped <= MAX_NAMED_SKIPS {
            self.notes.push(format!("skipped line {line}, {}: {reason}", quoted(text)));
        }
    }
}

/// The topic without Markdown's emphasis. The star in `A* search` stays.
fn plain(topic: &str) -> String {
    let topic = if topic.matches("**").count() == 2 { topic.replace("**", "") } else { topic.to_owned() };
    let inside = |mark: &&str| topic.strip_prefix(mark)?.strip_suffix(mark).filter(|inside| !inside.is_empty());
    ["__", "*", "_", "`"].iter().find_map(inside).unwrap_or(&topic).to_owned()
}
