//! A quick guard on word quality. The rankers were fitted to these topics, so it catches a breakage and measures nothing.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{SMALL_MODEL, Sandbox, strings};

const RATINGS: &str = include_str!("../../tools/ranking/labels/fit.tsv");
/// Every so many of the rated topics is tried. So small a model leads by about a point, which a few topics cannot show.
const STRIDE: usize = 3;

/// Of the returned words that have a rating, the share that plainly belongs and the share that is wrong. A word that
/// nobody has rated counts neither way, so a larger vocabulary costs nothing.
fn shares(mut command: Command, model: &str) -> (f64, f64) {
    let rows: Vec<Vec<&str>> = RATINGS.lines().step_by(STRIDE).map(|row| row.split('\t').collect()).collect();
    let folder = tempfile::tempdir().unwrap();
    let (topics, out) = (folder.path().join("topics.txt"), folder.path().join("out"));
    fs::write(&topics, rows.iter().map(|cells| format!("{}\n", cells[0])).collect::<String>()).unwrap();
    let output =
        command.arg("batch").arg(topics).arg("--out").arg(&out).args(["--model", model, "--seed", "1"]).output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    let results = fs::read_to_string(out.join("results.jsonl")).unwrap();
    assert_eq!(results.lines().count(), rows.len());

    let (mut counts, mut returned) = ([0.0; 3], 0.0);
    for (cells, result) in rows.iter().zip(results.lines()) {
        for word in strings(&serde_json::from_str::<Value>(result).unwrap()["words"]) {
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
    let mut fresh = sandbox.online_command();
    fresh.env("WRDLER_CACHE_DIR", sandbox.path().join("cache"));
    let (dictionary, model) = (shares(sandbox.command(), "dictionary"), shares(fresh, SMALL_MODEL));
    assert!(dictionary.0 >= 0.5 && model.0 > dictionary.0, "{dictionary:?} and {model:?}");
    assert!(model.1 <= 0.06 && model.1 < dictionary.1, "{dictionary:?} and {model:?}");
}
