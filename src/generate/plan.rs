//! Which source serves a request. The mode is weighed here, and everything else follows the plan.

use super::source::space;
use crate::base::config::{Config, Mode};
use crate::base::error::{Error, Result, quoted};
use crate::base::progress::Observer;
use crate::base::request::{DICTIONARY, is_dictionary};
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
    pub(crate) fn plan(&self, model_name: Option<&str>, observer: &dyn Observer) -> Result<Plan> {
        if let Some(plan) = self.without_model(model_name)? {
            return Ok(plan);
        }
        let Self { config, catalog } = self;
        Ok(match model_name {
            Some(name) => Plan::local(models::named(config, catalog, name.trim(), observer)?, Vec::new()),
            None => match models::from_chain(config, catalog, observer)? {
                (Some(model), warnings) => Plan::local(model, warnings),
                (None, warnings) => Plan::dictionary(warnings),
            },
        })
    }

    /// As `plan`, but where no model is named, the one with an `earlier` plan's label takes the place of the chain.
    pub(crate) fn resume(
        &self,
        model_name: Option<&str>,
        earlier: Option<&str>,
        observer: &dyn Observer,
    ) -> Result<Plan> {
        self.without_model(model_name)?.map_or_else(|| self.plan(model_name.or(earlier), observer), Ok)
    }
}
