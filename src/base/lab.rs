//! Hooks for `tools/ranking`. Only a build with `--features lab` has them, and they are no stable interface.
//!
//! `WRDLER_LAB` names a folder. All the evidence that is weighed is added to `NAME.jsonl` there, and a file there takes
//! the place of its namesake in `words/lexicon/rankers`. That lets weights be fitted and tried without a rebuild.

use std::io::Write;
use std::path::PathBuf;

fn path(name: &str, extension: &str) -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os("WRDLER_LAB")?).join(name).with_extension(extension))
}

pub(crate) fn replacement(name: &str) -> Option<String> {
    std::fs::read_to_string(path(name, "tsv")?).ok()
}

pub(crate) fn record(name: &str, line: impl FnOnce() -> serde_json::Value) {
    let Some(path) = path(name, "jsonl") else { return };
    let file = std::fs::File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(format!("{}\n", line()).as_bytes())).expect("WRDLER_LAB is writable");
}

/// With `WRDLER_LAB_WITHHOLD` set, a topic goes without its own themes: the one that is likest by name, and any other that
/// is nearly its name. That shows how a topic fares that no theme covers.
pub(crate) fn withhold(mut likeness: Vec<f32>) -> Vec<f32> {
    const SAME: f32 = 0.7;
    if std::env::var_os("WRDLER_LAB_WITHHOLD").is_some() {
        let least = likeness.iter().copied().fold(0.0, f32::max).min(SAME);
        likeness.iter_mut().filter(|own| **own >= least).for_each(|own| *own = f32::NEG_INFINITY);
    }
    likeness
}
