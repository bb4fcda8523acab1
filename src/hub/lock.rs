//! A lock across processes for work that takes minutes.

use std::fs::File;
use std::path::Path;

use super::POLL;
use crate::error::{Error, Result};

/// Waits as long as another process holds the lock, calling `waiting` meanwhile, whose error ends the wait.
pub(crate) fn wait_for_lock(path: &Path, waiting: impl Fn() -> Result<()>) -> Result<File> {
    loop {
        match crate::atomic::lock(path, POLL) {
            Err(Error::Busy(_)) => waiting()?,
            result => return result,
        }
    }
}
