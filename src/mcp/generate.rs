//! The tool `generate_ai_words`.

use std::pin::pin;
use std::time::Duration;

use rmcp::model::{JsonObject, ProgressNotificationParam};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::schema::{choice, flag, integer, map_of, object, text, texts, with, word_argument};
use super::tools::Description;
use super::{Context, Server};
use crate::arguments::request_from_json;
use crate::error::Result;
use crate::request::{Audience, DEFAULT_PER_LENGTH, Effort, Level, MAX_PER_LENGTH, MAX_SEED};
use crate::topic;
use crate::watch::Progress;

/// The least time between two progress notifications. A download reports far more often than anyone can read.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

const DESCRIPTION: &str = "\
Make a word list about a topic for the Wrdler vocabulary game: by default 75 family-safe words, exactly 25 each of \
4, 5 and 6 letters, each with a difficulty. New words are saved to the topic's list.

For the best list, pass your own ideas in `include`: as many on-topic words of about 4 to 6 letters as you can \
think of. Don't count letters or balance the lengths yourself. This tool checks each word, puts the valid ones \
first, finds more like them with a small local model, and balances and scores the result. That helps most with \
cultural, technical and fictional topics.

One call can also steer: for \"harder words about Rome, without the ones I have\", set level to hard and \
exclude_saved to true. Tell the user of any `warnings`; `weak` names the words that only fill the quota. On first \
use the model downloads in the background, and until it is ready lists come from a built-in dictionary, unsaved.";

pub(super) fn describe() -> Description {
    let switch = |default: bool, description| with(flag(description), "default", default);
    let topic = with(text("What the words should be about, such as \"Ocean Life\"."), "maxLength", topic::MAX_CHARS);
    let per_length = integer(1, MAX_PER_LENGTH as u64, "How many words of each length. The game needs 25.");
    let options = vec![
        (
            "model_name",
            text(
                "Leave out for the best available model. Or a model of Wrdler's catalog, such as \
                 \"HuggingFaceTB/SmolLM2-360M-Instruct\", or \"dictionary\" for an instant list with no model.",
            ),
        ),
        (
            "seed",
            integer(0, MAX_SEED, "The same seed gives the same words. Leave out to draw one; metadata reports it."),
        ),
        (
            "use_dictionary_filter",
            switch(true, "False also admits words that the model wrote and the dictionary lacks."),
        ),
        (
            "selected_file",
            text("The name of a saved list whose words join the dictionary and fill any shortfall first."),
        ),
        ("effort", choice(Effort::NAMES, Effort::default(), "More effort takes longer and gives better words.")),
        ("words_per_length", with(per_length, "default", DEFAULT_PER_LENGTH)),
        ("level", choice(Level::NAMES, Level::default(), "The band of difficulty to prefer.")),
        ("audience", choice(Audience::NAMES, Audience::default(), "kids also drops violence, drink and drugs.")),
        ("proper_nouns", switch(true, "Allow well-known names that are squarely on topic, such as MARS or ZEUS.")),
        (
            "include",
            word_argument(
                "Your own candidates, best first. Those that are safe and have 4 to 6 letters, A to Z, lead the \
                 list and steer the rest; the others are named in warnings.",
            ),
        ),
        ("exclude", word_argument("Words to leave out.")),
        ("exclude_saved", switch(false, "Leave out the words that the topic's saved list already has.")),
        ("save", switch(true, "Add the new words to the topic's saved list.")),
    ];
    let result = vec![
        ("words", texts("The 4-letter words, then the 5, then the 6, best first within each length.")),
        ("difficulties", map_of("number", "For each word, from 0 (a small child knows it) to 1.")),
        ("relevance", map_of("number", "How well each word fits the topic, from 0 to 1.")),
        ("weak", texts("The words that are there only to fill the quota.")),
        ("warnings", texts("Each fallback, shortfall or skipped save, with its cause and what to do.")),
        ("metadata", map_of("string", "How the list was made: model_used, source, seed, new_words_saved and more.")),
    ];
    Description {
        title: "Generate a word list",
        text: DESCRIPTION,
        input: object(vec![("topic", topic)], options),
        output: object(result, Vec::new()),
    }
}

pub(super) async fn call(server: &Server, arguments: &JsonObject, context: &Context) -> Result<Value> {
    let request = request_from_json(arguments)?;
    let (latest, mut steps) = watch::channel("choosing words".to_owned());
    let report = move |step: Progress| drop(latest.send_replace(step.to_string()));
    let mut work = pin!(server.service.generate(request, server.caller, report));
    let Some(token) = context.meta.get_progress_token() else { return Ok(json!(work.await?)) };

    // The protocol wants a number that only rises, and the stages share no unit: so this counts notifications.
    let mut count = 0.0;
    loop {
        count += 1.0;
        let message = steps.borrow_and_update().clone();
        let progress = ProgressNotificationParam::new(token.clone(), count).with_message(message);
        // Awaited here so that none follows the result. If it fails, the client has left and the call is cancelled.
        let _ = context.peer.notify_progress(progress).await;
        let next_step = async {
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            steps.changed().await
        };
        tokio::select! {
            list = &mut work => return Ok(json!(list?)),
            Ok(()) = next_step => {}
        }
    }
}
