//! The tree is the architecture: imports point down, and each outside library stays in its layer.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// From the bottom. Folders on one level do not know each other.
const LEVELS: [&[&str]; 6] =
    [&["base"], &["lexicon", "llm"], &["lists", "models"], &["generate"], &["batch", "server"], &["cli"]];
const LIBRARIES: [(&str, &str); 4] =
    [("candle_", "llm"), ("rmcp::", "server"), ("axum::", "server"), ("clap::", "cli")];

fn level(folder: &str) -> usize {
    LEVELS.iter().position(|names| names.contains(&folder)).unwrap_or_else(|| panic!("{folder} is in no layer"))
}

/// The Rust files under `path`, each without its tests.
fn sources(path: PathBuf) -> Vec<(PathBuf, String)> {
    if path.file_stem().unwrap() == "tests" {
        return Vec::new();
    }
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| sources(entry.unwrap().path())).collect();
    }
    let text = Some(&path).filter(|path| path.extension().is_some_and(|ending| ending == "rs")).map(fs::read_to_string);
    let product = text.map(|text| text.unwrap().split("mod tests {").next().unwrap().to_owned());
    Vec::from_iter(product.map(|text| (path, text)))
}

#[test]
fn imports_point_down_only() {
    let import = Regex::new(r"crate::(\w+|\{)").unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(root.read_dir().unwrap().count(), LEVELS.concat().len() + ["lib.rs", "main.rs"].len());
    for folder in LEVELS.concat() {
        let files = sources(root.join(folder));
        assert!(!files.is_empty(), "{folder}");
        for (path, text) in files {
            for other in import.captures_iter(&text).map(|found| found[1].to_owned()) {
                assert!(other == folder || level(&other) < level(folder), "{} imports {other}", path.display());
            }
            for (library, home) in LIBRARIES {
                assert!(home == folder || !text.contains(library), "{} uses {library}", path.display());
            }
        }
    }
}
