//! A quick guard on word quality. The rankers were fitted to these topics, so it catches a breakage and measures nothing.

use std::process::Command;

use crate::support::{SMALL_MODEL, Sandbox, json_of, strings};

const RATINGS: &str = include_str!("../../tools/ranking/labels/fit.tsv");
/// Every so many of the rated topics is tried.
const STRIDE: usize = 13;

/// Of the returned words that have a rating, the share that plainly belongs and the share that is wrong. A word that
/// nobody has rated counts neither way, so a larger vocabulary costs nothing.
fn shares(command: impl Fn() -> Command, model: &str, effort: &str) -> (f64, f64) {
    let (mut counts, mut returned) = ([0.0; 3], 0.0);
    for row in RATINGS.lines().step_by(STRIDE) {
        let cells: Vec<&str> = row.split('\t').collect();
        let options = ["--model", model, "--effort", effort, "--seed", "1", "--no-save", "--json"];
        for word in strings(&json_of(command().args(["generate", cells[0]]).args(options))["words"]) {
            let rating = cells[1..].iter().position(|cell| cell.split(' ').any(|rated| rated == word));
            rating.into_iter().for_each(|rating| counts[rating] += 1.0);
            returned += 1.0;
        }
    }
    let rated: f64 = counts.iter().sum();
    assert!(rated > returned / 2.0, "only {rated} of {returned} words from {model} are rated");
    (counts[0] / rated, counts[2] / rated)
}

#[test]
fn the_dictionary_stays_on_topic_and_even_the_smallest_model_does_better() {
    let sandbox = Sandbox::new();
    // A cache of its own, or an earlier build's scores would answer.
    let fresh = || {
        let mut command = sandbox.online_command();
        command.env("WRDLER_CACHE_DIR", sandbox.path().join("cache"));
        command
    };
    let (dictionary, model) =
        (shares(|| sandbox.command(), "dictionary", "medium"), shares(fresh, SMALL_MODEL, "medium"));
    assert!(dictionary.0 >= 0.5 && model.0 > dictionary.0 && model.1 <= 0.06, "{dictionary:?} and {model:?}");
}
