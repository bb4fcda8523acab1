//! From a model's name to a prepared file on disk.

mod chain;
pub(crate) mod files;
mod shelf;

use std::path::{Path, PathBuf};

use self::shelf::Shelf;
use crate::catalog::{Catalog, ModelSpec};
use crate::config::Config;
use crate::error::{Error, Result, quoted};
use crate::hub::{Failure, Kind};
use crate::watch::Watch;

pub(crate) use chain::from_chain;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ReadyModel {
    /// Reported as `model_used`; passing it to `named` again gives the same model.
    pub name: String,
    /// Changes whenever the weights, tokenizer or template do; the same on every machine for a Hub model.
    /// Safe in a file name.
    pub fingerprint: String,
    pub prepared: PathBuf,
}

/// How far a model is from being usable.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Status {
    /// Prepared, in a file of this many bytes.
    Ready(u64),
    /// Its files are on this machine, and only need preparing.
    Downloaded,
    Absent,
    /// The last try failed, for this reason.
    Failed(String),
}

impl Status {
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Ready(_) => "ready",
            Self::Downloaded => "downloaded",
            Self::Absent => "not downloaded",
            Self::Failed(_) => "failed",
        }
    }
}

/// A catalog name, Hub id, local folder or GGUF file: downloaded and prepared if need be.
pub(crate) fn named(config: &Config, catalog: &Catalog, name: &str, watch: &dyn Watch) -> Result<ReadyModel> {
    let spec = resolve(catalog, name)?;
    let shelf = Shelf::new(config, &spec);
    let mut result = obtain(config, &spec, &shelf, !config.hf_offline, watch);
    if result.as_ref().is_err_and(|failure| matches!(failure.kind, Kind::Unreachable | Kind::Flaky)) {
        // The cache may hold all of a branch that we could not ask about.
        result = obtain(config, &spec, &shelf, false, watch).or(result);
    }
    result.map_err(|failure| match failure.kind {
        Kind::Cancelled => Error::Cancelled,
        _ => Error::Model(format!("cannot use the model {}: {}", spec.name, failure.reason)),
    })
}

/// What `name` stands for. Touches no network.
pub(crate) fn resolve(catalog: &Catalog, name: &str) -> Result<ModelSpec> {
    if let Some(spec) = catalog.get(name) {
        return Ok(spec.clone());
    }
    // Not `canonicalize`: in a Hugging Face cache, a file's link has the name and the neighbours that we need.
    if let Some(path) = std::path::absolute(name).ok().filter(|path| path.exists()) {
        let path: PathBuf = path.components().collect();
        return Ok(ModelSpec { name: path.display().to_string(), path: Some(path), ..ModelSpec::default() });
    }
    ModelSpec::from_hub_id(name.trim()).ok_or_else(|| {
        let known: Vec<_> = catalog.models().iter().map(ModelSpec::short_name).collect();
        Error::Invalid(format!(
            "unknown model {}: give one of {}, dictionary, a Hub id (owner/name), or a folder or GGUF file that exists",
            quoted(name),
            known.join(", ")
        ))
    })
}

/// Looks only at this machine, and reads no weights.
pub(crate) fn status(config: &Config, spec: &ModelSpec) -> Status {
    let shelf = Shelf::new(config, spec);
    if let Some(model) = shelf.ready() {
        return Status::Ready(size_of(&model.prepared));
    }
    match shelf.setback() {
        Some(setback) if setback.failure.kind == Kind::Unusable => Status::Failed(setback.failure.reason),
        _ if files::are_here(config, spec) => Status::Downloaded,
        Some(setback) => Status::Failed(setback.failure.reason),
        None => Status::Absent,
    }
}

/// Makes the chain try this model again.
pub(crate) fn forget_failure(config: &Config, spec: &ModelSpec) {
    Shelf::new(config, spec).forget();
}

/// Deletes a model's prepared weights, and returns their size. Its download is shared with other tools, and stays.
pub(crate) fn remove(config: &Config, spec: &ModelSpec) -> Result<Option<u64>> {
    Shelf::new(config, spec).remove()
}

fn obtain(
    config: &Config,
    spec: &ModelSpec,
    shelf: &Shelf,
    online: bool,
    watch: &dyn Watch,
) -> Result<ReadyModel, Failure> {
    if let Some(model) = shelf.ready() {
        return Ok(model);
    }
    let (files, commits) = match &spec.path {
        Some(path) => (files::local(path)?, Vec::new()),
        None => files::download(config, spec, online, watch)?,
    };
    Ok(shelf.prepare(&files, &commits, watch)?)
}

fn size_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}
