//! What Wrdler makes of one word.

use crate::base::error::{Error, Result, quoted};
use crate::base::word::Word;
use crate::lexicon::attested;
use crate::lexicon::difficulty::{difficulty, guess_difficulty};
use crate::lexicon::safety::Safety;
use crate::lexicon::spelling::american;

#[derive(Debug, Clone, serde::Serialize, schemars::JsonSchema)]
pub(crate) struct Verdict {
    /// The word in uppercase.
    pub word: String,
    /// Whether it is a word that people really write: a base form of 3 to 15 letters that our tables have.
    pub in_dictionary: bool,
    /// Whether it is safe for the audience, whatever its length.
    pub allowed: bool,
    /// From 0 (a small child knows it) to 1.
    pub difficulty: f64,
    /// How hard it is to guess from its letters, from 0 to 1.
    pub guess_difficulty: f64,
}

/// Any A-Z word in any case; anything else is Invalid.
pub(crate) fn check(word: &str, safety: &Safety) -> Result<Verdict> {
    if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return Err(Error::Invalid(format!("{} is not a word of the letters A to Z", quoted(word))));
    }
    let word = word.to_ascii_uppercase();
    Ok(Verdict {
        in_dictionary: Word::new(&word).and_then(|word| attested::find(american(word))).is_some(),
        allowed: safety.allows(&word),
        difficulty: difficulty(&word),
        guess_difficulty: guess_difficulty(&word),
        word,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::request::Audience;

    fn checked(word: &str) -> Result<Verdict> {
        check(word, &Safety::new(Audience::Family, HashSet::new(), HashSet::new()))
    }

    #[test]
    fn safety_is_judged_apart_from_the_dictionary() {
        let verdict = |word| checked(word).map(|v| (v.word, v.in_dictionary, v.allowed)).unwrap();
        assert_eq!(verdict("Ocean"), ("OCEAN".into(), true, true));
        assert_eq!(verdict("cecum"), ("CECUM".into(), true, true));
        assert_eq!(verdict("xqzzv"), ("XQZZV".into(), false, true));
        assert_eq!(verdict("cocaine"), ("COCAINE".into(), false, false));
    }

    #[test]
    fn anything_but_letters_is_refused() {
        for text in ["", "two words", "café", "r2d2"] {
            assert!(matches!(checked(text), Err(Error::Invalid(_))), "{text}");
        }
    }
}
