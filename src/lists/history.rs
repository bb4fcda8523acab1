//! The record of every change to a list: one JSON object a line, oldest first.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::atomic;
use crate::base::error::{Error, Result};
use crate::base::word::Word;
use crate::lexicon;

const FORMAT: u32 = 1;
/// The one action that keeps its words from being saved again.
pub(super) const REMOVE: &str = "remove";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub format: u32,
    /// RFC 3339, in UTC.
    pub time: String,
    /// `generate`, `replace`, `fill`, `add`, `import`, `remove`, `fix`, `rename`, `delete` or `undo`.
    pub action: String,
    pub added: Vec<Word>,
    pub removed: Vec<Word>,
    /// The versions in use, and the request, seed and model or the imported file.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Record {
    /// A change made now, whose words are still to be filled in.
    pub(super) fn new(action: &str) -> Self {
        let time = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
        Self {
            format: FORMAT,
            time,
            action: action.into(),
            added: Vec::new(),
            removed: Vec::new(),
            details: Map::new(),
        }
        .with("wrdler_version", env!("CARGO_PKG_VERSION"))
        .with("lexicon_version", lexicon::version())
    }

    pub(super) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.details.insert(key.into(), value.into());
        self
    }
}

/// The records at `path`, one at a time. A line that a kill cut short is passed over: its change was never made.
pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<impl Iterator<Item = Result<T>> + use<T>> {
    let (file, path) = (open(path)?, path.to_owned());
    let lines = file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
    Ok(lines.filter_map(move |line| match line {
        Ok(line) => serde_json::from_slice(&line).ok().map(Ok),
        Err(cause) => Some(Err(Error::storage("read", &path, cause))),
    }))
}

fn open(path: &Path) -> Result<Option<File>> {
    match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        file => file.map(Some).map_err(|cause| Error::storage("read", path, cause)),
    }
}

/// Moves a history to another name, after any that a deleted list left there. The caller holds the lock.
pub(super) fn transfer(from: &Path, to: &Path) -> Result<()> {
    let moved = match (open(from)?, open(to)?) {
        (None, _) => Ok(()),
        (Some(_), None) => fs::rename(from, to),
        (Some(later), Some(earlier)) => {
            // The line break ends any line that a kill cut short.
            atomic::write_with(to, |file| io::copy(&mut earlier.chain(&b"\n"[..]).chain(later), file).map(drop))?;
            fs::remove_file(from)
        }
    };
    moved.map_err(|cause| Error::storage("move", from, cause))
}

/// Appends the record, then makes the change, and takes the record back if either fails. In this order a kill can leave
/// a record of a change that was never made, but never a change without its record. The caller holds the lock.
pub(super) fn record(path: &Path, record: &Record, change: impl FnOnce() -> Result<()>) -> Result<()> {
    let failed = |cause| Error::storage("write", path, cause);
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(failed)?;
    let mut file = OpenOptions::new().create(true).truncate(false).read(true).write(true).open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    append(&mut file, length, record).map_err(failed).and_then(|()| change()).inspect_err(|_| {
        let _ = file.set_len(length);
    })
}

fn append(file: &mut File, length: u64, record: &Record) -> io::Result<()> {
    let mut last = [b'\n'];
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let end_cut_line = if last == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{end_cut_line}{}\n", serde_json::to_string(record)?).as_bytes())?;
    file.sync_data()
}
