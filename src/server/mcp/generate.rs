//! The tool `generate_ai_words`.

use std::pin::pin;
use std::time::Duration;

use rmcp::model::{CallToolResult, JsonObject, ProgressNotificationParam};
use rmcp::{tool, tool_router};
use tokio::sync::watch;

use super::tools::{answer, input, output};
use super::{Context, Server};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::request::Request;
use crate::base::word_list::WordList;

/// The least time between two progress notifications. A download reports far more often than anyone can read.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

const DESCRIPTION: &str = "\
Make a family-safe word list about a topic, each word with a difficulty, and save it to the topic's list. By default \
it is a list for the Wrdler vocabulary game: 75 words, exactly 25 each of 4, 5 and 6 letters.

For vocabulary or spelling words, set `count`: exactly that many, of any length from 3 to 15 unless `lengths` says \
otherwise. `clues` adds meanings. `level` goes by age: easy up to 7, medium from 8 to 10, hard above that. So \"20 \
spelling words for seven-year-olds, with meanings\" is count 20, level easy, audience kids and clues true, with a \
concrete topic such as \"Home and School\" if the user names none. Ages, counts and words such as \"spelling\" never go in \
the topic. Set spelling to uk for British users.

For the best list, pass your own ideas in `include`: as many on-topic single words as you can think of. Don't count \
letters or balance the lengths yourself. This tool checks each word, puts the valid ones first, finds more like them \
with a small local model, and balances and scores the result. That helps most with cultural, technical and \
fictional topics. If a word comes back with no clue, write one and save it with add_words. export_word_list makes \
worksheets, word searches and flash cards.

One call can also steer. \"Harder words about Rome, without the ones I have\" is level hard and exclude_saved true. \
\"No, Mercury the planet\" is topic \"Mercury the planet\", save_as \"Mercury\" and replace true. Tell the user of any \
`warnings`; `weak` names the words that only fill the quota, and a list that is nearly all weak is not saved. On \
first use the model downloads in the background, and until it is ready lists come from a built-in dictionary, unsaved.";

#[tool_router(router = generation_tools, vis = "pub(super)")]
impl Server {
    #[tool(
        title = "Generate a word list",
        description = DESCRIPTION,
        input_schema = input::<Request>(),
        output_schema = output::<WordList>(),
        // It may download a model.
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = false, open_world_hint = true)
    )]
    async fn generate_ai_words(&self, given: JsonObject, context: Context) -> CallToolResult {
        answer(generate(self, &given, &context).await)
    }
}

async fn generate(server: &Server, given: &JsonObject, context: &Context) -> Result<WordList> {
    let request = Request::from_arguments(given)?;
    let (latest, mut steps) = watch::channel("choosing words".to_owned());
    let report = move |step: Progress| drop(latest.send_replace(step.to_string()));
    let mut work = pin!(server.service.generate(request, server.caller, report));
    let Some(token) = context.meta.get_progress_token() else { return work.await };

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
            list = &mut work => return list,
            Ok(()) = next_step => {}
        }
    }
}
