//! What MCP callers get while a model is still downloading.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::mcp_client::Client;
use crate::support::{Sandbox, strings};

const MODEL: &str = "test/slow";
const QUARTER: [u8; 1 << 20] = [7; 1 << 20];

/// A hub that sends a quarter of a file of junk, and the rest only once it is released.
#[derive(Default)]
struct StallingHub {
    downloads: AtomicUsize,
    released: AtomicBool,
}

impl StallingHub {
    fn answer(&self, mut stream: &TcpStream) -> std::io::Result<()> {
        let head: Vec<String> =
            BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some(request) = head.first().filter(|request| request.contains(".gguf")) else {
            return write!(stream, "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
        };
        let (commit, size) = ("c".repeat(40), 4 * QUARTER.len());
        write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nETag: \"junk\"\r\n")?;
        write!(stream, "X-Repo-Commit: {commit}\r\nContent-Length: {size}\r\n\r\n")?;
        if request.starts_with("GET") {
            self.downloads.fetch_add(1, Ordering::SeqCst);
            stream.write_all(&QUARTER)?;
            while !self.released.load(Ordering::SeqCst) {
                std::thread::sleep(Duration::from_millis(20));
            }
            stream.write_all(&QUARTER.repeat(3))?;
        }
        Ok(())
    }
}

/// A server whose default model comes from a stalling hub.
fn start(sandbox: &Sandbox) -> (Client, Arc<StallingHub>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let hub = Arc::new(StallingHub::default());
    let serving = hub.clone();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let hub = serving.clone();
            std::thread::spawn(move || hub.answer(&stream));
        }
    });

    let catalog = sandbox.path().join("models.toml");
    let model = format!("[[model]]\nname = '{MODEL}'\nfiles = [{{ path = 'model.gguf' }}]");
    std::fs::write(&catalog, format!("version = 1\nchain = ['{MODEL}', 'dictionary']\n{model}")).unwrap();
    let mut command = sandbox.command();
    command.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", endpoint).env("WRDLER_MODELS", catalog);
    (Client::start(command.env("HF_HUB_DOWNLOAD_TIMEOUT", "300")), hub)
}

/// Starts a call, and returns its id once its progress shows that the download has stalled.
fn call_until_stalled(client: &mut Client) -> u64 {
    let arguments = json!({"topic": "Farm", "model_name": MODEL});
    let id = client.send(
        "tools/call",
        json!({"name": "generate_ai_words", "arguments": arguments, "_meta": {"progressToken": "t"}}),
    );
    client.wait_for(|message| message["params"]["message"] == format!("downloading {MODEL} (25%)"));
    id
}

#[test]
fn the_dictionary_stands_in_unsaved_for_the_default_model() {
    let sandbox = Sandbox::new();
    let (mut client, hub) = start(&sandbox);
    let mut lists = (0..100).map(|_| client.generate(json!({"topic": "Farm"})).unwrap());
    let list = lists.find(|list| list["warnings"].to_string().contains("25%")).expect("a warning should say how far");

    assert_eq!(strings(&list["words"]).len(), 75);
    assert_eq!([&list["metadata"]["source"], &list["metadata"]["new_words_saved"]], ["dictionary", "0"]);
    assert!(list["warnings"][0].as_str().unwrap().contains("not saved"));
    assert!(!sandbox.words_dir().join("farm.txt").exists());
    assert_eq!(hub.downloads.load(Ordering::SeqCst), 1);
}

#[test]
fn a_named_model_asks_for_another_call_and_its_download_carries_on() {
    let sandbox = Sandbox::new();
    let (mut client, hub) = start(&sandbox);
    let arguments = json!({"topic": "Farm", "model_name": MODEL});
    let error = client.generate(arguments.clone()).unwrap_err();
    assert!(error.contains("25%") && error.contains("call again"), "{error}");

    hub.released.store(true, Ordering::SeqCst);
    let error = client.generate_when_ready(&arguments).unwrap_err();
    assert!(error.contains("GGUF"), "the junk should have been read to its end and refused: {error}");
    assert_eq!(hub.downloads.load(Ordering::SeqCst), 1);
}

#[test]
fn other_calls_pass_a_waiting_one_which_can_be_cancelled() {
    let sandbox = Sandbox::new();
    let (mut client, hub) = start(&sandbox);
    let id = call_until_stalled(&mut client);

    let list = client.generate(json!({"topic": "Beach", "model_name": "dictionary"})).unwrap();
    assert_eq!(list["metadata"]["new_words_saved"], "75");
    client.notify("notifications/cancelled", json!({"requestId": id}));
    assert_eq!(client.call("list_word_lists", json!({})).unwrap()["lists"][0]["name"], "beach");

    // Had the first call still been waiting, the end of the download would answer it too.
    hub.released.store(true, Ordering::SeqCst);
    client.generate_when_ready(&json!({"topic": "Farm", "model_name": MODEL})).unwrap_err();
    client.hang_up();
    assert_eq!(client.unread().iter().find(|message| message["id"] == id), None);
}

#[test]
fn the_server_exits_in_the_middle_of_a_call_when_stdin_closes() {
    let sandbox = Sandbox::new();
    let (mut client, _hub) = start(&sandbox);
    let id = call_until_stalled(&mut client);
    assert!(client.hang_up().success());
    assert!(client.unread().iter().all(|message| message["id"] != id), "it should not have waited for the call");
}
