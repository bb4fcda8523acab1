//! A quick guard on word quality, against model-labelled lists that the rankers were not fitted to.

use std::collections::HashSet;
use std::process::Command;

use crate::support::{SMALL_MODEL, Sandbox, json_of, strings};

/// The share of the returned words that are in the labelled lists.
fn share_on_topic(command: impl Fn() -> Command, model: &str) -> f64 {
    let (mut on_topic, mut returned) = (0, 0);
    for (topic, labelled) in
        include_str!("../fixtures/quality.tsv").lines().skip(1).filter_map(|row| row.split_once('\t'))
    {
        let list = json_of(command().args(["generate", topic, "--model", model, "--seed", "1", "--no-save", "--json"]));
        let labelled: HashSet<_> = labelled.split(' ').map(str::to_uppercase).collect();
        let words = strings(&list["words"]);
        on_topic += words.iter().filter(|word| labelled.contains(*word)).count();
        returned += words.len();
    }
    on_topic as f64 / returned as f64
}

#[test]
fn the_dictionary_stays_on_topic_and_even_the_smallest_model_does_better() {
    let sandbox = Sandbox::new();
    let dictionary = share_on_topic(|| sandbox.command(), "dictionary");
    // A cache of its own, or an earlier build's scores would answer.
    let fresh = || {
        let mut command = sandbox.online_command();
        command.env("WRDLER_CACHE_DIR", sandbox.path().join("cache"));
        command
    };
    let model = share_on_topic(fresh, SMALL_MODEL);
    // The lists are far from complete, so these floors lie well below what a reader would accept.
    assert!(dictionary >= 0.37 && model >= 0.43 && model > dictionary, "{dictionary} and {model}");
}
