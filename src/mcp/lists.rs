//! The tools that need no model: browsing and editing saved lists, and checking words.

use rmcp::model::JsonObject;
use serde_json::{Value, json};

use super::schema::{array, choice, flag, map_of, object, score, text, texts, word_argument};
use super::tools::Description;
use crate::arguments::Arguments;
use crate::difficulty::difficulty;
use crate::error::Result;
use crate::request::Audience;
use crate::store::{Skipped, Store, Summary};
use crate::word::LENGTHS;

pub(super) fn describe_list() -> Description {
    let list = object(
        vec![
            ("name", text("The list's name.")),
            ("counts", map_of("integer", "How many words it has of 4, 5 and 6 letters.")),
            ("playable", flag("Whether the game can play it.")),
        ],
        vec![("problem", text("Why the game cannot play it."))],
    );
    Description {
        title: "List the saved word lists",
        text: "List the saved word lists, with how many words each has of each length and whether the game can play it.",
        input: object(Vec::new(), Vec::new()),
        output: object(vec![("lists", array(list.into(), "The saved lists."))], Vec::new()),
    }
}

pub(super) fn list(store: &Store, arguments: &JsonObject) -> Result<Value> {
    Arguments::new(arguments, &[])?;
    let present = |summary: Summary| {
        let counts: Value = LENGTHS.iter().map(usize::to_string).zip(summary.counts).collect();
        let mut list = json!({"name": summary.name, "counts": counts, "playable": summary.playable});
        if let Some(problem) = summary.problem {
            list["problem"] = problem.into();
        }
        list
    };
    Ok(json!({"lists": store.lists()?.into_iter().map(present).collect::<Value>()}))
}

pub(super) fn describe_read() -> Description {
    let result = vec![
        ("name", text("The list's name.")),
        ("words", texts("Its words, in the order of the file.")),
        ("difficulties", map_of("number", "For each word, from 0 (a small child knows it) to 1.")),
        skipped_property("Entries of the file that are not playable words."),
    ];
    Description {
        title: "Read a saved word list",
        text: "Read the words of a saved list, with their difficulties.",
        input: object(vec![name_argument()], Vec::new()),
        output: object(result, Vec::new()),
    }
}

pub(super) fn read(store: &Store, arguments: &JsonObject) -> Result<Value> {
    let list = store.read(&Arguments::new(arguments, &["name"])?.required_text("name")?)?;
    let difficulties: Value = list.words.iter().map(|word| (word.as_str(), difficulty(word.as_str()))).collect();
    Ok(json!({"name": list.name, "words": list.words, "difficulties": difficulties, "skipped": list.skipped}))
}

pub(super) fn describe_add() -> Description {
    Description {
        title: "Add words to a saved list",
        text: "Add words to a saved list, creating the list if need be. A word must be family-safe and have 4 to 6 \
               letters, A to Z; any other is skipped, with the reason. The words already there are kept.",
        input: object(vec![name_argument(), ("words", word_argument("The words to add."))], Vec::new()),
        output: change_schema("added"),
    }
}

pub(super) fn add(store: &Store, arguments: &JsonObject) -> Result<Value> {
    let (name, words) = name_and_words(arguments)?;
    let change = store.add(&name, &words)?;
    Ok(json!({"name": change.name, "added": change.added, "skipped": change.skipped, "warnings": change.warnings}))
}

pub(super) fn describe_remove() -> Description {
    Description {
        title: "Remove words from a saved list",
        text: "Remove words from a saved list. Later generations will not save them to it again; add_words puts one back.",
        input: object(vec![name_argument(), ("words", word_argument("The words to remove."))], Vec::new()),
        output: change_schema("removed"),
    }
}

pub(super) fn remove(store: &Store, arguments: &JsonObject) -> Result<Value> {
    let (name, words) = name_and_words(arguments)?;
    let change = store.remove(&name, &words)?;
    Ok(json!({"name": change.name, "removed": change.removed, "skipped": change.skipped, "warnings": change.warnings}))
}

pub(super) fn describe_check() -> Description {
    let verdict = vec![
        ("word", text("The word in uppercase.")),
        ("in_dictionary", flag("Whether Wrdler's dictionary has it.")),
        ("allowed", flag("Whether it is safe for the audience, whatever its length.")),
        ("difficulty", score("From 0 (a small child knows it) to 1.")),
        ("guess_difficulty", score("How hard it is to guess from its letters, from 0 to 1.")),
    ];
    let result = vec![
        ("words", array(object(verdict, Vec::new()).into(), "A verdict for each word, in the order given.")),
        skipped_property("Entries that are not words of the letters A to Z."),
    ];
    let audience = choice(Audience::NAMES, Audience::default(), "kids also rules out violence, drink and drugs.");
    Description {
        title: "Check words",
        text: "Check words of any length without saving anything: whether each is in the dictionary, whether it is \
               safe for the audience, and how hard it is to know and to guess.",
        input: object(vec![("words", word_argument("The words to check."))], vec![("audience", audience)]),
        output: object(result, Vec::new()),
    }
}

pub(super) fn check(store: &Store, arguments: &JsonObject) -> Result<Value> {
    let given = Arguments::new(arguments, &["words", "audience"])?;
    let safety = store.safety(given.choice("audience")?.unwrap_or_default())?;
    let (mut verdicts, mut skipped) = (Vec::new(), Vec::new());
    for text in given.required_list("words")? {
        match crate::check::check(&text, &safety) {
            Ok(verdict) => verdicts.push(verdict),
            Err(error) => skipped.push(Skipped { text, reason: error.to_string() }),
        }
    }
    Ok(json!({"words": verdicts, "skipped": skipped}))
}

fn name_and_words(arguments: &JsonObject) -> Result<(String, Vec<String>)> {
    let given = Arguments::new(arguments, &["name", "words"])?;
    Ok((given.required_text("name")?, given.required_list("words")?))
}

fn name_argument() -> (&'static str, Value) {
    ("name", text("The list's name or its topic, such as \"ocean_life\" or \"Ocean Life\"."))
}

fn skipped_property(description: &str) -> (&'static str, Value) {
    let entry = object(vec![("text", text("The entry.")), ("reason", text("Why it was skipped."))], Vec::new());
    ("skipped", array(entry.into(), description))
}

fn change_schema(done: &str) -> JsonObject {
    let properties = vec![
        ("name", text("The list's name.")),
        (done, texts(&format!("The words that were {done}."))),
        skipped_property(&format!("Entries that were not {done}.")),
        ("warnings", texts("Anything else that the user should know.")),
    ];
    object(properties, Vec::new())
}
