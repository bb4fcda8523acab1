//! Request in, list out. SKELETON: the lead owns this file.

use crate::config::Config;
use crate::error::Result;
use crate::request::Request;
use crate::watch::Watch;
use crate::word::{LENGTHS, Word};
use crate::word_list::WordList;
use std::collections::HashSet;

/// Which model serves a request, and why those before it in the chain do not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Plan {
    /// The value of `model_used`: a model's name, the Space, or `dictionary`.
    pub model: String,
    /// Identifies the weights (revision or checksum), for manifests and history.
    pub fingerprint: String,
    pub warnings: Vec<String>,
}

/// Makes word lists. It holds at most one model. Every method blocks: never call one on an async task.
pub struct Generator {
    config: Config,
}

impl Generator {
    /// Cheap: reads the catalog, touches no model.
    pub fn new(config: Config) -> Result<Self> {
        Ok(Self { config })
    }

    /// Plans, then runs.
    pub fn generate(&mut self, request: &Request) -> Result<WordList> {
        let plan = self.plan(request.model_name.as_deref(), &())?;
        self.run(request, &plan, &HashSet::new(), &())
    }

    /// Walks the chain (or takes the named model), downloading and preparing on disk as needed. It can take many minutes,
    /// keeps no model loaded, and is instant when the model is ready; any thread may call it on a Generator of its own.
    pub(crate) fn plan(&self, _model_name: Option<&str>, _watch: &dyn Watch) -> Result<Plan> {
        Ok(Plan::dictionary(Vec::new()))
    }

    /// Scores with exactly the plan's model (loading it if need be; a failure is an error), selects, and saves if asked.
    /// The plan's warnings lead the result's. `taken` words are left out, with no limit on their number.
    pub(crate) fn run(
        &mut self,
        request: &Request,
        plan: &Plan,
        taken: &HashSet<Word>,
        _watch: &dyn Watch,
    ) -> Result<WordList> {
        request.validate()?;
        let seed = request.seed.unwrap_or_else(crate::request::draw_seed);
        let mut list = WordList { warnings: plan.warnings.clone(), ..WordList::default() };
        for length in LENGTHS {
            let spell =
                |n: u64| (0..length as u32).map(|i| (b'A' + (n / 26u64.pow(i) % 26) as u8) as char).collect::<String>();
            let words = (seed..)
                .filter_map(|n| Word::new(&spell(n)))
                .filter(|w| !taken.contains(w) && !request.exclude.contains(&w.to_string()));
            list.words.extend(words.take(request.words_per_length));
        }
        list.difficulties = list.words.iter().map(|&w| (w, 0.5)).collect();
        list.relevance = list.difficulties.clone();
        let store = crate::store::Store::new(&self.config.words_dir);
        let mut saved = 0;
        for (key, value) in [
            ("model_used", plan.model.clone()),
            ("topic", request.topic.to_string()),
            ("seed", seed.to_string()),
            ("source", "dictionary".into()),
        ] {
            list.metadata.insert(key.into(), value);
        }
        if request.save {
            saved = store.save_generated(request, &list)?.added.len();
        }
        list.metadata.insert("new_words_saved".into(), saved.to_string());
        Ok(list)
    }

    /// Frees the loaded model, if any.
    pub(crate) fn unload(&mut self) {}
}

impl Plan {
    pub(crate) fn dictionary(warnings: Vec<String>) -> Self {
        Self { model: crate::request::DICTIONARY.into(), fingerprint: String::new(), warnings }
    }
}
