//! A file of results, one a line. It only grows until it is complete, so its length says where to resume.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::arguments::Object;
use crate::base::atomic;
use crate::base::error::{Error, Result};
use crate::base::word_list::WordList;

/// One line of the file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The topic's line in the topics file. Wrdler 0.2.0 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The cells of the topic's row that are not options, by heading.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub columns: Object,
}

/// What became of one topic.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Outcome {
    Failed { topic: String, error: String },
    Listed(WordList),
}

/// Calls `visit` with each whole result in the file, and returns their number and their length in bytes. It stops at a
/// line that a kill or a full disk cut short. A missing file has no results.
pub(super) fn scan(path: &Path, mut visit: impl FnMut(usize, Record) -> Result<()>) -> Result<(usize, u64)> {
    let failed = |cause| Error::storage("read", path, cause);
    let mut reader = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok((0, 0)),
        file => BufReader::new(file.map_err(failed)?),
    };
    let (mut count, mut length, mut line) = (0, 0, Vec::new());
    loop {
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(failed)?;
        let Some(record) = line.strip_suffix(b"\n").and_then(|json| serde_json::from_slice(json).ok()) else {
            return Ok((count, length));
        };
        visit(count, record)?;
        count += 1;
        length += line.len() as u64;
    }
}

pub(super) fn count(path: &Path) -> Result<usize> {
    Ok(scan(path, |_, _| Ok(()))?.0)
}

/// Replaces the results at some places, counted from 0, and keeps every byte of the others.
pub(super) fn replace(path: &Path, records: &BTreeMap<usize, Record>) -> Result<()> {
    atomic::write_with(path, |file| {
        let mut file = io::BufWriter::new(file);
        for (index, line) in BufReader::new(File::open(path)?).split(b'\n').enumerate() {
            file.write_all(&records.get(&index).map_or(line, |record| Ok(serde_json::to_vec(record)?))?)?;
            file.write_all(b"\n")?;
        }
        file.flush()
    })
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens the file to go on after its first `length` bytes. The caller holds its lock.
    pub(super) fn resume(path: &Path, length: u64) -> Result<Self> {
        let open = || {
            let mut file = OpenOptions::new().create(true).truncate(false).write(true).open(path)?;
            file.set_len(length)?;
            io::Seek::seek(&mut file, io::SeekFrom::End(0))?;
            io::Result::Ok(file)
        };
        Ok(Self { path: path.to_owned(), file: open().map_err(|cause| Error::storage("write", path, cause))? })
    }

    /// Not synced: a result that a power cut loses is simply made again.
    pub(super) fn append(&mut self, record: &Record) -> Result<()> {
        let line = serde_json::to_string(record).map_err(io::Error::from);
        let written = line.and_then(|line| self.file.write_all((line + "\n").as_bytes()));
        written.map_err(|cause| Error::storage("write", &self.path, cause))
    }

    pub(super) fn close(self) -> Result<()> {
        self.file.sync_all().map_err(|cause| Error::storage("write", &self.path, cause))
    }
}
