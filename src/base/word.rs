//! A word of a list.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::{Error, quoted};

/// The word lengths of the game, in the order that a list presents them.
pub(crate) const GAME_LENGTHS: [usize; 3] = [4, 5, 6];
/// The lengths that any word may have.
pub(crate) const ANY_LENGTH: RangeInclusive<usize> = 3..=15;

/// Three to fifteen uppercase letters, A to Z. Parsing accepts any letter case, but only the 4 to 6 letters that the
/// game can play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Word([u8; *ANY_LENGTH.end()]);

impl Word {
    /// The word that `text` spells exactly, if it is one.
    pub(crate) fn new(text: &str) -> Option<Self> {
        if !ANY_LENGTH.contains(&text.len()) || !text.bytes().all(|b| b.is_ascii_alphabetic()) {
            return None;
        }
        let mut letters = [0; *ANY_LENGTH.end()];
        letters[..text.len()].copy_from_slice(text.as_bytes());
        letters.make_ascii_uppercase();
        Some(Self(letters))
    }

    /// The same, if the game can play it.
    pub(crate) fn playable(text: &str) -> Option<Self> {
        Self::new(text).filter(Self::is_playable)
    }

    pub(crate) fn is_playable(&self) -> bool {
        GAME_LENGTHS.contains(&self.len())
    }

    /// The word in uppercase.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0[..self.len()]).expect("a word holds only ASCII letters")
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().position(|&b| b == 0).unwrap_or(self.0.len())
    }
}

/// Alphabetical. Compared as one number, since every table is searched by it.
impl Ord for Word {
    fn cmp(&self, other: &Self) -> Ordering {
        let number = |word: &Self| u128::from_be_bytes(std::array::from_fn(|at| word.0.get(at).copied().unwrap_or(0)));
        number(self).cmp(&number(other))
    }
}

impl PartialOrd for Word {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Word {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        Self::playable(text).ok_or_else(|| Error::Invalid(format!("{} is not 4 to 6 letters, A to Z", quoted(text))))
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let refusal = || serde::de::Error::custom(format!("{} is not 3 to 15 letters, A to Z", quoted(&text)));
        Self::new(text.trim()).ok_or_else(refusal)
    }
}

impl JsonSchema for Word {
    fn schema_name() -> Cow<'static, str> {
        "Word".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn words_sort_as_their_text_does(start in "[A-Z]{3,13}", a in "[AZ]{0,2}", b in "[AZ]{0,2}", other in "[A-Z]{3,15}") {
            let (a, b) = (format!("{start}{a}"), format!("{start}{b}"));
            for b in [b, other] {
                prop_assert_eq!(Word::new(&a).unwrap().cmp(&Word::new(&b).unwrap()), a.cmp(&b));
            }
        }
    }
}
