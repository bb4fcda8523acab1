//! `wrdler serve` on stdio.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::mcp_client::Client;
use crate::support::{SMALL_MODEL, Sandbox, json_of, strings};

fn tool_names(client: &mut Client) -> Vec<String> {
    let tools = client.request("tools/list", json!({}));
    strings(&tools["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect())
}

#[test]
fn a_real_model_gives_the_same_words_as_on_the_command_line() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&mut sandbox.online_command());
    let list =
        client.generate_when_ready(&json!({"topic": "Ocean Life", "model_name": SMALL_MODEL, "seed": 42})).unwrap();
    let words = strings(&list["words"]);
    assert!(words.iter().map(String::len).eq([4, 5, 6].into_iter().flat_map(|length| [length; 25])));
    let metadata = &list["metadata"];
    assert_eq!(
        [&metadata["source"], &metadata["model_used"], &metadata["new_words_saved"]],
        ["model", SMALL_MODEL, "75"]
    );
    let file = fs::read_to_string(sandbox.words_dir().join("ocean_life.txt")).unwrap();
    assert!(words.iter().all(|word| file.lines().any(|line| line.split(' ').next() == Some(word))));

    let arguments = ["generate", "ocean  life", "--model", SMALL_MODEL, "--seed", "42", "--json"];
    assert_eq!(json_of(sandbox.online_command().args(arguments))["words"], list["words"]);

    let other = client.generate(json!({"topic": "Ocean Life", "model_name": SMALL_MODEL, "seed": 43})).unwrap();
    assert!(strings(&other["words"]).iter().any(|word| !words.contains(word)));
}

#[test]
fn every_argument_reaches_the_generator_even_as_text() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&mut sandbox.command());
    let list = client.generate(json!({
        "topic": "Farm", "model_name": "Dictionary", "seed": "42", "use_dictionary_filter": "True", "selected_file": "null",
        "effort": "", "words_per_length": "10", "level": "easy", "audience": "kids", "proper_nouns": "0",
        "include": "[\"piano\"]", "exclude": "barn, sheep", "exclude_saved": null, "save": "False",
    }));
    let options = "generate Farm --model dictionary --seed 42 --per-length 10 --level easy --audience kids \
                   --no-proper-nouns --include piano --exclude barn,sheep --no-save --json";
    assert_eq!(list.unwrap(), json_of(sandbox.command().args(options.split_whitespace())));
    assert!(!sandbox.words_dir().join("farm.txt").exists());
}

#[test]
fn bad_input_is_an_error_that_names_the_cause_and_the_server_lives_on() {
    let sandbox = Sandbox::new();
    let outside = sandbox.path().join("outside.txt");
    fs::write(&outside, "PIANO\n").unwrap();
    fs::create_dir_all(sandbox.path().join("my/model")).unwrap();
    let mut client = Client::start(&mut sandbox.command());
    for (name, value, cause) in [
        ("topic", json!(" "), "blank"),
        ("topic", json!("a".repeat(201)), "too long"),
        ("seed", json!(-1), "seed"),
        ("sed", json!(1), "\"sed\""),
        ("model_name", json!("gpt"), "unknown model \"gpt\""),
        ("model_name", json!(sandbox.path()), "path"),
        ("model_name", json!("my/model"), "path"),
        ("model_name", json!("../model"), "path"),
        ("model_name", json!(SMALL_MODEL), "HF_HUB_OFFLINE"),
        ("selected_file", json!(outside), "selected_file"),
        ("selected_file", json!("../outside.txt"), "selected_file"),
        ("selected_file", json!("outside.txt"), "selected_file"),
    ] {
        let mut arguments = json!({"topic": "Farm", "model_name": "dictionary"});
        arguments[name] = value;
        let error = client.generate(arguments).unwrap_err();
        assert!(error.contains(cause), "{name}: {error}");
    }
    client.write_line("this is not JSON");
    assert_eq!(client.request("tools/call", json!({"name": "nothing"}))["error"]["code"], -32602);
    assert_eq!(client.call("list_word_lists", json!({})).unwrap(), json!({"lists": []}));
}

#[test]
fn a_failed_save_still_returns_the_words() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.words_dir(), "a file where the folder should be").unwrap();
    let list =
        Client::start(&mut sandbox.command()).generate(json!({"topic": "Farm", "model_name": "dictionary"})).unwrap();
    assert_eq!((strings(&list["words"]).len(), &list["metadata"]["new_words_saved"]), (75, &json!("0")));
    assert!(list["warnings"].to_string().contains("save"), "{}", list["warnings"]);
}

#[test]
fn the_generator_is_registered_only_in_local_mode() {
    let sandbox = Sandbox::new();
    let mut local = Client::start(sandbox.command().env("USE_HF_WORDS", "False"));
    assert_eq!(local.info["serverInfo"]["name"], "wrdler");
    let all = tool_names(&mut local);
    assert_eq!(all[0], "generate_ai_words");

    let mut remote = Client::start(sandbox.command().env("USE_HF_WORDS", "TRUE"));
    assert_eq!(tool_names(&mut remote), all[1..]);
    let answer = remote.request("tools/call", json!({"name": "generate_ai_words", "arguments": {"topic": "Farm"}}));
    assert!(answer["error"]["message"].as_str().unwrap().contains("USE_HF_WORDS"), "{answer}");
}

#[test]
fn a_list_named_by_hand_is_a_resource_and_makes_a_worksheet() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.words_dir()).unwrap();
    fs::write(sandbox.words_dir().join("Week #1.txt"), "# mine\nreef\nWHALE\n").unwrap();
    let mut client = Client::start(&mut sandbox.command());

    let uri = client.request("resources/list", json!({}))["result"]["resources"][0]["uri"].take();
    assert_eq!(uri, "wrdler://lists/Week%20%231");
    let text = client.request("resources/read", json!({"uri": uri}))["result"]["contents"][0]["text"].take();
    assert!(text.as_str().unwrap().ends_with("REEF\nWHALE\n"), "{text}");
    for uri in ["wrdler://lists/missing", "wrdler://lists/..%2Fwords%2FWeek%20%231", "other://Week"] {
        assert!(client.request("resources/read", json!({"uri": uri}))["error"].is_object(), "{uri}");
    }

    let prompt =
        client.request("prompts/get", json!({"name": "worksheet", "arguments": {"name": "Week #1", "age": "7"}}));
    let text = prompt["result"]["messages"][0]["content"]["text"].as_str().unwrap();
    assert!(["the 2 words", "\"7\"", "REEF", "WHALE"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn two_servers_on_one_folder_lose_no_word() {
    let sandbox = Sandbox::new();
    let mut clients = [(); 2].map(|()| Client::start(&mut sandbox.command()));
    let words: Vec<String> = ('A'..='T').map(|letter| format!("ZQZ{letter}")).collect();
    let add = |word| json!({"name": "add_words", "arguments": {"name": "shared", "words": word}});
    let ids: Vec<u64> =
        words.iter().enumerate().map(|(n, word)| clients[n % 2].send("tools/call", add(word))).collect();
    for (n, id) in ids.into_iter().enumerate() {
        clients[n % 2].wait_for(|message| message["id"] == id);
    }
    let mut saved = strings(&clients[0].call("read_word_list", json!({"name": "shared"})).unwrap()["words"]);
    saved.sort();
    assert_eq!(saved, words);
}

#[test]
fn a_check_gives_a_verdict_for_each_word_and_a_reason_for_the_rest() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&mut sandbox.command());
    let checked = client.call("check_words", json!({"words": "queen, vodka, r2d2", "audience": "kids"})).unwrap();
    let verdicts =
        checked["words"].as_array().unwrap().iter().map(|verdict| json!([verdict["word"], verdict["allowed"]]));
    assert_eq!(verdicts.collect::<Value>(), json!([["QUEEN", true], ["VODKA", false]]));
    assert_eq!(checked["skipped"][0]["text"], "r2d2");
}

#[test]
fn a_server_whose_client_never_spoke_exits_cleanly_with_nothing_on_stdout() {
    let output = Sandbox::new().command().arg("serve").stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
}
