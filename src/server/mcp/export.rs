//! The tool `export_word_list`.

use rmcp::model::{CallToolResult, JsonObject};
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Server;
use super::lists::Named;
use super::tools::{input, output};
use crate::base::atomic;
use crate::base::error::Result;
use crate::base::request::{Level, MAX_SEED, Spelling};
use crate::lists::{Choices, Format, Rendered, Store};

#[tool_router(router = export_tools, vis = "pub(super)")]
impl Server {
    /// Export a saved list. `worksheet` is a web page to print, with a word search, meanings to match and an answer
    /// key: use it whenever a word search is wanted, and never draw or change a grid yourself. `anki` is flash cards
    /// with meanings, `csv` a spreadsheet, `crossword` a builder's word list, and `text` the game's file. To spare
    /// copying it, set `save` and give the user the path. If `warnings` names words with no meaning, give them clues
    /// with add_words and export again.
    #[tool(
        title = "Export a saved list",
        input_schema = input::<Wanted>(),
        output_schema = output::<Exported>(),
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = true, open_world_hint = false)
    )]
    async fn export_word_list(&self, given: JsonObject) -> CallToolResult {
        self.on_store(given, export).await
    }
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    #[serde(flatten)]
    list: Named,
    /// The kind of file. The default is `text`.
    #[schemars(extend("enum" = Format::NAMES))]
    format: Option<String>,
    /// The same seed gives the same worksheet. Leave out to draw one, which the key shows.
    #[schemars(range(max = MAX_SEED))]
    seed: Option<u64>,
    /// Which ways a worksheet's words may run: `easy` is only across and down. The default is the list's level.
    level: Option<Level>,
    /// The spelling of the clues. The default is the list's.
    spelling: Option<Spelling>,
    /// Also write the file, in the folder `exports` beside the lists, in place of any earlier one of its name.
    #[serde(default)]
    save: bool,
}

#[derive(Serialize, JsonSchema)]
struct Exported {
    /// The list's name.
    name: String,
    /// A name to save the file under.
    file_name: String,
    /// The file's media type.
    media_type: &'static str,
    /// With `save`, where the file is.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// What the export leaves out, and why.
    warnings: Vec<String>,
    /// The whole file.
    text: String,
}

fn export(store: &Store, Wanted { list, format, seed, level, spelling, save }: Wanted) -> Result<Exported> {
    let (list, format) = (store.read(&list.name)?, format.map_or(Ok(Format::Text), |format| format.parse())?);
    let Rendered { text, warnings } = store.export(&list, format, Choices { seed, level, spelling })?;
    let file_name = format.file_name(&list.summary.name);
    let path = save.then(|| store.exports_dir().join(&file_name));
    path.iter().try_for_each(|path| atomic::write(path, text.as_bytes()))?;
    let path = path.map(|path| std::path::absolute(&path).unwrap_or(path).display().to_string());
    Ok(Exported { name: list.summary.name, file_name, media_type: format.media_type(), path, warnings, text })
}
