//! JSON-RPC on stdin and stdout, a message a line.
//!
//! rmcp's own reader leaves a line that does not parse unanswered, so that its caller waits for ever, and does not say
//! what its size limit is.

use std::io::{self, BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ErrorCode, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

use crate::server::service::MAX_MESSAGE_BYTES;

/// How much of an oversized line is searched for its id, which some clients write last.
const MAX_SEARCHED_BYTES: u64 = 32 << 20;
/// How many messages are read ahead of the server.
const READ_AHEAD: usize = 16;

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Refused(ErrorData, Option<RequestId>),
}

pub(super) struct Stdio {
    lines: mpsc::Receiver<Line>,
    output: AsyncRwTransport<RoleServer, tokio::io::Empty, tokio::io::Stdout>,
    /// A refusal on its way out. It is kept here because `receive` may be dropped at any wait.
    refusing: Option<JoinHandle<io::Result<()>>>,
}

impl Stdio {
    /// Starts to read. The receiver wakes when stdin has closed.
    pub(super) fn open() -> (Self, oneshot::Receiver<()>) {
        let (sender, lines) = mpsc::channel(READ_AHEAD);
        let (is_open, closed) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let _is_open = is_open;
            // A stdin that fails is as closed as one that ends.
            let lines = std::iter::from_fn(|| next_line(&mut io::stdin().lock()).ok()?);
            lines.filter_map(|line| read(&line)).try_for_each(|line| sender.blocking_send(line).ok())
        });
        (Self { lines, output: AsyncRwTransport::new(tokio::io::empty(), tokio::io::stdout()), refusing: None }, closed)
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusing) = &mut self.refusing {
                let sent = refusing.await;
                self.refusing = None;
                sent.ok()?.ok()?;
            }
            match self.lines.recv().await? {
                Line::Message(message) => return Some(*message),
                Line::Refused(error, id) => {
                    self.refusing = Some(tokio::spawn(self.output.send(ServerJsonRpcMessage::error(error, id))));
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

/// The next line, or the start of it if it is huge.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input.take(MAX_SEARCHED_BYTES).read_until(b'\n', &mut line)? as u64 == MAX_SEARCHED_BYTES
        && !line.ends_with(b"\n")
    {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

/// None for a line that needs no answer: a blank one, or a notification that we do not understand.
fn read(line: &[u8]) -> Option<Line> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let refuse = |code, message: String| Some(Line::Refused(ErrorData::new(code, message, None), id_of(line)));
    if line.is_empty() {
        return None;
    }
    if line.len() > MAX_MESSAGE_BYTES {
        let message = format!("the message is too large: the limit is {MAX_MESSAGE_BYTES} bytes");
        return refuse(ErrorCode::INVALID_REQUEST, message);
    }
    if let Ok(message) = serde_json::from_slice(line) {
        return Some(Line::Message(message));
    }
    match serde_json::from_slice::<Value>(line) {
        Err(cause) => refuse(ErrorCode::PARSE_ERROR, format!("the message is not valid JSON in Unicode: {cause}")),
        Ok(json) if json["method"].is_string() && json.get("id").is_none() => None,
        Ok(_) => refuse(ErrorCode::INVALID_REQUEST, "the message is not a JSON-RPC 2.0 request".into()),
    }
}

/// The id of a broken message, if it can be reached. Skipping over the other fields builds nothing, and does not mind
/// half an emoji.
fn id_of(line: &[u8]) -> Option<RequestId> {
    struct Search<'a>(&'a mut Option<RequestId>);

    impl<'de> Visitor<'de> for Search<'_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
            while let Some(key) = fields.next_key::<&str>()? {
                if key == "id" {
                    *self.0 = fields.next_value()?;
                } else {
                    fields.next_value::<IgnoredAny>()?;
                }
            }
            Ok(())
        }
    }

    let mut id = None;
    // The line is known to be broken. What matters is whether the id came before the break.
    let _ = serde_json::Deserializer::from_slice(line).deserialize_map(Search(&mut id));
    id
}
