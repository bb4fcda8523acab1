//! Batches: the same bytes, however the work is interrupted or split.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::support::{SMALL_MODEL, Sandbox, error_of, json_of, stdout_of, strings};

const TOPICS: [&str; 7] = ["Ocean Life", "Farm", "C#", "Space", "ocean life", "Music", "Café"];

pub fn sandbox_with(lines: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let topics: Vec<&str> = TOPICS.into_iter().cycle().take(lines).collect();
    fs::write(sandbox.path().join("topics.txt"), topics.join("\n")).unwrap();
    sandbox
}

pub fn unseeded(sandbox: &Sandbox, out: &str, args: &[&str]) -> Command {
    let mut command = sandbox.command();
    command.args(["batch", "topics.txt", "--out", out]).args(args);
    command
}

pub fn batch(sandbox: &Sandbox, out: &str, args: &[&str]) -> Command {
    unseeded(sandbox, out, &[args, &["--model", "dictionary", "--seed", "42"]].concat())
}

/// Every entry of the folder, hidden ones included.
pub fn files(sandbox: &Sandbox, out: &str) -> BTreeMap<String, String> {
    let entries = fs::read_dir(sandbox.path().join(out)).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap_or_default()))
        .collect()
}

pub fn results(sandbox: &Sandbox, out: &str) -> Vec<Value> {
    files(sandbox, out)["results.jsonl"].lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_topic_gets_the_words_of_a_single_generate_and_nothing_else_is_saved() {
    let sandbox = sandbox_with(TOPICS.len());
    stdout_of(&mut batch(&sandbox, "out", &["--level", "easy"]));
    let results = results(&sandbox, "out");
    assert_eq!(results.len(), TOPICS.len());
    for ((topic, result), line) in TOPICS.iter().zip(&results).zip(1..) {
        let args =
            ["generate", topic, "--model", "dictionary", "--seed", "42", "--level", "easy", "--no-save", "--json"];
        let mut single = json_of(sandbox.command().args(args));
        single["line"] = line.into();
        assert_eq!(*result, single);
    }
    let files = files(&sandbox, "out");
    assert!(files["farm.txt"].ends_with(&(strings(&results[1]["words"]).join("\n") + "\n")));
    let manifest: Value = serde_json::from_str(&files["manifest.json"]).unwrap();
    assert!(manifest["seed"] == 42 && manifest["model"] == "dictionary" && manifest["options"]["level"] == "easy");
    assert!(!sandbox.words_dir().exists());
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    let (sandbox, args) = (sandbox_with(3 * TOPICS.len()), ["--no-repeats", "--per-length", "2"]);
    stdout_of(&mut batch(&sandbox, "whole", &args));
    let path = sandbox.path().join("killed/results.jsonl");
    let length = || fs::metadata(&path).map_or(0, |file| file.len());
    for _ in 0..4 {
        let before = length();
        let mut child = batch(&sandbox, "killed", &args).stderr(Stdio::null()).spawn().unwrap();
        while length() <= before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    // As a kill in the middle of a line would leave it.
    fs::File::options().write(true).open(&path).unwrap().set_len(length() - 9).unwrap();
    stdout_of(&mut batch(&sandbox, "killed", &args));
    assert_eq!(files(&sandbox, "killed"), files(&sandbox, "whole"));
}

#[cfg(unix)]
#[test]
fn a_run_that_fills_the_disk_fails_and_resumes_with_its_seed_and_model() {
    let sandbox = sandbox_with(TOPICS.len());
    // Offline with an empty cache, the chain ends at the dictionary.
    let error = error_of(&mut crate::support::with_file_limit(&unseeded(&sandbox, "out", &[]), 10), 1);
    assert!(error.contains("cannot write"), "{error}");
    stdout_of(&mut unseeded(&sandbox, "out", &[]));
    let seed = results(&sandbox, "out")[0]["metadata"]["seed"].as_str().unwrap().to_owned();
    stdout_of(&mut unseeded(&sandbox, "whole", &["--seed", &seed, "--model", "dictionary"]));
    assert_eq!(files(&sandbox, "out"), files(&sandbox, "whole"));
}

#[test]
fn other_settings_are_refused_by_name_and_change_nothing() {
    let sandbox = sandbox_with(2);
    stdout_of(&mut batch(&sandbox, "out", &[]));
    let before = files(&sandbox, "out");
    let refusal = |mut command: Command, cause: &str| {
        let error = error_of(&mut command, 1);
        assert!(error.contains(cause), "{error}");
    };
    refusal(unseeded(&sandbox, "out", &["--seed", "7"]), "seed was 42 and is now 7");
    refusal(batch(&sandbox, "out", &["--no-repeats"]), "no_repeats");
    refusal(batch(&sandbox, "out", &["--audience", "kids"]), "audience");
    fs::create_dir_all(sandbox.words_dir().join("safety")).unwrap();
    fs::write(sandbox.words_dir().join("safety/block.txt"), "wave").unwrap();
    refusal(batch(&sandbox, "out", &[]), "block list");
    fs::write(sandbox.path().join("topics.txt"), "Farm\nOcean Life").unwrap();
    refusal(batch(&sandbox, "out", &[]), "the topics differ");
    assert_eq!(files(&sandbox, "out"), before);
    fs::write(sandbox.path().join("farm.txt"), "MINE\n").unwrap();
    refusal(batch(&sandbox, ".", &[]), "would overwrite");
    assert!(error_of(&mut batch(&sandbox, "words", &[]), 2).contains("words folder"));
}

#[test]
fn a_bad_topic_keeps_its_line_and_fails_the_run_every_time() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path().join("topics.txt"), format!("Farm\n\n{}\nSpace", "x".repeat(300))).unwrap();
    for _ in 0..2 {
        assert!(error_of(&mut batch(&sandbox, "out", &[]), 1).contains("line 3: the topic is too long"));
        let results = results(&sandbox, "out");
        assert!(results[1]["error"].as_str().unwrap().contains("too long"));
        assert_eq!((results.len(), &results[2]["metadata"]["topic"]), (3, &"Space".into()));
    }
}

#[test]
fn a_year_of_puzzles_repeats_no_word() {
    let sandbox = sandbox_with(365);
    stdout_of(&mut batch(&sandbox, "out", &["--no-repeats", "--per-length", "2"]));
    let days: Vec<Vec<String>> = results(&sandbox, "out").iter().map(|result| strings(&result["words"])).collect();
    assert!(days.iter().all(|words| words.iter().map(String::len).eq([4, 4, 5, 5, 6, 6])));
    assert_eq!(days.iter().flatten().collect::<BTreeSet<_>>().len(), 365 * 6);
    let farm: Vec<String> = days.into_iter().skip(1).step_by(TOPICS.len()).flatten().collect();
    assert!(files(&sandbox, "out")["farm.txt"].ends_with(&(farm.join("\n") + "\n")));
}

#[test]
fn shards_add_up_to_one_run_in_one_folder_or_in_several() {
    let sandbox = sandbox_with(TOPICS.len());
    stdout_of(&mut batch(&sandbox, "whole", &[]));
    // More shards than topics, so that some have none.
    let spawn =
        |index| batch(&sandbox, "shared", &["--shard", &format!("{index}/9")]).stderr(Stdio::null()).spawn().unwrap();
    for mut child in (1..=9).rev().map(spawn).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(files(&sandbox, "shared"), files(&sandbox, "whole"));

    for (out, shard) in [("a", "1/3"), ("b", "2/3"), ("c", "3/3")] {
        stdout_of(&mut batch(&sandbox, out, &["--shard", shard]));
    }
    assert_eq!(["a", "b", "c"].map(|out| results(&sandbox, out)).concat(), results(&sandbox, "whole"));
    let merge = |sources: &[&str], code| {
        error_of(sandbox.command().args(["batch", "--out", "merged", "--merge"]).args(sources), code)
    };
    assert!(merge(&["c", "a"], 1).contains("2/3"));
    merge(&["c", "b", "a"], 0);
    assert_eq!(files(&sandbox, "merged"), files(&sandbox, "whole"));
    assert!(error_of(&mut batch(&sandbox, "a", &["--shard", "2/2"]), 1).contains("--shard I/3"));
}

#[test]
fn a_batch_that_an_earlier_release_began_is_merged_and_finished_with_a_warning() {
    let sandbox = sandbox_with(4);
    assert!(!error_of(&mut batch(&sandbox, "whole", &[]), 0).contains("begun with"));
    stdout_of(&mut batch(&sandbox, "old", &["--shard", "1/2"]));
    stdout_of(&mut batch(&sandbox, "new", &["--shard", "2/2"]));
    let manifest = files(&sandbox, "old")["manifest.json"].replace(env!("CARGO_PKG_VERSION"), "0.1.0");
    fs::write(sandbox.path().join("old/manifest.json"), manifest).unwrap();

    assert!(error_of(&mut batch(&sandbox, "old", &["--level", "easy"]), 1).contains("level was"));
    let merged = error_of(sandbox.command().args(["batch", "--out", "merged", "--merge", "new", "old"]), 0);
    let resumed = error_of(&mut batch(&sandbox, "old", &["--shard", "2/2"]), 0);
    for (messages, out) in [(merged, "merged"), (resumed, "old")] {
        assert!(messages.contains("old was begun with Wrdler 0.1.0"), "{messages}");
        assert_eq!(results(&sandbox, out), results(&sandbox, "whole"));
    }
}

#[test]
fn shards_that_could_not_add_up_are_bad_usage() {
    let sandbox = sandbox_with(2);
    assert!(error_of(&mut batch(&sandbox, "out", &["--shard", "1/2", "--no-repeats"]), 2).contains("--no-repeats"));
    assert!(error_of(&mut unseeded(&sandbox, "out", &["--shard", "1/2"]), 2).contains("--seed"));
    assert!(error_of(&mut batch(&sandbox, "out", &["--shard", "0/2"]), 2).contains("from 1 to N"));
}

#[test]
fn topics_that_share_a_models_passes_get_the_words_that_each_gets_alone() {
    let sandbox = Sandbox::new();
    let (cache, topics) = (sandbox.path().join("cache"), ["Pond Life", "Pond Ice", "Trains", "Pond Life", "Chess"]);
    std::fs::write(sandbox.path().join("topics.txt"), topics.join("\n")).unwrap();
    let run = |arguments: &[&str]| {
        let _ = std::fs::remove_dir_all(cache.join("scores"));
        let options = ["--model", SMALL_MODEL, "--effort", "low", "--seed", "1"];
        stdout_of(sandbox.online_command().env("WRDLER_CACHE_DIR", &cache).args(arguments).args(options))
    };
    run(&["batch", "topics.txt", "--out", "out"]);
    let results = std::fs::read_to_string(sandbox.path().join("out/results.jsonl")).unwrap();
    assert_eq!(results.lines().count(), topics.len());
    for (topic, line) in topics.into_iter().zip(results.lines()) {
        let [together, alone] = [line, &run(&["generate", topic, "--no-save", "--json"])]
            .map(|text| serde_json::from_str::<Value>(text).unwrap());
        assert_eq!(together["relevance"], alone["relevance"], "{topic}");
    }
}
