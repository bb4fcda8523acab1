//! Work on the saved lists: on a few threads, which a lock that another process holds cannot use up.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, Semaphore};

use super::without_panic;
use crate::base::atomic;
use crate::base::error::{Error, Result};
use crate::lists::{LOCK_FILE, Store};

/// How many calls work on the lists at once. The others wait their turn without a thread.
const THREADS: usize = 8;
/// How many of those threads may wait as long as the store likes for a lock that is stuck.
const PATIENT_THREADS: usize = 4;
/// How long a generation that saves waits for the store's lock before it goes on, perhaps to a list that is not saved.
const LOCK_PATIENCE: Duration = Duration::from_secs(15);
const LOCK_POLL: Duration = Duration::from_millis(20);

pub(super) struct SavedLists {
    dir: PathBuf,
    threads: Arc<Semaphore>,
    patient_threads: Arc<Semaphore>,
    /// Held by the one waiting call that is watching the lock.
    watching: Mutex<()>,
}

impl SavedLists {
    pub(super) fn new(dir: PathBuf) -> Self {
        let [threads, patient_threads] = [THREADS, PATIENT_THREADS].map(|count| Arc::new(Semaphore::new(count)));
        Self { dir, threads, patient_threads, watching: Mutex::default() }
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = Store::new(&self.dir);
        let thread = self.threads.clone().acquire_owned().await.map_err(|_| Error::Cancelled)?;
        let patience = self.patient_threads.clone().try_acquire_owned();
        let task = tokio::task::spawn_blocking(move || {
            let _thread = thread;
            let work = || without_panic(|| work(&store))?;
            if patience.is_ok() { work() } else { atomic::hurried(work) }
        });
        task.await.map_err(|_| Error::Cancelled)?
    }

    /// Waits, on no thread and in no queue, until a save would not have to.
    pub(super) async fn until_writable(&self) {
        let watch = async {
            let _watching = self.watching.lock().await;
            while self.is_locked().await {
                tokio::time::sleep(LOCK_POLL).await;
            }
        };
        // The save itself will say what is wrong.
        let _ = tokio::time::timeout(LOCK_PATIENCE, watch).await;
    }

    async fn is_locked(&self) -> bool {
        let path = self.dir.join(LOCK_FILE);
        let probe =
            move |_: &Store| Ok(path.exists() && matches!(atomic::lock(&path, Duration::ZERO), Err(Error::Busy(_))));
        self.run(probe).await.unwrap_or(false)
    }
}
