//! What this machine has: memory, disk, and folders that can be written.

use std::io;
use std::path::{Path, PathBuf};

use sysinfo::{Disks, System};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Memory {
    pub total: u64,
    pub available: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Volume {
    pub mount: PathBuf,
    pub free: u64,
}

/// Within a container's limit, if there is one.
pub(crate) fn memory() -> Option<Memory> {
    let mut system = System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory).min(system.total_memory());
    (total > 0).then(|| Memory { total, available: system.available_memory().min(total) })
}

/// The disk that `path` is on, or would be on. None for the kinds that the system does not list, such as a RAM disk.
pub(crate) fn volume(path: &Path) -> Option<Volume> {
    let path = nearest_existing(path);
    let disks = Disks::new_with_refreshed_list();
    let disk = disks.iter().filter(|disk| holds(disk.mount_point(), path)).min_by_key(|disk| disk.mount_point())?;
    Some(Volume { mount: disk.mount_point().to_owned(), free: disk.available_space() })
}

#[cfg(unix)]
fn holds(mount: &Path, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((mount.metadata(), path.metadata()), (Ok(mount), Ok(path)) if mount.dev() == path.dev())
}

#[cfg(not(unix))]
fn holds(mount: &Path, path: &Path) -> bool {
    path.starts_with(mount)
}

/// Tries the folder, or the one that it would be made in, and leaves nothing behind.
pub(crate) fn try_writing(folder: &Path) -> io::Result<()> {
    let existing = nearest_existing(folder);
    if !existing.is_dir() {
        return Err(io::Error::other(format!("{} is not a folder", existing.display())));
    }
    tempfile::tempfile_in(existing).map(drop).map_err(|error| error.kind().into())
}

fn nearest_existing(path: &Path) -> &Path {
    path.ancestors().find(|path| path.exists()).unwrap_or(path)
}
