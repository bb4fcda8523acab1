//! SKELETON
use crate::config::Config;
use crate::error::Result;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ModelSpec {
    /// The canonical name, reported as `model_used`.
    pub name: String,
    /// Chat template with one `{user}`, ending where the assistant's text starts, BOS included. None: infer it from the tokenizer's special tokens.
    pub template: Option<String>,
    /// `llama` or `phi3`. None: whatever the files say.
    pub architecture: Option<String>,
}

pub(crate) struct Catalog;

impl Catalog {
    pub(crate) fn load(_config: &Config) -> Result<Self> {
        Ok(Self)
    }
    /// A catalog model by name or alias. Servers use it to refuse anything else from an HTTP caller.
    pub(crate) fn get(&self, _name: &str) -> Option<&ModelSpec> {
        None
    }
    pub(crate) fn models(&self) -> &[ModelSpec] {
        &[]
    }
    pub(crate) fn chain(&self) -> Vec<&ModelSpec> {
        Vec::new()
    }
}
