//! How any change is made: under the folder's lock, kept for undo, recorded, and then written whole.

use std::collections::HashMap;
use std::fs::{self, File};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::draft::Draft;
use super::file::Entry;
use super::history::{self, Record};
use super::resolve::Target;
use super::standing::Standing;
use super::undo::Step;
use super::view::Stored;
use super::{MAX_FILE_BYTES, Skipped, Store};
use crate::base::atomic;
use crate::base::error::{Error, Result};
use crate::base::word::Word;

/// The file in the words folder that all writers lock.
pub(crate) const LOCK_FILE: &str = ".lock";
/// How long to wait for other writers. Each holds the lock for milliseconds, unless it has been suspended.
const LOCK_PATIENCE: Duration = Duration::from_secs(20);

pub(super) const ALREADY_THERE: &str = "already in the list";
pub(super) const NOT_THERE: &str = "not in the list";

/// What an edit did.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Change {
    pub name: String,
    /// Whether anything was written, and so can be undone.
    pub changed: bool,
    pub added: Vec<Word>,
    /// After words are added, the filler that gave way.
    pub removed: Vec<Word>,
    /// The words whose own clue was set or cleared.
    pub clued: Vec<Word>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    /// The action that an undo reversed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undone: Option<String>,
}

impl Change {
    /// The change that leads from the one list to the other.
    pub(super) fn between(name: &str, old: &[Entry], new: &[Entry]) -> Self {
        let clues = |entries: &[Entry]| entries.iter().map(|e| (e.word, e.clue.clone())).collect::<HashMap<_, _>>();
        let (before, after) = (clues(old), clues(new));
        let those = |entries: &[Entry], test: &dyn Fn(&Entry) -> bool| -> Vec<Word> {
            entries.iter().filter(|entry| test(entry)).map(|entry| entry.word).collect()
        };
        Self {
            name: name.to_owned(),
            changed: true,
            added: those(new, &|entry| !before.contains_key(&entry.word)),
            removed: those(old, &|entry| !after.contains_key(&entry.word)),
            clued: those(new, &|entry| entry.clue != before.get(&entry.word).cloned().flatten()),
            ..Self::default()
        }
    }

    /// Whether no entry was acceptable. One that was already as the caller wanted it counts as accepted.
    pub(crate) fn is_refused(&self) -> bool {
        let was_so = |entry: &Skipped| [ALREADY_THERE, NOT_THERE].contains(&entry.reason.as_str());
        let is_touched = !(self.added.is_empty() && self.removed.is_empty() && self.clued.is_empty());
        !is_touched && !self.skipped.is_empty() && !self.skipped.iter().any(was_so)
    }

    pub(super) fn record(&self, record: Record) -> Record {
        let record = if self.clued.is_empty() { record } else { record.with("clued", json!(self.clued)) };
        Record { added: self.added.clone(), removed: self.removed.clone(), ..record }
    }
}

impl Store {
    /// Lets `decide` work on a draft of the list, and saves that. The list is created if it gains a word.
    pub(super) fn edit(
        &self,
        target: Target,
        record: Record,
        decide: impl Fn(&mut Draft) -> Result<()>,
    ) -> Result<Change> {
        let plan = || self.plan(target, &decide);
        let _lock = match atomic::lock(&self.dir.join(LOCK_FILE), Duration::ZERO) {
            // A call that would change nothing need not wait.
            Err(Error::Busy(_)) => match plan()? {
                (_, _, change, None) => return Ok(change),
                _ => self.lock()?,
            },
            lock => lock?,
        };
        let (list, is_fresh, change, text) = plan()?;
        if let Some(text) = text {
            let record = if is_fresh { afresh(record, &list) } else { record };
            self.commit(&list, Some(text.as_bytes()), &change.record(record))?;
        }
        Ok(change)
    }

    /// The change that `edit` would make.
    pub(super) fn preview(&self, target: Target, decide: impl Fn(&mut Draft) -> Result<()>) -> Result<Change> {
        let (_, _, change, _) = self.plan(target, &decide)?;
        Ok(Change { changed: false, ..change })
    }

    /// The list as it is, whether it begins anew, the change, and the file's new text if it needs any.
    fn plan(
        &self,
        target: Target,
        decide: &dyn Fn(&mut Draft) -> Result<()>,
    ) -> Result<(Stored, bool, Change, Option<String>)> {
        let list = self.open(&self.resolve(target)?)?;
        let mut draft = Draft::of(&list);
        decide(&mut draft)?;
        let title = if list.bytes.is_some() { list.title() } else { target.title()?.to_string() };
        let is_fresh = draft.is_fresh;
        let (change, text) = draft.finish(&list, &title);
        Ok((list, is_fresh, change, text))
    }

    pub(super) fn lock(&self) -> Result<File> {
        atomic::lock(&self.dir.join(LOCK_FILE), LOCK_PATIENCE)
    }

    /// Gives the list new bytes, or with `None` deletes it, in a way that can be undone. The caller holds the lock.
    pub(super) fn commit(&self, list: &Stored, bytes: Option<&[u8]>, record: &Record) -> Result<()> {
        let step = Step::new(&record.action, &list.standing, list.bytes.as_deref(), bytes);
        history::record(&self.history_path(&list.name), record, || {
            self.steps(&list.name).push(&step, || self.put(&list.name, bytes))
        })
    }

    /// Writes or deletes a list's file, and nothing else.
    pub(super) fn put(&self, name: &str, bytes: Option<&[u8]>) -> Result<()> {
        let path = self.path_of(name);
        atomic::sweep(&self.dir);
        match bytes {
            Some(bytes) if bytes.len() as u64 > MAX_FILE_BYTES => {
                Err(Error::storage("write", &path, "it would be too large to read again"))
            }
            Some(bytes) => atomic::write(&path, bytes),
            None if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) => {
                Err(Error::storage("delete", &path, "the file is read-only"))
            }
            None => fs::remove_file(&path).map_err(|cause| Error::storage("delete", &path, cause)),
        }
    }
}

/// The record of a change after which nothing that the history settled still holds.
fn afresh(record: Record, list: &Stored) -> Record {
    if list.standing == Standing::default() { record } else { record.with("standing", json!({})) }
}
