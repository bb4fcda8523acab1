//! Why a model could not be had, sorted by what is worth doing about it.

use std::fmt::Display;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    /// The Hub will not serve it to this account, or without one.
    Refused,
    /// A 403 that is not the model's gate, such as an outage or a school's filter. It passes.
    Blocked,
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

impl Kind {
    /// For someone who has never heard of the Hub. It follows the model's name and a colon.
    fn in_plain_words(self) -> &'static str {
        match self {
            Self::Refused => "it can be downloaded only with an account that has been given access",
            Self::Blocked => "its download was blocked, perhaps by this network",
            Self::Missing => "the download site does not have it",
            Self::Unusable => "its files are not ones that Wrdler can run",
            Self::NotCached => "it is not on this computer, and downloads are turned off",
            Self::Unreachable => "the download site could not be reached",
            Self::Stalled => "its download stopped partway",
            Self::Flaky => "the download site is busy, or the connection is poor",
            Self::Corrupt => "its download went wrong",
            Self::Storage => "this computer could not store or read it",
            Self::Cancelled => "it was no longer wanted",
        }
    }
}

/// The reason is one plain sentence, which can be shown alone, and then the details. It holds no time, URL or count,
/// so the same fault always reads the same.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub kind: Kind,
    pub reason: String,
    #[serde(skip)]
    pub retry_after: Option<Duration>,
}

impl Failure {
    pub(crate) fn new(kind: Kind, details: impl Display) -> Self {
        Self { kind, reason: format!("{}. Details: {details}", kind.in_plain_words()), retry_after: None }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Cancelled => Kind::Cancelled,
            Error::Storage(_) | Error::Busy(_) => Kind::Storage,
            _ => Kind::Unusable,
        };
        Self::new(kind, error)
    }
}
