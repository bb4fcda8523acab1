//! `/api/lists` and `/api/export`: reading, changing, importing and downloading lists.

use std::collections::{BTreeMap, HashSet};

use axum::body::Bytes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::failure::{Failure, parse_body};
use super::generate::prefers;
use crate::base::error::{Error, Result};
use crate::base::request::{Audience, Level, MAX_LISTED_WORDS, Request, Spelling};
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lists::reader::Input;
use crate::lists::{
    Change, Choices, Entry, Export, Format, Given, Import, List, Offer, Reading, Rendered, Store, name_of,
};
use crate::server::service::{Caller, Service};

/// The header, one for each, that carries an export's warnings.
const WARNING: &str = "wrdler-warning";

type Name = Result<Path<String>, PathRejection>;
type Answer = Result<Json<Outcome>, Failure>;

pub(super) fn router() -> Router<Service> {
    Router::new()
        .route("/api/export", post(export))
        .route("/api/lists", get(index).post(save))
        .route("/api/lists/{name}", get(show).delete(delete))
        .route("/api/lists/{name}/words", post(add).delete(remove))
        .route("/api/lists/{name}/import", post(import))
        .route("/api/lists/{name}/rename", post(rename))
        .route("/api/lists/{name}/undo", get(last_change).post(undo))
        .route("/api/lists/{name}/fix", post(fix))
        .route("/api/lists/{name}/fill", post(fill))
}

#[derive(Deserialize)]
struct Presentation {
    format: Option<String>,
    seed: Option<u64>,
    level: Option<Level>,
    spelling: Option<Spelling>,
}

#[derive(Deserialize)]
struct Entries {
    words: Vec<String>,
}

#[derive(Deserialize)]
struct Addition {
    words: Option<Vec<String>>,
    #[serde(default)]
    clues: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Renaming {
    new_name: String,
}

#[derive(Default, Deserialize)]
struct Filling {
    model_name: Option<String>,
    seed: Option<u64>,
}

/// A misspelt `dry_run` must not import.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Upload {
    file: Option<String>,
    #[serde(default)]
    column: String,
    #[serde(default)]
    lengths: String,
    #[serde(default)]
    dry_run: bool,
}

/// Words in a caller's hands.
#[derive(Deserialize)]
struct Unsaved {
    words: Vec<Word>,
    #[serde(default, alias = "weak")]
    filler: Vec<Word>,
    /// Only those that a person wrote.
    #[serde(default)]
    clues: BTreeMap<Word, String>,
}

#[derive(Deserialize)]
struct Download {
    topic: String,
    #[serde(flatten)]
    list: Unsaved,
    #[serde(flatten)]
    presentation: Presentation,
}

/// A generated list as its caller has edited it.
#[derive(Deserialize)]
struct Reviewed {
    request: Map<String, Value>,
    #[serde(flatten)]
    list: Unsaved,
    /// The result's, from which the history takes the seed and the model.
    #[serde(default)]
    metadata: BTreeMap<String, String>,
}

/// A change, and the list as it then is, if there is one that can be read.
#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    change: Change,
    list: Option<List>,
    /// After a fill, how its words were made.
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<Value>,
    /// After an import, what was read.
    #[serde(flatten)]
    reading: Option<Reading>,
}

impl Outcome {
    fn of(change: Change, store: &Store) -> Self {
        let list = store.path_of(&change.name).is_file().then(|| store.read(&change.name).ok()).flatten();
        Self { change, list, generation: None, reading: None }
    }
}

impl Unsaved {
    fn offer(self, metadata: &BTreeMap<String, String>) -> Result<Offer> {
        let (mut seen, filler) = (HashSet::new(), HashSet::<Word>::from_iter(self.filler));
        let is_clued = |word| self.clues.get(&word).is_some_and(|clue| !clue.trim().is_empty());
        let entry = |word| Entry { is_filler: filler.contains(&word) && !is_clued(word), ..Entry::from(word) };
        Ok(Offer {
            entries: within_limit(self.words)?.into_iter().filter(|&word| seen.insert(word)).map(entry).collect(),
            spares: Vec::new(),
            clues: self.clues,
            seed: metadata.get("seed").and_then(|seed| seed.parse().ok()),
            model: metadata.get("model_used").cloned(),
            fingerprint: metadata.get("model_fingerprint").cloned(),
        })
    }
}

fn within_limit<T>(words: Vec<T>) -> Result<Vec<T>> {
    if words.len() > MAX_LISTED_WORDS {
        return Err(Error::Invalid(format!("words has {} entries, and the limit is {MAX_LISTED_WORDS}", words.len())));
    }
    Ok(words)
}

async fn change(service: &Service, work: impl FnOnce(&Store) -> Result<Change> + Send + 'static) -> Answer {
    Ok(Json(service.with_store(|store| Ok(Outcome::of(work(store)?, store))).await?))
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
    let (Path(name), Query(Presentation { format, seed, level, spelling })) = (name?, query?);
    let format = match format {
        Some(format) => Some(format.parse()?),
        None => (name.ends_with(".txt") || prefers(&headers, "text/plain")).then_some(Format::Text),
    };
    let respond = move |store: &Store| {
        let list = store.read(&name)?;
        let Some(format) = format else { return Ok(Json(list).into_response()) };
        Ok(file(format, &list.summary.name, store.export(&list, format, Choices { seed, level, spelling })?))
    };
    Ok(service.with_store(respond).await?)
}

async fn add(State(service): State<Service>, name: Name, body: Bytes) -> Answer {
    let (Path(name), Addition { words, clues }) = (name?, parse_body(&body)?);
    if words.is_none() && clues.is_empty() {
        return Err(Error::Invalid("the body needs words, or clues".into()).into());
    }
    let given = Given::typed(&within_limit(words.unwrap_or_default())?, &clues)?;
    change(&service, move |store| store.add(&name, &given)).await
}

async fn remove(State(service): State<Service>, name: Name, body: Bytes) -> Answer {
    let (Path(name), words) = (name?, within_limit(parse_body::<Entries>(&body)?.words)?);
    change(&service, move |store| store.remove(&name, &words)).await
}

/// The body is the file itself. Its name is only a label, and is never opened.
async fn import(
    State(service): State<Service>,
    name: Name,
    query: Result<Query<Upload>, QueryRejection>,
    headers: HeaderMap,
    body: Bytes,
) -> Answer {
    let (Path(name), Query(Upload { file, column, lengths, dry_run })) = (name?, query?);
    if headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
        return Err(Error::Invalid("send the file's bytes as the body, and not in a form".into()).into());
    }
    let lengths =
        Some(lengths).filter(|lengths| !lengths.trim().is_empty()).map(|lengths| lengths.parse()).transpose()?;
    let Ok(column) = column.parse();
    let file = file.and_then(|file| Topic::new(&file).ok()).map_or("the file".into(), |file| file.to_string());
    let (input, import) = (Input { name: file, bytes: body.into() }, Import { column, lengths, dry_run });
    let work = move |store: &Store| {
        let (change, reading) = store.import(&name, input, &import)?;
        Ok(Outcome { reading: Some(reading), ..Outcome::of(change, store) })
    };
    Ok(Json(service.with_store(work).await?))
}

async fn rename(State(service): State<Service>, name: Name, body: Bytes) -> Answer {
    let (Path(name), Renaming { new_name }) = (name?, parse_body(&body)?);
    change(&service, move |store| store.rename(&name, &new_name)).await
}

async fn delete(State(service): State<Service>, name: Name) -> Answer {
    let Path(name) = name?;
    change(&service, move |store| store.delete(&name)).await
}

async fn last_change(State(service): State<Service>, name: Name) -> Result<Json<Value>, Failure> {
    let Path(name) = name?;
    Ok(Json(json!(service.with_store(move |store| store.last_change(&name)).await?)))
}

async fn undo(State(service): State<Service>, name: Name) -> Answer {
    let Path(name) = name?;
    change(&service, move |store| store.undo(&name)).await
}

async fn fix(State(service): State<Service>, name: Name) -> Answer {
    let Path(name) = name?;
    change(&service, move |store| store.fix(&name)).await
}

/// Generates words as the list's own were, and adds just those that the game still needs.
async fn fill(State(service): State<Service>, name: Name, body: Bytes) -> Answer {
    let Path(name) = name?;
    let Filling { model_name, seed } = if body.is_empty() { Filling::default() } else { parse_body(&body)? };
    let request = Request { model_name, seed, ..service.with_store(move |store| store.request_to_fill(&name)).await? };
    let made = service.generate(request.clone(), Caller::Network, |_| {}).await?;
    let offer = Unsaved { words: made.words, filler: made.weak, clues: BTreeMap::new() }.offer(&made.metadata)?;
    let Json(outcome) = change(&service, move |store| store.fill(&request, &offer)).await?;
    Ok(Json(Outcome { generation: Some(json!({"warnings": made.warnings, "metadata": made.metadata})), ..outcome }))
}

/// Saves the caller's words as a generation would have, so that the history shows where they came from.
async fn save(State(service): State<Service>, body: Bytes) -> Answer {
    let Reviewed { request, list, metadata } = parse_body(&body)?;
    let (request, offer) = (Request::from_arguments(&request)?, list.offer(&metadata)?);
    let save = move |store: &Store| {
        let safety = store.safety(request.audience)?;
        if let Some(Entry { word, .. }) = offer.entries.iter().find(|entry| !safety.allows(entry.word.as_str())) {
            return Err(Error::Invalid(format!("{word} is blocked by the safety rules, so nothing was saved")));
        }
        store.save_generated(&request, &offer)
    };
    change(&service, save).await
}

/// Renders words that need not have been saved.
async fn export(State(service): State<Service>, body: Bytes) -> Result<Response, Failure> {
    let Download { topic, list, presentation: Presentation { format, seed, level, spelling } } = parse_body(&body)?;
    let (topic, format) = (Topic::new(&topic)?, format.unwrap_or_default().parse::<Format>()?);
    let (name, words) = (name_of(&topic), within_limit(list.words)?);
    let render = move |store: &Store| {
        let mut own_clues = list.clues;
        own_clues.retain(|_, clue| !clue.trim().is_empty());
        let export = Export {
            title: topic.as_str(),
            topic: topic.as_str(),
            filler: &list.filler,
            own_clues: &own_clues,
            level: level.unwrap_or_default(),
            spelling,
            seed,
            ..Export::new(&name, &words)
        };
        Ok(file(format, &name, store.render(export, format, Audience::Family)?))
    };
    Ok(service.with_store(render).await?)
}

fn file(format: Format, name: &str, Rendered { text, warnings }: Rendered) -> Response {
    // The server's content policy would strip a worksheet of its style if it were shown from here.
    let place = if format == Format::Worksheet { "attachment" } else { "inline" };
    let disposition = format!("{place}; filename=\"{}\"", format.file_name(name));
    let headers = [(header::CONTENT_TYPE, format.media_type()), (header::CONTENT_DISPOSITION, &disposition)];
    (headers, AppendHeaders(warnings.into_iter().map(|warning| (WARNING, warning))), text).into_response()
}
