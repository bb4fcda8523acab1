//! How a batch's topics fared, worst first.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use super::journal::{Outcome, Record};
use super::shard::Shard;
use super::swap::Swap;
use crate::base::atomic;
use crate::base::error::{Error, Result};
use crate::base::text::is_formula;

pub(super) const FILE: &str = "report.tsv";
const HEADINGS: [&str; 5] = ["line", "topic", "words", "filler", "warnings"];

/// The state of a folder when a run ends.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub results: PathBuf,
    /// Where the `grades` are written.
    pub path: PathBuf,
    /// One for each topic, worst first.
    pub grades: Vec<Grade>,
    /// The swaps of the words that this run was given.
    pub swaps: Vec<Swap>,
    /// The shards that have yet to finish.
    pub awaited: Vec<Shard>,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Grade {
    /// Unknown in merged results from a release that did not record it.
    pub line: Option<usize>,
    pub topic: String,
    pub words: usize,
    pub filler: usize,
    /// The list's warnings, or the error.
    pub warnings: Vec<String>,
    pub has_failed: bool,
}

impl Grade {
    pub(super) fn of(record: &Record) -> Self {
        let (topic, words, filler, warnings) = match &record.outcome {
            Outcome::Failed { topic, error } => (Some(topic), 0, 0, vec![error.clone()]),
            Outcome::Listed(list) => {
                (list.metadata.get("topic"), list.words.len(), list.weak.len(), list.warnings.clone())
            }
        };
        let has_failed = matches!(record.outcome, Outcome::Failed { .. });
        Self { line: record.line, topic: topic.cloned().unwrap_or_default(), words, filler, warnings, has_failed }
    }

    /// A failure is worst, then an empty list, then the largest share of filler.
    fn badness(&self) -> (bool, usize, usize) {
        const WHOLE: usize = 1 << 20;
        (self.has_failed, (self.filler * WHOLE).checked_div(self.words).unwrap_or(usize::MAX), self.warnings.len())
    }
}

impl Report {
    /// Sorts the grades and writes them, unless a file of that name is someone else's.
    pub(super) fn write(&mut self, dir: &Path) -> Result<()> {
        self.path = dir.join(FILE);
        self.grades.sort_by_key(|grade| Reverse(grade.badness()));
        let new = self.table().map_err(|cause| Error::storage("write", &self.path, cause))?;
        match fs::read(&self.path) {
            Ok(old) if old == new => {}
            Ok(old) if !old.starts_with(HEADINGS.join("\t").as_bytes()) => {
                self.warnings.push(format!(
                    "{} is not a batch's report, so it was left alone; move it to get one",
                    self.path.display()
                ));
            }
            _ => atomic::write(&self.path, &new)?,
        }
        Ok(())
    }

    fn table(&self) -> csv::Result<Vec<u8>> {
        let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
        table.write_record(HEADINGS)?;
        for Grade { line, topic, words, filler, warnings, .. } in &self.grades {
            let line = line.map(|line| line.to_string()).unwrap_or_default();
            table.write_record([
                line,
                cell(topic),
                words.to_string(),
                filler.to_string(),
                cell(&warnings.join(" ")),
            ])?;
        }
        table.into_inner().map_err(|error| error.into_error().into())
    }
}

/// The text on one line, with an apostrophe before anything that a spreadsheet would run.
fn cell(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if is_formula(&text) { format!("'{text}") } else { text }
}
