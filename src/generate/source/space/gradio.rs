//! Gradio's call protocol: post the inputs, then read a stream of events until the answer comes.

use std::time::Duration;

use reqwest::Response;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::Cause;
use super::endpoint::{Endpoint, Layout};
use super::transport::{Transport, cut_off, too_much, under};

/// A running app gives its configuration at once; a sleeping one can hold the request for minutes.
const OPEN_TIMEOUT: Duration = Duration::from_secs(15);
/// The most bytes of one answer's stream. It is generous because each event repeats the whole text so far.
const MAX_STREAM_BYTES: usize = 32 << 20;
const MAX_EVENT_BYTES: usize = 1 << 20;
/// How much of an answer is read for words: over ten times the longest list that can be asked for.
const MAX_ANSWER_BYTES: usize = 64 << 10;

pub(super) struct App<'a> {
    transport: &'a Transport,
    endpoint: Endpoint,
    call_url: Url,
}

#[derive(Deserialize)]
struct Ticket {
    event_id: String,
}

impl<'a> App<'a> {
    pub(super) async fn open(transport: &'a Transport, url: &Url, api_name: Option<&str>) -> Result<Self, Cause> {
        let layout = transport.json::<Layout>(under(url, ["config"]), None, "a Gradio app's configuration");
        let layout = tokio::time::timeout(OPEN_TIMEOUT, layout).await.map_err(|_| {
            format!("was too slow: it timed out after {} s, and may be asleep", OPEN_TIMEOUT.as_secs())
        })??;
        let endpoint = layout.choose(api_name)?;
        let call_url = under(url, layout.api_prefix.split('/').chain(["call", &endpoint.name]));
        Ok(Self { transport, endpoint, call_url })
    }

    pub(super) async fn call(&self, prompt: &str) -> Result<String, Cause> {
        let request = self.endpoint.request(prompt);
        let ticket: Ticket = self.transport.json(self.call_url.clone(), Some(&request), "a Gradio event id").await?;
        let response = self.transport.send(under(&self.call_url, [ticket.event_id.as_str()]), None).await?;
        let mut events = Events { response, decoder: Decoder::default(), received: 0 };
        let mut latest = None;
        while let Some(Event { name, data }) = events.next().await? {
            let answer = || serde_json::from_str(&data).ok().and_then(|outputs| self.endpoint.answer(&outputs));
            match name.as_str() {
                "generating" => latest = answer().or(latest),
                "complete" => {
                    // An app that streams may end with no value of its own.
                    let text = answer().or(latest).ok_or("sent a reply with no text in it")?;
                    let mut text = self.transport.redact(&text);
                    if text.len() > MAX_ANSWER_BYTES {
                        // At a word's end, lest half of one pass for another.
                        let kept = &text[..text.floor_char_boundary(MAX_ANSWER_BYTES)];
                        text.truncate(kept.trim_end_matches(char::is_alphabetic).len());
                    }
                    return Ok(text);
                }
                "error" => return Err(self.explain(&data)),
                _ => {}
            }
        }
        Err("ended its stream without an answer".into())
    }

    /// An error event's data is null, a string, or an object that holds one.
    fn explain(&self, data: &str) -> Cause {
        let value = serde_json::from_str(data).unwrap_or_else(|_| Value::from(data));
        match [&value, &value["error"], &value["message"]].into_iter().find_map(Value::as_str) {
            Some(message) if message.to_lowercase().contains("quota") => {
                format!("is over its quota: {}", self.transport.quote(message))
            }
            Some(message) => format!("reported an error: {}", self.transport.quote(message)),
            None => "reported an error with no message; its app failed, or it is over its quota".into(),
        }
    }
}

#[derive(Debug, Default, PartialEq)]
struct Event {
    name: String,
    data: String,
}

struct Events {
    response: Response,
    decoder: Decoder,
    received: usize,
}

impl Events {
    async fn next(&mut self) -> Result<Option<Event>, Cause> {
        while self.decoder.ready.is_empty() {
            let Some(chunk) = self.response.chunk().await.map_err(cut_off)? else {
                self.decoder.push(b"\n\n")?;
                break;
            };
            self.received += chunk.len();
            if self.received > MAX_STREAM_BYTES {
                return Err(too_much(MAX_STREAM_BYTES));
            }
            self.decoder.push(&chunk)?;
        }
        Ok(self.decoder.ready.pop_front())
    }
}

/// Server-sent events, in linear time and bounded memory. The `eventsource-stream` crate promises neither, and
/// panics on a byte-order mark.
#[derive(Default)]
struct Decoder {
    line: Vec<u8>,
    event: Event,
    ready: std::collections::VecDeque<Event>,
}

impl Decoder {
    fn push(&mut self, chunk: &[u8]) -> Result<(), Cause> {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if self.line.len() + self.event.data.len() > MAX_EVENT_BYTES {
                return Err(too_much(MAX_EVENT_BYTES));
            }
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
        Ok(())
    }

    fn end_line(&mut self) {
        let line = String::from_utf8_lossy(&self.line);
        let line = line.trim_start_matches('\u{feff}').trim_end();
        match line.split_once(':') {
            Some(("event", name)) => name.trim().clone_into(&mut self.event.name),
            Some(("data", data)) => self.event.data += data.trim_start(),
            None if line.is_empty() && self.event != Event::default() => {
                self.ready.push_back(std::mem::take(&mut self.event))
            }
            _ => {}
        }
        self.line.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_the_same_however_the_stream_is_cut() {
        let stream = "\u{feff}event: heartbeat\r\ndata: null\r\n\r\n: note\n\nevent: complete\ndata: [\"café\"]\n\n";
        for size in 1..=stream.len() {
            let mut decoder = Decoder::default();
            stream.as_bytes().chunks(size).for_each(|chunk| decoder.push(chunk).unwrap());
            let events: Vec<_> = decoder.ready.iter().map(|event| (event.name.as_str(), event.data.as_str())).collect();
            assert_eq!(events, [("heartbeat", "null"), ("complete", "[\"café\"]")]);
        }
    }
}
