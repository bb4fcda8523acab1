//! The tools that browse and edit saved lists.

use std::collections::BTreeMap;

use rmcp::model::{CallToolResult, JsonObject};
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Server;
use super::tools::{input, output};
use crate::base::error::{Error, Result};
use crate::base::request::{Audience, MAX_LISTED_WORDS};
use crate::base::word::{GAME_LENGTHS, Word};
use crate::lists::{Change, Given, List, Skipped, Store, Summary};

/// The most lists in one answer.
const PAGE_SIZE: usize = 100;

#[tool_router(router = saved_list_tools, vis = "pub(super)")]
impl Server {
    /// List the saved word lists, with how many words each has of each length and whether the game can play it.
    /// They come 100 at a time; `search` finds one by its title.
    #[tool(
        title = "List the saved word lists",
        input_schema = input::<Listing>(),
        output_schema = output::<Lists>(),
        annotations(read_only_hint = true, destructive_hint = false, idempotent_hint = true, open_world_hint = false)
    )]
    async fn list_word_lists(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, list).await
    }

    /// Read the words of a saved list, with their difficulties and meanings.
    #[tool(
        title = "Read a saved word list",
        input_schema = input::<Named>(),
        output_schema = output::<Contents>(),
        annotations(read_only_hint = true, destructive_hint = false, idempotent_hint = true, open_world_hint = false)
    )]
    async fn read_word_list(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, read).await
    }

    /// Add words to a saved list, creating the list if need be. A word must suit the list's audience and have 3
    /// to 15 letters, A to Z (the game plays those of 4 to 6); any other is skipped, with the reason. Only filler gives
    /// way to them. Pass `clues` to give meanings to names, rare terms and any word that has none.
    #[tool(
        title = "Add words to a saved list",
        input_schema = input::<Addition>(),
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

    /// Give a saved list a new name. Its words, clues and history go with it.
    #[tool(
        title = "Rename a saved list",
        input_schema = input::<Renaming>(),
        output_schema = output::<Outcome>(),
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = false, open_world_hint = false)
    )]
    async fn rename_word_list(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, |store, it: Renaming| store.rename(&it.list.name, &it.new_name).map(Outcome::from)).await
    }

    /// Delete a saved list. undo_word_list brings it back.
    #[tool(
        title = "Delete a saved list",
        input_schema = input::<Named>(),
        output_schema = output::<Removed>(),
        annotations(read_only_hint = false, destructive_hint = true, idempotent_hint = true, open_world_hint = false)
    )]
    async fn delete_word_list(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, |store, list: Named| store.delete(&list.name).map(Removed::from)).await
    }

    /// Take back the last change to a saved list, of any kind: a generation, an edit, a replace, a rename or a delete.
    /// Call it again for the change before that.
    #[tool(
        title = "Undo a change to a saved list",
        input_schema = input::<Named>(),
        output_schema = output::<Undone>(),
        annotations(read_only_hint = false, destructive_hint = true, idempotent_hint = false, open_world_hint = false)
    )]
    async fn undo_word_list(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, undo).await
    }
}

#[derive(Deserialize, JsonSchema)]
struct Listing {
    /// Only the lists whose title or name has this text.
    search: Option<String>,
    /// The `next_cursor` of the answer before, for the lists that follow.
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Named {
    /// The list's name or its topic, such as "ocean_life" or "Ocean Life".
    pub name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Renaming {
    #[serde(flatten)]
    list: Named,
    /// Its new name, which is also its title.
    new_name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Addition {
    #[serde(flatten)]
    list: Named,
    /// The words. Leave it out to add just those that `clues` names.
    #[serde(default)]
    #[schemars(length(max = MAX_LISTED_WORDS))]
    words: Vec<String>,
    /// Meanings by word, as in {"KELP": "a tall brown seaweed"}, for new words or those already there. Keep each short,
    /// and without its own word. They are kept with the list and win over the built-in ones; "" clears one.
    #[serde(default)]
    clues: BTreeMap<String, String>,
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
    /// If there are more, the `cursor` that gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    /// The list's name.
    name: String,
    /// Its topic or name, as it was typed.
    title: String,
    /// How many words it has, of any length.
    total: usize,
    /// How many words it has of 4, 5 and 6 letters.
    counts: BTreeMap<String, usize>,
    /// Whether the game can play it.
    playable: bool,
    /// Why the game cannot play it.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
    /// Whose safety rules its words must pass.
    audience: Audience,
    /// The words that only fill the quota, and give way to better ones.
    filler: Vec<Word>,
    /// The words that the safety rules now block. Exports leave them out.
    flagged: Vec<Word>,
}

#[derive(Serialize, JsonSchema)]
struct Contents {
    #[serde(flatten)]
    list: Listed,
    /// Its words, in the order of the file.
    words: Vec<Word>,
    /// For each word, from 0 (a small child knows it) to 1.
    difficulties: BTreeMap<Word, f64>,
    /// The meaning of each word that has one.
    clues: BTreeMap<Word, String>,
    /// Entries of the file that are not words.
    skipped: Vec<Skipped>,
}

#[derive(Serialize, JsonSchema)]
struct Added {
    /// The words that were added.
    added: Vec<Word>,
    /// The filler that gave way to them.
    removed: Vec<Word>,
    /// The words whose clue was set or cleared.
    clued: Vec<Word>,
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
struct Undone {
    /// The kind of change that was taken back, such as "generate" or "delete".
    undone: String,
    /// The words that came back.
    added: Vec<Word>,
    #[serde(flatten)]
    removed: Removed,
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

impl From<Summary> for Listed {
    fn from(Summary { name, title, counts, total, playable, problem, audience, filler, flagged, .. }: Summary) -> Self {
        let counts = GAME_LENGTHS.iter().map(usize::to_string).zip(counts).collect();
        Self { name, title, total, counts, playable, problem, audience, filler, flagged }
    }
}

impl From<Change> for Outcome {
    fn from(Change { name, skipped, warnings, .. }: Change) -> Self {
        Self { name, skipped, warnings }
    }
}

impl From<Change> for Removed {
    fn from(change: Change) -> Self {
        Self { removed: change.removed.clone(), outcome: change.into() }
    }
}

/// The lists after `cursor` that match `search`, and the cursor for the rest. A cursor is the last name given, so
/// lists that come and go between pages shift nothing.
pub(super) fn page(store: &Store, cursor: Option<&str>, search: &str) -> Result<(Vec<Summary>, Option<String>)> {
    let fold = |text: &str| deunicode::deunicode(text).to_lowercase();
    let (mut names, search) = (store.names()?, fold(search));
    // The slash, which no name has, keeps a list called "null" from reading as no cursor.
    names.retain(|name| cursor.is_none_or(|cursor| name.as_str() > cursor.trim_start_matches('/')));
    let matches = |list: &Summary| [&list.title, &list.name].iter().any(|text| fold(text).contains(&search));
    let mut found = store.summaries(names)?.filter(matches);
    let lists: Vec<Summary> = found.by_ref().take(PAGE_SIZE).collect();
    let next = found.next().and(lists.last()).map(|last| format!("/{}", last.name));
    Ok((lists, next))
}

fn list(store: &Store, Listing { search, cursor }: Listing) -> Result<Lists> {
    let (lists, next_cursor) = page(store, cursor.as_deref(), &search.unwrap_or_default())?;
    Ok(Lists { lists: lists.into_iter().map(Listed::from).collect(), next_cursor })
}

fn read(store: &Store, list: Named) -> Result<Contents> {
    let List { summary, words, difficulties, clues, skipped, .. } = store.read(&list.name)?;
    Ok(Contents { list: summary.into(), words, difficulties, clues, skipped })
}

fn add(store: &Store, Addition { list, words, clues }: Addition) -> Result<Added> {
    if words.is_empty() && clues.is_empty() {
        return Err(Error::Invalid("the argument words is required, with at least one word".into()));
    }
    let change = store.add(&list.name, &Given::typed(&words, &clues)?)?;
    let Change { added, removed, clued, .. } = change.clone();
    Ok(Added { added, removed, clued, outcome: change.into() })
}

fn remove(store: &Store, edit: Edit) -> Result<Removed> {
    store.remove(&edit.list.name, &edit.words).map(Removed::from)
}

fn undo(store: &Store, list: Named) -> Result<Undone> {
    let change = store.undo(&list.name)?;
    Ok(Undone {
        undone: change.undone.clone().unwrap_or_default(),
        added: change.added.clone(),
        removed: change.into(),
    })
}
