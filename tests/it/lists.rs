//! The words folder: edits, history, and what survives rivals, kills and a full disk.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Sandbox, error_of, json_of, stdout_of, strings};

pub fn lists(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.command();
    command.arg("lists").args(args);
    command
}

pub fn shown(sandbox: &Sandbox, name: &str) -> Value {
    json_of(&mut lists(sandbox, &["show", name, "--json"]))
}

fn generate(sandbox: &Sandbox, seed: u64) -> Command {
    let mut command = sandbox.command();
    command.args(["generate", "Ocean Life", "--model", "dictionary", "--json", "--seed", &seed.to_string()]);
    command
}

pub fn write(sandbox: &Sandbox, name: &str, bytes: impl AsRef<[u8]>) {
    let path = sandbox.words_dir().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.words_dir().join(name)).unwrap()
}

/// The words as the game reads them.
pub fn played(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let is_word = |word: &&str| (4..=6).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_uppercase());
    read(sandbox, name)
        .lines()
        .map(|line| line.split('#').next().unwrap().trim())
        .filter(is_word)
        .map(String::from)
        .collect()
}

/// Distinct, harmless six-letter words.
pub fn made_up(range: std::ops::Range<usize>) -> Vec<String> {
    let letter = |n: usize| char::from(b"BDFHJLMPQRVW"[n % 12]);
    range.map(|n| format!("ZZ{}Q{}{}", letter(n / 144), letter(n / 12), letter(n))).collect()
}

#[test]
fn a_hand_edited_file_becomes_loadable_and_keeps_its_comments_and_order() {
    let sandbox = Sandbox::new();
    let text =
        "\u{feff}# Sea – class 3\r\nmarine\r\n\r\nKELP # brown\r\nwave - Rolls in\r\nREEF   # café\r\noctopus\r\n";
    write(&sandbox, "sea.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    stdout_of(&mut lists(&sandbox, &["add", "Sea", "coral,Wave"]));
    stdout_of(&mut lists(&sandbox, &["remove", "sea.txt", "kelp"]));
    let expected = "# Sea – class 3\nMARINE\n\n# brown\nWAVE # Rolls in\nREEF   # café\nOCTOPUS\nCORAL\n";
    assert_eq!(read(&sandbox, "sea.txt"), expected);
}

#[test]
fn the_overview_says_what_the_game_can_play() {
    let sandbox = Sandbox::new();
    json_of(&mut generate(&sandbox, 1));
    write(&sandbox, "latin.txt", [b"# caf\xe9\n", read(&sandbox, "ocean_life.txt").as_bytes()].concat());
    write(&sandbox, "lower.txt", read(&sandbox, "ocean_life.txt").to_lowercase());
    write(&sandbox, "short.txt", "WAVE\n");
    let column = |key: &str| {
        Value::from_iter(
            json_of(&mut lists(&sandbox, &["--json"])).as_array().unwrap().iter().map(|list| list[key].clone()),
        )
    };
    assert_eq!(column("name"), json!(["latin", "lower", "ocean_life", "short"]));
    assert_eq!(column("counts"), json!([[25, 25, 25], [25, 25, 25], [25, 25, 25], [1, 0, 0]]));
    assert_eq!(column("playable"), json!([false, true, true, false]));
    stdout_of(&mut lists(&sandbox, &["fix", "latin"]));
    assert_eq!(column("playable"), json!([true, true, true, false]));
}

#[test]
fn a_removed_word_stays_out_until_it_is_added_again() {
    let sandbox = Sandbox::new();
    let word = strings(&json_of(&mut generate(&sandbox, 1))["words"]).remove(0);
    stdout_of(&mut lists(&sandbox, &["remove", "Ocean Life", &word]));
    let again = json_of(&mut generate(&sandbox, 1));
    assert!(!played(&sandbox, "ocean_life.txt").contains(&word));
    assert!(strings(&again["warnings"]).iter().any(|warning| warning.contains(&word)), "{again}");
    stdout_of(&mut lists(&sandbox, &["add", "ocean_life", &word]));
    let history = json_of(&mut lists(&sandbox, &["history", "ocean_life", "--word", &word, "--json"]));
    assert_eq!(
        history.as_array().unwrap().iter().map(|record| &record["action"]).collect::<Vec<_>>(),
        ["generate", "remove", "add"]
    );
}

#[test]
fn the_history_is_enough_to_make_the_list_again() {
    let sandbox = Sandbox::new();
    stdout_of(sandbox.command().args(["generate", "Farm", "--model", "dictionary", "--level", "easy"]));
    let record = &json_of(&mut lists(&sandbox, &["history", "farm", "--json"]))[0];
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    assert!(!text(&record["lexicon_version"]).is_empty() && text(&record["time"]).ends_with('Z'));
    let mut again = sandbox.command();
    again.args(["generate", &text(&record["request"]["topic"]), "--json", "--seed", &record["seed"].to_string()]);
    again.args(["--model", &text(&record["model"]), "--level", &text(&record["request"]["level"])]);
    assert_eq!(json_of(&mut again)["words"], record["added"]);
}

#[test]
fn a_list_stops_at_a_thousand_words_and_says_so() {
    let sandbox = Sandbox::new();
    write(&sandbox, "ocean_life.txt", made_up(0..990).join("\n"));
    let result = json_of(&mut generate(&sandbox, 1));
    assert_eq!(result["metadata"]["new_words_saved"], "10");
    assert_eq!(shown(&sandbox, "ocean_life")["counts"], json!([5, 5, 990]));
    assert!(strings(&result["warnings"]).iter().any(|warning| warning.contains("1000")), "{result}");
    assert!(error_of(&mut lists(&sandbox, &["add", "ocean_life", "table"]), 1).contains("full"));
    assert_eq!(played(&sandbox, "ocean_life.txt").len(), 1000);
}

#[test]
fn import_reports_what_it_skips_and_exports_come_back_the_same() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path().join("Week 3.csv"), "Word,Clue\r\nwave,Rolls in\r\nsea lion,Barks\r\ncoral,Pink\r\n")
        .unwrap();
    let stderr = error_of(&mut lists(&sandbox, &["import", "Week 3.csv"]), 0);
    assert!(stderr.contains("a header") && stderr.contains("\"sea lion\": more than one word (line 3)"), "{stderr}");
    assert_eq!(shown(&sandbox, "week_3")["own_clues"], json!({"WAVE": "Rolls in", "CORAL": "Pink"}));
    for ending in ["txt", "json", "csv", "tsv", "dict"] {
        let file = format!("out.{ending}");
        stdout_of(&mut lists(&sandbox, &["export", "week_3", "--out", &file]));
        assert_eq!(
            json_of(&mut lists(&sandbox, &["import", &file, "--name", ending, "--json"]))["added"],
            json!(["WAVE", "CORAL"])
        );
    }
}

#[test]
fn the_general_list_is_built_in_and_playable() {
    let sandbox = Sandbox::new();
    write(&sandbox, "mine.txt", stdout_of(&mut lists(&sandbox, &["export", "general"])));
    assert_eq!(json_of(&mut lists(&sandbox, &["--json"]))[0]["playable"], true);
    assert!(
        error_of(&mut lists(&sandbox, &["export", "general", "--out", "words/mine.txt"]), 1).contains("another folder")
    );
}

#[test]
fn bad_names_and_files_are_refused_and_change_nothing() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path().join("outside.txt"), "WAVE\n").unwrap();
    fs::write(sandbox.path().join("huge.txt"), "WAVE\n".repeat(7_000_000)).unwrap();
    write(&sandbox, "pairs.txt", "wave,surf\ncoral,reef\n");
    for (args, cause) in [
        (&["show", "../outside.txt"][..], "is a path"),
        (&["add", "../outside", "kelp"], "is a path"),
        (&["remove", "absent", "kelp"], "no list named"),
        (&["import", "huge.txt"], "too large"),
        (&["add", "pairs", "kelp"], "ambiguous"),
        (&["add", "new", "characteristically"], "too long"),
    ] {
        let error = error_of(&mut lists(&sandbox, args), 1);
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(read(&sandbox, "pairs.txt"), "wave,surf\ncoral,reef\n");
    assert_eq!(json_of(&mut lists(&sandbox, &["--json"])).as_array().unwrap().len(), 1);
}

#[test]
fn the_users_block_list_holds_everywhere() {
    let sandbox = Sandbox::new();
    let word = strings(&json_of(generate(&sandbox, 1).arg("--no-save"))["words"]).remove(0);
    write(&sandbox, "safety/block.txt", format!("# ours\r\n{}\r\n", word.to_lowercase()));
    assert!(!strings(&json_of(&mut generate(&sandbox, 1))["words"]).contains(&word));
    assert_eq!(json_of(sandbox.command().args(["check", &word, "--json"]))[0]["allowed"], false);
    assert!(error_of(&mut lists(&sandbox, &["add", "sea", &word]), 1).contains("blocked"));
}

#[test]
fn twelve_processes_lose_no_word_and_save_none_twice() {
    let sandbox = Sandbox::new();
    let spawn = |seed| generate(&sandbox, seed).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let children: Vec<_> = (0..12).map(|n| spawn(n * 50)).collect();
    let mut counted = 0;
    for child in children {
        let result: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
        counted += result["metadata"]["new_words_saved"].as_str().unwrap().parse::<usize>().unwrap();
    }
    let (mut recorded, mut added) = (BTreeSet::new(), 0);
    for record in json_of(&mut lists(&sandbox, &["history", "ocean_life", "--json"])).as_array().unwrap() {
        assert!(strings(&record["added"]).into_iter().all(|word| recorded.insert(word)));
        assert!(strings(&record["removed"]).iter().all(|word| recorded.remove(word)));
        added += strings(&record["added"]).len();
    }
    let saved = played(&sandbox, "ocean_life.txt");
    assert!(saved.len() >= 75 && (saved.len(), counted) == (recorded.len(), added));
    assert_eq!(BTreeSet::from_iter(saved), recorded);
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_list_or_the_new() {
    const ROUNDS: u32 = 40;
    let sandbox = Sandbox::new();
    let start = Instant::now();
    stdout_of(&mut lists(&sandbox, &["add", "sea", "wave"]));
    let whole_run = start.elapsed().min(Duration::from_millis(200));
    for (round, words) in (0..ROUNDS).zip(made_up(0..10 * ROUNDS as usize).chunks(10)) {
        let before = played(&sandbox, "sea.txt");
        let mut child = lists(&sandbox, &["add", "sea", &words.join(",")]).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run * round / ROUNDS);
        child.kill().unwrap();
        let finished = child.wait().unwrap().success();
        let after = played(&sandbox, "sea.txt");
        assert!(after == [&before, words].concat() || (after == before && !finished));
    }
    stdout_of(&mut lists(&sandbox, &["add", "sea", "coral"]));
    let history = read(&sandbox, "history/sea.jsonl");
    assert!(played(&sandbox, "sea.txt").iter().all(|word| history.contains(word)));
    assert_eq!(fs::read_dir(sandbox.words_dir()).unwrap().count(), ["sea.txt", "history", ".lock"].len());
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let sandbox = Sandbox::new();
    let text = made_up(0..900).join("\n");
    write(&sandbox, "ocean_life.txt", &text);
    // One block is too little for the history, and four are enough for it but not for the list.
    for blocks in [1, 4] {
        let result = json_of(&mut crate::support::with_file_limit(&generate(&sandbox, 1), blocks));
        assert_eq!(strings(&result["words"]).len(), 75);
        assert!(strings(&result["warnings"]).iter().any(|warning| warning.contains("cannot write")), "{result}");
        assert_eq!(read(&sandbox, "ocean_life.txt"), text);
        assert_eq!(read(&sandbox, "history/ocean_life.jsonl"), "");
    }
    assert_ne!(json_of(&mut generate(&sandbox, 1))["metadata"]["new_words_saved"], "0");
}
