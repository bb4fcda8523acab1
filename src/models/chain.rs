//! The default chain: the first model that can be had, without asking again for those that could not.

use std::time::Duration;

use super::folder::{LastFailure, ModelFolder};
use super::{ReadyModel, obtain};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::Observer;
use crate::models::catalog::{Catalog, ModelSpec};
use crate::models::hub::{Failure, Kind};

/// How long a passing fault (no network, a busy Hub) keeps a model from being asked for, if a later one is ready.
const RESPITE: Duration = Duration::from_secs(24 * 60 * 60);

/// The first model of the chain that can be had (None: the dictionary), and a warning for each step down.
/// Fails only if cancelled.
pub(crate) fn from_chain(
    config: &Config,
    catalog: &Catalog,
    observer: &dyn Observer,
) -> Result<(Option<ReadyModel>, Vec<String>)> {
    let chain = catalog.chain();
    let mut warnings = Vec::new();
    // Once the Hub is found unreachable, the rest of the chain does not wait to learn the same.
    let mut outage = None;
    for (index, spec) in chain.iter().enumerate() {
        let later = &chain[index + 1..];
        let failure = match attempt(config, spec, later, outage.as_ref(), observer) {
            Ok(model) => return Ok((Some(model), warnings)),
            Err(failure) if failure.kind == Kind::Cancelled => return Err(Error::Cancelled),
            Err(failure) => failure,
        };
        warnings.push(format!(
            "{} is not available: {}. Falling back to {}. To try it again, run `wrdler models pull {}`.",
            spec.name,
            failure.reason,
            later.first().map_or("the dictionary", |next| &next.name),
            spec.short_name()
        ));
        if failure.kind == Kind::Unreachable {
            outage = Some(failure);
        }
    }
    Ok((None, warnings))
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
            if !matches!(failure.kind, Kind::Unreachable | Kind::Flaky) {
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
