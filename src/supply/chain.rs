//! The default chain: the first model that can be had, without asking again for those that could not.

use std::time::Duration;

use super::shelf::{Setback, Shelf};
use super::{ReadyModel, obtain};
use crate::catalog::{Catalog, ModelSpec};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::hub::{Failure, Kind};
use crate::watch::Watch;

/// How long a passing fault (no network, a busy Hub) keeps a model from being asked for, if a later one is ready.
const RESPITE: Duration = Duration::from_secs(24 * 60 * 60);

/// The first model of the chain that can be had (None: the dictionary), and a warning for each step down.
/// Fails only if cancelled.
pub(crate) fn from_chain(
    config: &Config,
    catalog: &Catalog,
    watch: &dyn Watch,
) -> Result<(Option<ReadyModel>, Vec<String>)> {
    let chain = catalog.chain();
    let mut warnings = Vec::new();
    // Once the Hub is found unreachable, the rest of the chain does not wait to learn the same.
    let mut outage = None;
    for (index, spec) in chain.iter().enumerate() {
        let later = &chain[index + 1..];
        let failure = match attempt(config, spec, later, outage.as_ref(), watch) {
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
    watch: &dyn Watch,
) -> Result<ReadyModel, Failure> {
    let shelf = Shelf::new(config, spec);
    if let Some(model) = shelf.ready() {
        return Ok(model);
    }
    let standing = shelf.setback().filter(|setback| still_stands(config, setback, later));
    let failure = match standing.map(|setback| setback.failure) {
        Some(failure) if matches!(failure.kind, Kind::Unusable | Kind::Storage) => return Err(failure),
        Some(failure) => failure,
        None => {
            let failure = match outage {
                Some(failure) => failure.clone(),
                None => match obtain(config, spec, &shelf, !config.hf_offline, watch) {
                    Ok(model) => return Ok(model),
                    Err(failure) => failure,
                },
            };
            shelf.remember(&failure);
            if !matches!(failure.kind, Kind::Unreachable | Kind::Flaky) {
                return Err(failure);
            }
            failure
        }
    };
    // The Hub has failed us, but the files may have reached the cache some other way.
    obtain(config, spec, &shelf, false, watch).map_err(|offline| {
        shelf.remember(&offline);
        if offline.kind == Kind::NotCached { failure } else { offline }
    })
}

fn still_stands(config: &Config, setback: &Setback, later: &[&ModelSpec]) -> bool {
    matches!(setback.failure.kind, Kind::Refused | Kind::Missing | Kind::Unusable)
        || setback.age() < RESPITE && later.iter().any(|spec| Shelf::new(config, spec).ready().is_some())
}
