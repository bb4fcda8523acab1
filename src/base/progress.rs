//! How long work reports its progress and learns that it should stop.

use std::fmt;

use crate::base::error::{Error, Result};

/// A step of long work.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The kind of work.
    pub stage: Stage,
    /// The model or Space that the step concerns.
    pub subject: String,
    /// How much is done, in the unit of the stage.
    pub done: u64,
    /// Zero when unknown.
    pub total: u64,
}

/// The kinds of long work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Counted in bytes.
    Downloading,
    /// Checking or quantizing weights, counted in bytes.
    Preparing,
    /// What a model does once, before its first list above `low` effort. Counted in topics.
    Calibrating,
    /// Counted in passes of the model, or in requests to a Space.
    Generating,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.stage {
            Stage::Downloading => "downloading",
            Stage::Preparing => "preparing",
            Stage::Calibrating => "calibrating",
            Stage::Generating => "asking",
        };
        write!(f, "{verb} {}", self.subject)?;
        match (self.done * 100).checked_div(self.total) {
            Some(percent) => write!(f, " ({percent}%)"),
            None => Ok(()),
        }
    }
}

/// The caller's side of long work. `()` ignores progress and never cancels.
pub trait Observer: Sync {
    /// Called at each step, perhaps many times a second.
    fn report(&self, _progress: Progress) {}

    /// Asked between steps. Once it is true, the work ends with [`Error::Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl dyn Observer + '_ {
    /// Reports a step, then stops the work if the caller has withdrawn.
    pub(crate) fn step(&self, stage: Stage, subject: &str, done: u64, total: u64) -> Result<()> {
        self.report(Progress { stage, subject: subject.to_owned(), done, total });
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl Observer for () {}
