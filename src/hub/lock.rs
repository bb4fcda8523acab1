//! A lock across processes for work that takes minutes.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::POLL;
use super::cache::create_parent;
use crate::error::{Error, Result};

/// Waits as long as another process holds the lock, calling `waiting` meanwhile, whose error ends the wait.
/// The lock lasts until the file is dropped or its process dies, so it is never stale.
pub(crate) fn wait_for_lock(path: &Path, waiting: impl Fn() -> Result<()>) -> Result<File> {
    create_parent(path)?;
    let file = File::options().create(true).write(true).truncate(false).open(path);
    let file = file.map_err(|e| Error::storage("create", path, e))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => waiting()?,
            Err(TryLockError::Error(e)) => return Err(Error::storage("lock", path, e)),
        }
        std::thread::sleep(POLL);
    }
}
