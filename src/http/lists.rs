//! `/api/lists` and `/api/export`: reading, changing and downloading lists.

use std::collections::BTreeMap;

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::failure::{Failure, blocking, parse_body};
use super::generate::prefers;
use crate::arguments::request_from_json;
use crate::difficulty::difficulty;
use crate::error::{Error, Result};
use crate::request::MAX_LISTED_WORDS;
use crate::service::Service;
use crate::store::{Change, Format, Store};
use crate::topic::Topic;
use crate::word::Word;

type Name = Result<Path<String>, PathRejection>;

#[derive(Deserialize)]
pub(super) struct Presentation {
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
    words: Vec<String>,
}

fn store(service: &Service) -> Store {
    Store::new(&service.config().words_dir)
}

fn within_limit<T>(words: Vec<T>) -> Result<Vec<T>> {
    if words.len() > MAX_LISTED_WORDS {
        return Err(Error::Invalid(format!("words has {} entries, and the limit is {MAX_LISTED_WORDS}", words.len())));
    }
    Ok(words)
}

pub(super) async fn index(State(service): State<Service>) -> Result<Json<Value>, Failure> {
    blocking(move || Ok(Json(json!({"lists": store(&service).lists()?})))).await
}

pub(super) async fn show(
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
    blocking(move || {
        let list = store(&service).read(&name)?;
        if let Some(format) = format {
            return Ok(file(format, &list.name, &list.words));
        }
        let difficulties: BTreeMap<_, _> = list.words.iter().map(|word| (word, difficulty(word.as_str()))).collect();
        let mut body = json!(list);
        body["difficulties"] = json!(difficulties);
        Ok(Json(body).into_response())
    })
    .await
}

pub(super) async fn add(State(service): State<Service>, name: Name, body: Bytes) -> Result<Json<Change>, Failure> {
    let (Path(name), words) = (name?, within_limit(parse_body::<Entries>(&body)?.words)?);
    blocking(move || store(&service).add(&name, &words).map(Json)).await
}

pub(super) async fn remove(State(service): State<Service>, name: Name, body: Bytes) -> Result<Json<Change>, Failure> {
    let (Path(name), words) = (name?, within_limit(parse_body::<Entries>(&body)?.words)?);
    blocking(move || store(&service).remove(&name, &words).map(Json)).await
}

/// Saves exactly the caller's words under the request's topic.
pub(super) async fn save(State(service): State<Service>, body: Bytes) -> Result<Json<Change>, Failure> {
    let reviewed: Reviewed = parse_body(&body)?;
    let (request, words) = (request_from_json(&reviewed.request)?, within_limit(reviewed.words)?);
    blocking(move || {
        let store = store(&service);
        store.add(&store.name_of(&request.topic), &words).map(Json)
    })
    .await
}

/// Renders words that need not have been saved.
pub(super) async fn export(State(service): State<Service>, body: Bytes) -> Result<Response, Failure> {
    let export: Export = parse_body(&body)?;
    let (topic, format, words) = (Topic::new(&export.topic)?, export.format.parse()?, within_limit(export.words)?);
    blocking(move || Ok(file(format, &store(&service).name_of(&topic), &words))).await
}

fn file(format: Format, name: &str, words: &[Word]) -> Response {
    // A list that was put in the folder by hand may have any name, and a header holds only plain ASCII.
    let stem = deunicode::deunicode(name).replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let disposition = format!("inline; filename=\"{stem}.{}\"", format.extension());
    let headers = [(header::CONTENT_TYPE, format.media_type()), (header::CONTENT_DISPOSITION, &disposition)];
    (headers, format.render(name, words)).into_response()
}
