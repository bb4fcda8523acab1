//! Which lengths of word a list has.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, quoted};
use crate::base::word::ANY_LENGTH;

/// Some word lengths from 3 to 15, parsed from text such as `5`, `3,4` or `7-12`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Lengths(u16);

impl Lengths {
    pub(crate) const GAME: Self = Self::between(4, 6);
    pub(crate) const ANY: Self = Self::between(*ANY_LENGTH.start(), *ANY_LENGTH.end());

    const fn between(least: usize, most: usize) -> Self {
        Self(u16::MAX << least & u16::MAX >> (15 - most))
    }

    pub(crate) fn contains(self, length: usize) -> bool {
        ANY_LENGTH.contains(&length) && self.0 >> length & 1 == 1
    }

    /// From the shortest.
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        ANY_LENGTH.filter(move |&length| self.contains(length))
    }
}

impl FromStr for Lengths {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let length = |text: &str| text.trim().parse().ok().filter(|length| ANY_LENGTH.contains(length));
        let span = |part: &str| {
            let (least, most) = part.split_once(['-', '–']).or(part.split_once("to")).unwrap_or((part, part));
            let (least, most) = (length(least)?, length(most)?);
            (least <= most).then(|| Self::between(least, most).0)
        };
        let parts = text.trim().trim_matches(['[', ']']).split(',');
        parts.map(span).try_fold(0, |all, span| Some(all | span?)).map(Self).ok_or_else(|| {
            Error::Invalid(format!("lengths must be from 3 to 15, as in 5, 3,4 or 7-12, not {}", quoted(text)))
        })
    }
}

impl fmt::Display for Lengths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let lengths: Vec<usize> = self.iter().collect();
        f.pad(&lengths.chunk_by(|a, b| a + 1 == *b).map(span).collect::<Vec<_>>().join(","))
    }
}

impl TryFrom<String> for Lengths {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Lengths> for String {
    fn from(lengths: Lengths) -> Self {
        lengths.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_as_people_write_them() {
        for (text, tidy) in
            [("5", "5"), ("4, 3", "3-4"), ("7 to 12", "7-12"), ("[3,15]", "3,15"), ("3–5,4-6,9", "3-6,9")]
        {
            assert_eq!(text.parse::<Lengths>().unwrap().to_string(), tidy);
        }
        assert!(Lengths::GAME.iter().eq([4, 5, 6]) && Lengths::ANY.iter().eq(3..=15));
        for text in ["", "2", "16", "6-4", "4-", "four", "4,,5", "-5"] {
            assert!(text.parse::<Lengths>().unwrap_err().to_string().contains("3 to 15"), "{text}");
        }
    }
}
