//! Which models a server's caller may name.

use std::path::Path;

use crate::base::error::{Error, Result, quoted};
use crate::base::request::DICTIONARY;
use crate::models::catalog::{Catalog, ModelSpec};

/// How far a caller is trusted to name things.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    /// On stdio: catalog names and Hub ids, never paths.
    Local,
    /// Over HTTP: catalog names only.
    Network,
}

impl Caller {
    /// The model's canonical name, if this caller may use it.
    pub(super) fn model_name(self, name: &str, catalog: &Catalog) -> Result<String> {
        let name = name.trim();
        if let Some(model) = catalog.get(name) {
            return Ok(model.name.clone());
        }
        // `owner/name` is a relative path too, and one that exists would be loaded as a folder.
        if self == Self::Local && ModelSpec::from_hub_id(name).is_some() && !Path::new(name).exists() {
            return Ok(name.to_owned());
        }
        let names: Vec<&str> = catalog.models().iter().map(|model| model.name.as_str()).chain([DICTIONARY]).collect();
        let others = match self {
            Self::Local => "or a Hugging Face id such as owner/name; only the command line takes a path",
            Self::Network => "since over HTTP only the models of the catalog may be named",
        };
        Err(Error::Invalid(format!(
            "unknown model {}: model_name must be one of {}, {others}",
            quoted(name),
            names.join(", ")
        )))
    }
}
