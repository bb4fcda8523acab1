//! Topic files. SKELETON: every signature here is kept; the owner adds more and splits the file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::Result;
use crate::request::Request;
use crate::topic::Topic;
use crate::word::Word;
use crate::word_list::WordList;

#[derive(Debug, Clone)]
pub(crate) struct Store {
    dir: PathBuf,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Skipped {
    pub text: String,
    pub reason: String,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Summary {
    pub name: String,
    /// Words of 4, 5 and 6 letters.
    pub counts: [usize; 3],
    pub playable: bool,
    /// Why the game cannot play it, or why it could not be read.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct SavedList {
    pub name: String,
    pub words: Vec<Word>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Change {
    pub name: String,
    pub added: Vec<Word>,
    pub removed: Vec<Word>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

/// The user's own block and allow lists.
#[derive(Debug, Clone, Default)]
pub(crate) struct UserLists {
    /// Uppercase A-Z, any length.
    pub block: HashSet<String>,
    pub allow: HashSet<String>,
}

/// Parses from `text`, `json`, `csv`, `anki`, `crossword` (FromStr<Err = Error>).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
    Csv,
    Anki,
    Crossword,
}

impl std::str::FromStr for Format {
    type Err = crate::Error;
    fn from_str(_: &str) -> Result<Self> {
        todo!()
    }
}

impl Format {
    pub(crate) fn extension(self) -> &'static str {
        todo!()
    }
    pub(crate) fn media_type(self) -> &'static str {
        todo!()
    }
    pub(crate) fn render(self, _name: &str, _words: &[Word]) -> String {
        todo!()
    }
}

impl Store {
    pub(crate) fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned() }
    }
    /// The name of the topic's list, without `.txt`.
    pub(crate) fn name_of(&self, _topic: &Topic) -> String {
        String::new()
    }
    pub(crate) fn lists(&self) -> Result<Vec<Summary>> {
        Ok(Vec::new())
    }
    /// `name` is a list's name (with or without `.txt`) or its topic; never a path (Invalid). Missing is NotFound.
    pub(crate) fn read(&self, _name: &str) -> Result<SavedList> {
        todo!()
    }
    /// A list's name, else any path. Servers call `read` first, so that their callers can name only lists.
    pub(crate) fn read_name_or_path(&self, _name_or_path: &str) -> Result<SavedList> {
        todo!()
    }
    /// What the topic's file has; empty if there is none.
    pub(crate) fn saved_words(&self, _topic: &Topic) -> Result<Vec<Word>> {
        Ok(Vec::new())
    }
    /// Creates the list if need be. Checks length and safety, and reports each entry it skips.
    pub(crate) fn add(&self, _name: &str, _entries: &[String]) -> Result<Change> {
        todo!()
    }
    pub(crate) fn remove(&self, _name: &str, _entries: &[String]) -> Result<Change> {
        todo!()
    }
    /// History takes `seed`, `model_used`, `model_fingerprint` and `lexicon_version` from the list's metadata.
    pub(crate) fn save_generated(&self, _request: &Request, _list: &WordList) -> Result<Change> {
        Ok(Change::default())
    }
    pub(crate) fn user_lists(&self) -> Result<UserLists> {
        Ok(UserLists::default())
    }
}
