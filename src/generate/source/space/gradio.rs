//! Gradio's call protocol: post a function's inputs, then read a stream of events until its outputs come.
//!
//! Calls join the app's queue, as its own page does. The simpler `/call` route drops an error's text before Gradio 6
//! and keeps no state between steps, so it is used only where the queue's route is not served.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::Cause;
use super::endpoint::{Endpoint, Layout, Step};
use super::events::{Event, Events};
use super::transport::{Transport, read_json, under};

/// A running app gives its configuration at once; a sleeping one can hold the request for minutes.
const OPEN_TIMEOUT: Duration = Duration::from_secs(15);
/// How much of an answer is read for words: several times the longest list that can be asked for.
const MAX_ANSWER_BYTES: usize = 64 << 10;

pub(super) struct App<'a> {
    transport: &'a Transport,
    endpoint: Endpoint,
    api: Url,
}

#[derive(Deserialize)]
struct Ticket {
    event_id: String,
}

/// What an event says, on either route.
enum News {
    Outputs {
        outputs: Value,
        is_final: bool,
    },
    /// Null, a string, or an object that holds one.
    Failure(Value),
    Nothing,
}

impl<'a> App<'a> {
    pub(super) async fn open(transport: &'a Transport, url: &Url, api_name: Option<&str>) -> Result<Self, Cause> {
        let layout = transport.json::<Layout>(under(url, ["config"]), None, "a Gradio app's configuration");
        let layout = tokio::time::timeout(OPEN_TIMEOUT, layout).await.map_err(|_| {
            format!("was too slow: it timed out after {} s, and may be asleep", OPEN_TIMEOUT.as_secs())
        })??;
        Ok(Self { transport, endpoint: layout.choose(api_name)?, api: under(url, layout.api_prefix.split('/')) })
    }

    /// Each call is a new visit, with no history.
    pub(super) async fn call(&self, prompt: &str) -> Result<String, Cause> {
        let session = format!("{:032x}", rand::random::<u128>());
        let mut form = self.endpoint.form(prompt);
        let mut earlier: Option<Events> = None;
        for step in &self.endpoint.steps {
            // Gradio drops a session's calls when its stream is abandoned, so the last one is read to its end.
            if let Some(events) = &mut earlier {
                while events.next().await?.is_some() {}
            }
            let events = earlier.insert(self.start(step, form.inputs(step), &session).await?);
            loop {
                match News::from(events.next().await?.ok_or("ended its stream without an answer")?) {
                    News::Outputs { outputs, is_final } => {
                        form.fill(step, outputs);
                        if is_final {
                            break;
                        }
                    }
                    News::Failure(error) => return Err(self.explain(&error)),
                    News::Nothing => {}
                }
            }
        }
        let mut text = self.transport.redact(&form.answer().ok_or("sent a reply with no text in it")?);
        if text.trim() == prompt {
            return Err("only repeated the prompt: the step that answers may be closed to programs, or may need \
                        naming in HF_WORD_LIST_API_NAME"
                .into());
        }
        if text.len() > MAX_ANSWER_BYTES {
            // At a word's end, lest half of one pass for another.
            let kept = &text[..text.floor_char_boundary(MAX_ANSWER_BYTES)];
            text.truncate(kept.trim_end_matches(char::is_alphabetic).len());
        }
        Ok(text)
    }

    async fn start(&self, step: &Step, data: Vec<Value>, session: &str) -> Result<Events, Cause> {
        const TICKET: &str = "a Gradio event id";
        // Without `simple_format`, a streamed answer comes as differences.
        let join = json!({"data": data, "fn_index": step.id, "session_hash": session, "simple_format": true});
        let stream = match self.transport.send_if_served(under(&self.api, ["queue", "join"]), Some(&join)).await? {
            Some(response) => {
                read_json::<Ticket>(response, TICKET).await?;
                let mut stream = under(&self.api, ["queue", "data"]);
                stream.query_pairs_mut().append_pair("session_hash", session);
                stream
            }
            None => {
                let call = under(&self.api, ["call", &step.name]);
                let ticket: Ticket = self.transport.json(call.clone(), Some(&json!({"data": data})), TICKET).await?;
                under(&call, [ticket.event_id.as_str()])
            }
        };
        Ok(Events::new(self.transport.send(stream, None).await?))
    }

    fn explain(&self, error: &Value) -> Cause {
        match [error, &error["error"], &error["message"]].into_iter().find_map(Value::as_str) {
            Some(message) if message.to_lowercase().contains("quota") => {
                format!("is over its quota: {}", self.transport.quote(message))
            }
            Some(message) => format!("reported an error: {}", self.transport.quote(message)),
            None => "reported an error with no message; its app failed, or it is over its quota".into(),
        }
    }
}

impl From<Event> for News {
    /// `/call` names its events, and the queue puts the name in the data.
    fn from(Event { name, data }: Event) -> Self {
        let data = serde_json::from_str(&data).unwrap_or(Value::String(data));
        match data["msg"].as_str().filter(|_| name.is_empty()).unwrap_or(&name) {
            "generating" | "complete" => Self::Outputs { outputs: data, is_final: name == "complete" },
            "error" | "unexpected_error" => Self::Failure(data),
            "process_generating" | "process_completed" if data["success"] == false => {
                Self::Failure(data["output"].clone())
            }
            kind @ ("process_generating" | "process_completed") => {
                Self::Outputs { outputs: data["output"]["data"].clone(), is_final: kind == "process_completed" }
            }
            _ => Self::Nothing,
        }
    }
}
