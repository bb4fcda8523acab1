//! A model's folder in our own cache: its prepared weights, their fingerprint, and why the last try failed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{ReadyModel, files, size_of};
use crate::base::atomic::wait_for_lock;
use crate::base::config::Config;
use crate::base::digest::short_digest;
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Stage};
use crate::llm::{self, ModelFiles};
use crate::models::catalog::{FileSpec, ModelSpec};
use crate::models::hub::{Failure, Kind};

const LOCK: &str = "lock";
/// How much of a model's name goes into its folder's.
const MAX_LABEL_CHARS: usize = 48;

pub(super) struct ModelFolder<'a> {
    config: &'a Config,
    spec: &'a ModelSpec,
    folder: PathBuf,
    /// Stands for all that the prepared file is made from, as far as it is known without the network.
    recipe: String,
}

/// A failure that the chain remembers.
#[derive(Serialize, Deserialize)]
pub(super) struct LastFailure {
    pub failure: Failure,
    at: SystemTime,
    /// Stands for the build, Hub and token that met it. With any other, the model gets a fresh chance.
    circumstances: String,
}

impl LastFailure {
    pub(super) fn age(&self) -> Duration {
        self.at.elapsed().unwrap_or(Duration::MAX)
    }
}

impl<'a> ModelFolder<'a> {
    pub(super) fn new(config: &'a Config, spec: &'a ModelSpec) -> Self {
        let last_part = spec.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let label: String =
            last_part.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).take(MAX_LABEL_CHARS).collect();
        let folder = config.cache_dir.join("models").join(format!("{label}-{}", short_digest([&spec.name])));
        Self { config, spec, folder, recipe: recipe(spec) }
    }

    pub(super) fn ready(&self) -> Option<ReadyModel> {
        let fingerprint = fs::read_to_string(self.path("fingerprint")).ok()?;
        let is_digest = fingerprint.len() == self.recipe.len() && fingerprint.bytes().all(|b| b.is_ascii_hexdigit());
        (is_digest && llm::is_prepared(&self.path("weights"))).then(|| self.model(fingerprint))
    }

    /// Prepares the model, unless another process does so first.
    pub(super) fn prepare(
        &self,
        files: &ModelFiles,
        commits: &[String],
        observer: &dyn Observer,
    ) -> Result<ReadyModel> {
        let ModelSpec { name, template, architecture, .. } = self.spec;
        let elsewhere = format!("{name} in another process");
        let lock = wait_for_lock(&self.folder.join(LOCK), || observer.step(Stage::Preparing, &elsewhere, 0, 0))?;
        if let Some(model) = self.ready() {
            return Ok(model);
        }
        // What lies here is an outdated file or a killed run's leavings, and may be gigabytes.
        let _ = self.clear(&lock);
        let ready = self.model(short_digest(std::iter::once(&self.recipe).chain(commits)));
        crate::base::atomic::write(&self.path("fingerprint"), ready.fingerprint.as_bytes())?;
        llm::prepare(name, files, template.as_deref(), architecture.as_deref(), &ready.prepared, observer)?;
        Ok(ready)
    }

    pub(super) fn remove(&self) -> Result<Option<u64>> {
        if !self.folder.exists() {
            return Ok(None);
        }
        let freed = self.clear(&wait_for_lock(&self.folder.join(LOCK), || Ok(()))?)?;
        Ok(Some(freed).filter(|&bytes| bytes > 0))
    }

    pub(super) fn last_failure(&self) -> Option<LastFailure> {
        let last_failure: LastFailure = serde_json::from_slice(&fs::read(self.path("failure")).ok()?).ok()?;
        (last_failure.circumstances == self.circumstances()).then_some(last_failure)
    }

    /// Does its best: a failure that cannot be noted only costs the next run another try.
    pub(super) fn remember(&self, failure: &Failure) {
        if matches!(failure.kind, Kind::NotCached | Kind::Cancelled) {
            return;
        }
        let last_failure =
            LastFailure { failure: failure.clone(), at: SystemTime::now(), circumstances: self.circumstances() };
        if let Ok(json) = serde_json::to_vec(&last_failure) {
            let _ = crate::base::atomic::write(&self.path("failure"), &json);
        }
    }

    pub(super) fn forget(&self) {
        let _ = fs::remove_file(self.path("failure"));
    }

    /// Deletes all but the lock, and returns the size of the weights among it.
    fn clear(&self, _lock: &File) -> Result<u64> {
        let entries = fs::read_dir(&self.folder).map_err(|e| Error::storage("read", &self.folder, e))?;
        let mut freed = 0;
        for path in entries.flatten().map(|entry| entry.path()).filter(|path| !path.ends_with(LOCK)) {
            freed += if path.extension() == Some("weights".as_ref()) { size_of(&path) } else { 0 };
            fs::remove_file(&path).map_err(|e| Error::storage("delete", &path, e))?;
        }
        Ok(freed)
    }

    fn model(&self, fingerprint: String) -> ReadyModel {
        ReadyModel { name: self.spec.name.clone(), fingerprint, prepared: self.path("weights") }
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("v{}-{}.{extension}", llm::PREPARED_VERSION, self.recipe))
    }

    fn circumstances(&self) -> String {
        let token = self.config.hf_token.as_deref().unwrap_or_default();
        short_digest([env!("CARGO_PKG_VERSION"), &self.config.hf_endpoint, token])
    }
}

fn recipe(spec: &ModelSpec) -> String {
    let mut parts = vec![
        llm::PREPARED_VERSION.to_string(),
        spec.template.clone().unwrap_or_default(),
        spec.architecture.clone().unwrap_or_default(),
    ];
    if let Some(path) = &spec.path {
        parts.extend(files::local(path).iter().flat_map(files::paths).map(stamp));
    } else {
        for file in std::iter::once(&FileSpec::default()).chain(&spec.files) {
            let (repo, revision) = spec.origin(file);
            parts.extend([repo, revision, &file.path, file.sha256.as_deref().unwrap_or_default()].map(String::from));
        }
    }
    short_digest(parts)
}

/// Changes when a local file does, and costs no reading of it.
fn stamp(path: &Path) -> String {
    let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
    let since_epoch = modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).unwrap_or_default();
    format!("{} {} {}", path.display(), size_of(path), since_epoch.as_nanos())
}
