//! Merging a file's words and clues into a list, or showing what that would do.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::change::{ALREADY_THERE, Change};
use super::curate::{Given, Relatives};
use super::draft::{Draft, FULL};
use super::history::Record;
use super::reader::{Column, Input, Layout, MAX_CLUED, MAX_NAMED_SKIPS, WordFile};
use super::resolve::Target;
use super::{Skipped, Store};
use crate::base::error::{Error, Result};
use crate::base::lengths::Lengths;
use crate::base::word::{ANY_LENGTH, Word};

/// How to import a file.
#[derive(Debug, Default)]
pub(crate) struct Import {
    pub column: Column,
    /// The game's, if none are given.
    pub lengths: Option<Lengths>,
    pub dry_run: bool,
}

/// What an import read.
#[derive(Debug, Serialize)]
pub(crate) struct Reading {
    pub dry_run: bool,
    #[serde(flatten)]
    pub layout: Layout,
    /// Those of the file's words that the list then has, new or not, in the file's order.
    pub words: Vec<Word>,
    pub clues: BTreeMap<Word, String>,
}

impl Store {
    /// Creates the list if need be. A dry run gives the same answer, but for `changed`, and writes nothing.
    pub(crate) fn import(&self, name: &str, input: Input, import: &Import) -> Result<(Change, Reading)> {
        let (file, lengths) = (input.name.clone(), import.lengths.unwrap_or(Lengths::GAME));
        let WordFile { layout, mut words, clues, skipped, other_lengths } =
            WordFile::read(input, &import.column, lengths)?;
        let hint = (other_lengths > 0 && import.lengths.is_none()).then(|| {
            format!("the game plays only 4 to 6 letters, which leaves out {other_lengths} of the file's words; --lengths 3-15 takes those too")
        });
        if words.is_empty() {
            let first = skipped.first().map(|entry| format!("it begins with {entry}"));
            let cause = hint.or(first).map(|cause| format!("; {cause}")).unwrap_or_default();
            return Err(Error::Invalid(format!(
                "{file} has no words of {} letters{cause}",
                lengths.to_string().replace('-', " to ")
            )));
        }
        let (total, mut counts) = (words.len(), [0; *ANY_LENGTH.end() + 1]);
        words.retain(|word| {
            counts[word.len()] += 1;
            counts[word.len()] <= MAX_CLUED
        });
        let surplus = total - words.len();

        let given = Given { words, clues, skipped };
        let decide = |draft: &mut Draft| self.add_to(draft, &given, Relatives::Kept);
        let mut change = match import.dry_run {
            true => self.preview(Target::Name(name), decide)?,
            false => self.edit(Target::Name(name), Record::new("import").with("file", file), decide)?,
        };
        change.warnings.extend(hint);
        change.warnings.extend((surplus > 0).then(|| {
            format!("only the first {MAX_CLUED} words of each length were considered, which leaves out {surplus} more")
        }));

        // The file's own skips come first, and the rest are of words that the list did not take.
        let refusals = change.skipped[given.skipped.len()..].iter().filter(|entry| entry.reason != ALREADY_THERE);
        let refused: HashSet<Word> = refusals.filter_map(|entry| Word::new(&entry.text)).collect();
        let Given { mut words, mut clues, .. } = given;
        words.retain(|word| !refused.contains(word));
        clues.retain(|word, _| !refused.contains(word));
        // A warning has counted them.
        let mut full = 0;
        change.skipped.retain(|Skipped { reason, .. }| {
            full += usize::from(reason == FULL);
            reason != FULL || full <= MAX_NAMED_SKIPS
        });
        Ok((change, Reading { dry_run: import.dry_run, layout, words, clues }))
    }
}
