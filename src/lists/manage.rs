//! Changes to a list as a whole: rename, delete and undo.

use std::fs;

use serde::Serialize;
use serde_json::json;

use super::Store;
use super::change::Change;
use super::file::Entry;
use super::history::{self, Record};
use super::resolve::{self, Target};
use super::standing::Standing;
use super::undo::Step;
use super::view::Stored;
use crate::base::error::{Error, Result, quoted};

const RENAME: &str = "rename";

/// The change that an undo would take back.
#[derive(Debug, Serialize)]
pub(crate) struct LastChange {
    pub action: String,
    /// Whether it made the list, so that undoing it leaves none.
    pub created: bool,
}

impl Store {
    /// Gives a list a new title and the file that goes with it. Its history comes along.
    pub(crate) fn rename(&self, old: &str, new: &str) -> Result<Change> {
        let title = Target::Name(new).title()?;
        self.resolve_existing(old)?;
        let _lock = self.lock()?;
        let (list, name) = (self.open(&self.resolve_existing(old)?)?, self.resolve(Target::Name(new))?);
        let mut file = list.file.clone();
        file.set_title(title.as_str());
        let text = file.to_string();
        let (before, after) = (list.bytes.as_deref(), Some(text.as_bytes()));
        let record = Record::new(RENAME).with("from", list.title()).with("to", title.as_str());
        let changed = name != list.name || before != after;
        if name != list.name {
            if self.path_of(&name).exists() {
                let taken = quoted(new);
                return Err(Error::Invalid(format!(
                    "there is already a list named {taken}; delete or rename it first"
                )));
            }
            let leaving = Step::new(RENAME, &list.standing, before, None).with_partner(&name);
            let arriving = Step::new(RENAME, &Standing::default(), None, after).with_partner(&list.name);
            self.relocate(&list.name, &name, record.with("standing", json!(list.standing)), || {
                let change = || self.move_file(&list.name, &name, after);
                self.steps(&list.name).push(&leaving, || self.steps(&name).push(&arriving, change))
            })?;
        } else if changed {
            self.commit(&list, after, &record)?;
        }
        Ok(Change { name, changed, ..Change::default() })
    }

    /// Deletes even a file that cannot be read as a list.
    pub(crate) fn delete(&self, name: &str) -> Result<Change> {
        self.resolve_existing(name)?;
        let _lock = self.lock()?;
        let name = self.resolve_existing(name)?;
        let bytes = self.bytes(&name)?;
        let change = Change::between(&name, &self.entries_in(&name, bytes.as_deref()), &[]);
        let standing = Standing::read(&self.history_path(&name))?;
        let list = Stored { bytes, standing, ..self.parse(&name, None)? };
        self.commit(&list, None, &change.record(Record::new("delete")))?;
        Ok(change)
    }

    /// Puts the list back, byte for byte, as it was before the last change that has not been undone.
    pub(crate) fn undo(&self, given: &str) -> Result<Change> {
        self.last_step(&self.resolve_past(given)?, given)?;
        let _lock = self.lock()?;
        let named = self.resolve_past(given)?;
        let mut step = self.last_step(&named, given)?;
        // A kill can leave the step of a change that was never made, which is no change to undo.
        while self.bytes(&named)?.is_some_and(|now| step.before.as_ref() == Some(&now) && !step.left(&now)) {
            self.steps(&named).pop()?;
            step = self.last_step(&named, given)?;
        }
        let (from, latest, to, earlier) = match step.partner.clone() {
            None => (named.clone(), None, named, step),
            Some(partner) => {
                let other = self.other_half(&named, &partner)?;
                match step.before {
                    Some(_) => (partner, Some(other), named, step),
                    None => (named, Some(step), partner, other),
                }
            }
        };
        let (now, before) = (self.bytes(&from)?, earlier.before.as_deref());
        let mut change = Change::between(&to, &self.entries_in(&from, now.as_deref()), &self.entries_in(&to, before));
        if let Some(edited) = now.as_deref().filter(|now| !latest.as_ref().unwrap_or(&earlier).left(now)) {
            let path = self.steps(&to).set_aside(edited)?;
            change
                .warnings
                .push(format!("the file had been edited by hand since; that version is kept as {}", path.display()));
        }
        let record = Record::new("undo").with("undone", &*earlier.action).with("standing", json!(earlier.standing));
        let record = change.record(record);
        if from == to {
            let restore = || if now.is_none() && before.is_none() { Ok(()) } else { self.put(&to, before) };
            history::record(&self.history_path(&to), &record, restore)?;
        } else if self.path_of(&to).exists() {
            return Err(Error::Invalid(format!(
                "the old name, {}, is in use again; rename that list first",
                quoted(&to)
            )));
        } else {
            self.relocate(&from, &to, record, || self.move_file(&from, &to, before))?;
            self.steps(&from).pop()?;
        }
        self.steps(&to).pop()?;
        Ok(Change { undone: Some(earlier.action), ..change })
    }

    pub(crate) fn last_change(&self, given: &str) -> Result<LastChange> {
        let Step { action, before, partner, .. } = self.last_step(&self.resolve_past(given)?, given)?;
        Ok(LastChange { action, created: before.is_none() && partner.is_none() })
    }

    fn last_step(&self, name: &str, given: &str) -> Result<Step> {
        self.steps(name).last()?.ok_or_else(|| match self.path_of(name).exists() || self.steps(name).0.exists() {
            true => Error::Invalid(format!("the list {} has no change that can be undone", quoted(given))),
            false => resolve::missing(given),
        })
    }

    /// The step that the rename's other name has for it, which must be that name's last too.
    fn other_half(&self, name: &str, partner: &str) -> Result<Step> {
        let step = if resolve::is_path(partner) { None } else { self.steps(partner).last()? };
        step.filter(|step| step.partner.as_deref() == Some(name)).ok_or_else(|| {
            let partner = quoted(partner);
            Error::Invalid(format!("the last change was a rename, and {partner} has changed since; undo that first"))
        })
    }

    /// Records and makes a change that moves a list, and then moves its history.
    fn relocate(&self, from: &str, to: &str, record: Record, change: impl FnOnce() -> Result<()>) -> Result<()> {
        history::record(&self.history_path(from), &record, change)?;
        history::transfer(&self.history_path(from), &self.history_path(to))
    }

    /// Writes first and moves after, so that the file keeps its permissions, or stays a link.
    fn move_file(&self, from: &str, to: &str, bytes: Option<&[u8]>) -> Result<()> {
        self.put(from, bytes)?;
        let path = self.path_of(from);
        fs::rename(&path, self.path_of(to)).map_err(|cause| Error::storage("rename", &path, cause))
    }

    /// None, if the bytes cannot be read as a list.
    fn entries_in(&self, name: &str, bytes: Option<&[u8]>) -> Vec<Entry> {
        self.parse(name, bytes.map(Vec::from)).map(|list| list.file.entries()).unwrap_or_default()
    }
}
