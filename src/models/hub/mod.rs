//! Files from the Hugging Face Hub, by way of its standard cache.
//!
//! hf-hub names the cache's folders. Its own download checks no checksum and cannot time out, so transfers are made here.

mod cache;
mod checksum;
mod client;
mod failure;
mod transfer;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use self::cache::{RepoCache, etag_of, is_commit};
use self::checksum::Checksum;
use self::client::{Client, Description};
use self::transfer::Transfer;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Stage};

pub(crate) use failure::{Failure, Kind};

/// How often a wait looks up to see whether it has been cancelled.
const POLL: Duration = Duration::from_millis(50);
/// Work on fewer bytes than this (a config or a tokenizer) is over too soon to deserve a progress bar.
const QUIET_BYTES: u64 = 1 << 22;

/// Every part is a path that stays inside the folder it is joined to: the catalog sees to that.
#[derive(Debug, Clone)]
pub(crate) struct RemoteFile {
    pub repo: String,
    pub revision: String,
    pub path: String,
    pub sha256: Option<String>,
}

/// The fetching of one model. Its calls block, and must not be made on a thread of an async runtime.
pub(crate) struct Hub<'a> {
    config: &'a Config,
    subject: &'a str,
    observer: &'a dyn Observer,
    online: bool,
    /// Started at the first request, so that cached files cost no runtime and no certificates.
    client: OnceCell<Result<Client<'a>, Failure>>,
    /// The commit of each repository and revision, fixed at first sight so that all of a model's files agree.
    commits: RefCell<BTreeMap<(String, String), String>>,
}

/// A file's place in the cache, and what there is to download if it isn't there.
struct Located {
    path: PathBuf,
    wanted: Option<Description>,
}

impl<'a> Hub<'a> {
    pub(crate) fn new(config: &'a Config, subject: &'a str, online: bool, observer: &'a dyn Observer) -> Self {
        Self { config, subject, observer, online, client: OnceCell::new(), commits: RefCell::default() }
    }

    /// The paths of `files` in the cache, each checked against its checksum.
    pub(crate) fn fetch(&self, files: &[RemoteFile]) -> Result<Vec<PathBuf>, Failure> {
        // Ask after every file first, so that a refusal never comes at the end of a long download.
        let mut located = files.iter().map(|file| self.locate(file)).collect::<Result<Vec<_>, _>>()?;
        for (file, found) in files.iter().zip(&mut located).filter(|(_, found)| found.wanted.is_none()) {
            let checksum = Checksum::new(file.sha256.as_deref(), &etag_of(&found.path));
            if !checksum.matches(&found.path, &|done, total| self.step(Stage::Preparing, done, total))? {
                if !self.online {
                    let reason = format!("{} does not match its checksum; fetch it again online", found.path.display());
                    return Err(Failure::new(Kind::NotCached, reason));
                }
                *found = self.ask(file)?;
            }
        }
        let wanted = files.iter().zip(&located).filter_map(|(file, found)| Some((file, found.wanted.as_ref()?)));
        let total = wanted.clone().fold(0, |sum: u64, (_, about)| sum.saturating_add(about.size));
        let mut before = 0;
        for (file, about) in wanted {
            let cache = self.cache(file);
            let advance = &|done: u64| self.step(Stage::Downloading, before + done.min(about.size), total);
            let checking = &|_, _| self.step(Stage::Downloading, before + about.size, total);
            Transfer { client: self.client()?, cache: &cache, file, about, advance, checking }.run()?;
            cache.set_commit(&file.revision, &about.commit)?;
            before += about.size;
        }
        Ok(located.into_iter().map(|found| found.path).collect())
    }

    /// Whether the repository has the file, as far as can be told without downloading it.
    pub(crate) fn has(&self, file: &RemoteFile) -> Result<bool, Failure> {
        match self.locate(file) {
            Ok(_) => Ok(true),
            // A mirror may block what it lacks.
            Err(failure) if matches!(failure.kind, Kind::Missing | Kind::NotCached | Kind::Blocked) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    /// The commits that the files came from.
    pub(crate) fn into_commits(self) -> Vec<String> {
        self.commits.into_inner().into_values().collect()
    }

    fn locate(&self, file: &RemoteFile) -> Result<Located, Failure> {
        let cache = self.cache(file);
        let known = self.commits.borrow().get(&file.origin()).cloned();
        // A branch may have moved since it was cached, so ask when we can.
        let is_settled = known.is_some() || is_commit(&file.revision) || !self.online;
        if let Some(commit) = known.or_else(|| cache.commit(&file.revision)).filter(|_| is_settled) {
            let path = cache.snapshot(&commit, &file.path);
            if path.is_file() {
                self.commits.borrow_mut().insert(file.origin(), commit);
                return Ok(Located { path, wanted: None });
            }
        }
        if !self.online {
            return Err(Failure::new(Kind::NotCached, "it is not downloaded, and HF_HUB_OFFLINE is set"));
        }
        let found = self.ask(file)?;
        Ok(if found.path.is_file() { Located { wanted: None, ..found } } else { found })
    }

    fn ask(&self, file: &RemoteFile) -> Result<Located, Failure> {
        let revision = self.commits.borrow().get(&file.origin()).unwrap_or(&file.revision).clone();
        let about = self.client()?.describe(&RemoteFile { revision, ..file.clone() })?;
        self.commits.borrow_mut().insert(file.origin(), about.commit.clone());
        Ok(Located { path: self.cache(file).snapshot(&about.commit, &file.path), wanted: Some(about) })
    }

    fn cache(&self, file: &RemoteFile) -> RepoCache {
        RepoCache::new(&self.config.hf_cache, &file.repo)
    }

    fn client(&self) -> Result<&Client<'a>, Failure> {
        self.client.get_or_init(|| Client::new(self.config, self.observer)).as_ref().map_err(Clone::clone)
    }

    fn step(&self, stage: Stage, done: u64, total: u64) -> Result<()> {
        match total {
            QUIET_BYTES.. => self.observer.step(stage, self.subject, done, total),
            _ if self.observer.is_cancelled() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

impl RemoteFile {
    fn origin(&self) -> (String, String) {
        (self.repo.clone(), self.revision.clone())
    }
}
