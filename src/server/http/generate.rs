//! `POST /api/generate`, and the choices that it offers.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::failure::{Failure, parse_body};
use crate::base::config::Mode;
use crate::base::progress::Progress;
use crate::base::request::{DICTIONARY, Level, Request};
use crate::lexicon::difficulty;
use crate::server::service::{Caller, Service};

/// How many progress events wait for a slow reader before newer ones are dropped.
const PROGRESS_BACKLOG: usize = 16;

pub(super) async fn generate(
    State(service): State<Service>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Failure> {
    let request = Request::from_arguments(&parse_body(&body)?)?;
    if prefers(&headers, "text/event-stream") {
        return Ok(Sse::new(events(service, request)).keep_alive(KeepAlive::default()).into_response());
    }
    Ok(Json(service.generate(request, Caller::Network, |_| {}).await?).into_response())
}

/// Whether the caller accepts `media_type` and did not also ask for JSON, as many client libraries do by default.
pub(super) fn prefers(headers: &HeaderMap, media_type: &str) -> bool {
    let accept = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok()).unwrap_or_default();
    accept.contains(media_type) && !accept.contains("application/json")
}

/// Any number of `progress` events, then one `result` or `error`. The stream owns the work, so hanging up cancels it.
fn events(service: Service, request: Request) -> impl Stream<Item = Result<Event, axum::Error>> {
    let (sender, receiver) = mpsc::channel(PROGRESS_BACKLOG);
    let work = Box::pin(async move {
        service.generate(request, Caller::Network, move |progress| drop(sender.try_send(progress))).await
    });
    stream::unfold(Some((work, receiver)), async |state| {
        let (mut work, mut receiver) = state?;
        tokio::select! {
            biased;
            Some(progress) = receiver.recv() => Some((("progress", describe(&progress)), Some((work, receiver)))),
            done = &mut work => match done {
                Ok(list) => Some((("result", json!(list)), None)),
                Err(error) => Some((("error", json!(Failure::from(error))), None)),
            },
        }
    })
    .map(|(name, data)| Event::default().event(name).json_data(data))
}

fn describe(progress: &Progress) -> Value {
    json!({"message": progress.to_string(), "done": progress.done, "total": progress.total})
}

/// What a form needs to know: the mode, the models that a caller may name, and where the levels of difficulty begin.
pub(super) async fn options(State(service): State<Service>) -> Json<Value> {
    let remote = service.config().mode == Mode::Remote;
    let local = service.catalog().models().iter().filter(|_| !remote);
    let models: Vec<&str> = local.map(|model| model.name.as_str()).chain([DICTIONARY]).collect();
    let medium = difficulty::band(Level::Medium);
    Json(json!({"remote": remote, "models": models, "medium_difficulty": [medium.start(), medium.end()]}))
}
