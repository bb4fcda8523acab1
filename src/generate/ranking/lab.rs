//! Hooks for `tools/ranking`. Only a build with `--features lab` has them, and they are no stable interface.
//!
//! `WRDLER_LAB` names a folder. Each table that is ranked is added to `RANKER.jsonl` there, and a file there takes the
//! place of its namesake in `words/lexicon/rankers`. That lets a ranker be fitted and tried without a rebuild.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Map, json};

use super::Table;

fn path(name: &str, extension: &str) -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os("WRDLER_LAB")?).join(name).with_extension(extension))
}

pub(super) fn replacement(name: &str) -> Option<String> {
    std::fs::read_to_string(path(name, "tsv")?).ok()
}

pub(super) fn record(ranker: &str, table: &Table) {
    let Some(path) = path(ranker, "jsonl") else { return };
    let words: Vec<String> = table.rows.iter().map(|row| row.written()).collect();
    let columns: Map<_, _> = table.columns().map(|(name, values)| (name.to_owned(), json!(values))).collect();
    let line = format!("{}\n", json!({"topic": table.topic, "words": words, "columns": columns}));
    let file = std::fs::File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(line.as_bytes())).expect("WRDLER_LAB is writable");
}
