//! The request that every front end builds.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::topic::Topic;

/// The largest seed: JavaScript clients would round anything above it.
pub(crate) const MAX_SEED: u64 = (1 << 53) - 1;
pub(crate) const DEFAULT_PER_LENGTH: usize = 25;
pub(crate) const MAX_PER_LENGTH: usize = 100;
/// The most entries in `include`, and in `exclude`.
pub(crate) const MAX_LISTED_WORDS: usize = 2000;
/// The model name that stands for no model.
pub(crate) const DICTIONARY: &str = "dictionary";

/// Defines an argument that takes one of a few names, in any letter case.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident, $argument:literal { $($(#[$meta:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name { $($(#[$meta])* #[serde(rename = $text)] $variant,)+ }

        impl $name {
            pub(crate) const NAMES: &[&str] = &[$($text),+];
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $text,)+ })
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text.trim().to_ascii_lowercase().as_str() {
                    $($text => Ok(Self::$variant),)+
                    _ => Err(Error::Invalid(format!("{} must be one of {}, not {}", $argument, Self::NAMES.join(", "), quoted(text)))),
                }
            }
        }
    };
}

choice! {
    /// How much work the model does. More takes longer and gives better words.
    Effort, "effort" {
        /// A single pass of the model.
        Low = "low",
        /// About a second on a plain CPU.
        #[default]
        Medium = "medium",
        /// A few seconds: the model drafts a longer list and checks each candidate.
        High = "high",
    }
}

choice! {
    /// The band of difficulty to prefer.
    Level, "level" {
        /// No preference.
        #[default]
        Any = "any",
        /// Words that young children know.
        Easy = "easy",
        /// Words learned in the middle years of school.
        Medium = "medium",
        /// Words that stretch older children and adults.
        Hard = "hard",
    }
}

choice! {
    /// Who will play the list.
    Audience, "audience" {
        /// No slurs, obscenities, sexual words or hard drugs.
        #[default]
        Family = "family",
        /// As `Family`, and no violence, drink or drugs of any kind.
        Kids = "kids",
    }
}

/// What to generate. Start from [`Request::new`] and set the fields you need.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Request {
    pub(crate) topic: Topic,
    /// A catalog name, Hub id, local folder or GGUF file, or `dictionary` for no model. `None` tries the default chain.
    pub model_name: Option<String>,
    /// 0 to 2^53-1. `None` draws one, which the result reports.
    pub seed: Option<u64>,
    /// When false, words that the model wrote are admitted even if the lexicon lacks them.
    pub use_dictionary_filter: bool,
    /// A saved list's name, or a path, whose words join the dictionary and fill any shortfall first.
    pub selected_file: Option<String>,
    /// How much work the model does.
    pub effort: Effort,
    /// How many words of each length, 1 to 100.
    pub words_per_length: usize,
    /// The band of difficulty to prefer.
    pub level: Level,
    /// Who will play the list.
    pub audience: Audience,
    /// Whether well-known names may appear when they are squarely on topic.
    pub proper_nouns: bool,
    /// The caller's own candidates, which come first and steer the rest.
    pub include: Vec<String>,
    /// Words to leave out.
    pub exclude: Vec<String>,
    /// Whether to leave out what the topic's file already has.
    pub exclude_saved: bool,
    /// Whether to add the new words to the topic's file.
    pub save: bool,
}

impl Request {
    /// A request for `topic` with every default.
    ///
    /// # Errors
    ///
    /// The topic is blank or longer than 200 characters.
    pub fn new(topic: &str) -> Result<Self> {
        Ok(Self {
            topic: Topic::new(topic)?,
            model_name: None,
            seed: None,
            use_dictionary_filter: true,
            selected_file: None,
            effort: Effort::default(),
            words_per_length: DEFAULT_PER_LENGTH,
            level: Level::default(),
            audience: Audience::default(),
            proper_nouns: true,
            include: Vec::new(),
            exclude: Vec::new(),
            exclude_saved: false,
            save: true,
        })
    }

    /// Refuses values past their limits, before any costly work.
    pub(crate) fn validate(&self) -> Result<()> {
        let invalid = |message: String| Err(Error::Invalid(message));
        if let Some(seed) = self.seed.filter(|&seed| seed > MAX_SEED) {
            return invalid(format!("seed must be a whole number from 0 to {MAX_SEED}, not {seed}"));
        }
        if !(1..=MAX_PER_LENGTH).contains(&self.words_per_length) {
            return invalid(format!(
                "words_per_length must be from 1 to {MAX_PER_LENGTH}, not {}",
                self.words_per_length
            ));
        }
        for (name, words) in [("include", &self.include), ("exclude", &self.exclude)] {
            if words.len() > MAX_LISTED_WORDS {
                return invalid(format!("{name} has {} entries, and the limit is {MAX_LISTED_WORDS}", words.len()));
            }
        }
        Ok(())
    }

    /// Whether the request asks for no model at all.
    pub(crate) fn wants_dictionary(&self) -> bool {
        self.model_name.as_deref().is_some_and(|name| name.trim().eq_ignore_ascii_case(DICTIONARY))
    }
}

/// A seed for a request that gave none, short enough to read out and type again.
pub(crate) fn draw_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}
