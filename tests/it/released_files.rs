//! What 0.2.0 stored must open whole. `tests/fixtures/0.2.0/README.md` says how it was made.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Sandbox, json_of, stdout_of, strings};

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() { copy(&entry.path(), &target) } else { _ = fs::copy(entry.path(), target).unwrap() }
    }
}

fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.2.0"), sandbox.path());
    sandbox
}

fn read(sandbox: &Sandbox, file: &str) -> String {
    fs::read_to_string(sandbox.path().join(file)).unwrap()
}

fn words_of(text: &str) -> Vec<&str> {
    text.lines().map(|line| line.split('#').next().unwrap().trim()).filter(|word| !word.is_empty()).collect()
}

#[test]
fn every_list_opens_with_all_its_words_and_history() {
    let sandbox = released();
    let lists = json_of(sandbox.command().args(["lists", "--json"]));
    let names: Vec<&str> = lists.as_array().unwrap().iter().map(|list| list["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["cafe-850f7dc439", "ocean_life", "week_1"]);
    assert!(lists.as_array().unwrap().iter().map(|list| &list["title"]).eq(["Café", "Ocean Life", "week_1"]));
    for (name, given, count) in [(names[0], "Café", 75), (names[1], "Ocean Life", 76), (names[2], "week_1", 3)] {
        let shown = json_of(sandbox.command().args(["lists", "show", given, "--json"]));
        assert_eq!(strings(&shown["words"]), words_of(&read(&sandbox, &format!("words/{name}.txt"))));
        assert_eq!(strings(&shown["words"]).len(), count);
        let stored = read(&sandbox, &format!("words/history/{name}.jsonl"));
        let stored: Value = stored.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
        assert_eq!(json_of(sandbox.command().args(["lists", "history", given, "--json"])), stored);
    }
}

#[test]
fn a_new_generation_keeps_every_saved_word_and_heeds_old_removals_and_the_block_list() {
    let sandbox = released();
    let before = read(&sandbox, "words/ocean_life.txt");
    let list = json_of(sandbox.command().args(["generate", "Ocean Life", "-m", "dictionary", "-s", "2", "--json"]));
    assert!(!strings(&list["words"]).contains(&"SQUID".to_owned()));
    let after = read(&sandbox, "words/ocean_life.txt");
    assert!(after.starts_with(&before) && !words_of(&after).contains(&"SHARK"), "{after}");
}

#[test]
fn a_recovered_title_outlives_a_replace_and_an_undo_restores_the_released_file() {
    let sandbox = released();
    let before = read(&sandbox, "words/cafe-850f7dc439.txt");
    stdout_of(sandbox.command().args(["generate", "Food", "-m", "dictionary", "--save-as", "café", "--replace"]));
    assert_eq!(json_of(sandbox.command().args(["lists", "--json"]))[0]["title"], "Café");
    stdout_of(sandbox.command().args(["lists", "undo", "Café"]));
    assert_eq!(read(&sandbox, "words/cafe-850f7dc439.txt"), before);
    assert_eq!(json_of(sandbox.command().args(["lists", "--json"]))[0]["title"], "Café");
}

#[test]
fn a_json_export_imports_as_the_same_words() {
    let sandbox = released();
    stdout_of(sandbox.command().args(["lists", "import", "export.json", "--name", "copy"]));
    assert_eq!(words_of(&read(&sandbox, "words/copy.txt")), words_of(&read(&sandbox, "words/ocean_life.txt")));
}

#[test]
fn a_batch_resumes_from_any_point_and_keeps_what_it_had() {
    for done in [1, 3] {
        let sandbox = released();
        let results: String = read(&sandbox, "batch/results.jsonl").split_inclusive('\n').take(done).collect();
        fs::write(sandbox.path().join("batch/results.jsonl"), &results).unwrap();
        let farm = read(&sandbox, "batch/farm.txt");
        stdout_of(sandbox.command().args(["batch", "topics.txt", "--out", "batch", "-n", "5", "--level", "easy"]));
        let resumed = read(&sandbox, "batch/results.jsonl");
        assert!(resumed.starts_with(&results) && resumed.lines().count() == 3, "{resumed}");
        assert_eq!(read(&sandbox, "batch/farm.txt"), farm);
    }
}

#[test]
fn a_catalog_still_loads() {
    let models = json_of(released().command().env("WRDLER_MODELS", "models.toml").args(["models", "--json"]));
    let ours = models.as_array().unwrap().iter().find(|model| model["name"] == "me/my-model").unwrap();
    assert_eq!(ours["chain_position"], 1);
}
