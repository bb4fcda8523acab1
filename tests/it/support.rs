//! A home folder of its own for each test.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const SMALL_MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn words_dir(&self) -> PathBuf {
        self.path().join("words")
    }

    /// The binary, offline, with empty caches and none of the developer's settings.
    pub fn command(&self) -> Command {
        let mut command = self.online_command();
        command.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", self.path().join("hub"));
        command.env("WRDLER_CACHE_DIR", self.path().join("cache")).env_remove("HF_TOKEN");
        command
    }

    /// The binary, able to fetch `SMALL_MODEL`, whose prepared weights all tests share.
    pub fn online_command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wrdler"));
        for name in ["USE_HF_WORDS", "HF_WORD_LIST_REPO_ID", "HF_WORD_LIST_API_NAME", "WRDLER_MODELS", "WRDLER_TOKEN"] {
            command.env_remove(name);
        }
        command.current_dir(self.path()).env("WRDLER_WORDS_DIR", self.words_dir());
        command.env("WRDLER_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }
}

/// Runs a command that must succeed, and parses what it prints.
pub fn json_of(command: &mut Command) -> Value {
    serde_json::from_str(&stdout_of(command)).unwrap()
}

/// Runs a command that must exit with `code`, and returns its standard error.
pub fn error_of(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(code), "{stderr}");
    stderr
}

pub fn strings(array: &Value) -> Vec<String> {
    array.as_array().unwrap().iter().map(|item| item.as_str().unwrap().to_owned()).collect()
}

/// Runs a command that must succeed, and returns what it prints.
pub fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The command on a disk that is full once any file reaches `blocks` of 512 bytes (1,024 in some shells).
#[cfg(unix)]
pub fn with_file_limit(inner: &Command, blocks: u32) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh"]);
    command.arg(inner.get_program()).args(inner.get_args()).current_dir(inner.get_current_dir().unwrap());
    for (name, value) in inner.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}
