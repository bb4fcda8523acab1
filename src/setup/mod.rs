//! Two ways into Claude Desktop: an entry in its config, or a bundle that it installs.

pub(crate) mod bundle;
pub(crate) mod desktop;

use std::path::PathBuf;

use crate::error::{Error, Result};

/// The absolute path of the running program.
pub(crate) fn program() -> Result<PathBuf> {
    std::env::current_exe()
        .and_then(std::path::absolute)
        .map_err(|e| Error::Storage(format!("cannot find the running program: {e}")))
}
