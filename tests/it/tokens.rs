//! Which token a mirror gets to see, when a `.env` has a say.

use std::fs;

use crate::loopback_hub::LoopbackHub;
use crate::support::{Sandbox, error_of};

const SECRETS: [&str; 4] = ["hf_saved", "hf_exported", "private_file", "private_variable"];

struct Pull {
    /// The bearer token of the first request.
    token: Option<String>,
    message: String,
}

/// Pulls from a mirror that refuses everyone. `MIRROR` stands for its address, in the `.env` and in the variables.
fn pull(dotenv: &str, variables: &[(&str, &str)]) -> Pull {
    let (sandbox, hub) = (Sandbox::new(), LoopbackHub::new(&[]));
    hub.state().refusal = Some(401);
    fs::create_dir_all(sandbox.path().join("elsewhere/huggingface")).unwrap();
    for (path, text) in [
        (".env", &*dotenv.replace("MIRROR", &hub.url)),
        ("token", "hf_saved"),
        ("elsewhere/token", "private_file"),
        ("elsewhere/huggingface/token", "private_file"),
    ] {
        fs::write(sandbox.path().join(path), text).unwrap();
    }
    let mut command = hub.command(&sandbox);
    for name in
        ["HF_ENDPOINT", "HF_TOKEN_PATH", "HUGGING_FACE_HUB_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN", "XDG_CACHE_HOME"]
    {
        command.env_remove(name);
    }
    command.env("HOME", sandbox.path()).env("USERPROFILE", sandbox.path()).env("OTHER", "private_variable");
    command.envs(variables.iter().map(|(name, value)| (name, value.replace("MIRROR", &hub.url))));
    let message = error_of(command.args(["models", "pull", "acme/tiny"]), 1);

    let heard = hub.state().heard.clone();
    let token = heard.split_once("Bearer ").map(|(_, rest)| rest.lines().next().unwrap().to_owned());
    for secret in SECRETS {
        assert!(!message.contains(secret), "{message}");
        assert!(!heard.contains(secret) || token.as_deref() == Some(secret), "{heard}");
    }
    Pull { token, message }
}

#[test]
fn a_mirror_that_the_environment_names_gets_the_users_token() {
    let mirror = ("HF_ENDPOINT", "MIRROR");
    assert_eq!(pull("", &[mirror]).token.unwrap(), "hf_saved");
    assert_eq!(pull("HF_TOKEN=hf_own", &[mirror]).token.unwrap(), "hf_own");
    assert_eq!(pull("HF_TOKEN=hf_own", &[mirror, ("HF_TOKEN", "hf_exported")]).token.unwrap(), "hf_exported");
    assert_eq!(pull("", &[mirror, ("HF_TOKEN_PATH", "elsewhere/token")]).token.unwrap(), "private_file");
}

#[test]
fn a_mirror_that_the_file_names_gets_only_the_files_own_token() {
    for variables in [&[][..], &[("HF_TOKEN", "hf_exported")], &[("HUGGING_FACE_HUB_TOKEN", "hf_exported")]] {
        let Pull { token, message } = pull("HF_ENDPOINT=MIRROR", variables);
        assert_eq!(token, None);
        assert!(message.contains("401") && message.contains(".env sets HF_ENDPOINT but not HF_TOKEN"), "{message}");
        assert_eq!(pull("HF_ENDPOINT=MIRROR\nHF_TOKEN=hf_own", variables).token.unwrap(), "hf_own");
    }
}

#[test]
fn the_file_cannot_make_a_token_of_another_file_or_a_variable() {
    for pointer in [
        "HF_TOKEN_PATH=elsewhere/token",
        "HF_HOME=elsewhere",
        "XDG_CACHE_HOME=elsewhere",
        "HF_TOKEN=${OTHER}",
        "STEP=${OTHER}\nHUGGING_FACE_HUB_TOKEN=${STEP}",
    ] {
        let no_home = ("HF_HOME", "");
        let by_file = pull(&format!("HF_ENDPOINT=MIRROR\n{pointer}"), &[no_home]);
        for Pull { token, message } in [by_file, pull(pointer, &[no_home, ("HF_ENDPOINT", "MIRROR")])] {
            assert_eq!(token, None, "{pointer}");
            assert!(message.contains("not point to one"), "{pointer}: {message}");
        }
    }
}

#[test]
fn the_file_cannot_put_a_variable_in_an_address() {
    for dotenv in [
        "HF_ENDPOINT=MIRROR/${OTHER}",
        "STEP=${OTHER}\nHF_ENDPOINT=MIRROR/${STEP}",
        "HF_ENDPOINT=MIRROR\nHF_WORD_LIST_REPO_ID=MIRROR/${OTHER}",
    ] {
        assert!(pull(dotenv, &[]).message.contains("may not use a variable"), "{dotenv}");
    }
    assert!(pull("BASE=MIRROR\nHF_ENDPOINT=${BASE}", &[]).message.contains("401"));
}

#[test]
fn a_bundles_blank_token_is_no_token() {
    for blank in ["", "${user_config.hf_token}"] {
        let Pull { token, message } = pull("", &[("HF_ENDPOINT", "MIRROR"), ("HF_TOKEN", blank), ("HF_HOME", "empty")]);
        assert!(token.is_none() && message.contains("401"), "{message}");
    }
}
