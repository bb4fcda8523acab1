//! `wrdler doctor`.

use std::fs;

use serde_json::Value;

use crate::support::Sandbox;

/// The findings, each as `verdict subject: detail; remedy`, having checked that the exit status agrees with them.
fn doctor(sandbox: &Sandbox, settings: &[(&str, &str)]) -> String {
    let mut command = sandbox.command();
    command.env("HOME", sandbox.path()).env_remove("XDG_CONFIG_HOME").envs(settings.iter().copied());
    let output = command.args(["doctor", "--json"]).output().unwrap();
    let findings: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert!(findings.iter().all(|finding| (finding["verdict"] == "ok") == finding["remedy"].is_null()));
    assert_eq!(output.status.success(), findings.iter().all(|finding| finding["verdict"] != "problem"));
    let line = |finding: &Value| {
        let text = |key| finding[key].as_str().unwrap_or_default();
        format!("{} {}: {}; {}\n", text("verdict"), text("subject"), text("detail"), text("remedy"))
    };
    findings.iter().map(line).collect()
}

#[track_caller]
fn assert_says(report: &str, start: &str, part: &str) {
    assert!(report.lines().any(|line| line.starts_with(start) && line.contains(part)), "{start} {part}\n{report}");
}

#[test]
fn a_new_home_is_described_and_not_touched() {
    let sandbox = Sandbox::new();
    let report = doctor(&sandbox, &[("HF_TOKEN", "hf_secret")]);
    assert_says(&report, "ok mode", "generate_ai_words is registered");
    assert_says(&report, "ok words", sandbox.words_dir().to_str().unwrap());
    assert_says(&report, "note skipped", "wrdler models pull phi-3-mini");
    assert_says(&report, "ok default", "dictionary");
    assert!(report.contains(" memory: ") && report.contains(" disk: ") && !report.contains("hf_secret"), "{report}");
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 0);
}

#[test]
fn remote_mode_says_where_it_was_turned_on_and_what_it_lacks() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path().join(".env"), "USE_HF_WORDS=True").unwrap();
    let report = doctor(&sandbox, &[]);
    assert_says(&report, "ok mode", "not registered");
    assert_says(&report, "ok why", ".env");
    assert_says(&report, "problem space", "HF_WORD_LIST_REPO_ID");
}

#[test]
fn each_problem_comes_with_its_remedy() {
    let sandbox = Sandbox::new();
    assert_says(&doctor(&sandbox, &[("USE_HF_WORDS", "maybe")]), "problem settings", "USE_HF_WORDS");
    assert_says(&doctor(&sandbox, &[("WRDLER_MODELS", "gone.toml")]), "problem models", "gone.toml");
    fs::write(sandbox.words_dir(), "a file").unwrap();
    assert_says(&doctor(&sandbox, &[]), "problem words", "WRDLER_WORDS_DIR");

    let huge = "chain = ['acme/huge']\n[[model]]\nname = 'acme/huge'\nprepared_mb = 4000000000";
    fs::write(sandbox.path().join("huge.toml"), huge).unwrap();
    let report = doctor(&sandbox, &[("WRDLER_MODELS", "huge.toml"), ("HF_HUB_OFFLINE", "0")]);
    assert_says(&report, "problem memory", "smaller model");
    assert!(!report.contains("ok disk"), "{report}");
}
