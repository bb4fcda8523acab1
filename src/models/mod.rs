//! From a model's name to a prepared file on disk.

pub(crate) mod catalog;
mod chain;
pub(crate) mod files;
mod folder;
mod hub;
pub(crate) mod machine;

use std::path::{Path, PathBuf};

use self::folder::ModelFolder;
use crate::base::config::Config;
use crate::base::error::{Error, Result, quoted};
use crate::base::progress::Observer;
use crate::models::catalog::{Catalog, ModelSpec};
use crate::models::hub::{Failure, Kind};

pub(crate) use chain::{from_chain, passed_over};

/// What a run needs beside the weights, which are mapped from their file.
pub(crate) const WORKING_BYTES: u64 = 400_000_000;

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
pub(crate) fn named(config: &Config, catalog: &Catalog, name: &str, observer: &dyn Observer) -> Result<ReadyModel> {
    let spec = resolve(catalog, name)?;
    let folder = ModelFolder::new(config, &spec);
    let mut result = obtain(config, &spec, &folder, !config.hf_offline, observer);
    if result.as_ref().is_err_and(|failure| matches!(failure.kind, Kind::Unreachable | Kind::Flaky | Kind::Blocked)) {
        // The cache may hold all of a branch that we could not ask about.
        result = obtain(config, &spec, &folder, false, observer).or(result);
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
    let folder = ModelFolder::new(config, spec);
    if let Some(model) = folder.ready() {
        return Status::Ready(size_of(&model.prepared));
    }
    match folder.last_failure() {
        Some(last_failure) if last_failure.failure.kind == Kind::Unusable => {
            Status::Failed(last_failure.failure.reason)
        }
        _ if files::are_here(config, spec) => Status::Downloaded,
        Some(last_failure) => Status::Failed(last_failure.failure.reason),
        None => Status::Absent,
    }
}

/// Reads all of a model's prepared weights, if it has any, and fails if they are damaged.
pub(crate) fn verify(config: &Config, spec: &ModelSpec) -> Result<()> {
    ModelFolder::new(config, spec).ready().map_or(Ok(()), |model| crate::llm::verify(&model.prepared))
}

/// Makes the chain try this model again.
pub(crate) fn forget_failure(config: &Config, spec: &ModelSpec) {
    ModelFolder::new(config, spec).forget();
}

/// Deletes a model's prepared weights, and returns their size. Its download is shared with other tools, and stays.
pub(crate) fn remove(config: &Config, spec: &ModelSpec) -> Result<Option<u64>> {
    ModelFolder::new(config, spec).remove()
}

fn obtain(
    config: &Config,
    spec: &ModelSpec,
    folder: &ModelFolder,
    online: bool,
    observer: &dyn Observer,
) -> Result<ReadyModel, Failure> {
    if let Some(model) = folder.ready() {
        return Ok(model);
    }
    let (files, commits) = match &spec.path {
        Some(path) => (files::local(path)?, Vec::new()),
        None => files::download(config, spec, online, observer)?,
    };
    Ok(folder.prepare(&files, &commits, observer)?)
}

fn size_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}
