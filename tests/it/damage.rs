//! Prepared weights that have gone bad are noticed, mended, and never trusted meanwhile.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{SMALL_MODEL, Sandbox, json_of, stdout_of, strings};

/// A cache of its own, in which the small model is the whole default chain.
struct Prepared(Sandbox);

impl Prepared {
    fn new() -> (Self, Value) {
        let prepared = Self(Sandbox::new());
        std::fs::write(prepared.0.path().join("models.toml"), format!("version = 1\nchain = ['{SMALL_MODEL}']"))
            .unwrap();
        let sound = prepared.list(&mut prepared.command());
        (prepared, sound)
    }

    fn command(&self) -> Command {
        let mut command = self.0.online_command();
        command
            .env("WRDLER_CACHE_DIR", self.0.path().join("cache"))
            .env("WRDLER_MODELS", self.0.path().join("models.toml"));
        command
    }

    fn list(&self, command: &mut Command) -> Value {
        let _ = std::fs::remove_dir_all(self.0.path().join("cache/scores"));
        json_of(command.args(["generate", "Garden", "--effort", "low", "--seed", "1", "--no-save", "--json"]))
    }

    fn weights(&self) -> PathBuf {
        let folder = self.0.path().join("cache/models").read_dir().unwrap().next().unwrap().unwrap().path();
        let mut files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        files.find(|path| path.extension() == Some("weights".as_ref())).unwrap()
    }

    /// Leaves the file's size and time as they were, as a failing disk would.
    fn flip_a_bit(&self) {
        let path = self.weights();
        let (mut bytes, modified) = (std::fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        std::fs::write(&path, bytes).unwrap();
        std::fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    }

    fn doctor(&self) -> String {
        String::from_utf8(self.command().arg("doctor").output().unwrap().stdout).unwrap()
    }
}

#[test]
fn one_flipped_bit_is_named_by_doctor_and_mended_by_a_run_or_a_pull() {
    let (prepared, sound) = Prepared::new();
    assert!(prepared.doctor().contains("kernel") && !prepared.doctor().contains("damaged"));
    prepared.flip_a_bit();
    let report = prepared.doctor();
    assert!(report.contains("damaged") && report.contains("wrdler models pull smollm2-135m"), "{report}");

    let mended = prepared.list(&mut prepared.command());
    assert_eq!(mended["relevance"], sound["relevance"]);
    assert!(strings(&mended["warnings"])[0].contains("damaged"), "{}", mended["warnings"]);

    prepared.flip_a_bit();
    stdout_of(prepared.command().args(["models", "pull"]));
    assert!(!prepared.doctor().contains("damaged"));
    assert!(prepared.weights().with_extension("probe").exists(), "a pull calibrates");
}

#[test]
fn damage_that_cannot_be_mended_steps_down_the_chain() {
    let (prepared, _) = Prepared::new();
    prepared.flip_a_bit();
    let list = prepared
        .list(prepared.command().env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", prepared.0.path().join("empty")));
    assert_eq!(list["metadata"]["source"], "dictionary");
    let warnings = strings(&list["warnings"]).join("\n");
    assert!(warnings.contains("damaged") && warnings.contains("Falling back to the dictionary"), "{warnings}");
}

#[test]
fn weights_prepared_without_a_checksum_are_used_and_given_one() {
    let (prepared, sound) = Prepared::new();
    let (checksum, modified) =
        (prepared.weights().with_extension("checksum"), || prepared.weights().metadata().unwrap().modified().unwrap());
    let before = modified();
    std::fs::remove_file(&checksum).unwrap();
    assert_eq!(prepared.list(&mut prepared.command()), sound);
    assert!(checksum.exists() && modified() == before);
}

#[test]
fn a_ready_model_keeps_the_chain_from_fetching_an_optional_one() {
    let (prepared, _) = Prepared::new();
    let catalog = format!("version = 1\nchain = ['smollm2-360m', '{SMALL_MODEL}']\noptional = ['smollm2-360m']");
    std::fs::write(prepared.0.path().join("models.toml"), catalog).unwrap();
    let list = prepared.list(&mut prepared.command());
    assert_eq!(list["metadata"]["model_used"], SMALL_MODEL);
    assert!(strings(&list["warnings"])[0].contains("not fetched unasked"), "{}", list["warnings"]);
}
