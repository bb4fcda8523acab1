//! SKELETON
use crate::error::Result;
use crate::safety::Safety;

#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct Verdict {
    pub word: String,
    pub in_dictionary: bool,
    pub allowed: bool,
    pub difficulty: f64,
    pub guess_difficulty: f64,
}

/// Any A-Z word in any case; anything else is Invalid.
pub(crate) fn check(word: &str, safety: &Safety) -> Result<Verdict> {
    let word = word.to_ascii_uppercase();
    Ok(Verdict { allowed: safety.allows(&word), word, in_dictionary: true, difficulty: 0.5, guess_difficulty: 0.5 })
}
