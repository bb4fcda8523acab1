//! From a model's name to a prepared file on disk. SKELETON
use crate::catalog::Catalog;
use crate::config::Config;
use crate::error::Result;
use crate::watch::Watch;
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ReadyModel {
    /// Reported as `model_used`; passing it to `named` again gives the same model.
    pub name: String,
    /// Changes whenever the weights, tokenizer or template do; the same on every machine for a Hub model. Safe in a file name.
    pub fingerprint: String,
    pub prepared: PathBuf,
}

/// A catalog name, Hub id, local folder or GGUF file: downloaded and prepared if need be.
pub(crate) fn named(_config: &Config, _catalog: &Catalog, _name: &str, _watch: &dyn Watch) -> Result<ReadyModel> {
    todo!()
}

/// The first model of the chain that can be had (None: the dictionary), and a warning for each step down. Fails only if cancelled.
pub(crate) fn from_chain(
    _config: &Config,
    _catalog: &Catalog,
    _watch: &dyn Watch,
) -> Result<(Option<ReadyModel>, Vec<String>)> {
    Ok((None, Vec::new()))
}
