//! The result that every front end presents.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::word::Word;

/// A generated list. It serializes to the JSON that the CLI, the MCP tool and the HTTP API return.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WordList {
    /// By length from the shortest, and best first within each. With `count`, simply best first.
    pub words: Vec<Word>,
    /// From 0 (a small child knows it) to 1. A word has the same difficulty in every list.
    pub difficulties: BTreeMap<Word, f64>,
    /// How well each word fits the topic, from 0 to 1.
    pub relevance: BTreeMap<Word, f64>,
    /// The words that are there only to fill the quota.
    pub weak: Vec<Word>,
    /// With `clues`: for each word that has one, a short definition in this topic's sense.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clues: Option<BTreeMap<Word, String>>,
    /// Each fallback, shortfall or skipped save, with its cause and what to do.
    pub warnings: Vec<String>,
    /// How the list was made: `model_used`, `source`, `seed`, `new_words_saved` and more. Every value is a string, and
    /// booleans read `True` or `False`.
    pub metadata: BTreeMap<String, String>,
}
