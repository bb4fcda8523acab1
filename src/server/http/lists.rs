//! `/api/lists` and `/api/export`: reading, changing and downloading lists.

use std::collections::{BTreeMap, HashSet};

use axum::body::Bytes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::failure::{Failure, parse_body};
use super::generate::prefers;
use crate::base::error::{Error, Result};
use crate::base::request::{MAX_LISTED_WORDS, Request};
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon::difficulty::difficulty;
use crate::lists::{Change, Format, Provenance, Store, name_of};
use crate::server::service::Service;

type Name = Result<Path<String>, PathRejection>;

pub(super) fn router() -> Router<Service> {
    Router::new()
        .route("/api/export", post(export))
        .route("/api/lists", get(index).post(save))
        .route("/api/lists/{name}", get(show))
        .route("/api/lists/{name}/words", post(add).delete(remove))
}

#[derive(Deserialize)]
struct Presentation {
    format: Option<String>,
}

#[derive(Deserialize)]
struct Entries {
    words: Vec<String>,
}

#[derive(Deserialize)]
struct Export {
    topic: String,
    format: String,
    words: Vec<Word>,
}

/// A generated list as its caller has edited it.
#[derive(Deserialize)]
struct Reviewed {
    request: Map<String, Value>,
    words: Vec<Word>,
    /// The result's, from which the history takes the seed and the model.
    #[serde(default)]
    metadata: BTreeMap<String, String>,
}

fn within_limit<T>(words: Vec<T>) -> Result<Vec<T>> {
    if words.len() > MAX_LISTED_WORDS {
        return Err(Error::Invalid(format!("words has {} entries, and the limit is {MAX_LISTED_WORDS}", words.len())));
    }
    Ok(words)
}

async fn index(State(service): State<Service>) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({"lists": service.with_store(Store::lists).await?})))
}

async fn show(
    State(service): State<Service>,
    name: Name,
    query: Result<Query<Presentation>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let Path(name) = name?;
    let format = match &query?.format {
        Some(format) => Some(format.parse()?),
        None => (name.ends_with(".txt") || prefers(&headers, "text/plain")).then_some(Format::Text),
    };
    let list = service.with_store(move |store| store.read(&name)).await?;
    if let Some(format) = format {
        return Ok(file(format, &list.name, &list.words));
    }
    let difficulties: BTreeMap<_, _> = list.words.iter().map(|word| (word, difficulty(word.as_str()))).collect();
    let mut body = json!(list);
    body["difficulties"] = json!(difficulties);
    Ok(Json(body).into_response())
}

async fn add(State(service): State<Service>, name: Name, body: Bytes) -> Result<Json<Change>, Failure> {
    let (Path(name), words) = (name?, within_limit(parse_body::<Entries>(&body)?.words)?);
    Ok(Json(service.with_store(move |store| store.add(&name, &words)).await?))
}

async fn remove(State(service): State<Service>, name: Name, body: Bytes) -> Result<Json<Change>, Failure> {
    let (Path(name), words) = (name?, within_limit(parse_body::<Entries>(&body)?.words)?);
    Ok(Json(service.with_store(move |store| store.remove(&name, &words)).await?))
}

/// Saves the caller's words as a generation would have, so that the history shows where they came from.
async fn save(State(service): State<Service>, body: Bytes) -> Result<Json<Change>, Failure> {
    let Reviewed { request, words, metadata } = parse_body(&body)?;
    let (request, mut words) = (Request::from_arguments(&request)?, within_limit(words)?);
    let mut seen = HashSet::new();
    words.retain(|&word| seen.insert(word));
    let save = move |store: &Store| {
        let (safety, saved) = (store.safety(request.audience)?, store.saved_words(&request.topic)?);
        if let Some(word) = words.iter().find(|word| !safety.allows(word.as_str())) {
            return Err(Error::Invalid(format!("{word} is blocked by the safety rules, so nothing was saved")));
        }
        // That a word was saved before is no news to the caller.
        words.retain(|word| !saved.contains(word));
        let fact = |key: &str| metadata.get(key).map(String::as_str);
        let seed = fact("seed").and_then(|seed| seed.parse().ok());
        store.save_generated(
            &request,
            &words,
            Provenance { seed, model: fact("model_used"), fingerprint: fact("model_fingerprint") },
        )
    };
    Ok(Json(service.with_store(save).await?))
}

/// Renders words that need not have been saved.
async fn export(body: Bytes) -> Result<Response, Failure> {
    let Export { topic, format, words } = parse_body(&body)?;
    Ok(file(format.parse()?, &name_of(&Topic::new(&topic)?), &within_limit(words)?))
}

fn file(format: Format, name: &str, words: &[Word]) -> Response {
    // A list that was put in the folder by hand may have any name, and a header holds only plain ASCII.
    let stem = deunicode::deunicode(name).replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let disposition = format!("inline; filename=\"{stem}.{}\"", format.extension());
    let headers = [(header::CONTENT_TYPE, format.media_type()), (header::CONTENT_DISPOSITION, &disposition)];
    (headers, format.render(name, words)).into_response()
}
