//! Replacing a file so that a kill or a full disk leaves either the old contents or the new.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::base::error::{Error, Result};

const TEMP_PREFIX: &str = ".wrdler-";
const TEMP_SUFFIX: &str = ".tmp";
/// The longest chain of symbolic links to follow, as on Linux.
const MAX_LINKS: usize = 40;
/// How often a waiting process tries a lock again.
const LOCK_POLL: Duration = Duration::from_millis(5);
/// How often a long wait looks up to see whether it has been cancelled.
const WAIT_POLL: Duration = Duration::from_millis(50);
/// A lock that this process has been refused for this long, without once getting it, is stuck and not merely busy.
const STUCK_AFTER: Duration = Duration::from_secs(2);

/// For each lock that this process is being refused, when that began and when it last happened.
static REFUSALS: Mutex<BTreeMap<PathBuf, (Instant, Instant)>> = Mutex::new(BTreeMap::new());

thread_local! {
    static IS_HURRIED: Cell<bool> = const { Cell::new(false) };
}

/// Replaces or creates the file, and its folder, durably. It keeps the file's permissions, writes through a symbolic
/// link, and refuses a read-only file.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// As `write`, for contents too large to hold in memory.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    replace(path, fill).map_err(|cause| Error::storage("write", path, cause))
}

fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = follow_links(path)?;
    let dir = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    fs::create_dir_all(dir)?;
    // Opened by hand so that a new file gets the user's usual permissions, not a temporary file's private ones.
    let mut temp =
        tempfile::Builder::new().prefix(TEMP_PREFIX).suffix(TEMP_SUFFIX).make_in(dir, |temp| File::create_new(temp))?;
    if let Some(permissions) = permissions {
        temp.as_file().set_permissions(permissions)?;
    }
    fill(temp.as_file_mut())?;
    temp.as_file().sync_all()?;
    // Not `persist`, which on Windows fails while a reader has the old file open.
    let mut temp = temp.into_temp_path();
    fs::rename(&temp, &path)?;
    temp.disable_cleanup(true);
    // The rename has happened, so a platform that cannot sync a folder is no reason to report failure.
    let _ = File::open(dir).and_then(|dir| dir.sync_all());
    Ok(())
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many symbolic links"))
}

/// Deletes the temporary files that killed writers left in `dir`. The caller holds the lock that all its writers take.
pub(crate) fn sweep(dir: &Path) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(TEMP_PREFIX) && name.ends_with(TEMP_SUFFIX)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Takes the lock file at `path`, creating it and its folder if need be. The lock holds against other threads and
/// processes until the file is dropped or its owner dies.
pub(crate) fn lock(path: &Path, patience: Duration) -> Result<File> {
    let dir = path.parent().unwrap_or(path);
    fs::create_dir_all(dir).map_err(|cause| Error::storage("create the folder", dir, cause))?;
    let file = OpenOptions::new().create(true).truncate(false).write(true).open(path);
    let file = file.map_err(|cause| Error::storage("write in", dir, cause))?;
    let start = Instant::now();
    loop {
        let tried = file.try_lock();
        let gives_up = note_try(path, tried.is_ok()) > STUCK_AFTER && IS_HURRIED.get();
        match tried {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if start.elapsed() < patience && !gives_up => std::thread::sleep(LOCK_POLL),
            Err(TryLockError::WouldBlock) => {
                return Err(Error::Busy(format!("another process holds {}; try again when it ends", path.display())));
            }
            Err(TryLockError::Error(cause)) => return Err(Error::storage("lock", path, cause)),
        }
    }
}

/// Notes a try at a lock, and returns how long this process has been refused it without a break.
fn note_try(path: &Path, has_it: bool) -> Duration {
    let mut refusals = REFUSALS.lock().unwrap_or_else(PoisonError::into_inner);
    refusals.retain(|other, (_, last)| last.elapsed() < STUCK_AFTER && !(has_it && other == path));
    if has_it {
        return Duration::ZERO;
    }
    let now = Instant::now();
    let (first, last) = refusals.entry(path.to_owned()).or_insert((now, now));
    *last = now;
    now - *first
}

/// Runs `work` on a thread that others are waiting for: in it, `lock` fails as soon as the lock is known to be stuck.
pub(crate) fn hurried<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_HURRIED.set(self.0);
        }
    }
    let _restore = Restore(IS_HURRIED.replace(true));
    work()
}

/// As `lock`, for work that takes minutes: it waits without limit, calling `waiting`, whose error ends the wait.
pub(crate) fn wait_for_lock(path: &Path, waiting: impl Fn() -> Result<()>) -> Result<File> {
    loop {
        match lock(path, WAIT_POLL) {
            Err(Error::Busy(_)) => waiting()?,
            result => return result,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("list.txt");
        write(&path, b"old").unwrap();
        let full = write_with(&path, |file| file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into())));
        assert!(full.unwrap_err().to_string().contains("list.txt"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_is_replaced_under_a_reader_who_keeps_the_old_contents() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("list.txt");
        write(&path, b"old").unwrap();
        let reader = File::open(&path).unwrap();
        write(&path, b"new").unwrap();
        assert_eq!([io::read_to_string(reader).unwrap(), fs::read_to_string(&path).unwrap()], ["old", "new"]);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let dir = tempfile::tempdir().unwrap();
        let (link, target) = (dir.path().join("link"), dir.path().join("target"));
        symlink("target", &link).unwrap();
        write(&link, b"old").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
        fs::set_permissions(&target, fs::Permissions::from_mode(0o440)).unwrap();
        assert!(write(&link, b"newer").unwrap_err().to_string().contains("read-only"));
    }

    #[test]
    fn a_lock_is_held_until_dropped() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("lock");
        let held = lock(&path, Duration::ZERO).unwrap();
        assert!(matches!(lock(&path, Duration::ZERO), Err(Error::Busy(_))));
        assert!(matches!(hurried(|| lock(&path, Duration::MAX)), Err(Error::Busy(_))));
        drop(held);
        lock(&path, Duration::from_secs(10)).unwrap();
    }
}
