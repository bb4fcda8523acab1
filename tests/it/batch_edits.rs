//! Swaps, hand edits, the report and tables of topics.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::batch::{batch, files, results, sandbox_with};
use crate::support::{Sandbox, error_of, json_of, stdout_of, strings};

const DAILY: [&str; 3] = ["--no-repeats", "--per-length", "2"];

fn with_topics(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write(&sandbox, "topics.txt", text);
    sandbox
}

fn write(sandbox: &Sandbox, file: &str, text: &str) {
    fs::write(sandbox.path().join(file), text).unwrap();
}

/// Runs the batch, and returns its messages.
fn run(sandbox: &Sandbox, args: &[&str], more: &[&str]) -> String {
    error_of(&mut batch(sandbox, "out", &[args, more].concat()), 0)
}

fn words(sandbox: &Sandbox, result: usize) -> Vec<String> {
    strings(&results(sandbox, "out")[result]["words"])
}

fn manifest(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&files(sandbox, "out")["manifest.json"]).unwrap()
}

#[test]
fn a_swap_moves_one_word_repeats_none_and_outlasts_any_rerun() {
    let sandbox = with_topics("Farm\nSpace\nFarm\nFarm");
    run(&sandbox, &DAILY, &[]);
    let (before, mut expected) = (files(&sandbox, "out"), words(&sandbox, 0));
    let old = expected[2].clone();
    let messages = run(&sandbox, &DAILY, &["--swap", &old.to_lowercase()]);
    let (after, new) = (files(&sandbox, "out"), words(&sandbox, 0)[2].clone());
    assert!(
        new != old && new.len() == old.len() && messages.contains(&format!("swapped {old} for {new}")),
        "{messages}"
    );
    expected[2].clone_from(&new);
    assert_eq!(words(&sandbox, 0), expected);
    assert!(after["results.jsonl"].lines().skip(1).eq(before["results.jsonl"].lines().skip(1)));
    assert_eq!(after["farm.txt"], before["farm.txt"].replace(&format!("\n{old}\n"), &format!("\n{new}\n")));
    assert_eq!(after["space.txt"], before["space.txt"]);
    assert_eq!((0..4).flat_map(|day| words(&sandbox, day)).collect::<BTreeSet<_>>().len(), 4 * 6);
    for scores in ["relevance", "difficulties"].map(|key| results(&sandbox, "out")[0][key].clone()) {
        assert!(scores[&new].is_number() && scores[&old].is_null());
    }
    let swap = &manifest(&sandbox)["swaps"][0];
    assert_eq!([&swap["word"], &swap["with"], &swap["line"]], [&json!(old), &json!(new), &json!(1)]);

    for again in [&[][..], &["--swap", &old]] {
        assert!(!run(&sandbox, &DAILY, again).contains("your edits"));
        assert_eq!(files(&sandbox, "out"), after);
    }
    // With later results lost, with all lost, and as a kill just after the manifest was written leaves it.
    let first = after["results.jsonl"].split_inclusive('\n').next().unwrap();
    for (results, farm) in
        [(first, &after["farm.txt"]), ("", &after["farm.txt"]), (&before["results.jsonl"], &before["farm.txt"])]
    {
        write(&sandbox, "out/results.jsonl", results);
        write(&sandbox, "out/farm.txt", farm);
        run(&sandbox, &DAILY, &[]);
        assert_eq!(files(&sandbox, "out"), after);
    }
    run(&sandbox, &DAILY, &["--swap", &new]);
    assert!(![&old, &new].contains(&&words(&sandbox, 0)[2]));
}

#[test]
fn a_swap_reaches_every_list_that_has_the_word_and_refuses_one_that_none_has() {
    let (sandbox, args) = (with_topics("Farm\nfarm"), ["--per-length", "3"]);
    run(&sandbox, &args, &[]);
    let (before, old) = (files(&sandbox, "out"), words(&sandbox, 0));
    let refusal = error_of(&mut batch(&sandbox, "out", &["-n", "3", "--swap", &format!("{},zzzz", old[0])]), 1);
    assert!(refusal.contains("ZZZZ is in none"), "{refusal}");
    assert!(error_of(&mut batch(&sandbox, "out", &["--swap", "kelp", "--shard", "1/2"]), 2).contains("--shard"));
    assert_eq!(files(&sandbox, "out"), before);
    run(&sandbox, &args, &["--swap", &old[0], "--swap", &old[1]]);
    let new = words(&sandbox, 0);
    assert!(new[2..] == old[2..] && new[0] != new[1] && !old.contains(&new[0]) && !old.contains(&new[1]));
    assert_eq!(words(&sandbox, 1), new);
    assert!(files(&sandbox, "out")["farm.txt"].ends_with(&format!("format 1\n{}\n", new.join("\n"))));
}

#[test]
fn hand_edits_outlast_a_rerun_a_resume_and_a_swap() {
    let sandbox = with_topics("Farm\nSpace\nFarm");
    run(&sandbox, &DAILY, &[]);
    let (before, first) = (files(&sandbox, "out"), words(&sandbox, 0));
    // Just what the file held after the first day.
    let shortened = before["farm.txt"].strip_suffix(&(words(&sandbox, 2).join("\n") + "\n")).unwrap();
    let annotated =
        before["farm.txt"].replace(&format!("\n{}\n", first[0]), &format!("\n{} # too hard\n", first[0])) + "mine\n";
    for (edited, kept_results) in [(shortened, 3), (&annotated, 3), (&annotated, 1)] {
        write(&sandbox, "out/farm.txt", edited);
        write(
            &sandbox,
            "out/results.jsonl",
            &before["results.jsonl"].split_inclusive('\n').take(kept_results).collect::<String>(),
        );
        let messages = run(&sandbox, &DAILY, &[]);
        assert!(
            messages.contains("kept your edits") && messages.contains("farm.txt") && !messages.contains("space.txt"),
            "{messages}"
        );
        assert_eq!(files(&sandbox, "out")["farm.txt"], edited);
    }
    run(&sandbox, &DAILY, &["--swap", &first[0]]);
    let swapped =
        annotated.replace(&format!("{} # too hard", first[0]), &format!("# too hard\n{}", words(&sandbox, 0)[0]));
    assert_eq!(files(&sandbox, "out")["farm.txt"], swapped);
    fs::remove_file(sandbox.path().join("out/space.txt")).unwrap();
    run(&sandbox, &DAILY, &[]);
    assert_eq!(files(&sandbox, "out")["space.txt"], before["space.txt"]);
}

#[test]
fn the_report_and_the_last_words_name_the_worst_topics_first() {
    let sandbox = with_topics(&format!("# term one\nFarm\n=qzxv(wkjh)\n\n{}", "x".repeat(300)));
    let messages = error_of(&mut batch(&sandbox, "out", &["--per-length", "2"]), 1);
    let report = files(&sandbox, "out").remove("report.tsv").unwrap();
    let rows: Vec<Vec<&str>> = report.lines().map(|row| row.split('\t').collect()).collect();
    let filler = results(&sandbox, "out")[1]["weak"].as_array().unwrap().len().to_string();
    assert_eq!(rows[0], ["line", "topic", "words", "filler", "warnings"]);
    assert!(rows[1][0] == "5" && rows[1][4].contains("too long"), "{report}");
    assert!(rows[2][..4] == ["3", "'=qzxv(wkjh)", "6", &filler] && !rows[2][4].is_empty(), "{report}");
    assert_eq!(rows[3], ["2", "Farm", "6", "0", ""]);
    let last: Vec<&str> = messages.lines().rev().take(2).collect();
    assert!(
        last[1].starts_with("  line 5") && last[0].starts_with("  line 3") && last[0].contains("filler"),
        "{messages}"
    );
}

#[test]
fn option_columns_apply_to_their_row_and_the_others_are_carried() {
    let table = "Date,Topic,Level,Include,Exclude,Count,Lengths,Spelling,Clues\n\
                 4 Jan,Farm,Easy,\"zebra, llama\",barn,,,,\n\
                 11 Jan,Colors,,,,5,6-9,UK,yes\n\
                 ,Space,,,,,,,\n\
                 25 Jan,Music,Year 3,,,,,,\n";
    let (sandbox, args) = (with_topics(table), ["--per-length", "3", "--exclude", "star"]);
    let messages = error_of(&mut batch(&sandbox, "out", &args), 1);
    assert!(
        messages.contains("line 5: level must be") && messages.contains("carried into the results: \"Date\""),
        "{messages}"
    );
    let results = results(&sandbox, "out");
    let flags = [
        "Farm -n 3 --level easy --include zebra,llama --exclude barn,star",
        "Colors --count 5 --lengths 6-9 --spelling uk --clues --exclude star",
        "Space -n 3 --exclude star",
    ];
    for ((flags, result), line) in flags.iter().zip(&results).zip(2..) {
        let common = ["generate", "--model", "dictionary", "--seed", "42", "--no-save", "--json"];
        let mut single = json_of(sandbox.command().args(common).args(flags.split(' ')));
        single["line"] = line.into();
        if let Some(date) = ["4 Jan", "11 Jan"].get(line - 2) {
            single["columns"] = json!({"Date": date});
        }
        assert_eq!(*result, single);
    }
    assert_eq!((&results[3]["line"], &results[3]["columns"]["Date"]), (&json!(5), &json!("25 Jan")));
    write(&sandbox, "topics.txt", &table.replace("Easy", "Hard"));
    assert!(error_of(&mut batch(&sandbox, "out", &args), 1).contains("the cells beside the topics differ"));
}

#[test]
fn an_option_that_is_left_out_on_a_rerun_is_named() {
    let sandbox = sandbox_with(1);
    run(&sandbox, &["--lengths", "5", "--spelling", "uk"], &[]);
    assert_eq!(manifest(&sandbox)["options"]["lengths"], "5");
    let refusal = error_of(&mut batch(&sandbox, "out", &["--lengths", "5"]), 1);
    assert!(refusal.contains("spelling was \"uk\" and is now left out"), "{refusal}");
}

#[test]
fn a_column_is_chosen_by_name_or_number() {
    let sandbox = with_topics("Autumn\tSpring\nFarm\tSpace\n");
    assert!(error_of(&mut batch(&sandbox, "out", &[]), 1).contains("--column"));
    for (column, out, topics) in [("spring", "named", json!(["Space"])), ("1", "numbered", json!(["Autumn", "Farm"]))] {
        stdout_of(&mut batch(&sandbox, out, &["-n", "1", "--column", column]));
        assert_eq!(
            Value::from_iter(results(&sandbox, out).iter().map(|result| result["metadata"]["topic"].clone())),
            topics
        );
    }
}

#[test]
fn a_batch_from_before_columns_were_read_is_finished_reported_and_swapped() {
    let sandbox = Sandbox::new();
    let released = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.2.0");
    fs::create_dir_all(sandbox.words_dir().join("safety")).unwrap();
    fs::copy(released.join("words/safety/block.txt"), sandbox.words_dir().join("safety/block.txt")).unwrap();
    fs::create_dir(sandbox.path().join("out")).unwrap();
    for file in released.join("batch").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(file.path(), sandbox.path().join("out").join(file.file_name())).unwrap();
    }
    write(&sandbox, "topics.txt", "Topic,Level\nFarm,hard\nSci-Fi,hard\nWinter,hard\n");
    let (before, args) = (files(&sandbox, "out"), ["-n", "5", "--level", "easy"]);
    let messages = run(&sandbox, &args, &[]);
    assert!(messages.contains("still not used") && !messages.contains("your edits"), "{messages}");
    let after = files(&sandbox, "out");
    assert!(before.iter().all(|(name, text)| after[name] == *text));
    assert!(after["report.tsv"].lines().nth(1).unwrap().starts_with("3\tSci-Fi\t15\t15\t"));
    run(&sandbox, &args, &["--swap", "plow"]);
    let new = &words(&sandbox, 0)[4];
    assert!(new != "PLOW" && files(&sandbox, "out")["farm.txt"] == before["farm.txt"].replace("PLOW", new));
}
