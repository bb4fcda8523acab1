//! The models that we know by name: the embedded `models.toml`, with the user's own laid over it.

mod spec;

use std::path::Path;

use serde::Deserialize;

use crate::base::config::Config;
use crate::base::error::{Error, Result, quoted};
use crate::base::request::DICTIONARY;

pub(crate) use spec::{CONFIG, FileSpec, ModelSpec, TOKENIZER, is_gguf, is_inner_path, is_safetensors};

const BUILT_IN: &str = include_str!("../../../models.toml");
/// The format of `models.toml` that this build reads.
const VERSION: u32 = 1;
/// The largest catalog that we read: room for about a thousand models.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Default)]
pub(crate) struct Catalog {
    /// The user's come first, so that their names win.
    models: Vec<ModelSpec>,
    chain: Vec<String>,
    optional: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default, rename = "version")]
    _version: u32,
    chain: Option<Vec<String>>,
    #[serde(default)]
    optional: Vec<String>,
    #[serde(default, rename = "model")]
    models: Vec<ModelSpec>,
}

impl Catalog {
    pub(crate) fn load(config: &Config) -> Result<Self> {
        let built_in = Self::default().overlaid(BUILT_IN, Path::new("")).map_err(Error::Invalid)?;
        let Some(path) = &config.models_file else { return Ok(built_in) };
        let text =
            crate::base::text::read(path, MAX_BYTES).map_err(|e| Error::Invalid(format!("WRDLER_MODELS: {e}")))?;
        built_in
            .overlaid(&text, path.parent().unwrap_or(Path::new("")))
            .map_err(|cause| Error::Invalid(format!("{} (WRDLER_MODELS): {cause}", path.display())))
    }

    /// A catalog model by name or alias. Servers use it to refuse anything else from an HTTP caller.
    pub(crate) fn get(&self, name: &str) -> Option<&ModelSpec> {
        self.models.iter().find(|model| model.answers_to(name.trim()))
    }

    pub(crate) fn models(&self) -> &[ModelSpec] {
        &self.models
    }

    /// The models to try, in order, before the dictionary.
    pub(crate) fn chain(&self) -> Vec<&ModelSpec> {
        self.chain.iter().filter_map(|name| self.get(name)).collect()
    }

    /// Whether the chain fetches this model only where there is room for it and nothing to fall back on.
    pub(super) fn is_optional(&self, spec: &ModelSpec) -> bool {
        self.optional.iter().any(|name| spec.answers_to(name))
    }

    /// Adds the models in `text`, replacing those of the same name, and takes its chain if it has one.
    fn overlaid(mut self, text: &str, folder: &Path) -> Result<Self, String> {
        let Document { chain, optional, mut models, .. } = parse(text)?;
        for model in &mut models {
            model.path = model.path.take().map(|path| folder.join(path));
            model.check().map_err(|cause| format!("model {}: {cause}", quoted(&model.name)))?;
        }
        let mut taken = std::collections::HashMap::from([(DICTIONARY.to_owned(), usize::MAX)]);
        for (index, model) in models.iter().enumerate() {
            for name in model.names() {
                if *taken.entry(name.to_ascii_lowercase()).or_insert(index) != index {
                    return Err(format!("the name {} is already taken", quoted(name)));
                }
            }
        }
        for old in std::mem::take(&mut self.models) {
            match models.iter_mut().find(|new| new.name.eq_ignore_ascii_case(&old.name)) {
                Some(new) if new.aliases.is_empty() => new.aliases = old.aliases,
                Some(_) => {}
                None => models.push(old),
            }
        }
        self.models = models;
        if let Some(mut chain) = chain {
            // Every chain ends with the dictionary, whether it says so or not.
            chain.pop_if(|last| last.eq_ignore_ascii_case(DICTIONARY));
            match chain.iter().chain(&optional).find(|name| self.get(name).is_none()) {
                Some(name) if name.eq_ignore_ascii_case(DICTIONARY) => {
                    return Err(format!("{DICTIONARY:?} can only come last in the chain"));
                }
                Some(name) => return Err(format!("the chain names {}, which is not a [[model]]", quoted(name))),
                None => (self.chain, self.optional) = (chain, optional),
            }
        } else if !optional.is_empty() {
            return Err("optional needs a chain beside it".into());
        }
        Ok(self)
    }
}

fn parse(text: &str) -> Result<Document, String> {
    /// Read by itself first, because a later format would otherwise be reported as a misspelt key.
    #[derive(Deserialize)]
    struct Header {
        version: Option<u32>,
    }
    let explain = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let message: String = error.message().chars().filter(|c| !c.is_control()).collect();
        format!("line {}: {message}", before.matches('\n').count() + 1)
    };
    match toml::from_str::<Header>(text).map_err(explain)?.version {
        None | Some(VERSION) => toml::from_str(text).map_err(explain),
        Some(other) => Err(format!("it is version {other}, and this build of Wrdler reads version {VERSION}")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn with(text: &str) -> Result<Catalog, String> {
        Catalog::default().overlaid(BUILT_IN, Path::new("")).unwrap().overlaid(text, Path::new("/mine"))
    }

    fn chain_of(catalog: &Catalog) -> Vec<&str> {
        catalog.chain().iter().map(|model| model.name.as_str()).collect()
    }

    #[test]
    fn the_default_chain_steps_down_from_phi_3() {
        assert_eq!(
            chain_of(&with("").unwrap()),
            [
                "microsoft/Phi-3-mini-4k-instruct",
                "HuggingFaceTB/SmolLM3-3B",
                "HuggingFaceTB/SmolLM2-1.7B-Instruct",
                "HuggingFaceTB/SmolLM2-360M-Instruct"
            ]
        );
    }

    #[test]
    fn a_model_answers_to_its_aliases_and_short_name_in_any_case() {
        let catalog = with("").unwrap();
        for name in ["PHI3", "phi-3-mini-4k-instruct", " microsoft/phi-3-mini-4k-instruct "] {
            assert_eq!(catalog.get(name).unwrap().name, "microsoft/Phi-3-mini-4k-instruct");
        }
        assert!(catalog.get("dictionary").is_none());
    }

    #[test]
    fn a_users_file_adds_and_replaces_models() {
        let catalog = with(
            "chain = ['mine', 'smollm2-135m']\n[[model]]\nname = 'mine'\npath = 'a.gguf'\n\
             [[model]]\nname = 'HuggingFaceTB/SmolLM2-135M-Instruct'\nrevision = 'v2'",
        )
        .unwrap();
        assert_eq!(chain_of(&catalog), ["mine", "HuggingFaceTB/SmolLM2-135M-Instruct"]);
        assert_eq!(catalog.chain()[0].path, Some(Path::new("/mine").join("a.gguf")));
        assert_eq!(catalog.chain()[1].revision.as_deref(), Some("v2"));
        assert_eq!(catalog.models().len(), 7);
    }

    #[test]
    fn each_mistake_is_named() {
        let model = |rest: &str| format!("[[model]]\nname = 'a/b'\n{rest}");
        for (text, cause) in [
            ("version = 2\nnew = 1".to_owned(), "version 2"),
            ("chain = ['nobody']".to_owned(), "\"nobody\""),
            ("chain = ['dictionary', 'phi3']".to_owned(), "last"),
            ("[[model]]\nname = 'plain'".to_owned(), "`repo`"),
            (model("revison = 'x'"), "line 3: unknown field `revison`"),
            (model("revision = '../x'"), "revision"),
            (model("template = 'hello'"), "{user}"),
            (model("architecture = 'mamba'"), "\"mamba\""),
            (model("aliases = ['Dictionary']"), "taken"),
            (model(&model("")), "taken"),
            (model("files = [{ path = '../a.gguf' }]"), "../a.gguf"),
            (model("files = [{ path = 'a.gguf', sha256 = 'abc' }]"), "sha256"),
            (model("files = [{ path = 'model.safetensors' }]"), "config.json"),
            (model("path = 'here'\nrepo = 'a/b'"), "`path`"),
        ] {
            let error = with(&text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_catalog_is_refused_or_has_a_whole_chain(at in 0..BUILT_IN.len(), cut in 0..40usize, junk in ".{0,4}") {
            let rest = BUILT_IN.get(at + cut..).unwrap_or_default();
            if let Ok(catalog) = with(&format!("{}{junk}{rest}", &BUILT_IN[..at])) {
                prop_assert_eq!(catalog.chain().len(), catalog.chain.len());
            }
        }
    }
}
