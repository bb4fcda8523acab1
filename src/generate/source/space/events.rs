//! A stream of server-sent events.

use reqwest::Response;

use super::Cause;
use super::transport::{cut_off, too_much};

/// The most bytes of one answer's stream. It is generous because each event repeats the whole text so far.
const MAX_STREAM_BYTES: usize = 32 << 20;
const MAX_EVENT_BYTES: usize = 1 << 20;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Event {
    pub name: String,
    pub data: String,
}

pub(super) struct Events {
    response: Response,
    decoder: Decoder,
    received: usize,
}

impl Events {
    pub(super) fn new(response: Response) -> Self {
        Self { response, decoder: Decoder::default(), received: 0 }
    }

    pub(super) async fn next(&mut self) -> Result<Option<Event>, Cause> {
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
