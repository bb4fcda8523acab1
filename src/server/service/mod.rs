//! Generation for servers, shared by MCP and HTTP: many callers, one model, and an answer in bounded time.

mod caller;
mod downloads;
mod queue;
mod saved_lists;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, timeout, timeout_at};

pub(crate) use self::caller::Caller;
use self::downloads::{Downloads, Readiness};
use self::queue::{Limits, Queue};
use self::saved_lists::SavedLists;
use crate::base::atomic;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Progress};
use crate::base::request::{Request, is_dictionary};
use crate::base::word_list::WordList;
use crate::generate::{Choice, Generator, Plan, Planner, ValidRequest};
use crate::lists::{Paths, Store};
use crate::models::catalog::Catalog;

/// The largest request on any transport. The longest `include` and `exclude` together need a twentieth of it.
pub(crate) const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// No call outlasts this. The promise is 45 s, because Claude Desktop cuts a call at about 60 s.
const CALL_LIMIT: Duration = Duration::from_secs(44);
/// When to give up on the model or the Space, which leaves time to answer from the dictionary.
const SOURCE_LIMIT: Duration = Duration::from_secs(41);
/// A model holds gigabytes and is quick to load again, so it is freed after this long without a call.
const IDLE_LIMIT: Duration = Duration::from_secs(10 * 60);

/// One thread, so one model in memory. At a second or two a list, the last in the queue is still served in time.
const MODEL_QUEUE: Limits = Limits { threads: 1, waiting: 16, idle: IDLE_LIMIT };
/// A Space does its work elsewhere, and one slow reply should not hold up the rest.
const SPACE_QUEUE: Limits = Limits { threads: 8, waiting: 16, idle: IDLE_LIMIT };
/// Dictionary lists take milliseconds, and have their own queue so that they never wait for a model.
const DICTIONARY_QUEUE: Limits = Limits { threads: 2, waiting: 64, idle: IDLE_LIMIT };

/// Where a call's progress goes.
type Report = Arc<dyn Fn(Progress) + Send + Sync>;

/// A cheap handle to the server's threads.
#[derive(Clone)]
pub(crate) struct Service(Arc<Shared>);

struct Shared {
    planner: Arc<Planner>,
    downloads: Downloads,
    lists: SavedLists,
    model: Queue<Generator>,
    space: Queue<Generator>,
    dictionary: Queue<Generator>,
}

impl Service {
    /// Starts the threads. No model is touched until a call needs one.
    pub(crate) fn start(config: Config) -> Result<Self> {
        let planner = Arc::new(Planner::new(config)?);
        let queue = |name, limits| {
            let planner = planner.clone();
            Queue::start(name, limits, move || Generator::sharing(planner.clone()), Generator::unload)
        };
        let shared = planner.clone();
        Ok(Self(Arc::new(Shared {
            downloads: Downloads::new(move |name, observer| shared.prepare(name, observer)),
            lists: SavedLists::new(planner.config.words_dir.clone()),
            model: queue("model", MODEL_QUEUE)?,
            space: queue("space", SPACE_QUEUE)?,
            dictionary: queue("dictionary", DICTIONARY_QUEUE)?,
            planner,
        })))
    }

    pub(crate) fn config(&self) -> &Config {
        &self.0.planner.config
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.0.planner.catalog
    }

    /// Ends within 45 s. Dropping the future cancels the work, except a download. A full queue is [`Error::Busy`].
    pub(crate) async fn generate(
        &self,
        request: Request,
        caller: Caller,
        progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Result<WordList> {
        timeout(CALL_LIMIT, self.route(request, caller, Arc::new(progress))).await.map_err(|_| out_of_time())?
    }

    /// Works on the saved lists, off the async threads and apart from every queue. Ends within 45 s.
    pub(crate) async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        timeout(CALL_LIMIT, self.0.lists.run(work)).await.map_err(|_| out_of_time())?
    }

    async fn route(&self, mut request: Request, caller: Caller, report: Report) -> Result<WordList> {
        let deadline = Instant::now() + SOURCE_LIMIT;
        let named = request.model_name.as_deref().filter(|name| !is_dictionary(name));
        if let Some(name) = named {
            request.model_name = Some(caller.model_name(name, self.catalog())?);
        }
        let request = self.with_store(|store| ValidRequest::new(request, store, Paths::Refused)).await?;
        let model_name = request.model_name.as_deref();
        let readiness = match self.0.planner.without_model(model_name)? {
            Some(plan) => Readiness::Ready(plan),
            None => self.0.downloads.wait(model_name, &*report).await?,
        };
        let delay = match readiness {
            Readiness::Pending(state) => state,
            Readiness::Ready(plan) => {
                let too_slow = match plan.choice {
                    Choice::Dictionary => return self.run(request, plan, report).await,
                    Choice::Space => format!("the Space gave no list within {SOURCE_LIMIT:?}"),
                    Choice::Model(_) => {
                        format!("the model gave no list within {SOURCE_LIMIT:?} (a lower effort is faster)")
                    }
                };
                let is_local = matches!(plan.choice, Choice::Model(_));
                match timeout_at(deadline, self.run(request.clone(), plan, report.clone())).await {
                    // Damaged weights have been deleted by now, so this starts preparing them again.
                    Ok(Err(Error::Model(cause))) if is_local => {
                        match self.0.downloads.wait(model_name, &*report).await? {
                            Readiness::Pending(state) => format!("{cause}, and {state}"),
                            Readiness::Ready(_) => cause,
                        }
                    }
                    Ok(answer) => return answer,
                    Err(_) => too_slow,
                }
            }
        };
        if request.model_name.is_some() {
            return Err(Error::Busy(format!("{delay}; call again in a minute")));
        }
        // Unsaved, so that a stopgap does not fill the topic's file ahead of the better list.
        let warning =
            format!("This list is from the dictionary and was not saved, because {delay}. Call again in a minute.");
        self.run(request.unsaved(), Plan::dictionary(vec![warning]), report).await
    }

    async fn run(&self, request: ValidRequest, plan: Plan, report: Report) -> Result<WordList> {
        let queue = match plan.choice {
            Choice::Model(_) => &self.0.model,
            Choice::Space => &self.0.space,
            Choice::Dictionary => &self.0.dictionary,
        };
        // A queue's threads are everyone's, so a call that saves does its waiting for the lock out here.
        if request.save {
            self.0.lists.until_writable().await;
        }
        let work = move |generator: &mut Generator, observer: &dyn Observer| {
            atomic::hurried(|| generator.run(&request, &plan, &HashSet::new(), observer)).map(WordList::from)
        };
        queue.run(report, work).await
    }
}

fn out_of_time() -> Error {
    Error::Busy(format!("the call did not finish within {CALL_LIMIT:?}; call again"))
}

/// Turns a panic into an error, so that one bad call cannot end the server or leave its caller waiting.
fn without_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::Model(format!("the call failed on a bug in Wrdler: {}", message.unwrap_or("unknown panic")))
    })
}

/// No lock here is held across a change that could be left half made, so poison means nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let thread = std::thread::Builder::new().name(name.to_owned()).spawn(work);
    thread.map(drop).map_err(|cause| Error::Busy(format!("cannot start the {name} thread: {cause}")))
}
