//! Many topics with one model, to the same bytes however the work is interrupted or split.

mod folder;
mod journal;
mod maker;
mod manifest;
mod report;
pub(crate) mod row;
mod shard;
mod swap;
mod topic_file;

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use self::folder::merge;
use self::folder::{Folder, JOIN_PATIENCE};
use self::journal::{Journal, Outcome};
use self::maker::Maker;
use self::manifest::Manifest;
pub(crate) use self::report::{Grade, Report};
use self::row::Row;
pub(crate) use self::shard::Shard;
use crate::base::atomic;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::Observer;
use crate::base::request::{Request, draw_seed};
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::generate::{Generator, Plan, Planner, ValidRequest};
use crate::lists::{Paths, Store};

/// How long to wait for a run of the same work to end: enough for one that was just killed to let go of its lock.
const RIVAL_PATIENCE: Duration = Duration::from_secs(3);

/// What a batch is asked to do.
pub(crate) struct Job {
    pub rows: Vec<Row>,
    /// The request for every topic. Its own topic and `save` are not used.
    pub options: Request,
    pub out: PathBuf,
    pub no_repeats: bool,
    pub shard: Shard,
    /// The words to replace once every topic is done.
    pub swap: Vec<Word>,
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
            _ if self.options.save_as.is_some() || self.options.replace => {
                "a batch saves only in --out, so it takes neither --save-as nor --replace"
            }
            Shard::WHOLE => return Ok(()),
            _ if !self.swap.is_empty() => "--swap works on the whole batch, so leave out --shard",
            _ if self.no_repeats => {
                "--no-repeats cannot be used with --shard: each topic's words depend on all before it"
            }
            _ if self.options.seed.is_none() => "--shard needs --seed, so that every shard uses the same one",
            _ => return Ok(()),
        };
        Err(Error::Invalid(problem.into()))
    }

    /// Does or resumes the work of a validated job. A topic that is not acceptable gets a line that says so. A failure
    /// of the model or the disk ends the run instead, so that resuming it tries that topic again.
    pub(crate) fn run(mut self, config: &Config, observer: &dyn BatchObserver) -> Result<Report> {
        let store = Store::new(&config.words_dir);
        let request = ValidRequest::new(self.options.clone(), &store, Paths::Allowed)?.unsaved();
        let generator = Generator::new(config.clone())?;
        let (manifest, plan) = self.plan(&request, generator.planner(), observer)?;
        let mut maker = Maker { generator, store, request, plan, seed: manifest.seed };
        let folder = Folder(self.out.clone());
        let lock = folder.lock(if self.shard == Shard::WHOLE { RIVAL_PATIENCE } else { JOIN_PATIENCE })?;
        folder.claim(&manifest, self.rows.iter().filter_map(|row| Topic::new(row.topic()).ok()))?;
        // The folder's own has its swaps, and says which release began it.
        let mut manifest = Manifest::read(&self.out)?.unwrap_or(manifest);
        let _lock = self.fill(&folder, lock, &manifest, &mut maker, observer)?;
        if !self.swap.is_empty() {
            folder.publish(&manifest, &self.rows)?;
            manifest.swaps.extend(swap::choose(&self, &mut maker, &folder.results(), &manifest.swaps)?);
            manifest.write(&self.out)?;
        }
        let report = folder.publish(&manifest, &self.rows)?;
        manifest.swaps.retain(|swap| self.swap.contains(&swap.word));
        Ok(Report { swaps: manifest.swaps, ..report })
    }

    /// Makes the shard's results that are missing. It takes the folder's lock, and gives it back.
    fn fill(
        &self,
        folder: &Folder,
        lock: File,
        manifest: &Manifest,
        maker: &mut Maker,
        observer: &dyn BatchObserver,
    ) -> Result<File> {
        let range = self.shard.range(self.rows.len());
        // Why better models were passed over is told once, and kept out of the results: the wording varies by run.
        let plan = Plan { warnings: std::mem::take(&mut maker.plan.warnings), ..maker.plan.clone() };
        if folder.is_complete(manifest)? {
            self.replay(&folder.results(), 0, manifest, observer)?;
            observer.started(&plan, manifest.seed, range.len(), range.len());
            return Ok(lock);
        }
        folder.admit(self.shard)?;
        let (path, is_whole) = (folder.journal(self.shard), self.shard == Shard::WHOLE);
        let own_lock = (!is_whole).then(|| atomic::lock(&path.with_extension("lock"), RIVAL_PATIENCE)).transpose()?;
        let (done, length, taken) = self.replay(&path, range.start, manifest, observer)?;
        let journal = Journal::resume(&path, length)?;
        // A whole run keeps the folder to itself, and shards share it.
        let lock = is_whole.then_some(lock);
        observer.started(&plan, manifest.seed, done, range.len());
        let rows = self.rows.get(range.start + done..range.end).unwrap_or_default();
        maker.run(rows, self.no_repeats.then_some(taken), journal, &self.out, observer)?;
        drop(own_lock);
        lock.map_or_else(|| folder.lock(JOIN_PATIENCE), Ok)
    }

    /// Settles the seed and model. Where the job names none, those of the batch already in the folder hold.
    fn plan(&mut self, request: &ValidRequest, planner: &Planner, observer: &dyn Observer) -> Result<(Manifest, Plan)> {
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
        if earlier.as_ref().is_some_and(|earlier| !earlier.has_columns())
            && self.rows.iter().any(|row| !row.cells().is_empty())
        {
            self.rows.iter_mut().for_each(Row::drop_cells);
            plan.warnings.push(format!(
                "{} was begun by a release that did not read the columns beside the topics, so they are still not \
                 used. Choose another --out to use them.",
                self.out.display()
            ));
        }
        plan.warnings.extend(earlier.and_then(|earlier| manifest.other_release(&earlier, &self.out)));
        manifest.model.clone_from(&plan.label);
        manifest.model_fingerprint = plan.fingerprint().to_owned();
        Ok((manifest, plan))
    }

    /// Reads an earlier run's results, which begin at topic `first`: their number, their bytes and the words they took.
    fn replay(
        &self,
        path: &Path,
        first: usize,
        manifest: &Manifest,
        observer: &dyn BatchObserver,
    ) -> Result<(usize, u64, HashSet<Word>)> {
        let (range, mut taken) = (self.shard.range(self.rows.len()), HashSet::new());
        let (done, length) = journal::scan(path, |index, record| {
            match record.outcome {
                Outcome::Listed(list) if self.no_repeats => {
                    taken.extend(swap::undone(&manifest.swaps, index, list.words))
                }
                Outcome::Failed { error, .. } if range.contains(&(first + index)) => {
                    observer.failed(self.rows[first + index].line(), &error)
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

fn topic_of(list: &WordList) -> Result<Topic> {
    Topic::new(list.metadata.get("topic").map_or("", String::as_str))
}
