//! A list's earlier states: a numbered file for each change, in `history/NAME.undo`.
//!
//! Each file has a line of JSON, and then the bytes that the list had before the change.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::MAX_FILE_BYTES;
use super::standing::Standing;
use crate::base::digest::hex;
use crate::base::error::{Error, Result};
use crate::base::{atomic, text};

const FORMAT: u32 = 1;
/// How many of a list's changes can be undone.
const DEPTH: usize = 100;
pub(super) const ENDING: &str = ".undo";

/// A change, and what it takes to reverse it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    format: u32,
    pub action: String,
    /// For a rename, the list's other name, which has a step for it too.
    pub partner: Option<String>,
    pub standing: Standing,
    existed: bool,
    /// The hash of what the change left, by which a later edit by hand is known.
    after: Option<String>,
    /// `None` if there was no file.
    #[serde(skip)]
    pub before: Option<Vec<u8>>,
}

/// The folder of one list's steps. Whoever uses it holds the lock.
pub(super) struct Steps(pub PathBuf);

impl Step {
    pub(super) fn new(action: &str, standing: &Standing, before: Option<&[u8]>, after: Option<&[u8]>) -> Self {
        Self {
            format: FORMAT,
            action: action.to_owned(),
            partner: None,
            standing: standing.clone(),
            existed: before.is_some(),
            after: after.map(hash),
            before: before.map(Vec::from),
        }
    }

    pub(super) fn with_partner(self, name: &str) -> Self {
        Self { partner: Some(name.to_owned()), ..self }
    }

    pub(super) fn left(&self, bytes: &[u8]) -> bool {
        self.after == Some(hash(bytes))
    }
}

impl Steps {
    /// Keeps the step and makes its change, or does neither.
    pub(super) fn push(&self, step: &Step, change: impl FnOnce() -> Result<()>) -> Result<()> {
        let numbers = self.numbers();
        let path = self.path(numbers.last().map_or(1, |last| last.saturating_add(1)));
        let head = serde_json::json!(step).to_string();
        atomic::sweep(&self.0);
        atomic::write(&path, &[head.as_bytes(), b"\n", step.before.as_deref().unwrap_or_default()].concat())?;
        change().inspect_err(|_| _ = fs::remove_file(&path))?;
        numbers.iter().rev().skip(DEPTH - 1).for_each(|&number| _ = fs::remove_file(self.path(number)));
        Ok(())
    }

    pub(super) fn last(&self) -> Result<Option<Step>> {
        let Some(path) = self.last_path() else { return Ok(None) };
        let bytes = text::read_bytes(&path, 4 * MAX_FILE_BYTES)?;
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let step: Step = serde_json::from_slice(parts.next().unwrap_or_default())
            .map_err(|cause| Error::storage("read", &path, format!("it is damaged ({cause}); delete it to go on")))?;
        Ok(Some(Step { before: parts.next().filter(|_| step.existed).map(Vec::from), ..step }))
    }

    pub(super) fn pop(&self) -> Result<()> {
        let remove = |path: PathBuf| fs::remove_file(&path).map_err(|cause| Error::storage("delete", &path, cause));
        self.last_path().map_or(Ok(()), remove)
    }

    /// Keeps a file that a person edited, before an undo overwrites it.
    pub(super) fn set_aside(&self, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.0.join(format!("edited-{}.txt", &hash(bytes)[..8]));
        atomic::write(&path, bytes).map(|()| path)
    }

    fn last_path(&self) -> Option<PathBuf> {
        self.numbers().last().map(|&number| self.path(number))
    }

    fn path(&self, number: u64) -> PathBuf {
        self.0.join(number.to_string())
    }

    fn numbers(&self) -> Vec<u64> {
        let files = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut numbers: Vec<u64> = files.filter_map(|file| file.file_name().to_str()?.parse().ok()).collect();
        numbers.sort_unstable();
        numbers
    }
}

fn hash(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}
