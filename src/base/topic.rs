//! What a list is about.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use crate::base::error::{Error, Result};

/// The longest topic, in characters.
pub(crate) const MAX_CHARS: usize = 200;

/// One line of free text, 1 to 200 characters long.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Topic {
    text: String,
    key: String,
}

impl Topic {
    pub(crate) fn new(text: &str) -> Result<Self> {
        let invisible =
            |c: char| matches!(c, '\u{200b}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let parts = text.split(|c: char| c.is_whitespace() || c.is_control() || invisible(c));
        let text: String = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ").nfc().collect();
        match text.chars().count() {
            0 => Err(Error::Invalid("the topic is blank; give one such as \"Ocean Life\"".into())),
            count if count > MAX_CHARS => {
                Err(Error::Invalid(format!("the topic is too long: {count} characters, and the limit is {MAX_CHARS}")))
            }
            _ => Ok(Self { key: text.to_lowercase(), text }),
        }
    }

    /// The topic as the user wrote it, with its spacing tidied.
    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// The topic in lowercase. Everything that shapes a result reads this, so case never matters.
    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    /// The topic's runs of letters and digits, in lowercase ASCII.
    pub(crate) fn words(&self) -> Vec<String> {
        let ascii = deunicode::deunicode(&self.key).to_ascii_lowercase();
        ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
    }
}

impl TryFrom<String> for Topic {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::new(&text)
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Serialize for Topic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
