//! Scores from a local model: a search for the words that it would list, then a probe of the best of them.

mod evidence;
mod impostors;
mod inquiry;
mod prefix;
mod primer;
mod probe;
mod prompts;
mod readings;
mod recipe;
mod ridge;
mod scorer;
mod search;
mod starts;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use self::primer::Primer;
use self::recipe::Recipe;
use self::scorer::Scorer;
use super::scores::best_first;
use super::{Candidate, Query, Scores, Source, Wanted, cache};
use crate::base::error::Result;
use crate::base::progress::Observer;
use crate::base::request::Request;
use crate::generate::ValidRequest;
use crate::generate::ranking::{Examples, Meaning, Stock};
use crate::models::ReadyModel;

/// All that running a model gives.
#[derive(Serialize, Deserialize)]
pub(super) struct Findings {
    judged: Vec<Candidate>,
    /// Its likeliest words, before any ranker or filter.
    raw: String,
}

/// A model that is loaded at the first topic whose findings are not cached.
pub(crate) struct LocalModel {
    ready: ReadyModel,
    cache_dir: PathBuf,
    scorer: Option<Scorer>,
}

impl LocalModel {
    pub(crate) fn new(ready: ReadyModel, cache_dir: &Path) -> Self {
        Self { ready, cache_dir: cache_dir.to_owned(), scorer: None }
    }

    pub(crate) fn is(&self, model: &ReadyModel) -> bool {
        self.ready == *model
    }

    pub(crate) fn is_calibrated(model: &ReadyModel) -> bool {
        probe::Probe::new(&model.prepared).stored().is_some()
    }

    /// Does all that a model does only once, so that its first list need not wait.
    pub(crate) fn calibrate(&mut self, observer: &dyn Observer) -> Result<()> {
        self.scorer()?.calibrate(observer)
    }

    /// If the first of `requests` is not cached, scores it together with as many of the next as fill the model's passes.
    pub(crate) fn look_ahead(
        &mut self,
        requests: impl Iterator<Item = ValidRequest>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut requests = requests.peekable();
        let Some(effort) = requests.peek().map(|first| first.effort) else { return Ok(()) };
        let is_due = |request: &ValidRequest| request.effort == effort && self.entry(request).is_missing();
        let due: Vec<ValidRequest> = requests.take(Recipe::of(effort).topics_at_once).take_while(is_due).collect();
        if due.len() > 1 {
            let meanings: Vec<_> = due.iter().map(|request| meaning_of(request)).collect();
            self.find(&due.iter().map(|request| &**request).zip(&meanings).collect::<Vec<_>>(), observer)?;
        }
        Ok(())
    }

    /// Runs the model at the first topic's effort, and caches what it finds.
    fn find(&mut self, topics: &[(&Request, &Meaning<'_>)], observer: &dyn Observer) -> Result<Vec<Findings>> {
        let found = self.scorer()?.find(topics, topics[0].0.effort, observer)?;
        topics.iter().zip(&found).for_each(|((request, _), findings)| self.entry(request).write(findings));
        Ok(found)
    }

    fn entry(&self, request: &Request) -> cache::Entry {
        cache::Entry::new(&self.cache_dir, &self.ready.fingerprint, request)
    }

    fn scorer(&mut self) -> Result<&mut Scorer> {
        let scorer = self.scorer.take().map_or_else(|| Scorer::load(&self.ready), Ok)?;
        Ok(self.scorer.insert(scorer))
    }
}

impl Source for LocalModel {
    fn score(&mut self, &Query { request, observer, .. }: &Query<'_>) -> Result<Scores> {
        let (meaning, entry) = (meaning_of(request), self.entry(request));
        let Findings { mut judged, raw } = match entry.read() {
            Some(findings) => findings,
            None => self.find(&[(request, &meaning)], observer)?.remove(0),
        };
        impostors::remove(&mut judged);
        let rough = meaning.with(&Examples::new(meaning.stock, best_first(judged.iter())));
        Ok(Scores { raw, ..Scores::new(judged, &rough, Wanted::by(request)) })
    }
}

fn meaning_of(request: &Request) -> Meaning<'static> {
    Meaning::new(Stock::embedded(), &request.topic.words())
}
