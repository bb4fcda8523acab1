//! Naming a model, listing them, and stepping down the chain.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::loopback_hub::{COMMIT, LoopbackHub};
use crate::support::{SMALL_MODEL, Sandbox, error_of, json_of, strings};

const LLAMA_CONFIG: &str = r#"{"architectures": ["LlamaForCausalLM"], "model_type": "llama", "hidden_size": 256,
    "intermediate_size": 256, "num_hidden_layers": 1, "num_attention_heads": 4, "num_key_value_heads": 4,
    "vocab_size": 256, "rms_norm_eps": 1e-5, "rope_theta": 10000, "max_position_embeddings": 2048,
    "hidden_act": "silu"}"#;

fn generate(command: &mut Command) -> Value {
    json_of(command.args(["generate", "Ocean Life", "--seed", "1", "--effort", "low", "--no-save", "--json"]))
}

fn listed(command: &mut Command, name: &str) -> Value {
    let models = json_of(command.args(["models", "--json"]));
    models.as_array().unwrap().iter().find(|model| model["name"] == name).unwrap().clone()
}

#[test]
fn the_list_gives_each_models_size_and_state() {
    let sandbox = Sandbox::new();
    let table = String::from_utf8(sandbox.command().arg("models").output().unwrap().stdout).unwrap();
    let row = table.lines().find(|line| line.contains("microsoft/Phi-3-mini-4k-instruct")).unwrap();
    assert!(row.contains("2.4 GB") && row.ends_with("not downloaded"), "{table}");
    assert!(table.contains("HF_TOKEN") && table.contains("dictionary"), "{table}");
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 0);
}

#[test]
fn a_users_catalog_is_read_as_windows_saves_it() {
    let sandbox = Sandbox::new();
    let text = "\u{feff}# Café\r\n[[model]]\r\nname = \"acme/tiny\"\r\n";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(sandbox.path().join("mine.toml"), bytes).unwrap();
    assert_eq!(listed(sandbox.command().env("WRDLER_MODELS", "mine.toml"), "acme/tiny")["ready"], false);
}

#[test]
fn what_is_not_a_model_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for file in ["pickled/pytorch_model.bin", "two/a.gguf", "two/b.gguf", "bare/model.safetensors"] {
        let path = sandbox.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "x").unwrap();
    }
    for (name, cause) in [
        ("gpt-nine", "smollm2-360m"),
        ("./gone.gguf", "unknown model"),
        ("pickled", "no .safetensors or .gguf"),
        ("two", "several GGUF"),
        ("bare", "config.json is missing"),
        ("bare/model.safetensors", "name their folder"),
    ] {
        let output = sandbox.command().args(["models", "pull", name]).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && stderr.contains(cause), "{name}: {stderr}");
    }
}

#[test]
fn an_unsupported_architecture_is_refused_before_its_weights_are_fetched() {
    let config = LLAMA_CONFIG.replace("llama", "mamba").replace("Llama", "Mamba");
    let hub = LoopbackHub::new(&[("config.json", config.as_bytes()), ("model.safetensors", &[0; 200_000])]);
    let stderr = error_of(hub.command(&Sandbox::new()).args(["models", "pull", "acme/snake"]), 1);
    assert!(stderr.to_lowercase().contains("mamba"), "{stderr}");
    assert!(hub.state().transfers.is_empty());
}

#[test]
fn shards_are_found_through_their_index_which_cannot_point_outside() {
    let sandbox = Sandbox::new();
    let index = r#"{"weight_map": {"a": "one.safetensors", "b": "two.safetensors", "c": "one.safetensors"}}"#;
    let hub = LoopbackHub::new(&[
        ("config.json", LLAMA_CONFIG.as_bytes()),
        ("tokenizer.json", b"{}"),
        ("model.safetensors.index.json", index.as_bytes()),
        ("one.safetensors", b"1"),
        ("two.safetensors", b"2"),
    ]);
    let stderr = error_of(hub.command(&sandbox).args(["models", "pull", "acme/split"]), 1);
    let snapshot = sandbox.path().join("hub/models--acme--split/snapshots").join(COMMIT);
    assert!(snapshot.join("one.safetensors").is_file() && snapshot.join("two.safetensors").is_file(), "{stderr}");

    hub.state().files.insert("model.safetensors.index.json".into(), index.replace("two", "../../two").into());
    assert!(error_of(hub.command(&sandbox).args(["models", "pull", "acme/sly"]), 1).contains("damaged"));
}

/// The chain has four, but does not ask for SmolLM3 on a machine without room for it.
fn models_asked_for(warnings: &[String]) -> usize {
    4 - usize::from(
        warnings.iter().any(|warning| warning.contains("of memory") || warning.contains("free on the disk")),
    )
}

#[test]
fn a_refusal_is_remembered_until_a_pull_or_a_new_token() {
    let (sandbox, hub) = (Sandbox::new(), LoopbackHub::new(&[]));
    hub.state().refusal = Some(403);
    let first = generate(&mut hub.command(&sandbox));
    assert_eq!(first["metadata"]["model_used"], "dictionary");
    let warnings = strings(&first["warnings"]);
    for name in ["Phi-3-mini-4k-instruct", "SmolLM2-1.7B-Instruct", "SmolLM2-360M-Instruct"] {
        let step = format!("{name} is not available");
        assert!(warnings.iter().any(|warning| warning.contains(&step) && warning.contains("403")), "{warnings:?}");
    }

    let asked = models_asked_for(&warnings);
    let requests = || std::mem::take(&mut hub.state().requests);
    assert_eq!(requests(), asked);
    assert_eq!(generate(&mut hub.command(&sandbox)), first);
    assert_eq!(requests(), 0);
    error_of(hub.command(&sandbox).args(["models", "pull"]), 1);
    assert_eq!(requests(), asked);
    generate(hub.command(&sandbox).env("HF_TOKEN", "hf_new"));
    assert_eq!(requests(), asked);
}

#[test]
fn a_silent_hub_is_waited_for_once_and_tried_again_by_the_next_run() {
    let (sandbox, hub) = (Sandbox::new(), LoopbackHub::new(&[]));
    hub.state().is_silent = true;
    let list = generate(hub.command(&sandbox).env("HF_HUB_ETAG_TIMEOUT", "3"));
    let warnings = strings(&list["warnings"]);
    assert_eq!(warnings.iter().filter(|warning| warning.contains("cannot reach")).count(), models_asked_for(&warnings));
    assert_eq!(hub.state().requests, 1);
    hub.state().is_silent = false;
    assert!(generate(&mut hub.command(&sandbox))["warnings"].to_string().contains("404"));
}

/// One test, because preparing a real model is slow.
#[test]
fn a_real_model_is_prepared_by_two_processes_and_then_needs_neither_network_nor_download() {
    let (sandbox, hub) = (Sandbox::new(), LoopbackHub::new(&[]));
    let pulls = [(); 2].map(|()| {
        let mut command = sandbox.online_command();
        command.env("WRDLER_CACHE_DIR", sandbox.path().join("cache")).args(["models", "pull", "--quiet", SMALL_MODEL]);
        command.stdout(Stdio::null()).spawn().unwrap()
    });
    assert_eq!(pulls.map(|mut pull| pull.wait().unwrap().success()), [true; 2]);
    assert_eq!(listed(&mut hub.command(&sandbox), SMALL_MODEL)["ready"], true);

    fs::write(sandbox.path().join("mine.toml"), "chain = ['phi-3-mini', 'smollm2-135m']").unwrap();
    let chained = || generate(hub.command(&sandbox).env("WRDLER_MODELS", "mine.toml"));
    hub.state().refusal = Some(500);
    let first = chained();
    assert_eq!(first["metadata"]["model_used"], SMALL_MODEL);
    hub.state().requests = 0;
    assert_eq!(chained(), first);
    assert_eq!(hub.state().requests, 0);

    assert!(hub.command(&sandbox).args(["models", "remove", SMALL_MODEL]).output().unwrap().status.success());
    assert_eq!(listed(&mut hub.command(&sandbox), SMALL_MODEL)["ready"], false);
}
