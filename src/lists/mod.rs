//! The words folder: topic files that the game loads, their history, and the user's block and allow lists.
//!
//! The game takes every `.txt` directly in the folder for a list, so all else lives in subfolders or has another ending.

mod change;
mod edit;
mod export;
mod game;
mod history;
mod name;
pub(crate) mod reader;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::change::{Change, Provenance};
pub(crate) use self::export::Format;
pub(crate) use self::game::MAX_WORDS;
pub(crate) use self::history::Record;
pub(crate) use self::name::of as name_of;
use self::reader::{Document, Place};
use crate::base::error::{Error, Result, quoted};
use crate::base::lengths::Lengths;
use crate::base::request::Audience;
use crate::base::text;
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon::safety::Safety;

/// The largest word file that is read: room for some 150,000 words.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 20;
/// The built-in list, which can be read under this name unless the folder has its own.
const GENERAL_NAME: &str = "general";
const GENERAL: &str = include_str!("../../words/general.txt");
/// The most characters of a skipped entry that are reported.
const MAX_SKIPPED_CHARS: usize = 100;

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

    /// Every list, by name. One that cannot be read is listed with its problem.
    pub(crate) fn lists(&self) -> Result<Vec<Summary>> {
        let summarize = |name: String| {
            let (counts, problem) = match self.load(&name) {
                Ok((bytes, document)) => {
                    let (words, _) = document.words();
                    (game::counts(&words), game::problem(&name, &bytes, &words))
                }
                Err(error) => ([0; 3], Some(error.to_string())),
            };
            Summary { name, counts, playable: problem.is_none(), problem }
        };
        Ok(self.names()?.into_iter().map(summarize).collect())
    }

    /// `name` is a list's name (with or without `.txt`) or its topic; never a path (Invalid). Missing is NotFound.
    pub(crate) fn read(&self, name: &str) -> Result<SavedList> {
        let (name, document) = match self.resolve_existing(name) {
            Err(Error::NotFound(_)) if self.resolve(name)? == GENERAL_NAME => {
                (GENERAL_NAME.to_owned(), Document::parse(GENERAL, Place::Library, GENERAL_NAME)?)
            }
            found => {
                let name = found?;
                let (_, document) = self.load(&name)?;
                (name, document)
            }
        };
        let (words, skipped) = document.words();
        Ok(SavedList { name, words, skipped })
    }

    /// A list by its name or, where `paths` allows, any file.
    pub(crate) fn read_name_or_path(&self, name_or_path: &str, paths: Paths) -> Result<SavedList> {
        let path = Path::new(name_or_path);
        if paths == Paths::Refused
            || self.resolve_existing(name_or_path).is_ok()
            || !(is_path(name_or_path) || path.exists())
        {
            return self.read(name_or_path);
        }
        // A resumed batch reads it again, and a pipe would be empty the second time.
        if path.exists() && !path.is_file() {
            return Err(Error::Invalid(format!("{} is not a plain file", path.display())));
        }
        let (words, skipped) = read_file(path)?;
        Ok(SavedList { name: name_or_path.to_owned(), words, skipped })
    }

    /// What the topic's file has; empty if there is none.
    pub(crate) fn saved_words(&self, topic: &Topic) -> Result<Vec<Word>> {
        match self.load(&name::of(topic)) {
            Err(Error::NotFound(_)) => Ok(Vec::new()),
            loaded => Ok(loaded?.1.words().0),
        }
    }

    /// Every change to a list, oldest first. It outlives the list's file.
    pub(crate) fn history(&self, name: &str) -> Result<Vec<Record>> {
        let records = history::read(&self.history_path(&self.resolve(name)?))?;
        if records.is_empty() {
            self.resolve_existing(name)?;
        }
        Ok(records)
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
                text => Document::parse(&text?, Place::Library, path.display())?,
            };
            for (text, reason) in document.lines.iter().flat_map(|line| &line.rejected) {
                tracing::warn!("{} in {} is not used: {reason}", quoted(text), path.display());
            }
            Ok(document.lines.into_iter().flat_map(|line| line.words).collect())
        };
        Ok(UserLists { block: read("block.txt")?, allow: read("allow.txt")? })
    }

    fn history_path(&self, name: &str) -> PathBuf {
        self.dir.join("history").join(format!("{name}.jsonl"))
    }

    /// A list's bytes, which are what the game sees, and our reading of them.
    fn load(&self, name: &str) -> Result<(Vec<u8>, Document)> {
        let path = self.path_of(name);
        let bytes = text::read_bytes(&path, MAX_FILE_BYTES)?;
        let document = Document::parse(&text::decode(&bytes, path.display())?, Place::Library, path.display())?;
        Ok((bytes, document))
    }

    fn names(&self) -> Result<Vec<String>> {
        let entries = match fs::read_dir(&self.dir) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|cause| Error::storage("read the folder", &self.dir, cause))?,
        };
        let files = entries.flatten().filter(|entry| entry.path().is_file());
        let mut names: Vec<String> =
            files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".txt")?.to_owned())).collect();
        names.sort();
        Ok(names)
    }

    /// The exact name of the list that a caller means, which need not exist. It comes from the folder's own listing or
    /// is portable, so it cannot lead out of the folder.
    fn resolve(&self, given: &str) -> Result<String> {
        let stem = given.trim().strip_suffix(".txt").unwrap_or(given.trim());
        let Ok(topic) = Topic::new(stem) else {
            return Err(Error::Invalid(format!("a list's name has 1 to {} characters", crate::base::topic::MAX_CHARS)));
        };
        let (names, of_topic) = (self.names()?, name::of(&topic));
        let exact = names.iter().find(|name| *name == stem);
        // `AC/DC` is a topic once it has a list.
        let by_topic = || names.iter().find(|name| **name == of_topic && !stem.starts_with(['.', '/', '\\']));
        match exact.or_else(by_topic).or_else(|| names.iter().find(|name| name.to_lowercase() == topic.key())) {
            Some(name) => Ok(name.clone()),
            None if is_path(given) => {
                Err(Error::Invalid(format!("{} is a path; give the name of a list in the words folder", quoted(given))))
            }
            None if name::is_portable(topic.key()) => Ok(topic.key().to_owned()),
            None => Ok(of_topic),
        }
    }

    fn resolve_existing(&self, given: &str) -> Result<String> {
        let missing = || Error::NotFound(format!("there is no list named {} in the words folder", quoted(given)));
        Some(self.resolve(given)?).filter(|name| self.path_of(name).is_file()).ok_or_else(missing)
    }
}

fn is_path(name: &str) -> bool {
    name.contains(['/', '\\']) || matches!(name.trim(), "." | "..")
}

/// The words of a file outside the folder, or of standard input for `-`.
fn read_file(path: &Path) -> Result<(Vec<Word>, Vec<Skipped>)> {
    let file = reader::WordFile::read(reader::Input::open(path)?, &reader::Column::Auto, Lengths::GAME)?;
    Ok((file.words, file.skipped))
}
