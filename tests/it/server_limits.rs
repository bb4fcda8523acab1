//! Servers under bad input, too many callers and a held lock.

use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::http_server::{Server, ok};
use crate::mcp_client::Client;
use crate::support::{Sandbox, error_of};

fn send_call(client: &mut Client, tool: &str, arguments: Value) -> u64 {
    client.send("tools/call", json!({"name": tool, "arguments": arguments}))
}

#[test]
fn every_broken_line_is_answered_with_its_id_where_it_has_one() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&mut sandbox.command());
    let params = |topic: &str| format!(r#""params":{{"name":"generate_ai_words","arguments":{{"topic":"{topic}"}}}}"#);
    let id_first = |topic: &str| format!(r#"{{"jsonrpc":"2.0","id":"a","method":"tools/call",{}}}"#, params(topic));
    let id_last = |topic: &str| format!(r#"{{"method":"tools/call",{},"jsonrpc":"2.0","id":77}}"#, params(topic));
    for (line, id, code, cause) in [
        ("this is not JSON".to_owned(), Value::Null, -32700, "not valid JSON"),
        (id_first(r"Cats \ud83d"), json!("a"), -32700, "not valid JSON"),
        (id_last(r"Cats \ud83d"), json!(77), -32700, "not valid JSON"),
        (r#"{"jsonrpc":"2.0","id":78,"method":"#.to_owned(), json!(78), -32700, "not valid JSON"),
        (r#"{"id":79}"#.to_owned(), json!(79), -32600, "JSON-RPC"),
        ("{}".to_owned(), Value::Null, -32600, "JSON-RPC"),
        (id_last(&"x".repeat(2 << 20)), json!(77), -32600, "1048576 bytes"),
        (id_first(&"x".repeat(33 << 20)), json!("a"), -32600, "1048576 bytes"),
    ] {
        client.write_line(&line);
        let answer = client.wait_for(|_| true);
        assert_eq!((&answer["id"], &answer["error"]["code"]), (&id, &json!(code)), "{answer}");
        assert!(answer["error"]["message"].as_str().unwrap().contains(cause), "{answer}");
    }
    client.write_line("\r");
    client.notify("notifications/cancelled", json!("not its parameters"));
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
    assert!(client.hang_up().success() && client.unread().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_pipelined_calls_are_answered_by_a_few_threads() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let sandbox = Sandbox::new();
    let mut command = sandbox.command();
    command.arg("serve").env("TOKIO_WORKER_THREADS", "2").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let mut send = |id: usize, method: &str, params: Value| {
        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        writeln!(server.stdin.as_mut().unwrap(), "{message}").unwrap();
    };
    let client = json!({"name": "test", "version": "1"});
    send(0, "initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
    for id in 1..=1000 {
        send(id, "tools/call", json!({"name": "add_words", "arguments": {"name": "sea", "words": ["reef"]}}));
    }
    for answer in BufReader::new(server.stdout.as_mut().unwrap()).lines().skip(1).take(1000).map(Result::unwrap) {
        assert!(answer.contains(r#""isError":false"#), "{answer}");
    }
    // A thread that has finished its work stays for ten seconds more.
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.id())).unwrap().count();
    assert!(server.wait().unwrap().success());
    assert!(threads < 40, "{threads}");
}

#[test]
fn calls_that_save_nothing_pass_those_that_wait_for_a_held_lock() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&mut sandbox.command());
    let request = |topic: &str, save: bool| json!({"topic": topic, "model_name": "dictionary", "save": save});
    client.generate(request("Winter", true)).unwrap();
    let lock = File::options().write(true).open(sandbox.words_dir().join(".lock")).unwrap();
    lock.lock().unwrap();

    let saves =
        ["Farm", "Beach", "Music"].map(|topic| send_call(&mut client, "generate_ai_words", request(topic, true)));
    let edits = [(); 40].map(|()| send_call(&mut client, "add_words", json!({"name": "sea", "words": ["reef"]})));
    client.generate(request("Weather", false)).unwrap();
    client.call("list_word_lists", json!({})).unwrap();

    // Had those two waited for the others to give up, nothing would now be saved.
    drop(lock);
    for id in saves {
        let list = client.wait_for(|answer| answer["id"] == id)["result"]["structuredContent"].take();
        assert!(list["metadata"]["list_name"].is_string(), "{}", list["warnings"]);
    }
    let edits = edits.map(|id| client.wait_for(|answer| answer["id"] == id)["result"].take());
    let (made, refused): (Vec<_>, Vec<_>) = edits.iter().partition(|result| result["isError"] == false);
    assert!(!made.is_empty() && refused.iter().all(|result| result.to_string().contains("try again")), "{edits:?}");
}

fn half_sent(server: &Server) -> TcpStream {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    stream.write_all(b"GET /health HTTP/1.1\r\nHost: local").unwrap();
    // Turns a hang into a failure.
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream
}

#[test]
fn half_sent_headers_are_not_waited_for_without_end() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.command(), &[]);
    half_sent(&server).read_to_end(&mut Vec::new()).unwrap();
}

#[tokio::test]
async fn a_full_server_closes_connections_that_ask_nothing_to_make_room() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.command(), &[]);
    let mut crowd: Vec<TcpStream> = (0..140).map(|_| half_sent(&server)).collect();
    assert_eq!(ok(server.get("/health")).await["status"], "ok");
    let is_closed = |stream: &mut TcpStream| {
        stream.set_nonblocking(true).unwrap();
        !stream.read(&mut [0]).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
    };
    let closed = crowd.iter_mut().map(is_closed).filter(|&closed| closed).count();
    assert!(closed > 140 - 128, "{closed}");
}

#[test]
fn a_bad_argument_cannot_drive_the_terminal() {
    const BAD: &str = "\u{1b}]0;title\u{7}\u{9b}2J\nforged";
    let flag = format!("--{BAD}");
    for arguments in [
        &["generate", "Farm", "--level", BAD][..],
        &["generate", "Farm", "--seed", BAD],
        &["generate", "Farm", "--lengths", BAD],
        &["generate", "Farm", &flag],
        &["doctor", BAD],
        &["serve", "--http", "--allow-origin", BAD],
        &["serve", "--http", "--allow-host", BAD],
        &["--color", BAD],
        &[BAD],
    ] {
        // As on a terminal, where nothing strips the escapes.
        let message =
            error_of(Sandbox::new().command().env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").args(arguments), 2);
        assert!(message.contains("]0;title"), "{message:?}");
        assert!(!["\u{1b}]", "\u{7}", "\u{9b}", "\nforged"].iter().any(|part| message.contains(part)), "{message:?}");
    }
}
