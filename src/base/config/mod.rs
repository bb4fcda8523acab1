//! Settings, resolved once: the environment, then a `.env` in the working directory, then the defaults.

mod dotenv;
mod token;

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use self::token::Tokens;
use crate::base::error::{Error, Result, quoted};
use crate::base::text;

/// The largest `.env` or token file.
const MAX_FILE_BYTES: u64 = 1 << 20;
const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

/// Where words and models live, and which mode is on.
#[derive(Clone)]
pub struct Config {
    pub(crate) words_dir: PathBuf,
    /// Prepared weights and cached scores (`WRDLER_CACHE_DIR`).
    pub(crate) cache_dir: PathBuf,
    /// `WRDLER_MODELS`.
    pub(crate) models_file: Option<PathBuf>,
    /// `USE_HF_WORDS`.
    pub(crate) mode: Mode,
    pub(crate) mode_set_by: SetBy,
    /// `HF_WORD_LIST_REPO_ID`.
    pub(crate) space: Option<String>,
    /// `HF_WORD_LIST_API_NAME`.
    pub(crate) space_api_name: Option<String>,
    /// `WRDLER_TOKEN`.
    pub(crate) http_token: Option<String>,
    /// The token that may go to `hf_endpoint`.
    pub(crate) hf_token: Option<String>,
    /// The token that may go to `space`.
    pub(crate) space_token: Option<String>,
    /// Why a token that the user has is not one of those two. It is for the message of a refusal.
    pub(crate) token_withheld: Option<String>,
    pub(crate) hf_cache: PathBuf,
    /// Without a trailing slash.
    pub(crate) hf_endpoint: String,
    pub(crate) hf_offline: bool,
}

/// What makes a list when a request names no model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// A model on this computer.
    Local,
    /// A Space. No model is loaded.
    Remote,
}

/// Where a setting's value came from. It displays as the end of "it comes from ...".
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum SetBy {
    Environment,
    File(PathBuf),
    Default,
}

impl fmt::Display for SetBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Environment => f.write_str("the environment"),
            Self::File(path) => path.display().fmt(f),
            Self::Default => f.write_str("the default"),
        }
    }
}

impl Config {
    /// Reads the settings from the environment and from a `.env` in the working directory. It changes neither.
    ///
    /// # Errors
    ///
    /// A setting has a value that it cannot take, or the `.env` cannot be read.
    pub fn from_env() -> Result<Self> {
        Self::resolve(&Settings::load(&|name| std::env::var_os(name), absolute(".env".into()))?)
    }

    /// Keeps topic files in `dir`.
    #[must_use]
    pub fn with_words_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.words_dir = absolute(dir.into());
        self
    }

    fn resolve(settings: &Settings<'_>) -> Result<Self> {
        let platform = etcetera::base_strategy::choose_native_strategy().ok();
        let folder = |name: &str, default: Option<PathBuf>| {
            let missing = || Error::Invalid(format!("cannot find your home folder; set HOME or {name}"));
            settings.path(name)?.or(default).ok_or_else(missing)
        };
        let hub_cache = settings.path("HUGGINGFACE_HUB_CACHE")?.or(settings.hf_home()?.map(|home| home.join("hub")));
        let tokens = Tokens::resolve(settings)?;
        let (mode, mode_set_by) = settings.mode()?;
        Ok(Self {
            words_dir: folder(
                "WRDLER_WORDS_DIR",
                platform.as_ref().map(|p| p.data_dir().join("wrdler").join("words")),
            )?,
            cache_dir: folder("WRDLER_CACHE_DIR", platform.as_ref().map(|p| p.cache_dir().join("wrdler")))?,
            models_file: settings.path("WRDLER_MODELS")?,
            mode,
            mode_set_by,
            space: settings.text("HF_WORD_LIST_REPO_ID")?,
            space_api_name: settings.text("HF_WORD_LIST_API_NAME")?,
            http_token: settings.text("WRDLER_TOKEN")?,
            hf_token: tokens.for_hub,
            space_token: tokens.for_space,
            token_withheld: tokens.withheld,
            hf_cache: folder("HF_HUB_CACHE", hub_cache)?,
            hf_endpoint: settings
                .text("HF_ENDPOINT")?
                .as_deref()
                .unwrap_or(DEFAULT_ENDPOINT)
                .trim_end_matches('/')
                .into(),
            hf_offline: settings.is_on("HF_HUB_OFFLINE")?,
        })
    }
}

/// Leaves out the tokens, and the URLs, which can hold a password.
impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config")
            .field("words_dir", &self.words_dir)
            .field("cache_dir", &self.cache_dir)
            .field("models_file", &self.models_file)
            .field("mode", &self.mode)
            .field("hf_cache", &self.hf_cache)
            .field("hf_offline", &self.hf_offline)
            .finish_non_exhaustive()
    }
}

type Environment<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// The two places that a value can come from.
struct Settings<'a> {
    environment: Environment<'a>,
    file: HashMap<String, Result<String>>,
    file_path: PathBuf,
    file_text: String,
}

impl<'a> Settings<'a> {
    fn load(environment: Environment<'a>, file_path: PathBuf) -> Result<Self> {
        // A folder of that name is somebody's Python environment.
        let text = if file_path.is_file() { text::read(&file_path, MAX_FILE_BYTES)? } else { String::new() };
        Ok(Self::new(environment, file_path, text))
    }

    fn new(environment: Environment<'a>, file_path: PathBuf, file_text: String) -> Self {
        Self { environment, file: dotenv::parse(&file_text, &file_path, environment), file_path, file_text }
    }

    fn environment_alone(&self) -> Self {
        Self::new(self.environment, self.file_path.clone(), String::new())
    }

    /// What the file says with no help from the environment, not even through `${NAME}`.
    fn file_alone(&self) -> Self {
        Self::new(&|_| None, self.file_path.clone(), self.file_text.clone())
    }

    fn find(&self, name: &str) -> Result<Option<(OsString, SetBy)>> {
        // MCP clients pass an option that the user left empty as "", or as its unexpanded placeholder.
        let is_set = |value: &OsString| {
            let value = value.to_string_lossy();
            !value.trim().is_empty() && !value.split_once("${").is_some_and(|(_, rest)| rest.contains('}'))
        };
        if let Some(value) = (self.environment)(name).filter(is_set) {
            return Ok(Some((value, SetBy::Environment)));
        }
        let value = self.file.get(name).cloned().transpose()?.map(OsString::from).filter(is_set);
        Ok(value.map(|value| (value, SetBy::File(self.file_path.clone()))))
    }

    fn text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.find(name)?.map(|(value, _)| value.to_string_lossy().trim().to_owned()))
    }

    /// An absolute path. No shell has expanded a `~` that comes from a file or an MCP client.
    fn path(&self, name: &str) -> Result<Option<PathBuf>> {
        Ok(self.find(name)?.map(|(value, _)| match (Path::new(&value).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => absolute(value.into()),
        }))
    }

    /// A switch, as Hugging Face's tools read one.
    fn is_on(&self, name: &str) -> Result<bool> {
        Ok(self.text(name)?.is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str())))
    }

    fn mode(&self) -> Result<(Mode, SetBy)> {
        let Some((value, origin)) = self.find("USE_HF_WORDS")? else { return Ok((Mode::Local, SetBy::Default)) };
        let value = value.to_string_lossy();
        match value.trim().to_lowercase().parse() {
            Ok(remote) => Ok((if remote { Mode::Remote } else { Mode::Local }, origin)),
            Err(_) => Err(Error::Invalid(format!(
                "USE_HF_WORDS must be true (ask a Space) or false (use a local model), but {origin} sets it to {}",
                quoted(&value)
            ))),
        }
    }

    /// Hugging Face's tools use this layout on every platform.
    fn hf_home(&self) -> Result<Option<PathBuf>> {
        let cache_home = self.path("XDG_CACHE_HOME")?.or_else(|| Some(std::env::home_dir()?.join(".cache")));
        Ok(self.path("HF_HOME")?.or_else(|| Some(cache_home?.join("huggingface"))))
    }
}

fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(variables: &[(&str, &str)], dotenv: &str) -> Result<Config> {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join(".env"), dotenv).unwrap();
        std::fs::write(dir.path().join("token"), "hf_saved\n").unwrap();
        let environment = |name: &str| match name {
            "HF_HOME" => Some(dir.path().into()),
            _ => variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.into()),
        };
        Config::resolve(&Settings::load(&environment, dir.path().join(".env"))?)
    }

    #[test]
    fn the_environment_beats_the_file_which_beats_the_default() {
        let mode = |variables, file| resolve(variables, file).map(|c| (c.mode, c.mode_set_by)).unwrap();
        assert_eq!(mode(&[], ""), (Mode::Local, SetBy::Default));
        assert!(matches!(mode(&[], "\u{feff}USE_HF_WORDS=True\r\n"), (Mode::Remote, SetBy::File(_))));
        assert_eq!(mode(&[("USE_HF_WORDS", "FALSE")], "USE_HF_WORDS=true"), (Mode::Local, SetBy::Environment));
    }

    #[test]
    fn empty_values_and_placeholders_are_unset() {
        let config = resolve(&[("WRDLER_TOKEN", " "), ("USE_HF_WORDS", "${user_config.remote}")], "").unwrap();
        assert_eq!((config.http_token, config.mode_set_by), (None, SetBy::Default));
    }

    #[test]
    fn a_bad_mode_names_both_values_and_its_origin() {
        let error = resolve(&[], "USE_HF_WORDS=yes").unwrap_err().to_string();
        assert!(["true", "false", ".env", "yes"].iter().all(|part| error.contains(part)), "{error}");
    }

    #[test]
    fn hugging_face_settings_follow_its_tools() {
        let config = resolve(&[("HF_HUB_OFFLINE", "0"), ("HF_ENDPOINT", "http://localhost/")], "").unwrap();
        assert_eq!((config.hf_token.as_deref(), config.hf_offline), (Some("hf_saved"), false));
        assert_eq!(config.hf_endpoint, "http://localhost");
        assert!(config.hf_cache.ends_with("hub"));
        assert_eq!(resolve(&[("HF_TOKEN", "hf_given")], "").unwrap().hf_token.as_deref(), Some("hf_given"));
    }

    #[test]
    fn a_space_that_the_file_names_gets_only_the_files_own_token() {
        let tokens = |variables, file| resolve(variables, file).map(|c| (c.hf_token, c.space_token)).unwrap();
        let [saved, own] = ["hf_saved", "hf_own"].map(|token| Some(token.to_owned()));
        assert_eq!(tokens(&[], "HF_WORD_LIST_REPO_ID=a/b"), (saved.clone(), None));
        assert_eq!(tokens(&[], "HF_WORD_LIST_REPO_ID=a/b\nHF_TOKEN=hf_own"), (own.clone(), own));
        let named = [("HF_WORD_LIST_REPO_ID", "a/b")];
        assert_eq!(tokens(&named, "HF_ENDPOINT=https://huggingface.co/"), (saved.clone(), saved));
        // A mirror says where the Space is.
        assert_eq!(tokens(&named, "HF_ENDPOINT=https://mirror.test"), (None, None));
    }

    #[test]
    fn debug_output_has_no_secret() {
        let config = resolve(&[("HF_TOKEN", "secret"), ("WRDLER_TOKEN", "secret")], "").unwrap();
        assert!(!format!("{config:?}").contains("secret"));
    }
}
