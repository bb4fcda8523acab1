//! Request in, list out: choose a source, score, select, save.

use std::collections::HashSet;

use crate::catalog::Catalog;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::request::{DICTIONARY, Request, draw_seed};
use crate::select::{Filter, select};
use crate::source::model::Scorer;
use crate::source::{Scores, cache, dictionary};
use crate::store::Store;
use crate::supply::{self, ReadyModel};
use crate::watch::Watch;
use crate::word::Word;
use crate::word_list::WordList;
use crate::{report, source, space};

/// Which source serves a request, and why those before it in the chain do not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Plan {
    /// The value of `model_used`: a model's name, the Space, or `dictionary`.
    pub model: String,
    /// Identifies a local model's weights, for manifests and history.
    pub fingerprint: String,
    pub warnings: Vec<String>,
    pub source: Source,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Source {
    Model(ReadyModel),
    Space,
    Dictionary,
}

impl Plan {
    pub(crate) fn dictionary(warnings: Vec<String>) -> Self {
        Self { model: DICTIONARY.into(), fingerprint: String::new(), warnings, source: Source::Dictionary }
    }

    fn local(model: ReadyModel, warnings: Vec<String>) -> Self {
        Self {
            model: model.name.clone(),
            fingerprint: model.fingerprint.clone(),
            warnings,
            source: Source::Model(model),
        }
    }
}

/// Makes word lists. It keeps the last model loaded, so use one for many requests.
///
/// Its methods block, for minutes if a model must be downloaded. In async code, give it a thread of its own.
pub struct Generator {
    config: Config,
    catalog: Catalog,
    loaded: Option<(ReadyModel, Scorer)>,
}

impl Generator {
    /// A generator with no model loaded yet.
    ///
    /// # Errors
    ///
    /// The catalog that `WRDLER_MODELS` names cannot be read.
    pub fn new(config: Config) -> Result<Self> {
        Ok(Self { catalog: Catalog::load(&config)?, config, loaded: None })
    }

    /// Makes a list and, unless the request says otherwise, saves its new words.
    ///
    /// # Errors
    ///
    /// An argument is out of range, a file that the request names cannot be read, or a model that it names cannot be
    /// had. A step down the default chain and a failed save are not errors: they appear in [`WordList::warnings`].
    pub fn generate(&mut self, request: &Request) -> Result<WordList> {
        request.validate()?;
        let plan = self.plan(request.model_name.as_deref(), &())?;
        self.run(request, &plan, &HashSet::new(), &())
    }

    /// Walks the chain, or takes the named model, downloading and preparing as needed. It keeps no model loaded.
    pub(crate) fn plan(&self, model_name: Option<&str>, watch: &dyn Watch) -> Result<Plan> {
        match model_name.map(str::trim) {
            Some(name) if name.eq_ignore_ascii_case(DICTIONARY) => Ok(Plan::dictionary(Vec::new())),
            Some(name) if self.config.use_hf_words => Err(Error::Invalid(format!(
                "USE_HF_WORDS is true, so no local model is loaded; set it to false to use {}, or name no model",
                crate::error::quoted(name)
            ))),
            None if self.config.use_hf_words => {
                let model = self.config.space.as_deref().map(space::label).unwrap_or_default();
                Ok(Plan { model, fingerprint: String::new(), warnings: Vec::new(), source: Source::Space })
            }
            Some(name) => Ok(Plan::local(supply::named(&self.config, &self.catalog, name, watch)?, Vec::new())),
            None => Ok(match supply::from_chain(&self.config, &self.catalog, watch)? {
                (Some(model), warnings) => Plan::local(model, warnings),
                (None, warnings) => Plan::dictionary(warnings),
            }),
        }
    }

    /// Makes a list with exactly the plan's model, leaving out the `taken` words.
    pub(crate) fn run(
        &mut self,
        request: &Request,
        plan: &Plan,
        taken: &HashSet<Word>,
        watch: &dyn Watch,
    ) -> Result<WordList> {
        request.validate()?;
        let store = Store::new(&self.config.words_dir);
        let selected = request.selected_file.as_deref().map(|name| store.read_name_or_path(name)).transpose()?;
        let selected_words = selected.as_ref().map_or(&[][..], |list| &list.words);
        let saved = if request.exclude_saved { store.saved_words(&request.topic)? } else { Vec::new() };
        let filter = Filter::new(request, store.safety(request.audience)?, selected_words, &saved, taken);
        let (included, refusals) = filter.included();

        let (mut scores, mut plan) = self.score(request, plan.clone(), &filter, watch)?;
        plan.warnings.extend(selected.as_ref().and_then(report::skipped_entries));
        plan.warnings.extend(refusals);
        scores.admit(selected_words);
        scores.steer(&included);

        let seed = request.seed.unwrap_or_else(draw_seed);
        let picks = select(&scores.candidates, &included, &filter, request, seed);
        let mut list = report::word_list(&picks, &scores.raw, plan, request, seed, self.config.use_hf_words);
        if watch.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if request.save {
            save(&store, request, &mut list);
        }
        Ok(list)
    }

    /// Frees the loaded model, if any.
    pub(crate) fn unload(&mut self) {
        self.loaded = None;
    }

    /// Returns the plan too, since a Space that fails turns it into the dictionary's.
    fn score(
        &mut self,
        request: &Request,
        mut plan: Plan,
        filter: &Filter,
        watch: &dyn Watch,
    ) -> Result<(Scores, Plan)> {
        let topic = &request.topic;
        let scores = match &plan.source {
            Source::Dictionary => dictionary::score(topic),
            Source::Model(model) => {
                let entry = cache::Entry::new(&self.config.cache_dir, &model.fingerprint, topic, request.effort);
                match entry.read() {
                    Some(scores) => scores,
                    None => {
                        let scores = self.scorer(model)?.score(topic, request.effort, watch)?;
                        entry.write(&scores);
                        scores
                    }
                }
            }
            Source::Space => {
                match space::ask(&self.config, topic, request.words_per_length, &|word| filter.admits(word), watch) {
                    Ok(reply) => {
                        plan.warnings.extend(reply.warnings);
                        source::from_space(topic, &reply.words, reply.raw)
                    }
                    Err(Error::Cancelled) => return Err(Error::Cancelled),
                    Err(cause) => {
                        plan = Plan::dictionary(vec![format!("Used the dictionary instead of the Space: {cause}")]);
                        dictionary::score(topic)
                    }
                }
            }
        };
        Ok((scores, plan))
    }

    fn scorer(&mut self, model: &ReadyModel) -> Result<&mut Scorer> {
        // The old model goes before the new one comes, so that two are never in memory together.
        let loaded = match self.loaded.take().filter(|(loaded, _)| loaded == model) {
            Some(loaded) => loaded,
            None => (model.clone(), Scorer::load(&model.name, &model.prepared)?),
        };
        Ok(&mut self.loaded.insert(loaded).1)
    }
}

/// The words are worth having even if they cannot be saved, so a failure is only a warning.
fn save(store: &Store, request: &Request, list: &mut WordList) {
    match store.save_generated(request, list) {
        Ok(change) => {
            list.metadata.insert("new_words_saved".into(), change.added.len().to_string());
            list.metadata.insert("list_name".into(), change.name);
            list.warnings.extend(change.warnings);
        }
        Err(cause) => list.warnings.push(format!(
            "The words were not saved: {cause}. Mend that, or choose another folder with --words-dir or WRDLER_WORDS_DIR."
        )),
    }
}
