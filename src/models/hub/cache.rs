//! One repository's folder in the standard Hugging Face cache, which other tools read and write too.

use std::fs;
use std::path::{Path, PathBuf};

use super::checksum::is_hex;
use crate::base::error::{Error, Result};

pub(super) struct RepoCache {
    folder: PathBuf,
    locks: PathBuf,
}

impl RepoCache {
    pub(super) fn new(root: &Path, repo: &str) -> Self {
        let name = hf_hub::Repo::model(repo.to_owned()).folder_name();
        Self { folder: root.join(&name), locks: root.join(".locks").join(name) }
    }

    pub(super) fn blob(&self, etag: &str) -> PathBuf {
        self.folder.join("blobs").join(etag)
    }

    pub(super) fn partial(&self, etag: &str) -> PathBuf {
        self.blob(&format!("{etag}.incomplete"))
    }

    pub(super) fn lock(&self, etag: &str) -> PathBuf {
        self.locks.join(format!("{etag}.lock"))
    }

    pub(super) fn snapshot(&self, commit: &str, path: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit).join(path)
    }

    /// The commit that `revision` stood for when it was last fetched.
    pub(super) fn commit(&self, revision: &str) -> Option<String> {
        if is_commit(revision) {
            return Some(revision.to_owned());
        }
        let text = fs::read_to_string(self.folder.join("refs").join(revision)).ok()?;
        Some(text.trim().to_owned()).filter(|commit| is_commit(commit))
    }

    pub(super) fn set_commit(&self, revision: &str, commit: &str) -> Result<()> {
        if self.commit(revision).as_deref() == Some(commit) {
            return Ok(());
        }
        crate::base::atomic::write(&self.folder.join("refs").join(revision), commit.as_bytes())
    }

    /// Makes a finished blob appear in a snapshot. The caller holds the blob's lock.
    pub(super) fn link(&self, etag: &str, commit: &str, path: &str) -> Result<()> {
        let (blob, pointer) = (self.blob(etag), self.snapshot(commit, path));
        if fs::canonicalize(&pointer).is_ok_and(|target| fs::canonicalize(&blob).is_ok_and(|blob| blob == target)) {
            return Ok(());
        }
        create_parent(&pointer)?;
        let _ = fs::remove_file(&pointer);
        let relative: PathBuf = path.split('/').map(|_| "..").chain(["..", "blobs", etag]).collect();
        // Windows allows symbolic links only in developer mode, and FAT has no links at all.
        symlink(&relative, &pointer)
            .or_else(|_| fs::hard_link(&blob, &pointer))
            .or_else(|_| fs::rename(&blob, &pointer))
            .map_err(|e| Error::storage("write", &pointer, e))
    }
}

/// The ETag of a snapshot's file, which is the name of the blob that it links to. Empty if it is not a link.
pub(super) fn etag_of(pointer: &Path) -> String {
    let target = fs::read_link(pointer).unwrap_or_default();
    target.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && is_hex(revision)
}

pub(super) fn create_parent(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { return Ok(()) };
    fs::create_dir_all(folder).map_err(|e| Error::storage("create", folder, e))
}

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
