//! The two checksums that the Hub names files by.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::base::digest::hex;
use crate::base::error::{Error, Result};

/// How much is hashed between two reports of progress.
const BLOCK_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Checksum {
    /// Pinned in the catalog, or the ETag of a large file.
    Sha256(String),
    /// The ETag of a small file: the id of its Git blob.
    GitBlob(String),
    /// A mirror's own kind of ETag, which says nothing about the bytes.
    Unknown,
}

impl Checksum {
    pub(super) fn new(pinned: Option<&str>, etag: &str) -> Self {
        let sum = pinned.unwrap_or(etag).to_ascii_lowercase();
        match sum.len() {
            64 if is_hex(&sum) => Self::Sha256(sum),
            40 if is_hex(&sum) => Self::GitBlob(sum),
            _ => Self::Unknown,
        }
    }

    /// Hashes the file, telling `advance` how many bytes have been read.
    pub(super) fn matches(&self, path: &Path, advance: &dyn Fn(u64, u64) -> Result<()>) -> Result<bool> {
        Ok(match self {
            Self::Sha256(sum) => *sum == hash_file(path, |_| Sha256::new(), advance)?,
            Self::GitBlob(sum) => {
                *sum == hash_file(path, |size| Sha1::new_with_prefix(format!("blob {size}\0")), advance)?
            }
            Self::Unknown => true,
        })
    }
}

fn hash_file<D: Digest>(
    path: &Path,
    start: impl Fn(u64) -> D,
    advance: &dyn Fn(u64, u64) -> Result<()>,
) -> Result<String> {
    let failed = |e| Error::storage("read", path, e);
    let mut file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    let (mut hasher, mut block, mut done) = (start(size), vec![0; BLOCK_BYTES], 0);
    loop {
        let count = file.read(&mut block).map_err(failed)?;
        if count == 0 {
            return Ok(hex(&hasher.finalize()));
        }
        hasher.update(&block[..count]);
        done += count as u64;
        advance(done, size)?;
    }
}

pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|b| b.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_etag_are_checked_and_a_pin_outranks_them() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "hello\n").unwrap();
        let matches = |pinned, etag| Checksum::new(pinned, etag).matches(file.path(), &|_, _| Ok(())).unwrap();
        // From `git hash-object` and `sha256sum`.
        let git = "ce013625030ba8dba906f756967f9e9ca394464a";
        let sha256 = "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03";
        let zeros = "0".repeat(64);
        assert!(matches(None, git) && matches(None, sha256));
        assert!(!matches(None, &zeros[..40]) && !matches(None, &zeros) && !matches(Some(&zeros), git));
    }
}
