//! SKELETON
use crate::request::Audience;
use std::collections::HashSet;

/// The built-in rules for an audience, with the user's own lists on top.
pub(crate) struct Safety;

impl Safety {
    pub(crate) fn new(_audience: Audience, _block: HashSet<String>, _allow: HashSet<String>) -> Self {
        Self
    }
    /// `word` is uppercase A-Z, of any length.
    pub(crate) fn allows(&self, _word: &str) -> bool {
        true
    }
}
