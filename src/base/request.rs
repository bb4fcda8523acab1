//! The request that every front end builds.
//!
//! A field is declared here and nowhere else. Its type, limits, default and doc comment become a JSON Schema, and that
//! makes the MCP tool's arguments, their lenient reading, and the flags of the command line.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

use crate::base::arguments;
use crate::base::error::{Error, Result, quoted};
use crate::base::lengths::Lengths;
use crate::base::topic::{self, Topic};

/// The largest seed: JavaScript clients would round anything above it.
pub(crate) const MAX_SEED: u64 = (1 << 53) - 1;
pub(crate) const DEFAULT_PER_LENGTH: usize = 25;
pub(crate) const MAX_PER_LENGTH: usize = 100;
pub(crate) const MAX_COUNT: usize = 300;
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

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                $argument.into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "enum": Self::NAMES})
            }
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
        /// A short search, in under a second.
        Low = "low",
        /// A few seconds on a plain CPU: a longer search, and a check of each candidate.
        #[default]
        Medium = "medium",
        /// Twice that: the model searches and checks again, starting from what it has confirmed.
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
        /// As `Family`, and no firearms, killing, drink, drugs or insults.
        Kids = "kids",
    }
}

choice! {
    /// How words and clues are spelled.
    Spelling, "spelling" {
        /// American: COLOR.
        #[default]
        Us = "us",
        /// British: COLOUR.
        Uk = "uk",
    }
}

/// What to generate. Start from [`Request::new`] and set the fields you need.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Request {
    /// What the words should be about, such as "Ocean Life".
    #[schemars(with = "String", length(max = topic::MAX_CHARS))]
    pub(crate) topic: Topic,
    /// A model such as `smollm2-360m`, or `dictionary` for an instant list with none. Leave out for the best available.
    /// The command line and the library also take a Hub id, a local folder or a GGUF file.
    pub model_name: Option<String>,
    /// The same seed gives the same words. Leave out to draw one, which the result reports.
    #[schemars(range(max = MAX_SEED))]
    pub seed: Option<u64>,
    /// Keep to words that people really write. Without it, a word that the model wrote and no table has may get in.
    #[serde(default = "on")]
    pub use_dictionary_filter: bool,
    /// A saved list whose words join the dictionary and fill any shortfall first. The command line and the library
    /// also take a path.
    pub selected_file: Option<String>,
    /// More effort takes longer and gives better words.
    #[serde(default)]
    pub effort: Effort,
    /// How many words of each length. The game needs 25.
    #[serde(default = "default_per_length")]
    #[schemars(range(min = 1, max = MAX_PER_LENGTH))]
    pub words_per_length: usize,
    /// The band of difficulty to prefer.
    #[serde(default)]
    pub level: Level,
    /// Who will play the list. `kids` also drops firearms, killing, drink, drugs and insults.
    #[serde(default)]
    pub audience: Audience,
    /// Allow names that are squarely on topic, such as MARS or ZEUS.
    #[serde(default = "on")]
    pub proper_nouns: bool,
    /// Your own words, best first, which lead the list and steer the rest. Those that cannot are named in a warning.
    #[serde(default)]
    #[schemars(length(max = MAX_LISTED_WORDS))]
    pub include: Vec<String>,
    /// Words to leave out, each with its family: RAIN takes RAINY.
    #[serde(default)]
    #[schemars(length(max = MAX_LISTED_WORDS))]
    pub exclude: Vec<String>,
    /// Leave out the words that the saved list already has.
    #[serde(default)]
    pub exclude_saved: bool,
    /// Add the new words to the saved list.
    #[serde(default = "on")]
    pub save: bool,
    // These are left out of JSON at their defaults, so that a batch's manifest still equals an earlier release's.
    /// The lengths of word, from 3 to 15, such as `5`, `3,4` or `7-12`. The default is `4-6`, which the game plays.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    pub lengths: Option<Lengths>,
    /// Exactly this many words in all, best first, with no quota by length. They have any length unless `lengths` is
    /// given. Not with `words_per_length`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 1, max = MAX_COUNT))]
    pub count: Option<usize>,
    /// The spelling of words and clues. The default is `us`; `uk` gives COLOUR, and counts its letters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spelling: Spelling,
    /// Add meanings: a short definition in this topic's sense, for each word that has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clues: bool,
    /// The list to save to, and to read for `exclude_saved`. The default is the topic.
    #[serde(default, skip_serializing_if = "is_default")]
    pub save_as: Option<String>,
    /// Make the saved list exactly these words. It can be undone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replace: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn on() -> bool {
    true
}

fn default_per_length() -> usize {
    DEFAULT_PER_LENGTH
}

impl Request {
    /// A request for `topic` with every default.
    ///
    /// # Errors
    ///
    /// The topic is blank or longer than 200 characters.
    pub fn new(topic: &str) -> Result<Self> {
        Self::from_arguments(&Map::from_iter([("topic".to_owned(), json!(topic))]))
    }

    /// Reads a call's arguments, in any of the forms that clients send.
    pub(crate) fn from_arguments(given: &arguments::Object) -> Result<Self> {
        if ["count", "words_per_length"].iter().all(|&name| given.get(name).is_some_and(arguments::is_given)) {
            return Err(two_quotas());
        }
        arguments::parse(given)
    }

    /// The lengths that the list may have.
    pub(crate) fn wanted_lengths(&self) -> Lengths {
        self.lengths.unwrap_or(if self.count.is_some() { Lengths::ANY } else { Lengths::GAME })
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
        match self.count {
            Some(_) if self.words_per_length != DEFAULT_PER_LENGTH => return Err(two_quotas()),
            Some(count) if !(1..=MAX_COUNT).contains(&count) => {
                return invalid(format!("count must be from 1 to {MAX_COUNT}, not {count}"));
            }
            _ => {}
        }
        for (name, words) in [("include", &self.include), ("exclude", &self.exclude)] {
            if words.len() > MAX_LISTED_WORDS {
                return invalid(format!("{name} has {} entries, and the limit is {MAX_LISTED_WORDS}", words.len()));
            }
        }
        Ok(())
    }
}

fn two_quotas() -> Error {
    Error::Invalid("give count for a total, or words_per_length for a number of each length, but not both".into())
}

/// Whether a model's name asks for no model at all.
pub(crate) fn is_dictionary(model_name: &str) -> bool {
    model_name.trim().eq_ignore_ascii_case(DICTIONARY)
}

/// A seed for a request that gave none, short enough to read out and type again.
pub(crate) fn draw_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}
