//! What a list promises, with the dictionary and with a real model.

use std::collections::HashSet;
use std::process::Command;

use serde_json::Value;

use crate::support::{SMALL_MODEL, Sandbox, error_of, json_of, strings};

fn with_dictionary(sandbox: &Sandbox, topic: &str, options: &[&str]) -> Value {
    json_of(sandbox.command().args(["generate", topic, "--model", "dictionary", "--seed", "1", "--json"]).args(options))
}

fn with_model(sandbox: &Sandbox, topic: &str, seed: &str) -> Command {
    let mut command = sandbox.online_command();
    command.args(["generate", topic, "--model", SMALL_MODEL, "--seed", seed, "--json", "--no-save"]);
    command
}

fn words(list: &Value) -> HashSet<String> {
    strings(&list["words"]).into_iter().collect()
}

#[test]
fn a_seed_gives_the_same_list_whatever_the_threads_cache_case_or_spacing() {
    let sandbox = Sandbox::new();
    let cache = sandbox.path().join("cache");
    let run = |topic, seed, threads| {
        json_of(with_model(&sandbox, topic, seed).env("WRDLER_CACHE_DIR", &cache).env("RAYON_NUM_THREADS", threads))
    };
    let first = run("Ocean Life", "42", "2");
    assert_eq!(run("Ocean Life", "42", "2"), first, "from cached scores");
    for threads in ["1", "5"] {
        std::fs::remove_dir_all(cache.join("scores")).unwrap();
        assert_eq!(run("Ocean Life", "42", threads), first, "with {threads} threads");
    }
    let slot = cache.join("scores").read_dir().unwrap().next().unwrap().unwrap().path();
    let mut damaged = std::fs::read(&slot).unwrap();
    damaged[..4000].fill(0x41);
    std::fs::write(slot, damaged).unwrap();
    assert_eq!(run("  oCEAN   life", "42", "2")["relevance"], first["relevance"]);
    assert!(words(&run("Ocean Life", "43", "2")).difference(&words(&first)).count() >= 8);
}

#[test]
fn the_metadata_is_true_of_a_model_call() {
    for effort in ["low", "medium", "high"] {
        let list = json_of(with_model(&Sandbox::new(), "Gardening", "7").args(["--effort", effort]));
        let metadata = |key: &str| list["metadata"][key].as_str().unwrap();
        assert_eq!(words(&list).len(), 75);
        assert_eq!(["model_used", "source", "transformers_available"].map(metadata), [SMALL_MODEL, "model", "True"]);
        assert_eq!(metadata("ai_initial_count"), (75 - strings(&list["weak"]).len()).to_string());
        assert!(metadata("raw_output_snippet").contains(", "));
        assert!(metadata("raw_output_length").parse::<usize>().unwrap() >= metadata("raw_output_snippet").len());
    }
}

#[test]
fn without_the_filter_words_that_the_model_wrote_get_in() {
    let sandbox = Sandbox::new();
    let outsiders = |options: &[&str]| -> Vec<String> {
        let lists = ["Linux Commands", "Python Libraries", "Japanese Food"]
            .map(|topic| json_of(with_model(&sandbox, topic, "1").args(["--effort", "high"]).args(options)));
        let verdicts = json_of(sandbox.command().args(["check", "--json"]).args(lists.iter().flat_map(words)));
        assert!(verdicts.as_array().unwrap().iter().all(|verdict| verdict["allowed"] == true));
        let unknown = verdicts.as_array().unwrap().iter().filter(|verdict| verdict["in_dictionary"] == false);
        unknown.map(|verdict| verdict["word"].to_string()).collect()
    };
    assert_eq!(outsiders(&[]), [""; 0]);
    assert!(!outsiders(&["--no-dictionary-filter"]).is_empty());
}

#[test]
fn nonsense_gets_a_full_list_that_is_mostly_weak_and_a_warning() {
    let sandbox = Sandbox::new();
    for list in [with_dictionary(&sandbox, "xqzzv", &[]), json_of(&mut with_model(&sandbox, "xqzzv", "1"))] {
        assert_eq!(words(&list).len(), 75);
        assert!(strings(&list["weak"]).len() > 50, "{list}");
        assert!(list["warnings"][0].as_str().unwrap().contains("filler"));
    }
}

#[test]
fn the_chain_names_each_step_down_to_the_dictionary_but_a_named_model_never_falls_back() {
    let sandbox = Sandbox::new();
    let list = json_of(sandbox.command().args(["generate", "Fruit", "--json"]));
    let warnings = strings(&list["warnings"]);
    for (step, model) in ["Phi-3", "1.7B", "360M"].into_iter().enumerate() {
        assert!(warnings[step].contains(model), "{warnings:?}");
    }
    let metadata = ["source", "model_used", "transformers_available", "ai_initial_count", "raw_output_length"];
    assert_eq!(metadata.map(|key| &list["metadata"][key]), ["dictionary", "dictionary", "False", "0", "0"]);
    assert!(words(&list).contains("APPLE"));
    assert!(error_of(sandbox.command().args(["generate", "Fruit", "--model", SMALL_MODEL]), 1).contains("135M"));
}

#[test]
fn exclude_saved_gives_only_new_words_and_saved_files_otherwise_change_nothing() {
    let sandbox = Sandbox::new();
    let first = with_dictionary(&sandbox, "Insects", &[]);
    let again = with_dictionary(&sandbox, "Insects", &[]);
    assert_eq!(again["words"], first["words"]);
    let fresh = with_dictionary(&sandbox, "Insects", &["--exclude-saved"]);
    assert!(words(&fresh).is_disjoint(&words(&first)));
    assert_eq!([&first, &again].map(|list| &list["metadata"]["new_words_saved"]), ["75", "0"]);
    let saved: usize = fresh["metadata"]["new_words_saved"].as_str().unwrap().parse().unwrap();
    assert!(saved + strings(&fresh["weak"]).len() <= 75, "a full list takes no more filler: {fresh}");
}

#[test]
fn included_words_steer_the_rest() {
    let sandbox = Sandbox::new();
    let steered = words(&with_dictionary(&sandbox, "Cells", &["--include", "prison,jail,guard,inmate,warden,lock"]));
    let plain = words(&with_dictionary(&sandbox, "Cells", &[]));
    let count = |list: &HashSet<String>| {
        ["ARREST", "FELON", "PAROLE", "BAIL", "CRIME"].iter().filter(|w| list.contains(**w)).count()
    };
    assert!(count(&steered) >= count(&plain) + 2, "{steered:?}");
}

#[test]
fn filters_that_leave_too_few_words_give_what_there_is_and_say_so() {
    let sandbox = Sandbox::new();
    let lexicon =
        include_str!("../../words/lexicon/lexicon.tsv").lines().skip(1).filter_map(|row| row.split('\t').next());
    let others: Vec<_> = lexicon.filter(|&word| word.len() == 4 && word != "PEAR").collect();
    let list = with_dictionary(&sandbox, "Fruit", &["--exclude", &others.join(",")]);
    assert_eq!(words(&list).len(), 51);
    assert!(list["warnings"][0].as_str().unwrap().contains("1, 25 and 25"));
}
