//! What MCP callers get while a model is still downloading.

use serde_json::json;

use crate::loopback_hub::{Fault, LoopbackHub};
use crate::mcp_client::Client;
use crate::support::{Sandbox, strings};

const MODEL: &str = "test/slow";
const QUARTER: usize = 1 << 20;

/// A server whose default model is a file of junk, of which the hub sends a quarter until it is released.
fn start(sandbox: &Sandbox) -> (Client, LoopbackHub) {
    let hub = LoopbackHub::new(&[("model.gguf", &vec![7; 4 * QUARTER])]);
    hub.state().faults.push_back(Fault::Hold(QUARTER));
    let catalog = sandbox.path().join("models.toml");
    let model = format!("[[model]]\nname = '{MODEL}'\nfiles = [{{ path = 'model.gguf' }}]");
    std::fs::write(&catalog, format!("version = 1\nchain = ['{MODEL}', 'dictionary']\n{model}")).unwrap();
    (Client::start(hub.command(sandbox).env("WRDLER_MODELS", catalog).env("HF_HUB_DOWNLOAD_TIMEOUT", "300")), hub)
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
    assert_eq!(hub.state().transfers, [0]);
}

#[test]
fn a_named_model_asks_for_another_call_and_its_download_carries_on() {
    let sandbox = Sandbox::new();
    let (mut client, hub) = start(&sandbox);
    let arguments = json!({"topic": "Farm", "model_name": MODEL});
    let error = client.generate(arguments.clone()).unwrap_err();
    assert!(error.contains("25%") && error.contains("call again"), "{error}");

    hub.release();
    let error = client.generate_when_ready(&arguments).unwrap_err();
    assert!(error.contains("damaged"), "the junk should have been read to its end and refused: {error}");
    assert_eq!(hub.state().transfers, [0]);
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
    hub.release();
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
    let answers = client.unread().into_iter().filter(|message| message["id"] == id);
    for answer in answers {
        assert_eq!(answer["result"]["content"][0]["text"], "the call was cancelled", "it should not have waited");
    }
}
