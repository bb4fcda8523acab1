//! Where this program is.

use std::path::PathBuf;

use crate::base::error::{Error, Result};

/// The absolute path of the running program.
pub(crate) fn program() -> Result<PathBuf> {
    std::env::current_exe()
        .and_then(std::path::absolute)
        .map_err(|e| Error::Storage(format!("cannot find the running program: {e}")))
}
