//! The HTTP API, its guards, and how the server starts and stops.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::http_server::{Server, ok, refusal, text};
use crate::support::{Sandbox, error_of, strings};

fn start() -> (Sandbox, Server) {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.command(), &[]);
    (sandbox, server)
}

fn ocean() -> Value {
    json!({"topic": "Ocean Life", "model_name": "dictionary", "seed": 42})
}

/// A good call to each kind of route that holds or changes the user's data.
fn private_calls(server: &Server) -> Vec<RequestBuilder> {
    let ping = |path| {
        let call = server.post(path, json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}));
        call.header("accept", "application/json, text/event-stream")
    };
    let mut calls = Vec::from(["/mcp", "/mcp/", "/gradio_api/mcp", "/gradio_api/mcp/"].map(ping));
    calls.extend(["/gradio_api/mcp/schema", "/api/lists", "/api/options"].map(|path| server.get(path)));
    calls.push(server.post("/api/generate", ocean()));
    calls.push(server.post("/api/lists/sea/words", json!({"words": ["reef"]})));
    calls.push(server.get("/api/lists/sea"));
    calls
}

fn public_calls(server: &Server) -> Vec<RequestBuilder> {
    ["/", "/page/main.js", "/health"].map(|path| server.get(path)).into()
}

#[tokio::test]
async fn a_generated_list_is_saved_and_served_as_json_and_as_game_text() {
    let (_sandbox, server) = start();
    let words = strings(&ok(server.post("/api/generate", ocean())).await["words"]);
    assert_eq!(words.len(), 75);

    let lists = ok(server.get("/api/lists")).await;
    let listed = ["name", "title", "counts", "playable", "problem"].map(|key| &lists["lists"][0][key]);
    assert_eq!(json!(listed), json!(["ocean_life", "Ocean Life", [25, 25, 25], true, null]));
    let list = ok(server.get("/api/lists/Ocean%20Life").header("accept", "application/json, text/plain, */*")).await;
    assert_eq!(strings(&list["words"]), words);
    assert!(list["difficulties"][&words[0]].is_number());
    for call in [
        server.get("/api/lists/ocean_life.txt"),
        server.get("/api/lists/ocean_life?format=text"),
        server.get("/api/lists/ocean_life").header("accept", "text/plain"),
    ] {
        assert_eq!(text(call, 200).await.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>(), words);
    }
}

#[tokio::test]
async fn a_stream_ends_with_the_same_list_or_with_the_error() {
    let (_sandbox, server) = start();
    let last_event = async |request| {
        let stream = text(server.post("/api/generate", request).header("accept", "text/event-stream"), 200).await;
        let (name, data) = stream.trim().rsplit("\n\n").next().unwrap().split_once("\ndata: ").unwrap();
        (name.to_owned(), serde_json::from_str::<Value>(data).unwrap())
    };
    let (name, streamed) = last_event(ocean()).await;
    assert_eq!(name, "event: result");
    assert_eq!(streamed["words"], ok(server.post("/api/generate", ocean())).await["words"]);
    let (name, failure) = last_event(json!({"topic": "Sea", "selected_file": "absent"})).await;
    assert_eq!(name, "event: error");
    assert!(failure["error"].as_str().unwrap().contains("absent"));
}

#[tokio::test]
async fn reviewed_words_are_saved_with_their_origin_and_can_be_edited() {
    let (sandbox, server) = start();
    let reviewed = |words| json!({"request": ocean(), "words": words, "metadata": {"model_used": "dictionary"}});
    let change = ok(server.post("/api/lists", reviewed(json!(["reef", "CORAL", "REEF"])))).await;
    assert_eq!(change["added"], json!(["REEF", "CORAL"]));
    let history = std::fs::read_to_string(sandbox.words_dir().join("history/ocean_life.jsonl")).unwrap();
    assert!(history.contains(r#""seed":42"#) && history.contains(r#""model":"dictionary""#), "{history}");
    assert!(refusal(server.post("/api/lists", reviewed(json!(["KELP", "HEROIN"]))), 400).await.contains("safety"));

    let path = "/api/lists/ocean_life/words";
    let change = ok(server.post(path, json!({"words": ["tide", "ox"]}))).await;
    assert_eq!((&change["added"], &change["skipped"][0]["text"]), (&json!(["TIDE"]), &json!("ox")));
    ok(server.request(Method::DELETE, path).json(&json!({"words": ["reef"]}))).await;
    assert_eq!(ok(server.get("/api/lists/ocean_life")).await["words"], json!(["CORAL", "TIDE"]));
}

#[tokio::test]
async fn a_topic_cannot_break_out_of_a_download_header() {
    let (_sandbox, server) = start();
    let export = json!({"topic": "a\"\r\nSet-Cookie: é", "format": "csv", "words": ["reef"]});
    let response = server.post("/api/export", export).send().await.unwrap();
    let disposition = response.headers()["content-disposition"].to_str().unwrap();
    assert!(disposition.ends_with(".csv\"") && disposition.matches('"').count() == 2, "{disposition}");
    assert!(response.text().await.unwrap().contains("REEF,4,"));
}

#[tokio::test]
async fn bad_input_gets_an_error_that_names_the_cause() {
    let (_sandbox, server) = start();
    let generate = |body| server.post("/api/generate", body);
    let too_many = vec!["word"; 2001];
    for (call, status, cause) in [
        (generate(json!({})), 400, "topic"),
        (generate(json!({"topic": " "})), 400, "blank"),
        (generate(json!({"topic": "Sea", "seed": -1})), 400, "seed"),
        (generate(json!({"topic": "Sea", "exclude": too_many})), 400, "2000"),
        (generate(json!(["Sea"])), 400, "JSON object"),
        (server.request(Method::POST, "/api/generate").body("{"), 400, "JSON object"),
        (server.post("/api/lists/sea/words", json!({"words": too_many})), 400, "2000"),
        (server.get("/api/lists/absent"), 404, "absent"),
        (server.get("/api/lists/sea?format=pdf"), 400, "crossword"),
        (server.get("/api/lists/%FF"), 400, "UTF-8"),
        (server.get("/nowhere"), 404, "nothing"),
        (generate(json!({"topic": "x".repeat(3 << 20)})), 413, "limit"),
        (server.post("/mcp", json!("x".repeat(3 << 20))), 413, "limit"),
    ] {
        let error = refusal(call, status).await;
        assert!(error.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn a_body_of_undeclared_length_has_the_same_limit() {
    let (_sandbox, server) = start();
    let chunks = futures_util::stream::iter((0..64).map(|_| std::io::Result::Ok(vec![b' '; 1 << 15])));
    refusal(server.request(Method::POST, "/api/generate").body(reqwest::Body::wrap_stream(chunks)), 413).await;
}

#[tokio::test]
async fn a_caller_can_name_only_catalog_models_and_lists_in_the_folder() {
    let (sandbox, server) = start();
    let outside = sandbox.path().join("outside.txt");
    std::fs::write(&outside, "SECRET\n").unwrap();
    for (argument, value) in [
        ("model_name", json!("someone/other-model")),
        ("model_name", json!(sandbox.path())),
        ("selected_file", json!(outside)),
        ("selected_file", json!("../outside.txt")),
        ("selected_file", json!("outside.txt")),
    ] {
        let mut request = ocean();
        request[argument] = value;
        refusal(server.post("/api/generate", request), 400).await;
    }
    refusal(server.get("/api/lists/..%2Foutside.txt"), 400).await;
    refusal(server.post("/api/lists/..%2Foutside/words", json!({"words": ["reef"]})), 400).await;
    assert_eq!(std::fs::read_to_string(outside).unwrap(), "SECRET\n");
}

#[tokio::test]
async fn host_and_origin_are_checked_on_every_route() {
    let sandbox = Sandbox::new();
    let options = ["--allow-host", "words.test", "--allow-origin", "https://game.test"];
    let server = Server::start(&mut sandbox.command(), &options);
    let own = format!("http://{}", server.address);
    for (header, value, status) in [
        ("host", "other.test", 403),
        ("origin", "https://other.test", 403),
        ("origin", "null", 403),
        ("host", "words.test:80", 200),
        ("origin", "https://game.test", 200),
        ("origin", &own, 200),
    ] {
        for call in private_calls(&server).into_iter().chain(public_calls(&server)) {
            text(call.header(header, value), status).await;
        }
    }
}

#[tokio::test]
async fn the_token_guards_all_but_the_page_and_the_health_probe() {
    let sandbox = Sandbox::new();
    let server = Server::start(sandbox.command().env("WRDLER_TOKEN", "open-sesame"), &[]);
    assert!(!server.greeting.contains("open-sesame"));
    for (credentials, status) in
        [("", 401), ("Bearer open", 401), ("Basic open-sesame", 401), ("bearer open-sesame", 200)]
    {
        for call in private_calls(&server) {
            text(if credentials.is_empty() { call } else { call.header("authorization", credentials) }, status).await;
        }
    }
    for call in public_calls(&server) {
        text(call, 200).await;
    }
}

#[tokio::test]
async fn an_allowed_origin_passes_preflight_without_the_token_and_can_read_a_refusal() {
    let sandbox = Sandbox::new();
    let server =
        Server::start(sandbox.command().env("WRDLER_TOKEN", "secret"), &["--allow-origin", "https://game.test"]);
    let preflight = server.request(Method::OPTIONS, "/api/generate").header("access-control-request-method", "POST");
    for (call, status) in [(preflight, 200), (server.get("/api/lists"), 401)] {
        let response = call.header("origin", "https://game.test").send().await.unwrap();
        assert_eq!(response.status(), status);
        assert_eq!(response.headers()["access-control-allow-origin"], "https://game.test");
    }
}

#[test]
fn the_greeting_gives_the_mode_the_tools_and_the_real_port() {
    let (sandbox, local) = start();
    assert!(!local.address.ends_with(":0"));
    for part in ["local mode", "generate_ai_words,", &format!("http://{}/mcp", local.address)] {
        assert!(local.greeting.contains(part), "{}", local.greeting);
    }
    let remote = Server::start(sandbox.command().env("USE_HF_WORDS", "true"), &[]);
    assert!(remote.greeting.contains("USE_HF_WORDS is true") && !remote.greeting.contains("generate_ai_words,"));
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let (sandbox, server) = start();
    let error = |arguments: &[&str], code| error_of(sandbox.command().arg("serve").args(arguments), code);
    assert!(error(&["--http", &server.address], 1).contains("already in use"));
    assert!(error(&["--http", "0.0.0.0:0"], 1).contains("WRDLER_TOKEN"));
    assert!(error(&["--http", "0", "--allow-origin", "*"], 2).contains("wildcard"));
    assert!(error(&["--allow-host", "words.test"], 2).contains("--http"));
}

#[cfg(unix)]
#[test]
fn a_signal_lets_the_call_in_progress_finish() {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    for signal in ["-TERM", "-INT"] {
        let (_sandbox, mut server) = start();
        let (_idle, mut call) =
            (TcpStream::connect(&server.address).unwrap(), TcpStream::connect(&server.address).unwrap());
        let body = ocean().to_string();
        let head = "POST /api/generate HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue";
        write!(call, "{head}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
        call.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

        let kill = format!("kill {signal} {}", server.process.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        while TcpStream::connect(&server.address).is_ok() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        call.write_all(body.as_bytes()).unwrap();
        let answer = std::io::read_to_string(call).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200") && answer.contains("difficulties"), "{answer}");
        assert!(server.process.wait().unwrap().success());
    }
}
