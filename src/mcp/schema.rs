//! The small part of JSON Schema that every client accepts.
//!
//! Derived schemas have `"type": [..., "null"]`, `"default": null`, `$ref` and `"format": "uint64"`, and each of
//! those makes some client reject the tool. These have one type a property and nothing to resolve.

use std::fmt::Display;

use serde_json::{Map, Value, json};

use crate::request::MAX_LISTED_WORDS;

pub(super) fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

pub(super) fn flag(description: &str) -> Value {
    json!({"type": "boolean", "description": description})
}

pub(super) fn score(description: &str) -> Value {
    json!({"type": "number", "minimum": 0, "maximum": 1, "description": description})
}

pub(super) fn integer(least: u64, most: u64, description: &str) -> Value {
    json!({"type": "integer", "minimum": least, "maximum": most, "description": description})
}

pub(super) fn choice(names: &[&str], default: impl Display, description: &str) -> Value {
    json!({"type": "string", "enum": names, "default": default.to_string(), "description": description})
}

pub(super) fn array(items: Value, description: &str) -> Value {
    json!({"type": "array", "items": items, "description": description})
}

pub(super) fn texts(description: &str) -> Value {
    array(json!({"type": "string"}), description)
}

/// An argument that lists words.
pub(super) fn word_argument(description: &str) -> Value {
    with(texts(description), "maxItems", MAX_LISTED_WORDS)
}

/// An object with any keys, whose values are all of one type.
pub(super) fn map_of(kind: &str, description: &str) -> Value {
    json!({"type": "object", "additionalProperties": {"type": kind}, "description": description})
}

pub(super) fn with(mut schema: Value, keyword: &str, value: impl Into<Value>) -> Value {
    schema[keyword] = value.into();
    schema
}

/// An object of `required` properties, followed by `optional` ones.
pub(super) fn object(required: Vec<(&str, Value)>, optional: Vec<(&str, Value)>) -> Map<String, Value> {
    let names: Value = required.iter().map(|(name, _)| *name).collect();
    let properties: Value = required.into_iter().chain(optional).collect();
    let keywords = [("type", json!("object")), ("properties", properties), ("required", names)];
    keywords.into_iter().map(|(keyword, value)| (keyword.to_owned(), value)).collect()
}
