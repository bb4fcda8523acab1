//! Gets models ready in the background, since a download outlasts any call.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{Instant, timeout_at};

use super::{lock, spawn, without_panic};
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Progress, Stage};
use crate::generate::Plan;

/// How long after the default model began to get ready its callers still wait. Later, the dictionary answers at once.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(5);
/// How long each call waits for a model that it named. Nothing can stand in for it, and a small one is ready in time.
const NAMED_PATIENCE: Duration = Duration::from_secs(20);
/// How many named models may download or be quantized at once. Each takes gigabytes of disk and every core.
const MAX_DOWNLOADS: usize = 2;
/// How many named models may be looked up at once, a thread each. A model that is ready takes only a moment.
const MAX_LOOKUPS: usize = 16;
/// How long an outcome that nobody was waiting for is kept for the next call.
const OUTCOME_LIFETIME: Duration = Duration::from_secs(5 * 60);

type MakePlan = dyn Fn(Option<&str>, &dyn Observer) -> Result<Plan> + Send + Sync;

pub(super) struct Downloads {
    make_plan: Arc<MakePlan>,
    /// By model name; `None` is the default chain.
    tasks: Mutex<HashMap<Option<String>, Task>>,
    downloads: Arc<Semaphore>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Readiness {
    Ready(Plan),
    /// How far along the model is, in words.
    Pending(String),
}

#[derive(Clone)]
struct Task {
    started: Instant,
    state: watch::Receiver<State>,
}

#[derive(Clone)]
enum State {
    Working(Option<Progress>),
    Done(Result<Plan>, Instant),
}

impl Downloads {
    pub(super) fn new(make_plan: impl Fn(Option<&str>, &dyn Observer) -> Result<Plan> + Send + Sync + 'static) -> Self {
        let downloads = Arc::new(Semaphore::new(MAX_DOWNLOADS));
        Self { make_plan: Arc::new(make_plan), tasks: Mutex::default(), downloads }
    }

    /// Waits a while for the model. The work carries on after this returns or is dropped.
    pub(super) async fn wait(
        &self,
        model: Option<&str>,
        report: &(dyn Fn(Progress) + Send + Sync),
    ) -> Result<Readiness> {
        let Task { started, mut state } = self.join(model)?;
        let deadline = if model.is_some() { Instant::now() + NAMED_PATIENCE } else { started + DEFAULT_PATIENCE };
        loop {
            let now = state.borrow_and_update().clone();
            let progress = match now {
                State::Working(progress) => progress,
                State::Done(plan, _) => {
                    // The next call plans afresh, and so notices a model that was pulled or deleted meanwhile.
                    lock(&self.tasks).retain(|_, task| !task.state.same_channel(&state));
                    return plan.map(Readiness::Ready);
                }
            };
            progress.iter().cloned().for_each(report);
            if Instant::now() >= deadline || !matches!(timeout_at(deadline, state.changed()).await, Ok(Ok(()))) {
                let doing = progress.map_or("preparing to download it (0%)".to_owned(), |step| step.to_string());
                return Ok(Readiness::Pending(format!("the model is not ready yet: still {doing} in the background")));
            }
        }
    }

    /// The task that is getting `model` ready, started if there is none.
    fn join(&self, model: Option<&str>) -> Result<Task> {
        let key = model.map(String::from);
        let mut tasks = lock(&self.tasks);
        tasks.retain(|_, task| !matches!(*task.state.borrow(), State::Done(_, at) if at.elapsed() > OUTCOME_LIFETIME));
        if let Some(task) = tasks.get(&key) {
            return Ok(task.clone());
        }
        let working = tasks.values().filter(|task| matches!(*task.state.borrow(), State::Working(_))).count();
        if model.is_some() && working >= MAX_LOOKUPS {
            return Err(too_many_downloads());
        }

        let (sender, state) = watch::channel(State::Working(None));
        // The default chain needs no permit, so that named models cannot crowd it out.
        let downloads = model.map(|_| self.downloads.clone());
        let (make_plan, name) = (self.make_plan.clone(), key.clone());
        spawn("download", move || {
            let mut observer = Background { sender, downloads, permit: OnceLock::new() };
            let plan = without_panic(|| make_plan(name.as_deref(), &observer)).flatten();
            let plan = plan.map_err(|error| if observer.is_cancelled() { too_many_downloads() } else { error });
            observer.permit.take();
            observer.sender.send_replace(State::Done(plan, Instant::now()));
        })?;
        Ok(tasks.entry(key).or_insert(Task { started: Instant::now(), state }).clone())
    }
}

fn too_many_downloads() -> Error {
    Error::Busy("other models are still downloading; call again when they are ready".into())
}

/// Publishes a task's progress, and stops the task if it turns out to be one download too many.
struct Background {
    sender: watch::Sender<State>,
    downloads: Option<Arc<Semaphore>>,
    /// Asked for at the first sign of long work, so that a model that is ready never needs one.
    permit: OnceLock<Option<OwnedSemaphorePermit>>,
}

impl Observer for Background {
    fn report(&self, progress: Progress) {
        if let (Some(downloads), Stage::Downloading | Stage::Preparing) = (&self.downloads, progress.stage) {
            self.permit.get_or_init(|| downloads.clone().try_acquire_owned().ok());
        }
        self.sender.send_replace(State::Working(Some(progress)));
    }

    fn is_cancelled(&self) -> bool {
        matches!(self.permit.get(), Some(None))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{RwLock, mpsc};

    use futures_util::FutureExt;

    use super::*;

    fn ready() -> Readiness {
        Readiness::Ready(Plan::dictionary(Vec::new()))
    }

    #[test]
    fn downloads_outlive_their_callers_are_bounded_and_hold_up_no_ready_model() {
        let network = Arc::new(RwLock::new(()));
        let stall = network.write().unwrap();
        let (started, has_started) = mpsc::channel();
        let downloads = Downloads::new({
            let network = network.clone();
            move |name, observer| {
                if name != Some("ready") {
                    observer.step(Stage::Downloading, "model", 1, 4)?;
                    started.send(()).unwrap();
                    drop(network.read());
                }
                Ok(Plan::dictionary(Vec::new()))
            }
        });
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let wait = |name| runtime.block_on(downloads.wait(Some(name), &|_| {}));

        for name in [Some("first"), Some("second"), None] {
            assert_eq!(runtime.block_on(async { downloads.wait(name, &|_| {}).now_or_never() }), None);
            has_started.recv().unwrap();
        }
        assert_eq!(wait("third"), Err(too_many_downloads()));
        assert_eq!(wait("ready"), Ok(ready()));

        drop(stall);
        assert_eq!(wait("first"), Ok(ready()));
        assert!(has_started.try_recv().is_err(), "the first download must not have begun again");
        assert_eq!(wait("third"), Ok(ready()));
    }

    #[tokio::test]
    async fn a_panic_is_an_error_and_the_next_call_tries_again() {
        let tries = AtomicUsize::new(0);
        let downloads = Downloads::new(move |_, _| {
            assert!(tries.fetch_add(1, Ordering::Relaxed) > 0, "bad header");
            Ok(Plan::dictionary(Vec::new()))
        });
        assert!(downloads.wait(Some("model"), &|_| {}).await.unwrap_err().to_string().contains("bad header"));
        assert_eq!(downloads.wait(Some("model"), &|_| {}).await, Ok(ready()));
    }
}
