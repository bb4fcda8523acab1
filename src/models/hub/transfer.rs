//! One file's way into the cache: locked, resumed, checked, and only then given its name.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::cache::{RepoCache, create_parent};
use super::checksum::Checksum;
use super::client::{Client, Description, cut};
use super::{Failure, Kind, RemoteFile};
use crate::base::atomic::wait_for_lock;
use crate::base::error::{Error, Result};

/// A try that gains this much does not count as a failure, so a long download survives any number of cuts.
const HEADWAY_BYTES: u64 = 1 << 16;
/// The pause between tries when the network drops under a download that was going well, as Wi-Fi does.
const OUTAGE_PAUSE: Duration = Duration::from_secs(10);
/// How much arrives between two reports of progress.
const REPORT_BYTES: u64 = 1 << 18;

pub(super) struct Transfer<'a> {
    pub client: &'a Client<'a>,
    pub cache: &'a RepoCache,
    pub file: &'a RemoteFile,
    pub about: &'a Description,
    /// Told how many of the file's bytes are on disk.
    pub advance: &'a dyn Fn(u64) -> Result<()>,
    /// Told how far a check has come.
    pub checking: &'a dyn Fn(u64, u64) -> Result<()>,
}

impl Transfer<'_> {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let Description { etag, commit, .. } = self.about;
        let (blob, partial) = (self.cache.blob(etag), self.cache.partial(etag));
        // While another process downloads the file, its progress is ours.
        let _lock = wait_for_lock(&self.cache.lock(etag), || (self.advance)(length(&partial).max(length(&blob))))?;
        if !self.is_whole(&blob)? {
            create_parent(&blob)?;
            self.download(&partial)?;
            fs::rename(&partial, &blob).map_err(|e| Error::storage("write", &blob, e))?;
        }
        Ok(self.cache.link(etag, commit, &self.file.path)?)
    }

    fn checksum(&self) -> Checksum {
        Checksum::new(self.file.sha256.as_deref(), &self.about.etag)
    }

    fn is_whole(&self, path: &Path) -> Result<bool> {
        Ok(path.is_file() && length(path) == self.about.size && self.checksum().matches(path, self.checking)?)
    }

    fn download(&self, partial: &Path) -> Result<(), Failure> {
        // Without a checksum, nothing would show that two pieces had been joined wrongly.
        let mut may_resume = self.checksum() != Checksum::Unknown;
        let saved = length(partial);
        let (mut failures, mut furthest) = (0, saved);
        loop {
            let start = Some(length(partial)).filter(|&start| may_resume && start <= self.about.size).unwrap_or(0);
            let Err(failure) = self.attempt(partial, start) else { return Ok(()) };
            let made_headway = length(partial) >= furthest + HEADWAY_BYTES;
            furthest = furthest.max(length(partial));
            if matches!(failure.kind, Kind::Corrupt | Kind::Storage) {
                // Wrong bytes must not be resumed, and a full disk needs its room back.
                let _ = fs::remove_file(partial);
            }
            match failure.kind {
                // The saved bytes may have been the bad ones, or the server may not know ranges.
                Kind::Corrupt if start > 0 => may_resume = false,
                Kind::Flaky | Kind::Stalled if made_headway => failures = 0,
                Kind::Unreachable if furthest > saved => {
                    self.client.pause(&mut failures, Failure { retry_after: Some(OUTAGE_PAUSE), ..failure })?;
                }
                Kind::Flaky | Kind::Unreachable => self.client.pause(&mut failures, failure)?,
                _ => return Err(failure),
            }
        }
    }

    /// Fetches everything from `start` on, and checks the whole.
    fn attempt(&self, partial: &Path, start: u64) -> Result<(), Failure> {
        let size = self.about.size;
        let unwritable = |e| Error::storage("write", partial, e);
        let wrong = || {
            let RemoteFile { repo, path, .. } = self.file;
            Failure::new(Kind::Corrupt, format!("{path} of {repo} does not match its checksum, and was discarded"))
        };
        let out = File::options().create(true).write(true).append(start > 0).truncate(start == 0).open(partial);
        let (mut out, mut done) = (out.map_err(unwritable)?, start);
        (self.advance)(done)?;
        if start < size {
            self.client.stream(self.file, &self.about.commit, (start > 0).then_some(start..size), &mut |piece| {
                let before = done;
                done += piece.len() as u64;
                if done > size {
                    return Err(wrong());
                }
                out.write_all(piece).map_err(unwritable)?;
                if done / REPORT_BYTES > before / REPORT_BYTES || done == size {
                    (self.advance)(done)?;
                }
                Ok(())
            })?;
        }
        if done < size {
            return Err(cut(self.file));
        }
        out.sync_all().map_err(unwritable)?;
        if self.is_whole(partial)? { Ok(()) } else { Err(wrong()) }
    }
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}
