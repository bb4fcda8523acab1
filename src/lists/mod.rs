//! The words folder: topic files that the game loads, their history, and the user's block and allow lists.
//!
//! The game takes every `.txt` directly in the folder for a list, so all else lives in subfolders or has another ending.

mod change;
mod curate;
mod draft;
mod edit;
mod export;
mod file;
mod game;
mod history;
mod import;
mod manage;
mod merge;
mod name;
pub(crate) mod reader;
mod resolve;
mod standing;
mod undo;
mod view;

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::change::{Change, LOCK_FILE};
pub(crate) use self::curate::Given;
pub(crate) use self::export::{Export, Format, Rendered};
pub(crate) use self::file::{CLUE_MARK, Entry};
pub(crate) use self::game::MAX_WORDS;
pub(crate) use self::history::Record;
pub(crate) use self::import::{Import, Reading};
pub(crate) use self::merge::{Offer, too_much_filler};
pub(crate) use self::name::of as name_of;
use self::reader::{Column, Document, Input, WordFile};
pub(crate) use self::resolve::Target;
use self::resolve::is_path;
use self::undo::Steps;
pub(crate) use self::view::{Choices, List, Summary};
use crate::base::error::{Error, Result, quoted};
use crate::base::lengths::Lengths;
use crate::base::request::Audience;
use crate::base::text;
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon::safety::Safety;

/// The largest file in the words folder: room for some 150,000 words.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 20;
/// The built-in list, which can be read under this name unless the folder has its own.
const GENERAL_NAME: &str = "general";
const GENERAL: &str = include_str!("../../words/general.txt");
/// The most characters of a skipped entry that are reported.
const MAX_SKIPPED_CHARS: usize = 100;
/// The most words that a warning names.
const MAX_NAMED: usize = 12;

#[derive(Debug, Clone)]
pub(crate) struct Store {
    dir: PathBuf,
}

/// Whether a caller may name a file outside the words folder. A server's may not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Paths {
    Allowed,
    Refused,
}

/// An entry that was not taken, and why.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Skipped {
    /// The entry.
    pub text: String,
    /// Why it was skipped.
    pub reason: String,
}

/// The words of a list or of any file.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct SavedList {
    pub name: String,
    pub words: Vec<Word>,
    pub skipped: Vec<Skipped>,
}

/// The user's own block and allow lists.
#[derive(Debug, Clone, Default)]
pub(crate) struct UserLists {
    /// Uppercase A-Z, any length.
    pub block: HashSet<String>,
    pub allow: HashSet<String>,
}

impl Skipped {
    fn new(text: &str, reason: impl Into<String>) -> Self {
        Self { text: text.chars().take(MAX_SKIPPED_CHARS).collect(), reason: reason.into() }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", quoted(&self.text), self.reason)
    }
}

impl Store {
    pub(crate) fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned() }
    }

    /// The file of a list, given its exact name.
    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        self.dir.join(format!("{name}.txt"))
    }

    /// Whether a file at `path` would be one of the lists.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        let folder = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
        path.extension().is_some_and(|ending| ending == "txt")
            && folder.is_some()
            && folder == self.dir.canonicalize().ok()
    }

    /// A list by its name or, where `paths` allows, any file.
    pub(crate) fn read_name_or_path(&self, name_or_path: &str, paths: Paths) -> Result<SavedList> {
        let path = Path::new(name_or_path);
        if paths == Paths::Refused
            || self.resolve_existing(name_or_path).is_ok()
            || !(is_path(name_or_path) || path.exists())
        {
            let list = self.find(name_or_path)?;
            let words = file::words(&list.file.entries()).collect();
            return Ok(SavedList { name: list.name, words, skipped: list.skipped });
        }
        // A resumed batch reads it again, and a pipe would be empty the second time.
        if path.exists() && !path.is_file() {
            return Err(Error::Invalid(format!("{} is not a plain file", path.display())));
        }
        let WordFile { words, skipped, .. } = WordFile::read(Input::open(path)?, &Column::Auto, Lengths::ANY)?;
        Ok(SavedList { name: name_or_path.to_owned(), words, skipped })
    }

    /// What the topic's list has; empty if there is none.
    pub(crate) fn saved_words(&self, topic: &Topic) -> Result<Vec<Word>> {
        self.words_of(Target::Topic(topic))
    }

    /// What a list has; empty if there is none.
    pub(crate) fn words_of(&self, target: Target) -> Result<Vec<Word>> {
        Ok(file::words(&self.open_file(&self.resolve(target)?)?.file.entries()).collect())
    }

    /// Every change to a list, oldest first, read as it is asked for. It outlives the list's file.
    pub(crate) fn history(&self, name: &str) -> Result<impl Iterator<Item = Result<Record>>> {
        let mut records = history::read(&self.history_path(&self.resolve_past(name)?))?.peekable();
        if records.peek().is_none() {
            self.resolve_existing(name)?;
        }
        Ok(records)
    }

    /// Where exports go for a caller who cannot name a path.
    pub(crate) fn exports_dir(&self) -> PathBuf {
        self.dir.join("exports")
    }

    /// The safety rules for an audience, with the user's own lists on top.
    pub(crate) fn safety(&self, audience: Audience) -> Result<Safety> {
        let UserLists { block, allow } = self.user_lists()?;
        Ok(Safety::new(audience, block, allow))
    }

    /// A list that exists but cannot be read is an error, since going on would let blocked words through.
    pub(crate) fn user_lists(&self) -> Result<UserLists> {
        let read = |file: &str| {
            let path = self.dir.join("safety").join(file);
            let document = match text::read(&path, MAX_FILE_BYTES) {
                Err(Error::NotFound(_)) => Document::default(),
                text => Document::parse(&text?, path.display())?,
            };
            for (text, reason) in document.lines.iter().flat_map(|line| &line.rejected) {
                tracing::warn!("{} in {} is not used: {reason}", quoted(text), path.display());
            }
            Ok(document.lines.into_iter().flat_map(|line| line.words).collect())
        };
        Ok(UserLists { block: read("block.txt")?, allow: read("allow.txt")? })
    }

    fn history_dir(&self) -> PathBuf {
        self.dir.join("history")
    }

    fn history_path(&self, name: &str) -> PathBuf {
        self.history_dir().join(format!("{name}.jsonl"))
    }

    fn steps(&self, name: &str) -> Steps {
        Steps(self.history_dir().join(format!("{name}{}", undo::ENDING)))
    }
}

/// Words for a warning, if there are any.
fn named<'a>(words: impl IntoIterator<Item = &'a Word>) -> Option<String> {
    let words: Vec<&str> = words.into_iter().map(Word::as_str).collect();
    match words.split_at_checked(MAX_NAMED) {
        Some((first, rest @ [_, ..])) => Some(format!("{} and {} more", first.join(", "), rest.len())),
        _ => (!words.is_empty()).then(|| words.join(", ")),
    }
}
