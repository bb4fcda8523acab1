//! Remote mode against loopback Spaces that behave, and that misbehave.

use std::convert::Infallible;
use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
use futures_util::StreamExt;
use serde_json::{Value, json};

use crate::http_server::{Server, ok};
use crate::support::{Sandbox, json_of, strings};

const TOKEN: &str = "hf_notForStrangers";
const FULL: &str =
    "Sure! Here are some words:\n1. Reef\n2. Kelp\n3. Coral\n4. Whale\n5. Shrimp\n6. Oyster\nEnjoy these.";

type Answer = fn() -> Response;

/// A Gradio app, and the Hub's record of it.
struct Space {
    url: String,
    /// Every request: its path, headers and body.
    requests: Arc<Mutex<Vec<String>>>,
    _runtime: tokio::runtime::Runtime,
}

impl Space {
    /// `stream` makes the answer to each try, counted from 0.
    fn new(stream: impl Fn(usize) -> Response + Send + Sync + 'static) -> Self {
        Self::with(move |path, tries| path.ends_with("/queue/data").then(|| stream(tries - 1)))
    }

    /// `special` may answer any path in place of a well-behaved app, given how many tries have been posted.
    fn with(special: impl Fn(&str, usize) -> Option<Response> + Send + Sync + 'static) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::new((special, requests.clone(), url.clone()));
        let app = Router::new().fallback(async move |uri: Uri, headers: HeaderMap, body: String| {
            let (special, requests, url) = &*shared;
            let mut requests = requests.lock().unwrap();
            requests.push(format!("{uri} {headers:?} {body}"));
            special(uri.path(), prompts(&requests).len()).unwrap_or_else(|| usual(uri.path(), url))
        });
        runtime.spawn(axum::serve(listener, app).into_future());
        Self { url, requests, _runtime: runtime }
    }

    fn prompts(&self) -> Vec<String> {
        prompts(&self.requests.lock().unwrap())
    }
}

fn prompts(requests: &[String]) -> Vec<String> {
    requests.iter().filter_map(|request| Some(request.split_once(r#"{"data":"#)?.1.to_owned())).collect()
}

fn usual(path: &str, url: &str) -> Response {
    let body = match path {
        "/config" => json!({
            "api_prefix": "/gradio_api",
            "components": [{"id": 1, "type": "textbox"}, {"id": 2, "type": "textbox"}],
            "dependencies": [{"api_name": "predict", "inputs": [1], "outputs": [2]}],
        }),
        "/gradio_api/queue/join" | "/gradio_api/call/predict" => json!({"event_id": "ticket"}),
        "/gradio_api/queue/data" => return complete(FULL),
        // The Space's name is its stage.
        _ => match path.strip_prefix("/api/spaces/owner/") {
            Some(stage) => json!({"host": url, "runtime": {"stage": stage}}),
            None => return StatusCode::NOT_FOUND.into_response(),
        },
    };
    Json(body).into_response()
}

fn event(message: Value) -> Response {
    format!("data: {}\n\ndata: {message}\n\n", json!({"msg": "heartbeat"})).into_response()
}

fn outputs(kind: &str, output: Value) -> Response {
    event(json!({"msg": kind, "success": true, "output": {"data": [output]}}))
}

fn complete(text: &str) -> Response {
    outputs("process_completed", json!(text))
}

fn failure(error: Value) -> Response {
    event(json!({"msg": "process_completed", "success": false, "output": {"error": error}}))
}

fn endless(chunk: &str) -> Response {
    let chunk = Bytes::from(chunk.to_owned());
    Body::from_stream(futures_util::stream::repeat(chunk).map(Ok::<_, Infallible>)).into_response()
}

fn remote(sandbox: &Sandbox, space: &str) -> Command {
    let mut command = sandbox.command();
    command.env("USE_HF_WORDS", "true").env("HF_WORD_LIST_REPO_ID", space).env("HF_TOKEN", TOKEN);
    command.env("NO_PROXY", "127.0.0.1");
    command
}

/// Asks for two words of each length, and checks what must hold however the Space behaves.
fn generate(command: &mut Command) -> Value {
    let output =
        command.args(["generate", "Ocean Life", "--per-length", "2", "--seed", "1", "--json"]).output().unwrap();
    let printed = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    assert!(output.status.success() && !printed.contains(TOKEN), "{printed}");
    let list: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(strings(&list["words"]).iter().map(String::len).collect::<Vec<_>>(), [4, 4, 5, 5, 6, 6]);
    list
}

fn ask(space: &Space) -> Value {
    generate(&mut remote(&Sandbox::new(), &space.url))
}

fn ask_through_hub(hub: &Space, name: &str) -> Value {
    generate(remote(&Sandbox::new(), name).env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", &hub.url))
}

#[track_caller]
fn assert_from_space(list: &Value) {
    let mut words = strings(&list["words"]);
    words.sort();
    assert_eq!(words, ["CORAL", "KELP", "OYSTER", "REEF", "SHRIMP", "WHALE"], "{list}");
    assert_eq!((&list["metadata"]["source"], &list["metadata"]["ai_initial_count"]), (&json!("space"), &json!("6")));
}

#[track_caller]
fn assert_fell_back(list: &Value, cause: &str) {
    assert_eq!(list["metadata"]["source"], "dictionary");
    assert!(strings(&list["warnings"]).iter().any(|warning| warning.contains(cause)), "{cause}: {}", list["warnings"]);
}

#[test]
fn a_full_reply_is_asked_for_once_and_saved() {
    let (sandbox, space) = (Sandbox::new(), Space::new(|_| complete(FULL)));
    assert_from_space(&generate(&mut remote(&sandbox, &space.url)));
    assert!(matches!(&space.prompts()[..], [prompt] if prompt.contains("Ocean Life")));
    assert_eq!(strings(&json_of(sandbox.command().args(["lists", "show", "ocean_life", "--json"]))["words"]).len(), 6);
}

#[test]
fn the_api_and_a_batch_ask_the_space_too() {
    let (sandbox, space) = (Sandbox::new(), Space::new(|_| complete(FULL)));
    let server = Server::start(&mut remote(&sandbox, &space.url), &[]);
    let call = async { ok(server.post("/api/generate", json!({"topic": "Ocean Life", "words_per_length": 2}))).await };
    assert_from_space(&tokio::runtime::Runtime::new().unwrap().block_on(call));

    std::fs::write(sandbox.path().join("topics.txt"), "Ocean Life\n").unwrap();
    let batch = remote(&sandbox, &space.url)
        .args(["batch", "topics.txt", "--out", "out", "--per-length", "2"])
        .output()
        .unwrap();
    assert!(batch.status.success(), "{batch:?}");
    assert_from_space(
        &serde_json::from_slice(&std::fs::read(sandbox.path().join("out/results.jsonl")).unwrap()).unwrap(),
    );
}

#[test]
fn later_tries_ask_only_for_the_lengths_that_the_filters_left_short() {
    let replies = ["reef, kelp, coral, whale, heroin, zzxqvy", "I am sorry, but I cannot.", "shrimp, oyster"];
    let space = Space::new(move |turn| complete(replies[turn]));
    assert_from_space(&ask(&space));
    let again = &space.prompts()[1];
    assert!(again.contains("6 letters") && !again.contains("4 letters") && again.contains("KELP"), "{again}");
}

#[test]
fn after_three_tries_the_dictionary_fills_the_rest() {
    let space = Space::new(|_| complete("reef, coral"));
    let list = ask(&space);
    assert_eq!(space.prompts().len(), 3);
    assert_eq!((&list["metadata"]["source"], &list["metadata"]["ai_initial_count"]), (&json!("space"), &json!("2")));
    assert!(!strings(&list["warnings"]).is_empty());
}

#[test]
fn a_later_failure_keeps_the_earlier_words() {
    let list = ask(&Space::new(|turn| if turn == 0 { complete("reef, coral") } else { failure(json!("GPU quota")) }));
    assert!(strings(&list["words"]).contains(&"CORAL".into()));
    assert!(list["warnings"].to_string().contains("quota"), "{list}");
}

#[test]
fn a_bad_answer_ends_in_the_dictionary_with_the_cause() {
    let cases: [(Answer, &str); 10] = [
        (|| failure(Value::Null), "no message"),
        (|| failure(json!("You have exceeded your GPU quota")), "over its quota"),
        (|| event(json!({"msg": "unexpected_error", "message": format!("bad key {TOKEN}")})), "bad key"),
        (|| outputs("process_completed", json!(7)), "no text"),
        (|| complete("%%% I cannot help with that request."), "no usable words"),
        (|| outputs("process_generating", json!("reef, kelp")), "without an answer"),
        (|| vec![0xff_u8, 0, 0xfe, b'\n'].into_response(), "without an answer"),
        (|| StatusCode::TOO_MANY_REQUESTS.into_response(), "quota"),
        (|| endless(&"x".repeat(1 << 16)), "endless"),
        (|| endless(&format!("event: heartbeat\ndata: {}\n\n", "x".repeat(1 << 16))), "endless"),
    ];
    for (answer, cause) in cases {
        assert_fell_back(&ask(&Space::new(move |_| answer())), cause);
    }
}

#[test]
fn an_app_that_serves_only_the_call_route_is_asked_there() {
    let with_event = |name: &'static str, data: Value| {
        Space::with(move |path, _| match path {
            "/gradio_api/queue/join" => Some(StatusCode::NOT_FOUND.into_response()),
            _ => path.ends_with("/predict/ticket").then(|| format!("event: {name}\ndata: {data}\n\n").into_response()),
        })
    };
    assert_from_space(&ask(&with_event("complete", json!([FULL]))));
    assert_fell_back(&ask(&with_event("error", json!({"error": "GPU quota"}))), "over its quota");
}

#[test]
fn an_app_that_does_not_open_ends_in_the_dictionary_with_the_cause() {
    let cases: [(Answer, &str); 6] = [
        (|| StatusCode::UNAUTHORIZED.into_response(), "private"),
        (|| StatusCode::SERVICE_UNAVAILABLE.into_response(), "asleep"),
        (|| "<html>Hello</html>".into_response(), "not a Gradio app"),
        (|| Json(json!({"components": [], "dependencies": []})).into_response(), "no public endpoint"),
        (|| Redirect::temporary("/config").into_response(), "redirected"),
        (|| endless(&" ".repeat(1 << 16)), "endless"),
    ];
    for (answer, cause) in cases {
        assert_fell_back(&ask(&Space::with(move |_, _| Some(answer()))), cause);
    }
}

#[test]
fn a_missing_or_malformed_setting_is_named() {
    let (sandbox, space) = (Sandbox::new(), Space::new(|_| complete(FULL)));
    for name in ["", "just-a-name", "a/../b", "file:///words"] {
        assert_fell_back(&generate(&mut remote(&sandbox, name)), "HF_WORD_LIST_REPO_ID");
    }
    assert_fell_back(&generate(remote(&sandbox, &space.url).env("HF_WORD_LIST_API_NAME", "/other")), "predict");
}

#[test]
fn a_name_is_looked_up_on_the_hub_which_says_why_a_space_is_down() {
    let hub = Space::new(|_| complete(FULL));
    assert_from_space(&ask_through_hub(&hub, "owner/RUNNING"));
    assert_from_space(&ask_through_hub(&hub, "owner/SLEEPING"));
    for (name, cause) in [
        ("owner/PAUSED", "paused"),
        ("owner/BUILDING", "building"),
        ("owner/BUILD_ERROR", "BUILD_ERROR"),
        ("a/b", "private"),
    ] {
        assert_fell_back(&ask_through_hub(&hub, name), cause);
    }
    let sound_asleep = Space::with(|path, _| (path == "/config").then(|| "<html>Waking</html>".into_response()));
    assert_fell_back(&ask_through_hub(&sound_asleep, "owner/SLEEPING"), "asleep");
}

#[test]
fn the_token_reaches_no_other_host_before_or_after_a_redirect() {
    let moved = Space::new(|_| complete(FULL));
    let target = moved.url.clone();
    let old = Space::with(move |path, _| Some(Redirect::temporary(&format!("{target}{path}")).into_response()));
    assert_from_space(&ask(&old));
    assert_from_space(&ask_through_hub(&old, "owner/RUNNING"));
    for space in [old, moved] {
        assert!(
            space
                .requests
                .lock()
                .unwrap()
                .iter()
                .all(|request| !request.contains(TOKEN) && !request.contains("authorization"))
        );
    }
}
