//! Meanings, UK spelling and things to hand out.

use std::fs;

use serde_json::json;

use crate::http_server::{Server, ok, refusal, text};
use crate::lists::{lists, played, read, shown};
use crate::mcp_client::Client;
use crate::support::{Sandbox, error_of, json_of, stdout_of};

#[test]
fn words_of_any_length_are_saved_and_the_title_picks_their_senses() {
    let sandbox = Sandbox::new();
    for name in ["Rivers", "Money"] {
        stdout_of(&mut lists(&sandbox, &["add", name, "vocabulary,bank,eel"]));
    }
    let (rivers, money) = (shown(&sandbox, "rivers"), shown(&sandbox, "money"));
    assert_eq!([&rivers["words"], &rivers["skipped"]], [&json!(["VOCABULARY", "BANK", "EEL"]), &json!([])]);
    assert!(
        rivers["clues"]["BANK"].to_string().contains("river") && money["clues"]["BANK"].to_string().contains("money")
    );
    let rows = stdout_of(&mut lists(&sandbox, &["show", "money", "--clues"]));
    assert_eq!(rows.lines().nth(1).unwrap(), format!("BANK\t{}", money["clues"]["BANK"].as_str().unwrap()));
}

#[test]
fn a_persons_clue_is_kept_with_the_list_until_it_is_cleared() {
    let sandbox = Sandbox::new();
    let run = |args: &[&str]| stdout_of(&mut lists(&sandbox, args));
    run(&["add", "Sea", "wave", "--clue", "kelp==Tall, \"brown\"\nCORAL # café"]);
    run(&["rename", "Sea", "Ocean"]);
    let clue = "=Tall, \"brown\" CORAL # café";
    assert!(read(&sandbox, "ocean.txt").ends_with(&format!("WAVE\nKELP # clue: {clue}\n")));
    assert_eq!(played(&sandbox, "ocean.txt"), ["WAVE", "KELP"]);
    assert_eq!(shown(&sandbox, "ocean")["clues"]["KELP"], clue);
    assert!(run(&["export", "ocean", "-f", "csv"]).ends_with(",\"'=Tall, \"\"brown\"\" CORAL # café\"\r\n"));

    let long = format!("kelp={}", "x".repeat(251));
    assert!(error_of(&mut lists(&sandbox, &["add", "ocean", "--clue", &long]), 1).contains("the limit is 250"));
    run(&["add", "ocean", "--clue", "kelp="]);
    assert!(shown(&sandbox, "ocean")["clues"]["KELP"].to_string().contains("sea"));
}

#[test]
fn every_door_gives_the_same_worksheet() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&mut sandbox.command());
    let words = json!({"name": "Farm", "words": "hen, barn, zorple", "clues": r#"{"Daisy": "Our <b>oldest</b> cow"}"#});
    assert_eq!(client.call("add_words", words).unwrap()["clued"], json!(["DAISY"]));
    let sheet = stdout_of(&mut lists(&sandbox, &["export", "farm", "--format", "worksheet", "--seed", "7"]));
    assert!(sheet.contains("Our &lt;b&gt;oldest"));

    let wanted = json!({"name": "farm", "format": "Worksheet", "seed": "7", "save": true});
    let export = client.call("export_word_list", wanted).unwrap();
    assert!(export["text"] == sheet && export["warnings"].to_string().contains("ZORPLE"));
    assert_eq!(fs::read_to_string(export["path"].as_str().unwrap()).unwrap(), sheet);

    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let server = Server::start(&mut sandbox.command(), &[]);
        let response = server.get("/api/lists/farm?format=worksheet&seed=7").send().await.unwrap();
        assert_eq!(response.headers()["wrdler-warning"], export["warnings"][0].as_str().unwrap());
        assert_eq!(response.text().await.unwrap(), sheet);
        let list = ok(server.get("/api/lists/farm")).await;
        let unsaved = json!({"topic": "Farm", "format": "worksheet", "seed": 7, "words": list["words"], "clues": list["own_clues"]});
        assert_eq!(text(server.post("/api/export", unsaved), 200).await, sheet);
        assert!(refusal(server.get("/api/lists/farm?format=worksheet&seed=x"), 400).await.contains("seed"));
    });
}

#[tokio::test]
async fn a_british_list_keeps_british_clues() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.command(), &[]);
    let body = json!({"request": {"topic": "Weather", "spelling": "uk", "count": 1}, "words": ["amber"]});
    assert!(ok(server.post("/api/lists", body)).await["list"]["clues"]["AMBER"].to_string().contains("colour"));
    let cards = |options: &[&str]| stdout_of(lists(&sandbox, &["export", "weather", "-f", "anki"]).args(options));
    assert!(cards(&[]).contains("colour") && cards(&["--spelling", "us"]).contains("color"));
}

#[test]
fn a_persons_clue_wins_in_a_generation_and_outlives_a_replace() {
    let sandbox = Sandbox::new();
    stdout_of(&mut lists(&sandbox, &["add", "Farm", "--clue", "barn=Where we had the party"]));
    for option in ["--no-save", "--replace"] {
        let options = ["generate", "Farm", "-m", "dictionary", "-i", "barn", "--clues", "--json", option];
        assert_eq!(json_of(sandbox.command().args(options))["clues"]["BARN"], "Where we had the party");
    }
    assert_eq!(shown(&sandbox, "farm")["own_clues"], json!({"BARN": "Where we had the party"}));
}
