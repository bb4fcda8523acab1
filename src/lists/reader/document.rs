//! A saved list, line by line, so that an edit can keep all that a person wrote in it.

use std::fmt::Display;

use super::words::Words;
use super::{Column, Entry, Kind, Reader, Refusal, Sink, cell};
use crate::base::error::Result;
use crate::base::lengths::Lengths;
use crate::lists::{Skipped, game};

/// A file's lines, each with what it was found to hold.
#[derive(Debug, Default)]
pub(in crate::lists) struct Document {
    pub lines: Vec<Line>,
}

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
    fn unread(raw: &str, number: usize) -> Self {
        let (text, comment) = cell::split_comment(raw, Kind::Words);
        Self { number, raw: raw.to_owned(), comment: comment.to_owned(), is_simple: text.is_empty(), ..Self::default() }
    }

    fn text(&self) -> &str {
        cell::split_comment(&self.raw, Kind::Words).0
    }
}

impl Document {
    /// A line that the game plays, or that is one word in capitals, is a word even if it looks like a heading.
    /// `label` names the file in an error.
    pub(in crate::lists) fn parse(text: &str, label: impl Display) -> Result<Self> {
        let mut document =
            Self { lines: text.lines().zip(1..).map(|(raw, number)| Line::unread(raw, number)).collect() };
        let mut reader = Reader { kind: Kind::Words, column: &Column::Auto, sink: &mut document };
        let layout = reader.read_text(text, &label.to_string())?;
        for line in &mut document.lines {
            let is_capitals = cell::is_plain(line.text()) && !line.text().contains(char::is_lowercase);
            if is_capitals || game::word_on(&line.raw).is_some() {
                *line = Line {
                    words: vec![line.text().to_ascii_uppercase()],
                    is_simple: true,
                    ..Line::unread(&line.raw, line.number)
                };
            } else if layout.format == "JSON" && !line.words.is_empty() {
                line.comment = format!("# {}", line.raw);
            }
        }
        Ok(document)
    }

    /// All that is neither a comment nor a word of the list.
    pub(in crate::lists) fn skipped(&self) -> Vec<Skipped> {
        let mut words = Words::new(Lengths::ANY);
        for line in &self.lines {
            for text in &line.words {
                // A saved list is too small to reach the limit on words.
                let _ = words.entry(Entry { line: line.number, text, ..Entry::default() });
            }
            line.rejected.iter().for_each(|(text, reason)| words.skip(line.number, text, reason));
        }
        let mut file = words.finish();
        let mut clues = self.lines.iter().flat_map(|line| &line.clues);
        if let Some(first) = clues.next() {
            file.skipped
                .push(Skipped::new(first, format!("a clue or score beside a word ({} in all)", 1 + clues.count())));
        }
        file.skipped
    }
}

impl Sink for Document {
    fn entry(&mut self, entry: Entry<'_>) -> Result<(), Refusal> {
        let line = &mut self.lines[entry.line - 1];
        line.is_simple = entry.text == line.text() && line.words.is_empty();
        let uncommented = |cell: &str| cell.strip_suffix(&line.comment).unwrap_or(cell).trim().to_owned();
        line.clues.extend(entry.others.iter().map(|(_, cell)| uncommented(cell)));
        match cell::word(&uncommented(entry.text)) {
            Ok(word) => line.words.push(word),
            Err(reason) => line.rejected.push((uncommented(entry.text), reason)),
        }
        Ok(())
    }

    fn skip(&mut self, line: usize, text: &str, reason: &'static str) {
        let line = &mut self.lines[line - 1];
        if !line.text().is_empty() {
            line.rejected.push((text.to_owned(), reason));
        }
    }
}
