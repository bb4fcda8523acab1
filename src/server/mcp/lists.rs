//! The tools that browse and edit saved lists.

use std::collections::BTreeMap;

use rmcp::model::{CallToolResult, JsonObject};
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Server;
use super::tools::{input, output};
use crate::base::error::Result;
use crate::base::request::MAX_LISTED_WORDS;
use crate::base::word::{GAME_LENGTHS, Word};
use crate::lexicon::difficulty::difficulty;
use crate::lists::{Change, SavedList, Skipped, Store, Summary};

#[tool_router(router = saved_list_tools, vis = "pub(super)")]
impl Server {
    /// List the saved word lists, with how many words each has of each length and whether the game can play it.
    #[tool(
        title = "List the saved word lists",
        input_schema = input::<Nothing>(),
        output_schema = output::<Lists>(),
        annotations(read_only_hint = true, destructive_hint = false, idempotent_hint = true, open_world_hint = false)
    )]
    async fn list_word_lists(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, list).await
    }

    /// Read the words of a saved list, with their difficulties.
    #[tool(
        title = "Read a saved word list",
        input_schema = input::<Named>(),
        output_schema = output::<Contents>(),
        annotations(read_only_hint = true, destructive_hint = false, idempotent_hint = true, open_world_hint = false)
    )]
    async fn read_word_list(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, read).await
    }

    /// Add words to a saved list, creating the list if need be. A word must be family-safe and have 4 to 6 letters, A
    /// to Z; any other is skipped, with the reason. The words already there are kept.
    #[tool(
        title = "Add words to a saved list",
        input_schema = input::<Edit>(),
        output_schema = output::<Added>(),
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = true, open_world_hint = false)
    )]
    async fn add_words(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, add).await
    }

    /// Remove words from a saved list. Later generations will not save them to it again; add_words puts one back.
    #[tool(
        title = "Remove words from a saved list",
        input_schema = input::<Edit>(),
        output_schema = output::<Removed>(),
        annotations(read_only_hint = false, destructive_hint = true, idempotent_hint = true, open_world_hint = false)
    )]
    async fn remove_words(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, remove).await
    }
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
struct Named {
    /// The list's name or its topic, such as "ocean_life" or "Ocean Life".
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Edit {
    #[serde(flatten)]
    list: Named,
    /// The words.
    #[schemars(length(max = MAX_LISTED_WORDS))]
    words: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Lists {
    /// The saved lists.
    lists: Vec<Listed>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    /// The list's name.
    name: String,
    /// How many words it has of 4, 5 and 6 letters.
    counts: BTreeMap<String, usize>,
    /// Whether the game can play it.
    playable: bool,
    /// Why the game cannot play it.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Contents {
    /// The list's name.
    name: String,
    /// Its words, in the order of the file.
    words: Vec<Word>,
    /// For each word, from 0 (a small child knows it) to 1.
    difficulties: BTreeMap<Word, f64>,
    /// Entries of the file that are not playable words.
    skipped: Vec<Skipped>,
}

#[derive(Serialize, JsonSchema)]
struct Added {
    /// The words that were added.
    added: Vec<Word>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize, JsonSchema)]
struct Removed {
    /// The words that were removed.
    removed: Vec<Word>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize, JsonSchema)]
struct Outcome {
    /// The list's name.
    name: String,
    /// Entries that changed nothing.
    skipped: Vec<Skipped>,
    /// Anything else that the user should know.
    warnings: Vec<String>,
}

fn list(store: &Store, _: Nothing) -> Result<Lists> {
    let listed = |Summary { name, counts, playable, problem }| Listed {
        name,
        counts: GAME_LENGTHS.iter().map(usize::to_string).zip(counts).collect(),
        playable,
        problem,
    };
    Ok(Lists { lists: store.lists()?.into_iter().map(listed).collect() })
}

fn read(store: &Store, list: Named) -> Result<Contents> {
    let SavedList { name, words, skipped } = store.read(&list.name)?;
    let difficulties = words.iter().map(|&word| (word, difficulty(word.as_str()))).collect();
    Ok(Contents { name, words, difficulties, skipped })
}

fn add(store: &Store, edit: Edit) -> Result<Added> {
    let Change { name, added, skipped, warnings, .. } = store.add(&edit.list.name, &edit.words)?;
    Ok(Added { added, outcome: Outcome { name, skipped, warnings } })
}

fn remove(store: &Store, edit: Edit) -> Result<Removed> {
    let Change { name, removed, skipped, warnings, .. } = store.remove(&edit.list.name, &edit.words)?;
    Ok(Removed { removed, outcome: Outcome { name, skipped, warnings } })
}
