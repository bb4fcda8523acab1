//! Which source serves a request. The mode is weighed here, and everything else follows the plan.

use std::collections::{BTreeMap, HashMap};

use super::source::local::LocalModel;
use super::source::space;
use crate::base::config::{Config, Mode};
use crate::base::error::{Error, Result, quoted};
use crate::base::progress::Observer;
use crate::base::request::{DICTIONARY, is_dictionary};
use crate::llm;
use crate::models::catalog::Catalog;
use crate::models::{self, ReadyModel};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Plan {
    pub choice: Choice,
    /// The value of `model_used`: a model's name, the Space, or `dictionary`.
    pub label: String,
    /// Why the sources before this one in the chain do not serve.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Choice {
    Model(ReadyModel),
    Space,
    Dictionary,
}

impl Plan {
    pub(crate) fn dictionary(warnings: Vec<String>) -> Self {
        Self { choice: Choice::Dictionary, label: DICTIONARY.into(), warnings }
    }

    fn local(model: ReadyModel, warnings: Vec<String>) -> Self {
        Self { label: model.name.clone(), choice: Choice::Model(model), warnings }
    }

    /// Identifies a local model's weights, for manifests and history. Empty for any other source.
    pub(crate) fn fingerprint(&self) -> &str {
        if let Choice::Model(model) = &self.choice { &model.fingerprint } else { "" }
    }
}

/// The settings and the catalog, read once and shared by all of a program's generators.
pub(crate) struct Planner {
    pub config: Config,
    pub catalog: Catalog,
}

impl Planner {
    pub(crate) fn new(config: Config) -> Result<Self> {
        Ok(Self { catalog: Catalog::load(&config)?, config })
    }

    /// The plan, unless it takes a local model, which may have to be downloaded first.
    pub(crate) fn without_model(&self, model_name: Option<&str>) -> Result<Option<Plan>> {
        match (model_name, self.config.mode) {
            (Some(name), _) if is_dictionary(name) => Ok(Some(Plan::dictionary(Vec::new()))),
            (_, Mode::Local) => Ok(None),
            (Some(name), Mode::Remote) => Err(Error::Invalid(format!(
                "USE_HF_WORDS is true, so no local model is loaded; set it to false to use {}, or name no model",
                quoted(name.trim())
            ))),
            (None, Mode::Remote) => {
                let label = self.config.space.as_deref().map(space::label).unwrap_or_default();
                Ok(Some(Plan { choice: Choice::Space, label, warnings: Vec::new() }))
            }
        }
    }

    /// Walks the chain, or takes the named model, downloading and preparing as needed. It keeps no model loaded.
    fn plan(
        &self,
        model_name: Option<&str>,
        unusable: &HashMap<String, String>,
        observer: &dyn Observer,
    ) -> Result<Plan> {
        if let Some(plan) = self.without_model(model_name)? {
            return Ok(plan);
        }
        let Self { config, catalog } = self;
        Ok(match model_name {
            Some(name) => Plan::local(models::named(config, catalog, name.trim(), observer)?, Vec::new()),
            None => match models::from_chain(config, catalog, unusable, observer)? {
                (Some(model), warnings) => Plan::local(model, warnings),
                (None, warnings) => Plan::dictionary(warnings),
            },
        })
    }

    /// Makes a plan and does `work` by it. A model that fails is tried once more, prepared afresh if it was damaged, and
    /// then the chain steps down.
    pub(super) fn attempt<T>(
        &self,
        model_name: Option<&str>,
        observer: &dyn Observer,
        mut work: impl FnMut(Plan) -> Result<T>,
    ) -> Result<T> {
        let (mut failed_once, mut unusable) = (BTreeMap::<String, String>::new(), HashMap::new());
        loop {
            let mut plan = self.plan(model_name, &unusable, observer)?;
            plan.warnings.splice(
                ..0,
                failed_once.iter().map(|(name, cause)| format!("{name} had to be made ready again: {cause}.")),
            );
            let Choice::Model(model) = plan.choice.clone() else { return work(plan) };
            match work(plan) {
                Err(Error::Model(cause)) if !failed_once.contains_key(&model.name) => {
                    _ = failed_once.insert(model.name, cause)
                }
                Err(Error::Model(cause)) if model_name.is_none() => _ = unusable.insert(model.name, cause),
                outcome => return outcome,
            }
        }
    }

    /// Deletes damaged weights with all that was worked out from them, so that the next plan prepares them again.
    pub(super) fn discard_if_damaged(&self, model: &ReadyModel, failure: &Error) {
        if matches!(failure, Error::Model(_))
            && matches!(llm::verify(&model.prepared), Err(Error::Model(_)))
            && let Err(cause) =
                models::resolve(&self.catalog, &model.name).and_then(|spec| models::remove(&self.config, &spec))
        {
            tracing::warn!("{cause}");
        }
    }

    /// A plan whose model is calibrated, so that its first list is not late.
    pub(crate) fn prepare(&self, model_name: Option<&str>, observer: &dyn Observer) -> Result<Plan> {
        self.calibrate_unless(LocalModel::is_calibrated, model_name, observer)
    }

    /// The same, but the model is loaded, and so checked, even if it was ready.
    pub(crate) fn pull(&self, model_name: Option<&str>, observer: &dyn Observer) -> Result<Plan> {
        self.calibrate_unless(|_| false, model_name, observer)
    }

    fn calibrate_unless(
        &self,
        skip: fn(&ReadyModel) -> bool,
        model_name: Option<&str>,
        observer: &dyn Observer,
    ) -> Result<Plan> {
        self.attempt(model_name, observer, |plan| match &plan.choice {
            Choice::Model(model) if !skip(model) => {
                let calibrated = LocalModel::new(model.clone(), &self.config.cache_dir).calibrate(observer);
                calibrated.inspect_err(|error| self.discard_if_damaged(model, error)).map(|()| plan)
            }
            _ => Ok(plan),
        })
    }

    /// A plan whose model is sound, for work that cannot change models midway. Where no model is named, the one with an
    /// `earlier` plan's label takes the place of the chain.
    pub(crate) fn resume(
        &self,
        model_name: Option<&str>,
        earlier: Option<&str>,
        observer: &dyn Observer,
    ) -> Result<Plan> {
        let checked = |plan: Plan| match &plan.choice {
            Choice::Model(model) => {
                llm::verify(&model.prepared).inspect_err(|error| self.discard_if_damaged(model, error)).map(|()| plan)
            }
            _ => Ok(plan),
        };
        self.without_model(model_name)?.map_or_else(|| self.attempt(model_name.or(earlier), observer, checked), Ok)
    }
}
