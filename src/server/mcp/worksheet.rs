//! The prompt that has the client's own model turn a saved list into a worksheet with clues.

use rmcp::model::{GetPromptRequestParams, GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Reply, protocol_error};
use crate::base::arguments;
use crate::base::error::{Error, Result, quoted};
use crate::lists::Store;
use crate::server::service::Service;

const NAME: &str = "worksheet";
const DESCRIPTION: &str = "Turn a saved word list into a printable worksheet with clues and an answer key.";
/// About one printed page.
const DEFAULT_CLUES: usize = 20;
const MAX_CLUES: usize = 100;

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    name: String,
    age: Option<String>,
    #[schemars(range(min = 1, max = MAX_CLUES))]
    count: Option<usize>,
}

pub(super) fn definition() -> Prompt {
    let argument = |name: &str, required, description: &str| {
        PromptArgument::new(name).with_description(description).with_required(required)
    };
    let arguments = vec![
        argument("name", true, "The saved list's name or its topic, such as Ocean Life."),
        argument("age", false, "The pupils' age or year group, such as 8 to 10."),
        argument("count", false, &format!("How many clues, from 1 to {MAX_CLUES}. The default is {DEFAULT_CLUES}.")),
    ];
    Prompt::new(NAME, Some(DESCRIPTION), Some(arguments)).with_title("Make a worksheet")
}

pub(super) async fn prompt(service: &Service, request: GetPromptRequestParams) -> Reply<GetPromptResult> {
    if request.name != NAME {
        let message = format!("unknown prompt {}; the only one is {NAME}", quoted(&request.name));
        return Err(protocol_error(Error::NotFound(message)));
    }
    let arguments = request.arguments.unwrap_or_default();
    let text = service.with_store(move |store| write(store, &arguments)).await.map_err(protocol_error)?;
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).with_description(DESCRIPTION))
}

fn write(store: &Store, arguments: &JsonObject) -> Result<String> {
    let given: Arguments = arguments::parse(arguments)?;
    let mut list = store.read(&given.name)?;
    list.words.retain(|word| !list.summary.flagged.contains(word));
    let name = quoted(&list.summary.title);
    if list.words.is_empty() {
        return Err(Error::Invalid(format!("the list {name} has no words to make a worksheet from")));
    }
    let count = given.count.unwrap_or(DEFAULT_CLUES).min(list.words.len());
    let pupils = match given.age {
        Some(age) => format!("pupils whose age or year group is {}", quoted(&age)),
        None => "children old enough to know most of these words".to_owned(),
    };
    let words: Vec<String> = list.words.iter().map(|word| format!("{word} {:.2}", list.difficulties[word])).collect();
    Ok(format!(
        "Make a printable vocabulary worksheet from the word list {name}, for {pupils}.\n\n\
         - Choose the {count} words below that best suit the topic and the pupils, and use no others.\n\
         - Give the sheet a title, a line for the pupil's name, and one sentence of instructions.\n\
         - Write one numbered clue for each word, easiest first, with a blank for each letter of the answer.\n\
         - Keep each clue short, true and family-friendly, and about the word's meaning in this topic. It must fit \
         only one of the chosen words, and never contain the answer or a form of it.\n\
         - Add a word bank in alphabetical order, and end with an answer key on a page of its own.\n\n\
         The words, each with its difficulty from 0 (a small child knows it) to 1:\n{}",
        words.join(", ")
    ))
}
