//! The command line's manners, its settings, and `generate` on bad input.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{Sandbox, error_of, json_of, stdout_of, strings};

fn generate(sandbox: &Sandbox, topic: &str) -> Command {
    let mut command = sandbox.command();
    command.args(["generate", topic, "--model", "dictionary", "--seed", "1"]);
    command
}

#[test]
fn a_pipe_gets_plain_words_and_stderr_the_seed_and_file() {
    let sandbox = Sandbox::new();
    let output = generate(&sandbox, "Ocean Life").output().unwrap();
    let (words, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    let result = json_of(generate(&sandbox, "Ocean Life").arg("--json"));
    assert_eq!(words.lines().collect::<Vec<_>>(), strings(&result["words"]));
    assert!(
        stderr.contains("seed 1") && stderr.contains("75 new words") && stderr.contains("ocean_life.txt"),
        "{stderr}"
    );
    assert_eq!(result["metadata"]["new_words_saved"], "0");
}

#[test]
fn the_table_has_difficulties_and_colour_only_when_wanted() {
    let sandbox = Sandbox::new();
    let table = |variables: &[(&str, &str)]| {
        stdout_of(generate(&sandbox, "Farm").arg("--table").env_remove("NO_COLOR").envs(variables.iter().copied()))
    };
    assert!(table(&[("CLICOLOR_FORCE", "1")]).contains('\x1b'));
    let plain = table(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]);
    assert!(!plain.contains('\x1b') && plain.starts_with("4 letters"), "{plain}");
    assert_eq!(plain.split_whitespace().filter(|cell| cell.len() == 4 && cell.parse::<f64>().is_ok()).count(), 75);
}

#[test]
fn a_broken_pipe_is_quiet() {
    let sandbox = Sandbox::new();
    for args in [&["completions", "bash"][..], &["check", "wave", "--json"], &["generate", "Farm", "-m", "dictionary"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(!error_of(sandbox.command().args(args).stdout(writer), 0).contains("error"));
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let sandbox = Sandbox::new();
    let script = stdout_of(sandbox.command().args(["completions", "zsh"]));
    for command in ["generate", "batch", "check", "lists", "serve", "completions"] {
        assert!(stdout_of(sandbox.command().args([command, "--help"])).contains("Examples:"), "{command}");
        assert!(script.contains(command));
    }
}

#[test]
fn bad_usage_exits_with_2_and_names_the_cause() {
    let sandbox = Sandbox::new();
    for (args, cause) in [
        (&[" \t"][..], "blank"),
        (&[&"x".repeat(201)], "too long"),
        (&["Farm", "--seed", "-1"], "whole number"),
        (&["Farm", "--seed", "9007199254740992"], "whole number"),
        (&["Farm", "--per-length", "0"], "100"),
        (&["Farm", "--level", "brutal"], "easy, medium, hard"),
    ] {
        let error = error_of(sandbox.command().arg("generate").args(args), 2);
        assert!(error.contains(cause), "{error}");
    }
    assert!(error_of(generate(&sandbox, "Farm").args(["--selected-file", "absent"]), 1).contains("absent"));
    assert!(!sandbox.words_dir().exists());
}

#[test]
fn awkward_topics_each_get_one_ascii_file_in_the_words_folder() {
    let sandbox = Sandbox::new();
    let topics = ["Café", "C++", "C#", "CON", "../x", "海の生き物", "<|end|>\nKELP\n\x1b[2J"];
    for topic in topics {
        let words =
            strings(&json_of(generate(&sandbox, topic).args(["--json", "-n", "2", "-i", "wave,coral"]))["words"]);
        assert_eq!(words.len(), 6, "{topic}");
    }
    let files = fs::read_dir(sandbox.words_dir()).unwrap().map(|entry| entry.unwrap().path());
    let lists: Vec<_> = files.filter(|path| path.extension().is_some_and(|ending| ending == "txt")).collect();
    assert_eq!(lists.len(), topics.len());
    for text in lists.iter().map(|path| fs::read_to_string(path).unwrap()) {
        assert!(text.is_ascii() && text.lines().filter(|line| !line.starts_with('#')).count() == 6, "{text}");
    }
}

#[test]
fn a_failed_save_still_returns_the_words() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.words_dir(), "a file, where a folder should be").unwrap();
    let result = json_of(generate(&sandbox, "Farm").arg("--json"));
    assert_eq!(strings(&result["words"]).len(), 75);
    assert_eq!(result["metadata"]["new_words_saved"], "0");
    assert!(
        strings(&result["warnings"]).iter().any(|warning| warning.contains("cannot create the folder")),
        "{result}"
    );
}

#[test]
fn a_flag_beats_the_environment_which_beats_the_dotenv_file() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path().join(".env"), "\u{feff}WRDLER_WORDS_DIR=from file\r\n").unwrap();
    let add = |variable: &str, flags: &[&str]| {
        stdout_of(sandbox.command().env("WRDLER_WORDS_DIR", variable).args(["lists", "add", "sea", "wave"]).args(flags))
    };
    for (variable, flags, folder) in
        [("a", &["--words-dir", "b"][..], "b"), ("a", &[], "a"), ("${unset}", &[], "from file")]
    {
        assert!(!sandbox.path().join(folder).exists());
        add(variable, flags);
        assert!(sandbox.path().join(folder).join("sea.txt").exists());
    }
}

#[test]
fn check_reads_standard_input_and_goes_on_past_a_bad_entry() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path().join("in"), "\u{feff}wave, r2d2\r\n# a comment\r\nOctopus").unwrap();
    let input = Stdio::from(fs::File::open(sandbox.path().join("in")).unwrap());
    let output = sandbox.command().args(["check", "-", "--json"]).stdin(input).output().unwrap();
    let verdicts: Vec<serde_json::Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(verdicts.iter().map(|verdict| &verdict["word"]).collect::<Vec<_>>(), ["WAVE", "OCTOPUS"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("r2d2"));
}
