//! The checksum that lies beside a prepared file.
//!
//! XXH3 reads as fast as memory delivers, so checking every byte takes no longer than running one token would.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::atomic;
use crate::base::error::{Error, Result};

/// The bytes that one thread hashes at a time. It is part of the checksum's definition.
const PIECE: usize = 1 << 23;

fn path_beside(prepared: &Path) -> PathBuf {
    prepared.with_extension("checksum")
}

pub(super) fn of(bytes: &[u8]) -> String {
    let pieces: Vec<_> = bytes.par_chunks(PIECE).map(|piece| xxh3_64(piece).to_le_bytes()).collect();
    format!("{:016x}", xxh3_64(pieces.as_flattened()))
}

/// None for a file that 0.2.0 prepared, which wrote no checksum.
pub(super) fn read(prepared: &Path) -> Result<Option<Vec<u8>>> {
    let path = path_beside(prepared);
    match std::fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(|cause| Error::storage("read", &path, cause)),
    }
}

pub(super) fn write(prepared: &Path, checksum: &str) -> Result<()> {
    atomic::write(&path_beside(prepared), checksum.as_bytes())
}
