//! Why a model could not be had, sorted by what is worth doing about it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    /// The Hub will not serve it to us.
    Refused,
    /// The Hub has no such repository, revision or file.
    Missing,
    /// The files are here, but are not a model that we can run.
    Unusable,
    /// It is not in the cache, and the network may not be used.
    NotCached,
    /// Nothing answers at the Hub's address.
    Unreachable,
    /// The Hub went silent during a transfer.
    Stalled,
    /// A busy or failing Hub, or a cut connection: worth another try at once.
    Flaky,
    /// The bytes are not the ones that the checksum describes.
    Corrupt,
    /// A local file could not be read or written.
    Storage,
    Cancelled,
}

/// The reason holds no time, URL or count, so the same fault always reads the same.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub kind: Kind,
    pub reason: String,
    #[serde(skip)]
    pub retry_after: Option<Duration>,
}

impl Failure {
    pub(crate) fn new(kind: Kind, reason: impl Into<String>) -> Self {
        Self { kind, reason: reason.into(), retry_after: None }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Cancelled => Kind::Cancelled,
            Error::Storage(_) | Error::Busy(_) => Kind::Storage,
            _ => Kind::Unusable,
        };
        Self::new(kind, error.to_string())
    }
}
