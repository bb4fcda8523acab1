//! Settings, resolved once.

use std::path::PathBuf;

use crate::error::Result;

/// Where words and models live, and which mode is on.
#[derive(Clone)]
pub struct Config {
    pub(crate) words_dir: PathBuf,
    /// Prepared weights and cached scores (`WRDLER_CACHE_DIR`).
    pub(crate) cache_dir: PathBuf,
    /// `WRDLER_MODELS`.
    pub(crate) models_file: Option<PathBuf>,
    /// `USE_HF_WORDS`.
    pub(crate) use_hf_words: bool,
    /// `HF_WORD_LIST_REPO_ID`.
    pub(crate) space: Option<String>,
    /// `HF_WORD_LIST_API_NAME`.
    pub(crate) space_api_name: Option<String>,
    /// `WRDLER_TOKEN`.
    pub(crate) http_token: Option<String>,
    pub(crate) hf_token: Option<String>,
    pub(crate) hf_cache: PathBuf,
    pub(crate) hf_endpoint: String,
    pub(crate) hf_offline: bool,
}

impl Config {
    /// SKELETON
    pub fn from_env() -> Result<Self> {
        let var = |name: &str| std::env::var(name).ok();
        let home = PathBuf::from(var("HOME").unwrap_or_default());
        Ok(Self {
            words_dir: var("WRDLER_WORDS_DIR").map_or(home.join(".local/share/wrdler/words"), Into::into),
            cache_dir: var("WRDLER_CACHE_DIR").map_or(home.join(".cache/wrdler"), Into::into),
            models_file: var("WRDLER_MODELS").map(Into::into),
            use_hf_words: var("USE_HF_WORDS").is_some_and(|v| v == "true"),
            space: var("HF_WORD_LIST_REPO_ID"),
            space_api_name: var("HF_WORD_LIST_API_NAME"),
            http_token: var("WRDLER_TOKEN"),
            hf_token: var("HF_TOKEN"),
            hf_cache: var("HF_HUB_CACHE").map_or(home.join(".cache/huggingface/hub"), Into::into),
            hf_endpoint: var("HF_ENDPOINT").unwrap_or("https://huggingface.co".into()),
            hf_offline: var("HF_HUB_OFFLINE").is_some(),
        })
    }

    /// Keeps topic files in `dir`.
    #[must_use]
    pub fn with_words_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.words_dir = dir.into();
        self
    }
}
