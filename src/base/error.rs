//! The one error type.

use std::fmt::Display;
use std::path::Path;

/// Why a call failed. Each message names the cause, and the remedy where there is one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument, a setting or an input file is not acceptable.
    #[error("{0}")]
    Invalid(String),
    /// A list or file that the caller named does not exist.
    #[error("{0}")]
    NotFound(String),
    /// A model or Space could not be fetched, loaded or run.
    #[error("{0}")]
    Model(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Storage(String),
    /// The work cannot be done now, but the same call may succeed later.
    #[error("{0}")]
    Busy(String),
    /// The caller withdrew the call.
    #[error("the call was cancelled")]
    Cancelled,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A failed file operation, as in `cannot write /a/b: permission denied`.
    pub(crate) fn storage(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self::Storage(format!("cannot {verb} {}: {cause}", path.display()))
    }
}

/// Quotes a user's text for a message: escaped, so that it cannot drive a terminal, and kept short.
pub(crate) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
