//! Request in, list out: choose a source, score, select, save.

mod misreading;
mod plan;
mod ranking;
mod result;
mod save;
mod select;
pub(crate) mod source;
mod valid_request;
mod warnings;

use std::collections::HashSet;
use std::sync::Arc;

pub(crate) use self::plan::{Choice, Plan, Planner};
pub(crate) use self::result::{Generated, Metadata, Saved};
use self::select::{Filter, Selection, select};
use self::source::dictionary::Dictionary;
use self::source::local::LocalModel;
use self::source::space::Space;
use self::source::{Origin, Query, Scores, Source, Wanted};
pub(crate) use self::valid_request::ValidRequest;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::Observer;
use crate::base::request::{Request, draw_seed};
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::lexicon::clues;
use crate::lists::{Paths, Store};
use crate::models::ReadyModel;

/// Makes word lists. It keeps the last model loaded, so use one for many requests.
///
/// Its methods block, for minutes if a model must be downloaded. In async code, give it a thread of its own.
pub struct Generator {
    planner: Arc<Planner>,
    store: Store,
    model: Option<LocalModel>,
}

impl Generator {
    /// A generator with no model loaded yet.
    ///
    /// # Errors
    ///
    /// The catalog that `WRDLER_MODELS` names cannot be read.
    pub fn new(config: Config) -> Result<Self> {
        Ok(Self::sharing(Arc::new(Planner::new(config)?)))
    }

    pub(crate) fn sharing(planner: Arc<Planner>) -> Self {
        Self { store: Store::new(&planner.config.words_dir), planner, model: None }
    }

    /// Makes a list and, unless the request says otherwise, saves its new words.
    ///
    /// # Errors
    ///
    /// An argument is out of range, a file that the request names cannot be read, or a model that it names cannot be
    /// had. A step down the default chain and a failed save are not errors: they appear in [`WordList::warnings`].
    pub fn generate(&mut self, request: &Request) -> Result<WordList> {
        self.generate_with(request, &())
    }

    /// As [`generate`](Self::generate), telling `observer` of the progress and letting it cancel.
    ///
    /// # Errors
    ///
    /// As for `generate`, or [`Error::Cancelled`], in which case nothing was saved.
    pub fn generate_with(&mut self, request: &Request, observer: &dyn Observer) -> Result<WordList> {
        let request = ValidRequest::new(request.clone(), &self.store, Paths::Allowed)?;
        self.plan_and_run(&request, observer).map(WordList::from)
    }

    pub(crate) fn planner(&self) -> &Planner {
        &self.planner
    }

    pub(crate) fn plan_and_run(&mut self, request: &ValidRequest, observer: &dyn Observer) -> Result<Generated> {
        let planner = Arc::clone(&self.planner);
        planner.attempt(request.model_name.as_deref(), observer, |plan| {
            self.run(request, &plan, &HashSet::new(), observer)
        })
    }

    /// Makes a list with exactly the plan's source, leaving out the `taken` words.
    pub(crate) fn run(
        &mut self,
        request: &ValidRequest,
        plan: &Plan,
        taken: &HashSet<Word>,
        observer: &dyn Observer,
    ) -> Result<Generated> {
        let selected = request.selected().map_or(&[][..], |list| &list.words);
        let saved = save::excluded_words(&self.store, request)?;
        let filter = Filter::new(request, self.store.safety(request.audience)?, selected, &saved, taken);
        let (included, refusals) = select::included(&filter);

        let query = Query { request, usable: &|word| filter.admits(word), observer };
        let (mut scores, plan) = self.score(&query, plan.clone())?;
        let wanted = Wanted::by(request);
        scores.admit(filter.selected.iter().copied().filter(|&word| wanted.has(word)));
        scores.steer(&included, wanted)?;
        let seed = request.seed.unwrap_or_else(draw_seed);
        let Selection { picks, spares } = select(scores.candidates.values(), &included, &filter, seed);
        let words: Vec<Word> = picks.iter().map(|pick| pick.word).collect();
        let clues = request.clues.then(|| clues::for_words(&request.topic, &words, request.spelling));

        let model_fingerprint = plan.fingerprint().to_owned();
        let mut warnings = [plan.warnings, scores.warnings].concat();
        warnings.extend(misreading::warning(&request.topic));
        warnings.extend(request.selected().and_then(warnings::skipped_entries));
        warnings.extend(refusals);
        warnings.extend(warnings::about(&picks, request, &filter.care, &plan.choice));
        let from_source =
            picks.iter().filter(|pick| matches!(pick.origin, Origin::Model | Origin::Space) && !pick.is_weak());
        let metadata = Metadata {
            topic: request.topic.clone(),
            seed,
            effort: request.effort,
            dictionary_filter: request.use_dictionary_filter,
            mode: self.planner.config.mode,
            source: plan.choice,
            model_used: plan.label,
            model_fingerprint,
            raw_output: scores.raw,
            from_source: from_source.count(),
            saved: None,
        };
        let mut generated = Generated { picks, spares, clues, warnings, metadata };
        if observer.is_cancelled() {
            return Err(Error::Cancelled);
        }
        save::use_own_clues(&self.store, request, &mut generated);
        if request.save {
            save::save(&self.store, request, &mut generated);
        }
        Ok(generated)
    }

    /// Lets a model score the next few of a batch's `requests` in shared passes, which changes none of their words.
    pub(crate) fn look_ahead(&mut self, requests: impl Iterator<Item = ValidRequest>, plan: &Plan) -> Result<()> {
        let Choice::Model(model) = &plan.choice else { return Ok(()) };
        load(&mut self.model, model, &self.planner.config).look_ahead(requests, &())
    }

    /// Frees the loaded model, if any.
    pub(crate) fn unload(&mut self) {
        self.model = None;
    }

    /// Returns the plan too, since a Space that fails turns it into the dictionary's.
    fn score(&mut self, query: &Query<'_>, plan: Plan) -> Result<(Scores, Plan)> {
        let config = &self.planner.config;
        let source: &mut dyn Source = match &plan.choice {
            Choice::Dictionary => &mut Dictionary,
            Choice::Space => &mut Space(config),
            Choice::Model(model) => load(&mut self.model, model, config),
        };
        match source.score(query) {
            Err(cause) if plan.choice == Choice::Space && cause != Error::Cancelled => {
                self.score(query, Plan::dictionary(vec![format!("Used the dictionary instead of the Space: {cause}")]))
            }
            Err(error @ Error::Model(_)) if let Choice::Model(model) = &plan.choice => {
                self.unload();
                self.planner.discard_if_damaged(model, &error);
                Err(error)
            }
            scores => Ok((scores?, plan)),
        }
    }
}

/// The old model goes before the new one comes, so that two are never in memory together.
fn load<'a>(slot: &'a mut Option<LocalModel>, model: &ReadyModel, config: &Config) -> &'a mut LocalModel {
    slot.take_if(|loaded| !loaded.is(model));
    slot.get_or_insert_with(|| LocalModel::new(model.clone(), &config.cache_dir))
}
