//! The default chain: the first model that can be had, without asking again for those that could not.

use std::collections::HashMap;
use std::time::Duration;

use super::folder::{LastFailure, ModelFolder};
use super::{ReadyModel, WORKING_BYTES, files, machine, obtain};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::Observer;
use crate::base::units::size;
use crate::models::catalog::{Catalog, ModelSpec};
use crate::models::hub::{Failure, Kind};

/// How long a passing fault (no network, a busy Hub) keeps a model from being asked for, if a later one is ready.
const RESPITE: Duration = Duration::from_secs(24 * 60 * 60);

/// The first model of the chain that can be had (None: the dictionary), and a warning for each step down.
/// It passes over the models in `unusable`, each given with the reason. Fails only if cancelled.
pub(crate) fn from_chain(
    config: &Config,
    catalog: &Catalog,
    unusable: &HashMap<String, String>,
    observer: &dyn Observer,
) -> Result<(Option<ReadyModel>, Vec<String>)> {
    let chain = catalog.chain();
    let mut warnings = Vec::new();
    // Once the Hub is found unreachable, the rest of the chain does not wait to learn the same.
    let mut outage = None;
    for (index, spec) in chain.iter().enumerate() {
        let later = &chain[index + 1..];
        let reason = match unusable.get(&spec.name).cloned().or_else(|| passed_over(config, catalog, spec)) {
            Some(reason) => reason,
            None => match attempt(config, spec, later, outage.as_ref(), observer) {
                Ok(model) => return Ok((Some(model), warnings)),
                Err(failure) if failure.kind == Kind::Cancelled => return Err(Error::Cancelled),
                Err(failure) if failure.kind == Kind::Unreachable => outage.insert(failure).reason.clone(),
                Err(failure) => failure.reason,
            },
        };
        warnings.push(format!(
            "{} is not available: {reason}. Falling back to {}. To try it again, run `wrdler models pull {}`.",
            spec.name,
            later.first().map_or("the dictionary", |next| &next.name),
            spec.short_name()
        ));
    }
    Ok((None, warnings))
}

/// Why the chain will not fetch an optional model, if it will not.
pub(crate) fn passed_over(config: &Config, catalog: &Catalog, spec: &ModelSpec) -> Option<String> {
    let is_ready = |spec: &ModelSpec| ModelFolder::new(config, spec).ready().is_some();
    if !catalog.is_optional(spec) || is_ready(spec) {
        return None;
    }
    if catalog.chain().into_iter().skip_while(|&other| other != spec).any(is_ready) {
        return Some("it is large, so it is not fetched unasked while another model is ready".into());
    }
    let prepared = spec.prepared_bytes().unwrap_or(0);
    let download = if files::are_here(config, spec) { 0 } else { spec.download_bytes().unwrap_or(0) };
    let free = [&config.hf_cache, &config.cache_dir].into_iter().filter_map(|folder| machine::volume(folder));
    lack_of_room(prepared, download, machine::memory().map(|memory| memory.total), free.map(|volume| volume.free).min())
}

/// A model should leave half of the memory, and some of the disk, to everything else.
fn lack_of_room(prepared: u64, download: u64, memory: Option<u64>, disk: Option<u64>) -> Option<String> {
    const SPARE_DISK: u64 = 2_000_000_000;
    let (for_memory, for_disk) = (2 * (prepared + WORKING_BYTES), prepared + download + SPARE_DISK);
    if memory.is_some_and(|total| total < for_memory) {
        return Some(format!("it is meant for a computer with {} of memory", size(for_memory)));
    }
    disk.filter(|&free| free < for_disk).map(|_| format!("it needs {} free on the disk", size(for_disk)))
}

fn attempt(
    config: &Config,
    spec: &ModelSpec,
    later: &[&ModelSpec],
    outage: Option<&Failure>,
    observer: &dyn Observer,
) -> Result<ReadyModel, Failure> {
    let folder = ModelFolder::new(config, spec);
    if let Some(model) = folder.ready() {
        return Ok(model);
    }
    let standing = folder.last_failure().filter(|last_failure| still_stands(config, last_failure, later));
    let failure = match standing.map(|last_failure| last_failure.failure) {
        Some(failure) if matches!(failure.kind, Kind::Unusable | Kind::Storage) => return Err(failure),
        Some(failure) => failure,
        None => {
            let failure = match outage {
                Some(failure) => failure.clone(),
                None => match obtain(config, spec, &folder, !config.hf_offline, observer) {
                    Ok(model) => return Ok(model),
                    Err(failure) => failure,
                },
            };
            folder.remember(&failure);
            if !matches!(failure.kind, Kind::Unreachable | Kind::Flaky | Kind::Blocked) {
                return Err(failure);
            }
            failure
        }
    };
    // The Hub has failed us, but the files may have reached the cache some other way.
    obtain(config, spec, &folder, false, observer).map_err(|offline| {
        folder.remember(&offline);
        if offline.kind == Kind::NotCached { failure } else { offline }
    })
}

fn still_stands(config: &Config, last_failure: &LastFailure, later: &[&ModelSpec]) -> bool {
    matches!(last_failure.failure.kind, Kind::Refused | Kind::Missing | Kind::Unusable)
        || last_failure.age() < RESPITE && later.iter().any(|spec| ModelFolder::new(config, spec).ready().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_model_needs_room_in_memory_and_on_disk() {
        const GB: u64 = 1_000_000_000;
        let lack = |memory, disk| lack_of_room(2 * GB, 6 * GB, memory, disk).unwrap_or_default();
        assert!(lack(Some(4 * GB), Some(99 * GB)).contains("memory"));
        assert!(lack(Some(8 * GB), Some(9 * GB)).contains("disk"));
        assert_eq!([lack(Some(8 * GB), Some(10 * GB)), lack(None, None)], ["", ""]);
    }
}
