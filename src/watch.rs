//! How long work reports its progress and learns that it should stop.

use std::fmt;

use crate::error::{Error, Result};

/// A step of long work.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Progress {
    pub stage: Stage,
    /// The model or Space that the step concerns.
    pub subject: String,
    pub done: u64,
    /// Zero when unknown.
    pub total: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Counted in bytes.
    Downloading,
    /// Checking or quantizing weights, counted in bytes.
    Preparing,
    /// What a model does once, before its first list at `high` effort. Counted in lessons.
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
pub(crate) trait Watch: Sync {
    fn report(&self, _progress: Progress) {}

    fn is_cancelled(&self) -> bool {
        false
    }

    /// Reports a step, then stops the work if the caller has withdrawn.
    fn step(&self, stage: Stage, subject: &str, done: u64, total: u64) -> Result<()> {
        self.report(Progress { stage, subject: subject.to_owned(), done, total });
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl Watch for () {}
