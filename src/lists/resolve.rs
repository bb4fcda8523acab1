//! From what a caller typed to a list's file. Every door comes through here, so one name never makes two files.

use std::path::Path;
use std::{fs, io};

use super::{Store, name, undo};
use crate::base::error::{Error, Result, quoted};
use crate::base::request::Request;
use crate::base::topic::{self, Topic};

/// How a caller refers to a list. Both find the same lists.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Target<'a> {
    /// A list's name, with or without `.txt`, or its topic; never a path.
    Name(&'a str),
    /// Any text, even `../x`.
    Topic(&'a Topic),
}

impl<'a> Target<'a> {
    /// The list that a request saves to.
    pub(crate) fn of(request: &'a Request) -> Self {
        request.save_as.as_deref().map_or(Self::Topic(&request.topic), Self::Name)
    }

    /// What a new list would be called.
    pub(super) fn title(self) -> Result<Topic> {
        match self {
            Self::Topic(topic) => Ok(topic.clone()),
            Self::Name(given) => Topic::new(stem(given))
                .map_err(|_| Error::Invalid(format!("a list's name has 1 to {} characters", topic::MAX_CHARS))),
        }
    }

    /// The one of `names` that is meant. Where there is both a `sci-fi` and a list for Sci-Fi, each keeps its own name.
    fn among(self, names: &[String]) -> Result<Option<String>> {
        let title = self.title()?;
        let (exact, of_topic) = match self {
            Self::Topic(topic) => (topic.as_str(), Some(name::of(topic))),
            // `AC/DC` is a topic once it has a list.
            Self::Name(given) => (stem(given), (!stem(given).starts_with(['.', '/', '\\'])).then(|| name::of(&title))),
        };
        let found = names.iter().find(|name| *name == exact);
        let found = found.or_else(|| names.iter().find(|name| Some(*name) == of_topic.as_ref()));
        Ok(found.or_else(|| names.iter().find(|name| name.to_lowercase() == title.key())).cloned())
    }

    fn new_name(self) -> Result<String> {
        let title = self.title()?;
        match self {
            Self::Name(given) if is_path(given) => {
                Err(Error::Invalid(format!("{} is a path; give the name of a list in the words folder", quoted(given))))
            }
            Self::Name(_) if name::is_portable(title.key()) => Ok(title.key().to_owned()),
            _ => Ok(name::of(&title)),
        }
    }
}

impl Store {
    /// The name of every list, in order.
    pub(crate) fn names(&self) -> Result<Vec<String>> {
        let mut names = stems(&self.dir, ".txt")?;
        names.retain(|name| self.path_of(name).is_file());
        Ok(names)
    }

    /// The exact name of the list that a caller means, which need not exist. It comes from the folder's own listing or
    /// is portable, so it cannot lead out of the folder.
    pub(crate) fn resolve(&self, target: Target) -> Result<String> {
        target.among(&self.names()?)?.map_or_else(|| target.new_name(), Ok)
    }

    pub(super) fn resolve_existing(&self, given: &str) -> Result<String> {
        Some(self.resolve(Target::Name(given))?)
            .filter(|name| self.path_of(name).is_file())
            .ok_or_else(|| missing(given))
    }

    /// As `resolve`, but it also finds a list that was deleted or renamed.
    pub(super) fn resolve_past(&self, given: &str) -> Result<String> {
        let target = Target::Name(given);
        let found = target.among(&self.names()?)?.or(target.among(&stems(&self.history_dir(), undo::ENDING)?)?);
        found.map_or_else(|| target.new_name(), Ok)
    }
}

pub(super) fn missing(given: &str) -> Error {
    Error::NotFound(format!("there is no list named {} in the words folder", quoted(given)))
}

pub(super) fn is_path(name: &str) -> bool {
    name.contains(['/', '\\']) || matches!(name.trim(), "." | "..")
}

fn stem(given: &str) -> &str {
    given.trim().strip_suffix(".txt").unwrap_or(given.trim())
}

/// The names in `dir` that have the ending, without it and in order.
fn stems(dir: &Path, ending: &str) -> Result<Vec<String>> {
    let entries = match fs::read_dir(dir) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries.map_err(|cause| Error::storage("read the folder", dir, cause))?,
    };
    let stem = |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(ending)?.to_owned());
    let mut stems: Vec<String> = entries.flatten().filter_map(stem).collect();
    stems.sort();
    Ok(stems)
}
