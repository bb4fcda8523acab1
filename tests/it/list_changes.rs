//! Filler, titles, rename, delete, replace and undo.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use crate::http_server::{Server, ok, refusal, text};
use crate::lists::{lists, made_up, played, read, shown, write};
use crate::mcp_client::Client;
use crate::support::{Sandbox, error_of, json_of, stdout_of, strings};

fn generate(sandbox: &Sandbox, topic: &str, options: &[&str]) -> Value {
    json_of(sandbox.command().args(["generate", topic, "-m", "dictionary", "-s", "1", "--json"]).args(options))
}

fn change(sandbox: &Sandbox, args: &[&str]) -> Value {
    json_of(lists(sandbox, args).arg("--json"))
}

fn column(sandbox: &Sandbox, key: &str) -> Value {
    change(sandbox, &[]).as_array().unwrap().iter().map(|list| list[key].clone()).collect()
}

fn start() -> (Sandbox, Server) {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.command(), &[]);
    (sandbox, server)
}

/// Saves chosen words as a generation's. Those in lowercase are filler.
async fn save(server: &Server, request: Value, words: &str) -> Value {
    let words: Vec<&str> = words.split(' ').collect();
    let filler: Vec<_> = words.iter().filter(|word| word.contains(char::is_lowercase)).collect();
    ok(server.post("/api/lists", json!({"request": request, "words": words, "filler": filler}))).await
}

#[tokio::test]
async fn filler_only_reaches_the_quota_and_gives_way_from_the_last() {
    let (sandbox, server) = start();
    let request = || json!({"topic": "Sea", "words_per_length": 3});
    let first = save(&server, request(), "WAVE barn desk lamp CORAL zebra").await;
    assert_eq!(first["list"]["filler"], json!(["BARN", "DESK", "ZEBRA"]));
    assert!(read(&sandbox, "sea.txt").ends_with("WAVE\nBARN # filler\nDESK # filler\nCORAL\nZEBRA # filler\n"));

    let second = save(&server, request(), "REEF sofa WHALE").await;
    assert_eq!([&second["added"], &second["removed"]], [&json!(["REEF", "WHALE"]), &json!(["DESK"])]);
    assert_eq!(change(&sandbox, &["add", "sea", "zebra,shark,squid"])["removed"], json!([]));
    assert_eq!(change(&sandbox, &["add", "sea", "tide"])["removed"], json!(["BARN"]));
    // Filler that gave way was not removed by anyone, so it may come back as a good word.
    assert_eq!(save(&server, request(), "BARN").await["added"], json!(["BARN"]));
    assert_eq!(shown(&sandbox, "sea")["filler"], json!([]));
}

#[tokio::test]
async fn a_count_brings_no_quota_by_length_and_leaves_a_game_playable() {
    let (sandbox, server) = start();
    let request = |topic| json!({"topic": topic, "count": 3});
    save(&server, request("Plants"), "PHOTOSYNTHESIS SAP desk").await;
    let list = save(&server, request("Plants"), "CHLOROPHYLL lamp").await["list"].take();
    assert_eq!(list["words"], json!(["PHOTOSYNTHESIS", "SAP", "CHLOROPHYLL"]));

    let game = stdout_of(&mut lists(&sandbox, &["show", "general"]));
    let of = |length| game.lines().filter(move |word| word.len() == length).take(25);
    write(
        &sandbox,
        "sea.txt",
        [4, 5, 6].into_iter().flat_map(of).map(|word| format!("{word} # filler\n")).collect::<String>(),
    );
    let list = save(&server, request("Sea"), "OCTOPUS EEL PLANKTON").await["list"].take();
    assert_eq!([&list["total"], &list["playable"]], [&json!(78), &json!(true)]);
}

#[test]
fn many_runs_add_no_filler_and_one_more_mends_just_the_gaps() {
    let sandbox = Sandbox::new();
    let first = generate(&sandbox, "Insects", &[]);
    assert_eq!(shown(&sandbox, "Insects")["filler"], first["weak"]);
    let words = strings(&first["words"]);
    change(&sandbox, &["remove", "insects", &words[0], &words[74]]);
    assert_eq!(generate(&sandbox, "Insects", &[])["metadata"]["new_words_saved"], "2");
    assert_eq!(shown(&sandbox, "Insects")["counts"], json!([25, 25, 25]));

    generate(&sandbox, "Insects", &["--exclude-saved"]);
    generate(&sandbox, "Insects", &["--per-length", "40"]);
    let list = shown(&sandbox, "Insects");
    assert!(strings(&list["filler"]).iter().all(|word| list["counts"][word.len() - 4] == 25), "{list}");
    assert!(!strings(&list["words"]).contains(&words[0]) && list["playable"] == true);
}

#[tokio::test]
async fn a_list_of_over_four_fifths_filler_is_not_saved() {
    let (sandbox, server) = start();
    let nonsense = generate(&sandbox, "Xqzv Wrrpt", &[]);
    assert!(nonsense["warnings"].to_string().contains("not saved") && strings(&nonsense["words"]).len() == 75);
    let words = ["WAVE", "BARN", "DESK", "LAMP", "SOFA", "FORK"];
    let body = json!({"request": {"topic": "Sea"}, "words": words, "filler": words[1..]});
    assert!(refusal(server.post("/api/lists", body), 400).await.contains("5 of the 6"));
    assert_eq!(column(&sandbox, "name"), json!([]));
    save(&server, json!({"topic": "Sea"}), "WAVE barn desk lamp sofa").await;
}

#[test]
fn undo_walks_back_through_every_kind_of_change_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    write(&sandbox, "sea.txt", b"# caf\xe9\r\n1. wave - Rolls in\r\ncoral # pink\r\n");
    let folder = || {
        let files = fs::read_dir(sandbox.words_dir()).unwrap().map(|file| file.unwrap().path());
        let lists = files.filter(|path| path.extension().is_some_and(|ending| ending == "txt"));
        lists.map(|path| (fs::read(&path).unwrap(), path)).collect::<Vec<_>>()
    };
    let mut states = Vec::new();
    for (name, command) in [
        ("sea", "lists fix sea"),
        ("sea", "lists add sea kelp --clue wave=Breaks"),
        ("sea", "lists remove sea coral"),
        ("sea", "generate Ocean -m dictionary --save-as sea"),
        ("sea", "lists rename sea Mér"),
        ("Mér", "generate Farm -m dictionary --save-as Mér --replace"),
        ("Deep", "lists rename Mér Deep"),
        ("Deep", "lists delete Deep"),
        ("Deep", "lists add Deep abyss"),
    ] {
        states.push((name, folder()));
        stdout_of(sandbox.command().args(command.split(' ')));
    }
    for (name, state) in states.into_iter().rev() {
        assert_eq!(change(&sandbox, &["undo", name])["warnings"], json!([]));
        assert_eq!(folder(), state);
    }
    assert!(error_of(&mut lists(&sandbox, &["undo", "sea"]), 1).contains("no change"));
    assert!(error_of(&mut lists(&sandbox, &["undo", "absent"]), 1).contains("no list named"));
    assert_eq!(change(&sandbox, &["history", "sea"]).as_array().unwrap().len(), 18);
}

#[test]
fn undo_keeps_a_copy_of_later_edits_by_hand() {
    let sandbox = Sandbox::new();
    change(&sandbox, &["add", "sea", "wave"]);
    write(&sandbox, "sea.txt", "WAVE\nKELP # mine\n");
    let warning = strings(&change(&sandbox, &["undo", "sea"])["warnings"]).remove(0);
    assert_eq!(fs::read_to_string(warning.split_once("kept as ").unwrap().1).unwrap(), "WAVE\nKELP # mine\n");
}

#[tokio::test]
async fn a_removal_follows_a_rename_and_ends_with_its_list() {
    let (sandbox, server) = start();
    let offer_kelp = async |topic| save(&server, json!({"topic": topic}), "KELP").await["added"] == json!(["KELP"]);
    change(&sandbox, &["add", "sea", "wave,kelp"]);
    change(&sandbox, &["remove", "sea", "kelp"]);
    change(&sandbox, &["rename", "sea", "Ocean"]);
    assert!(!offer_kelp("Ocean").await && offer_kelp("Sea").await);
    assert!(error_of(&mut lists(&sandbox, &["rename", "ocean", "SEA"]), 1).contains("already a list"));
    assert!(error_of(&mut lists(&sandbox, &["undo", "ocean"]), 1).contains("undo that first"));

    change(&sandbox, &["delete", "ocean"]);
    assert!(offer_kelp("Ocean").await && save(&server, json!({"topic": "Ocean"}), "WAVE").await["changed"] == true);
    (0..3).for_each(|_| _ = change(&sandbox, &["undo", "ocean"]));
    assert_eq!(played(&sandbox, "ocean.txt"), ["WAVE"]);
    assert!(!offer_kelp("Ocean").await);
    fs::remove_file(sandbox.words_dir().join("ocean.txt")).unwrap();
    assert!(offer_kelp("Ocean").await);
}

#[test]
fn another_sense_is_one_call_that_leaves_one_file() {
    let sandbox = Sandbox::new();
    generate(&sandbox, "Metals", &["--save-as", "Mercúry"]);
    let planet = generate(&sandbox, "Planets", &["--save-as", "mercúry", "--replace"]);
    let list = shown(&sandbox, "Mercúry");
    assert_eq!(
        [&list["words"], &list["filler"], &list["topic"]],
        [&planet["words"], &planet["weak"], &json!("Planets")]
    );
    assert_eq!(column(&sandbox, "title"), json!(["Mercúry"]));
    let others = generate(&sandbox, "Planets", &["--save-as", "Mercúry", "--exclude-saved", "--no-save"]);
    assert!(strings(&others["words"]).iter().all(|word| !strings(&planet["words"]).contains(word)));
    assert!(
        error_of(sandbox.command().args(["generate", "Farm", "-m", "dictionary", "--save-as", "../x"]), 1)
            .contains("path")
    );
}

#[test]
fn a_name_and_a_topic_find_one_file_and_whoever_has_two_keeps_both() {
    let sandbox = Sandbox::new();
    let generate =
        |topic| generate(&sandbox, topic, &["-n", "1", "-i", "mars,alien,rocket"])["metadata"]["list_name"].take();
    assert_eq!(change(&sandbox, &["add", "Sci-Fi", "robot"])["name"], generate("Sci-Fi"));
    assert_eq!(generate("Hi-Tech"), change(&sandbox, &["add", "hi-tech", "robot"])["name"]);
    assert_eq!(column(&sandbox, "title"), json!(["Hi-Tech", "Sci-Fi"]));

    write(&sandbox, "sci_fi-96dee9f018.txt", "LASER\n");
    assert_eq!(shown(&sandbox, "Sci-Fi")["words"], json!(["LASER"]));
    change(&sandbox, &["rename", "sci-fi", "Robots"]);
    assert_eq!(shown(&sandbox, "Robots")["total"], 4);
}

#[tokio::test]
async fn a_list_holds_one_word_of_a_family() {
    let (sandbox, server) = start();
    save(&server, json!({"topic": "Art"}), "GRAY paint").await;
    assert_eq!(save(&server, json!({"topic": "Art"}), "GREY BRUSH painter").await["added"], json!(["BRUSH"]));
    assert!(error_of(&mut lists(&sandbox, &["add", "art", "grey"]), 1).contains("a form of GRAY"));

    fs::write(sandbox.path().join("art.txt"), "bake\nbaker\ngrey\n").unwrap();
    let imported = change(&sandbox, &["import", "art.txt"]);
    assert!(imported["added"] == json!(["BAKE", "BAKER"]) && imported["warnings"].to_string().contains("BAKER"));
}

#[test]
fn a_word_that_is_blocked_later_is_flagged_and_left_out_of_every_export() {
    let sandbox = Sandbox::new();
    change(&sandbox, &["add", "sea", "wave,shark,coral"]);
    write(&sandbox, "safety/block.txt", "shark\n");
    assert_eq!(column(&sandbox, "flagged"), json!([["SHARK"]]));
    assert!(error_of(&mut lists(&sandbox, &["show", "sea"]), 0).contains("SHARK"));
    for format in ["text", "json", "csv", "anki", "crossword", "worksheet"] {
        let export = || lists(&sandbox, &["export", "sea", "--format", format]);
        let file = stdout_of(&mut export());
        assert!(file.contains("CORAL") && !file.contains("SHARK") && error_of(&mut export(), 0).contains("SHARK"));
    }
}

#[tokio::test]
async fn a_page_can_add_or_replace_and_learns_what_the_list_then_holds() {
    let (_sandbox, server) = start();
    save(&server, json!({"topic": "Café"}), "WINE CAKE MILK").await;
    let added = save(&server, json!({"topic": "Café", "audience": "kids", "exclude": ["cake"]}), "MILK SOUP").await;
    assert!(added["list"]["total"] == 4 && added["warnings"].to_string().contains("still has WINE, CAKE"), "{added}");

    let request = json!({"topic": "Café", "audience": "kids", "replace": true});
    let body = json!({"request": request, "words": ["SOUP", "MILK"], "clues": {"soup": "Eat it with a spoon"}});
    let list = ok(server.post("/api/lists", body)).await["list"].take();
    assert_eq!(
        [&list["words"], &list["title"], &list["gaps"]],
        [&json!(["SOUP", "MILK"]), &json!("Café"), &json!([23, 25, 25])]
    );
    assert_eq!(list["own_clues"], json!({"SOUP": "Eat it with a spoon"}));

    let refused = ok(server.post("/api/lists/Café/words", json!({"words": ["beer", "sea lion"]}))).await;
    let reasons = refused["skipped"].to_string();
    assert!(
        refused["changed"] == false && reasons.contains("for kids") && reasons.contains("more than one"),
        "{refused}"
    );
    assert_eq!(save(&server, json!({"topic": "Café"}), "WINE").await["added"], json!([]));
    assert_eq!(ok(server.post("/api/lists/Café/undo", json!({}))).await["list"]["words"], added["list"]["words"]);
    assert_eq!(ok(server.post("/api/lists/Café/words", json!({"words": ["beer"]}))).await["added"], json!(["BEER"]));
}

#[tokio::test]
async fn a_page_can_fix_fill_rename_and_delete() {
    let (sandbox, server) = start();
    write(&sandbox, "farm.txt", "barn, sheep, cattle, plow\n");
    assert_eq!(ok(server.get("/api/lists/farm")).await["needs_fix"], true);
    assert_eq!(ok(server.request(Method::POST, "/api/lists/farm/fix")).await["list"]["needs_fix"], false);
    change(&sandbox, &["remove", "farm", "barn"]);
    let list = ok(server.post("/api/lists/farm/fill", json!({"model_name": "dictionary"}))).await["list"].take();
    assert!(list["counts"] == json!([25, 25, 25]) && !strings(&list["words"]).contains(&"BARN".into()), "{list}");

    let renamed = ok(server.post("/api/lists/farm/rename", json!({"new_name": "La Fermé"}))).await;
    assert_eq!([&renamed["list"]["title"], &renamed["list"]["words"]], [&json!("La Fermé"), &list["words"]]);
    let path = format!("/api/lists/{}", renamed["name"].as_str().unwrap());
    assert!(text(server.get(&format!("{path}?format=worksheet&seed=1")), 200).await.contains(">La Fermé</h1>"));
    assert_eq!(ok(server.request(Method::DELETE, &path)).await["list"], Value::Null);
    refusal(server.get(&path), 404).await;
    refusal(server.post(&format!("{path}/fill"), json!({})), 404).await;
    assert_eq!(ok(server.post(&format!("{path}/undo"), json!({}))).await["undone"], "delete");
}

#[test]
fn mcp_renames_deletes_and_undoes() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&mut sandbox.command());
    let mut call = |tool, arguments| client.call(tool, arguments).unwrap();
    call("add_words", json!({"name": "Sea", "words": "wave"}));
    assert_eq!(call("rename_word_list", json!({"name": "sea", "new_name": "The Deep"}))["name"], "the_deep");
    assert_eq!(call("delete_word_list", json!({"name": "The Deep"}))["removed"], json!(["WAVE"]));
    for undone in ["delete", "rename"] {
        assert_eq!(call("undo_word_list", json!({"name": "The Deep"}))["undone"], undone);
    }
    assert_eq!(call("read_word_list", json!({"name": "sea"}))["title"], "Sea");
}

#[test]
fn mcp_listings_come_a_page_at_a_time_and_can_be_searched() {
    let sandbox = Sandbox::new();
    let names: Vec<String> = made_up(0..200).iter().map(|name| name.to_lowercase()).collect();
    names.iter().for_each(|name| write(&sandbox, &format!("{name}.txt"), "WAVE\n"));
    change(&sandbox, &["add", "Café", "cake"]);
    let mut client = Client::start(&mut sandbox.command());
    let (mut cursors, mut sizes) = ([Value::Null, Value::Null], Vec::new());
    for _ in 0..3 {
        let tool = client.call("list_word_lists", json!({"cursor": cursors[0]})).unwrap();
        let resources = client.request("resources/list", json!({"cursor": cursors[1]}))["result"].take();
        assert_eq!(tool["lists"][0]["name"], resources["resources"][0]["name"]);
        sizes.push([&tool["lists"], &resources["resources"]].map(|page| page.as_array().unwrap().len()));
        cursors = [tool["next_cursor"].clone(), resources["nextCursor"].clone()];
    }
    assert_eq!((sizes, cursors), (vec![[100; 2], [100; 2], [1; 2]], [Value::Null, Value::Null]));
    let found = client.call("list_word_lists", json!({"search": "CAFÉ"})).unwrap();
    assert!(found["lists"][0]["title"] == "Café" && found["lists"][1].is_null());
}

#[test]
fn a_servers_caller_gets_the_built_in_general_list_and_no_file_from_the_working_directory() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path().join("general.txt"), "ZQZQ\n").unwrap();
    let mut client = Client::start(&mut sandbox.command());
    let [with_ending, without] = ["general.txt", "general"].map(|name| {
        let request = json!({"topic": "Xqzv", "model_name": "dictionary", "seed": 1, "selected_file": name});
        strings(&client.generate(request).unwrap()["words"])
    });
    assert!(with_ending == without && !without.contains(&"ZQZQ".into()));
}

#[test]
fn a_held_lock_delays_no_call_that_would_change_nothing() {
    let sandbox = Sandbox::new();
    generate(&sandbox, "Farm", &[]);
    let lock = fs::File::create(sandbox.words_dir().join(".lock")).unwrap();
    lock.lock().unwrap();
    // Had these waited, they would have given up with an error.
    assert_eq!(generate(&sandbox, "Farm", &[])["metadata"]["list_name"], "farm");
    assert_eq!(change(&sandbox, &["fix", "farm"])["changed"], false);
    assert!(error_of(&mut lists(&sandbox, &["delete", "absent"]), 1).contains("no list named"));
}

#[tokio::test]
async fn posted_text_cannot_forge_a_line_of_the_history() {
    let (sandbox, server) = start();
    let metadata = json!({"model_fingerprint": "x\n2020-01-01  remove\x1b[2J"});
    ok(server.post("/api/lists", json!({"request": {"topic": "Sea"}, "words": ["wave"], "metadata": metadata}))).await;
    let history = stdout_of(&mut lists(&sandbox, &["history", "sea"]));
    assert!(history.contains(r"x\n2020-01-01  remove\u{1b}[2J"), "{history}");
}
