//! The tool `check_words`.

use rmcp::model::{CallToolResult, JsonObject};
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Server;
use super::tools::{input, output};
use crate::base::error::Result;
use crate::base::request::{Audience, MAX_LISTED_WORDS};
use crate::lexicon::check::{Verdict, check};
use crate::lists::{Skipped, Store};

#[tool_router(router = check_tools, vis = "pub(super)")]
impl Server {
    /// Check words of any length without saving anything: whether each is in the dictionary, whether it is safe for
    /// the audience, and how hard it is to know and to guess.
    #[tool(
        title = "Check words",
        input_schema = input::<Words>(),
        output_schema = output::<Verdicts>(),
        annotations(read_only_hint = true, destructive_hint = false, idempotent_hint = true, open_world_hint = false)
    )]
    async fn check_words(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, check_all).await
    }
}

#[derive(Deserialize, JsonSchema)]
struct Words {
    /// The words to check.
    #[schemars(length(max = MAX_LISTED_WORDS))]
    words: Vec<String>,
    /// Whose safety rules to apply.
    #[serde(default)]
    audience: Audience,
}

#[derive(Default, Serialize, JsonSchema)]
struct Verdicts {
    /// A verdict for each word, in the order given.
    words: Vec<Verdict>,
    /// Entries that are not words of the letters A to Z.
    skipped: Vec<Skipped>,
}

fn check_all(store: &Store, given: Words) -> Result<Verdicts> {
    let safety = store.safety(given.audience)?;
    let mut verdicts = Verdicts::default();
    for text in given.words {
        match check(&text, &safety) {
            Ok(verdict) => verdicts.words.push(verdict),
            Err(error) => verdicts.skipped.push(Skipped { text, reason: error.to_string() }),
        }
    }
    Ok(verdicts)
}
