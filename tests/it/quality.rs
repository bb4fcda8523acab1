//! A quick guard on word quality, against model-labelled lists that the rankers were not fitted to.

use std::collections::HashSet;
use std::process::Command;

use crate::support::{SMALL_MODEL, Sandbox, json_of, strings};

/// The share of the returned words that are in the second column of `labels`.
fn share_on_topic(labels: &str, command: impl Fn() -> Command, model: &str, effort: &str) -> f64 {
    let (mut on_topic, mut returned) = (0, 0);
    for row in labels.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let options = ["--model", model, "--effort", effort, "--seed", "1", "--no-save", "--json"];
        let list = json_of(command().args(["generate", cells[0]]).args(options));
        let labelled: HashSet<_> = cells[1].split(' ').map(str::to_uppercase).collect();
        let words = strings(&list["words"]);
        on_topic += words.iter().filter(|word| labelled.contains(*word)).count();
        returned += words.len();
    }
    on_topic as f64 / returned as f64
}

/// The shares on topic for the dictionary and for the smallest model at each of `efforts`.
fn shares<const N: usize>(labels: &str, efforts: [&str; N]) -> (f64, [f64; N]) {
    let sandbox = Sandbox::new();
    // A cache of its own, or an earlier build's scores would answer.
    let fresh = || {
        let mut command = sandbox.online_command();
        command.env("WRDLER_CACHE_DIR", sandbox.path().join("cache"));
        command
    };
    let dictionary = share_on_topic(labels, || sandbox.command(), "dictionary", "medium");
    (dictionary, efforts.map(|effort| share_on_topic(labels, fresh, SMALL_MODEL, effort)))
}

#[test]
fn the_dictionary_and_the_smallest_model_stay_on_topic() {
    let (dictionary, [model]) = shares(include_str!("../fixtures/quality.tsv"), ["medium"]);
    // The lists are far from complete, so these floors lie well below what a reader would accept.
    assert!(dictionary >= 0.55 && model >= 0.55, "{dictionary} and {model}");
}

#[test]
fn on_hard_topics_even_the_smallest_model_beats_the_dictionary_and_gains_from_effort() {
    let (dictionary, [medium, high]) = shares(include_str!("../../tools/bench/labels/hard.tsv"), ["medium", "high"]);
    assert!(dictionary >= 0.52 && medium > dictionary && high > medium, "{dictionary}, {medium} and {high}");
}
