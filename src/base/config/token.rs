//! The Hugging Face token, and where it may go.
//!
//! A `.env` comes with whatever folder the user happens to be in, so it may be a stranger's. It can name a mirror or a
//! Space, but only a token that is written in it goes there, and it cannot have a file or a variable sent anywhere.

use std::path::{Path, PathBuf};

use super::{DEFAULT_ENDPOINT, MAX_FILE_BYTES, SetBy, Settings};
use crate::base::error::{Error, Result};
use crate::base::text;

const TOKEN_NAMES: [&str; 2] = ["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"];

pub(super) struct Tokens {
    pub for_hub: Option<String>,
    pub for_space: Option<String>,
    /// Why one of them is missing although the user has a token, and what to do about it.
    pub withheld: Option<String>,
}

impl Tokens {
    pub(super) fn resolve(settings: &Settings<'_>) -> Result<Self> {
        let (environment, file) = (settings.environment_alone(), settings.file_alone());
        let uses_saved = !settings.is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")?;
        let saved_at = saved_path(&environment)?.filter(|_| uses_saved);
        let token = match given(&environment)? {
            Some(token) => Some(token),
            None => given(&file)?.or_else(|| read(saved_at.as_deref()?)),
        };

        let (names_hub, names_space) =
            (is_set_by_file(settings, "HF_ENDPOINT")?, is_set_by_file(settings, "HF_WORD_LIST_REPO_ID")?);
        let for_hub = if names_hub { given(&file)? } else { token.clone() };
        let for_space = if names_space { given(&file)? } else { for_hub.clone() };

        let reason = if token.is_some() && for_space.is_none() {
            let name = if names_hub { "HF_ENDPOINT" } else { "HF_WORD_LIST_REPO_ID" };
            Some(format!("sets {name} but not HF_TOKEN; set both in that file, or {name} in the environment"))
        } else if token.is_none()
            && (given(settings)?.is_some()
                || saved_path(settings)?.is_some_and(|path| uses_saved && path.exists() && Some(path) != saved_at))
        {
            Some("may hold one but not point to one; set HF_TOKEN or HF_TOKEN_PATH in the environment".to_owned())
        } else {
            None
        };
        let withheld =
            reason.map(|reason| format!("no token was sent, since {} {reason}", settings.file_path.display()));
        Ok(Self { for_hub, for_space, withheld })
    }
}

/// Whether the `.env` chose this address. One built from the environment is an error: it could carry a secret itself.
fn is_set_by_file(settings: &Settings<'_>, name: &str) -> Result<bool> {
    let Some((_, SetBy::File(path))) = settings.find(name)? else { return Ok(false) };
    match settings.file_alone().text(name)? {
        written if written == settings.text(name)? => {
            Ok(written.is_some_and(|address| address.trim_end_matches('/') != DEFAULT_ENDPOINT))
        }
        _ => Err(Error::Invalid(format!(
            "{}: {name} may not use a variable of the environment, which could send a secret to that address; \
             write it out, or set {name} in the environment",
            path.display()
        ))),
    }
}

fn given(settings: &Settings<'_>) -> Result<Option<String>> {
    TOKEN_NAMES.iter().find_map(|name| settings.text(name).transpose()).transpose()
}

/// The file that `hf auth login` writes.
fn saved_path(settings: &Settings<'_>) -> Result<Option<PathBuf>> {
    Ok(settings.path("HF_TOKEN_PATH")?.or(settings.hf_home()?.map(|home| home.join("token"))))
}

fn read(path: &Path) -> Option<String> {
    match text::read(path, MAX_FILE_BYTES) {
        Ok(token) => Some(token.trim().to_owned()).filter(|token| !token.is_empty()),
        Err(Error::NotFound(_)) => None,
        // A cache shared between users holds a token that only its owner can read, and most models need none.
        Err(error) => {
            tracing::warn!("going on without a Hugging Face token: {error}");
            None
        }
    }
}
