//! Many topics with one model, to the same bytes however the work is interrupted or split.

mod folder;
mod journal;
mod manifest;
mod shard;
mod topics;

use std::collections::HashSet;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::folder::{Folder, JOIN_PATIENCE};
pub(crate) use self::folder::{Report, merge};
use self::journal::{Journal, Outcome};
use self::manifest::Manifest;
pub(crate) use self::shard::Shard;
pub(crate) use self::topics::Topics;
use crate::base::atomic;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::Observer;
use crate::base::request::{Request, draw_seed};
use crate::base::topic::{self, Topic};
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::generate::{Generator, Plan, Planner, ValidRequest};
use crate::lists::{Paths, Store};

/// How long to wait for a run of the same work to end: enough for one that was just killed to let go of its lock.
const RIVAL_PATIENCE: Duration = Duration::from_secs(3);

/// What a batch is asked to do.
pub(crate) struct Job {
    /// Each topic as written, with its line number.
    pub topics: Vec<(usize, String)>,
    /// The request for every topic. Its own topic and `save` are not used.
    pub options: Request,
    pub out: PathBuf,
    pub no_repeats: bool,
    pub shard: Shard,
}

/// What a batch tells its caller as it goes.
pub(crate) trait BatchObserver: Observer {
    /// Called once, before any topic. `done` of this run's `total` topics were done by an earlier run.
    fn started(&self, plan: &Plan, seed: u64, done: usize, total: usize);
    fn advanced(&self);
    /// Also called for a topic that failed in an earlier run.
    fn failed(&self, line: usize, error: &str);
}

impl Job {
    /// Refuses settings under which shards could not add up to one run.
    pub(crate) fn validate(&self) -> Result<()> {
        let problem = match self.shard {
            Shard::WHOLE => return Ok(()),
            _ if self.no_repeats => {
                "--no-repeats cannot be used with --shard: each topic's words depend on all before it"
            }
            _ if self.options.seed.is_none() => "--shard needs --seed, so that every shard uses the same one",
            _ => return Ok(()),
        };
        Err(Error::Invalid(problem.into()))
    }

    /// Does or resumes the work of a validated job. A topic that is not acceptable gets a line that says so. A failure of the model or the
    /// disk ends the run instead, so that resuming it tries that topic again.
    pub(crate) fn run(&self, config: &Config, observer: &dyn BatchObserver) -> Result<Report> {
        let request =
            ValidRequest::new(self.options.clone(), &Store::new(&config.words_dir), Paths::Allowed)?.unsaved();
        let mut generator = Generator::new(config.clone())?;
        let (manifest, mut plan) = self.plan(&request, generator.planner(), observer)?;
        let folder = Folder(self.out.clone());
        let is_whole = self.shard == Shard::WHOLE;
        let lock = folder.lock(if is_whole { RIVAL_PATIENCE } else { JOIN_PATIENCE })?;
        folder.claim(&manifest, self.topics.iter().filter_map(|(_, text)| Topic::new(text).ok()))?;
        let range = self.shard.range(self.topics.len());
        if folder.is_complete(&manifest)? {
            self.replay(&folder.journal(Shard::WHOLE), 0, observer)?;
            observer.started(&plan, manifest.seed, range.len(), range.len());
            return folder.publish(&manifest);
        }
        folder.must_fit(self.shard)?;
        let path = folder.journal(self.shard);
        let own_lock = (!is_whole).then(|| atomic::lock(&path.with_extension("lock"), RIVAL_PATIENCE)).transpose()?;
        let (done, length, taken) = self.replay(&path, range.start, observer)?;
        let journal = Journal::resume(&path, length)?;
        // A whole run keeps the folder to itself, and shards share it.
        let lock: Option<File> = is_whole.then_some(lock);
        observer.started(&plan, manifest.seed, done, range.len());
        // Why better models were passed over is told once, and kept out of the results: the wording varies by run.
        plan.warnings.clear();
        let worker = Worker {
            generator: &mut generator,
            request: &request,
            plan: &plan,
            seed: manifest.seed,
            folder: &folder,
            journal,
            taken,
        };
        worker.run(self, range.start + done..range.end, observer)?;
        drop(own_lock);
        let _lock = lock.map_or_else(|| folder.lock(JOIN_PATIENCE), Ok)?;
        folder.publish(&manifest)
    }

    /// Settles the seed and model. Where the job names none, those of the batch already in the folder hold.
    fn plan(&self, request: &ValidRequest, planner: &Planner, observer: &dyn Observer) -> Result<(Manifest, Plan)> {
        let earlier = Manifest::read(&self.out)?;
        let seed = self.options.seed.or(earlier.as_ref().map(|earlier| earlier.seed)).unwrap_or_else(draw_seed);
        let mut manifest = Manifest::new(self, request, seed, &Store::new(&planner.config.words_dir))?;
        if let Some(earlier) = &earlier {
            // Any other difference is worth knowing before a download.
            manifest.model.clone_from(&earlier.model);
            manifest.model_fingerprint.clone_from(&earlier.model_fingerprint);
            manifest.must_equal(earlier, &self.out)?;
        }
        let pinned = earlier.as_ref().map(|earlier| earlier.model.as_str());
        let mut plan = planner.resume(request.model_name.as_deref(), pinned, observer)?;
        plan.warnings.extend(earlier.and_then(|earlier| manifest.other_release(&earlier, &self.out)));
        manifest.model.clone_from(&plan.label);
        manifest.model_fingerprint = plan.fingerprint().to_owned();
        Ok((manifest, plan))
    }

    /// Reads an earlier run's results, which begin at topic `first`: their number, their bytes and the words they took.
    fn replay(&self, path: &Path, first: usize, observer: &dyn BatchObserver) -> Result<(usize, u64, HashSet<Word>)> {
        let (range, mut taken) = (self.shard.range(self.topics.len()), HashSet::new());
        let (done, length) = journal::scan(path, |index, outcome| {
            match outcome {
                Outcome::Listed(list) if self.no_repeats => taken.extend(list.words),
                Outcome::Failed { error, .. } if range.contains(&(first + index)) => {
                    observer.failed(self.topics[first + index].0, &error)
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok((done, length, taken))
    }
}

/// Fails if `out` is the words folder, whose lists a batch would overwrite.
pub(crate) fn refuse_words_folder(out: &Path, config: &Config) -> Result<()> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    if real(out) == real(&config.words_dir) {
        return Err(Error::Invalid(
            "--out is the words folder; give the batch its own, and `wrdler lists import` what you want to keep".into(),
        ));
    }
    Ok(())
}

/// The loop over topics.
struct Worker<'a> {
    generator: &'a mut Generator,
    request: &'a ValidRequest,
    plan: &'a Plan,
    seed: u64,
    folder: &'a Folder,
    journal: Journal,
    taken: HashSet<Word>,
}

impl Worker<'_> {
    fn run(mut self, job: &Job, range: Range<usize>, observer: &dyn BatchObserver) -> Result<()> {
        for (line, text) in job.topics.get(range).unwrap_or_default() {
            let outcome = match self.generate(job, text) {
                Err(Error::Invalid(error)) => {
                    observer.failed(*line, &error);
                    Outcome::Failed { topic: text.chars().take(topic::MAX_CHARS).collect(), error }
                }
                outcome => outcome?,
            };
            self.journal.append(&outcome)?;
            observer.advanced();
        }
        self.journal.close()
    }

    fn generate(&mut self, job: &Job, text: &str) -> Result<Outcome> {
        let request = self.request.for_topic(Topic::new(text)?, self.seed);
        let list = WordList::from(self.generator.run(&request, self.plan, &self.taken, &())?);
        self.folder.preview(&request.topic, &list.words)?;
        if job.no_repeats {
            self.taken.extend(&list.words);
        }
        Ok(Outcome::Listed(list))
    }
}
