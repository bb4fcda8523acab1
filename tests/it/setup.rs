//! `wrdler setup`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Sandbox, json_of};

fn setup(sandbox: &Sandbox) -> (Command, PathBuf) {
    let mut command = sandbox.command();
    command.args(["setup", "claude-desktop", "--config", "desktop.json"]);
    (command, sandbox.path().join("desktop.json"))
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn the_entry_is_added_beside_all_else_with_a_backup_and_only_once() {
    let sandbox = Sandbox::new();
    let (mut command, path) = setup(&sandbox);
    let old = "\u{feff}{\"zoom\": 1.1, \"mcpServers\": {\"z\": {\"command\": \"é\"}}, \"a\": null}\r\n";
    fs::write(&path, old).unwrap();
    succeed(command.env("HF_TOKEN", "hf_secret"));
    succeed(&mut command);

    let mut config = read(&path);
    let entry = config["mcpServers"].as_object_mut().unwrap().shift_remove("wrdler").unwrap();
    assert_eq!(config.to_string(), r#"{"zoom":1.1,"mcpServers":{"z":{"command":"é"}},"a":null}"#);
    let program = Path::new(entry["command"].as_str().unwrap());
    assert!(program.is_absolute() && program.is_file());
    assert_eq!(entry["args"], json!(["serve"]));
    assert_eq!(entry["env"]["WRDLER_WORDS_DIR"], json!(sandbox.words_dir()));
    assert!(!entry.to_string().contains("hf_secret"));
    assert_eq!(fs::read_to_string(path.with_extension("json.bak")).unwrap(), old);
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 2);
}

#[test]
fn a_users_own_settings_in_the_entry_survive_unless_chosen_anew() {
    let sandbox = Sandbox::new();
    let (mut command, path) = setup(&sandbox);
    let env = json!({"HF_TOKEN": "hf_mine", "WRDLER_WORDS_DIR": "/mine"});
    let old = json!({"mcpServers": {"wrdler": {"command": "/gone", "env": env}}});
    fs::write(&path, old.to_string()).unwrap();
    let setting = |name: &str| read(&path)["mcpServers"]["wrdler"]["env"][name].as_str().unwrap().to_owned();

    succeed(command.env_remove("WRDLER_WORDS_DIR"));
    assert_eq!([setting("HF_TOKEN"), setting("WRDLER_WORDS_DIR")], ["hf_mine", "/mine"]);
    succeed(command.args(["--words-dir", "class"]));
    let words = PathBuf::from(setting("WRDLER_WORDS_DIR"));
    assert!(words.is_absolute() && words.ends_with("class"));
    assert_eq!(read(&path.with_extension("json.bak")), old);
    assert!(path.with_extension("json.2.bak").is_file());
}

#[test]
fn a_config_that_cannot_be_understood_is_left_alone() {
    for old in
        ["{\"mcpServers\": {},}", "// mine\n{}", "[]", "{\"mcpServers\": []}", "{\"mcpServers\": {\"wrdler\": 1}}"]
    {
        let sandbox = Sandbox::new();
        let (mut command, path) = setup(&sandbox);
        fs::write(&path, old).unwrap();
        let output = command.output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("--print"), "{old}");
        assert_eq!(fs::read_to_string(&path).unwrap(), old);
        assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 1);
    }
}

#[test]
fn print_shows_what_would_be_written_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let printed = json_of(setup(&sandbox).0.arg("--print"));
    let (mut command, path) = setup(&sandbox);
    assert!(!path.exists());
    succeed(&mut command);
    assert_eq!(read(&path), printed);
}

#[cfg(unix)]
#[test]
fn the_usual_place_is_used_and_a_private_config_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
    let path = sandbox.path().join(folder).join("Claude/claude_desktop_config.json");
    let mut command = sandbox.command();
    command.env("HOME", sandbox.path()).env_remove("XDG_CONFIG_HOME").args(["setup", "claude-desktop"]);
    succeed(&mut command);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    succeed(command.args(["--words-dir", "other"]));
    for file in [path.with_extension("json.bak"), path] {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_bundle_cannot_overwrite_another_kind_of_file() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path().join("notes.txt"), "mine").unwrap();
    assert!(!sandbox.command().args(["setup", "bundle", "--out", "notes.txt"]).output().unwrap().status.success());
    assert_eq!(fs::read_to_string(sandbox.path().join("notes.txt")).unwrap(), "mine");
}
