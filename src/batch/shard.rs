//! One of the equal, consecutive parts of a batch.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::base::error::{Error, Result, quoted};

/// The most shards. Each one that finishes reads the results of the others.
const MAX_SHARDS: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    /// From 1 to `count`.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Which of `total` topics are this shard's. Being consecutive, the shards' results join end to end.
    pub(super) fn range(self, total: usize) -> Range<usize> {
        total * (self.index - 1) / self.count..total * self.index / self.count
    }

    pub(super) fn file_name(self) -> String {
        format!("{}-of-{}.jsonl", self.index, self.count)
    }

    pub(super) fn from_file_name(name: &str) -> Option<Self> {
        name.strip_suffix(".jsonl")?.replace("-of-", "/").parse().ok()
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= MAX_SHARDS => Ok(Self { index, count }),
            _ => Err(Error::Invalid(format!(
                "a shard is I/N, with I from 1 to N and N at most {MAX_SHARDS}, not {}",
                quoted(text)
            ))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_cover_every_topic_once_and_in_order() {
        for (total, count) in (0..20).flat_map(|total| (1..25).map(move |count| (total, count))) {
            assert!((1..=count).flat_map(|index| Shard { index, count }.range(total)).eq(0..total));
        }
    }

    #[test]
    fn a_shard_out_of_range_is_refused() {
        for text in ["0/4", "5/4", "1/0", "2", "a/b", "-1/4", "1/99999"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
