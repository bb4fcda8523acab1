//! SKELETON: the lead owns this folder.
use crate::error::Result;
use crate::watch::Watch;
use std::path::{Path, PathBuf};

/// A model's files as published.
#[derive(Debug, Clone)]
pub(crate) struct ModelFiles {
    pub weights: Weights,
    /// `tokenizer.json`. A GGUF may do without, if it embeds a BPE tokenizer.
    pub tokenizer: Option<PathBuf>,
}

#[derive(Debug, Clone)]
pub(crate) enum Weights {
    Gguf(PathBuf),
    Safetensors { config: PathBuf, shards: Vec<PathBuf> },
}

/// Fails, naming what is unsupported, unless `config.json` describes a model that we can run. Call it before downloading weights.
pub(crate) fn check_config(_config_json: &Path) -> Result<()> {
    Ok(())
}

/// Quantizes the weights into ONE self-contained file at `target` (tokenizer and template inside), checks that the model predicts
/// sensible text, and only then renames it into place. The caller holds the cross-process lock and picks the name.
pub(crate) fn prepare(
    _name: &str,
    _files: &ModelFiles,
    _template: Option<&str>,
    _architecture: Option<&str>,
    target: &Path,
    _watch: &dyn Watch,
) -> Result<()> {
    std::fs::write(target, "").map_err(|e| crate::Error::storage("write", target, e))
}

/// Part of a prepared file's name, so that a new layout never meets an old file.
pub(crate) const PREPARED_VERSION: u32 = 1;

/// Whether a prepared file is whole (a cheap look at its header and length).
pub(crate) fn is_prepared(target: &Path) -> bool {
    target.exists()
}
