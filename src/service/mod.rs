//! Generation for servers, shared by MCP and HTTP: many callers, one model, and an answer in bounded time.

mod caller;
mod lane;
mod planner;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, timeout, timeout_at};

pub(crate) use self::caller::Caller;
use self::lane::{Lane, Limits};
use self::planner::{Planner, Readiness};
use crate::catalog::Catalog;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::generator::{Generator, Plan, Source};
use crate::request::Request;
use crate::store::Store;
use crate::watch::Progress;
use crate::word_list::WordList;

/// No call outlasts this. The promise is 45 s, because Claude Desktop cuts a call at about 60 s.
const CALL_LIMIT: Duration = Duration::from_secs(44);
/// When to give up on the model or the Space, which leaves time to answer from the dictionary.
const SOURCE_LIMIT: Duration = Duration::from_secs(41);
/// A model holds gigabytes and is quick to load again, so it is freed after this long without a call.
const IDLE_LIMIT: Duration = Duration::from_secs(10 * 60);

/// One thread, so one model in memory. At a second or two a list, the last in the queue is still served in time.
const MODEL_LANE: Limits = Limits { threads: 1, waiting: 16, idle: IDLE_LIMIT };
/// A Space does its work elsewhere, and one slow reply should not hold up the rest.
const SPACE_LANE: Limits = Limits { threads: 8, waiting: 16, idle: IDLE_LIMIT };
/// Dictionary lists take milliseconds, and have their own lane so that they never wait for a model.
const DICTIONARY_LANE: Limits = Limits { threads: 2, waiting: 64, idle: IDLE_LIMIT };

/// Where a call's progress goes.
type Report = Arc<dyn Fn(Progress) + Send + Sync>;

/// A cheap handle to the server's threads.
#[derive(Clone)]
pub(crate) struct Service(Arc<Shared>);

struct Shared {
    config: Config,
    catalog: Catalog,
    planner: Planner,
    /// The model's lane, or the Space's in remote mode.
    source: Lane<Generator>,
    dictionary: Lane<Generator>,
}

impl Service {
    /// Starts the threads. No model is touched until a call needs one.
    pub(crate) fn start(config: Config) -> Result<Self> {
        let lane = |name, limits| {
            let config = config.clone();
            Lane::start(name, limits, move || Generator::new(config.clone()), Generator::unload)
        };
        let source = if config.use_hf_words { lane("space", SPACE_LANE) } else { lane("model", MODEL_LANE) }?;
        let dictionary = lane("dictionary", DICTIONARY_LANE)?;
        let planning = config.clone();
        let planner = Planner::new(move |name, watch| Generator::new(planning.clone())?.plan(name, watch));
        Ok(Self(Arc::new(Shared { catalog: Catalog::load(&config)?, config, planner, source, dictionary })))
    }

    pub(crate) fn config(&self) -> &Config {
        &self.0.config
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.0.catalog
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
        let store = Store::new(&self.config().words_dir);
        let task = tokio::task::spawn_blocking(move || without_panic(|| work(&store))?);
        timeout(CALL_LIMIT, task).await.map_err(|_| out_of_time())?.map_err(|_| Error::Cancelled)?
    }

    async fn route(&self, mut request: Request, caller: Caller, report: Report) -> Result<WordList> {
        let deadline = Instant::now() + SOURCE_LIMIT;
        request.validate()?;
        if let Some(name) = request.selected_file.clone() {
            // The generator would also take a path; `read` takes only a list in the words folder.
            let read = self.with_store(move |store| store.read(&name)).await;
            read.map_err(|error| Error::Invalid(format!("selected_file: {error}")))?;
        }
        if request.wants_dictionary() {
            return run(&self.0.dictionary, request, None, report).await;
        }
        request.model_name = request.model_name.map(|name| caller.model_name(&name, &self.0.catalog)).transpose()?;

        let delay = match timeout_at(deadline, self.ask_source(&request, &report)).await {
            Ok(Ok(Answer::List(list))) => return Ok(list),
            Ok(Ok(Answer::NotYet(delay))) => delay,
            Ok(Err(error)) => return Err(error),
            Err(_) if self.config().use_hf_words => format!("the Space gave no list within {SOURCE_LIMIT:?}"),
            Err(_) => format!("the model gave no list within {SOURCE_LIMIT:?} (a lower effort is faster)"),
        };
        if request.model_name.is_some() {
            return Err(Error::Busy(format!("{delay}; call again in a minute")));
        }
        // Unsaved, so that a stopgap does not fill the topic's file ahead of the better list.
        let warning =
            format!("This list is from the dictionary and was not saved, because {delay}. Call again in a minute.");
        let stopgap = Request { save: false, ..request };
        run(&self.0.dictionary, stopgap, Some(Plan::dictionary(vec![warning])), report).await
    }

    async fn ask_source(&self, request: &Request, report: &Report) -> Result<Answer> {
        let plan = if self.config().use_hf_words {
            None
        } else {
            match self.0.planner.wait(request.model_name.as_deref(), &**report).await? {
                Readiness::Ready(plan) => Some(plan),
                Readiness::Pending(state) => return Ok(Answer::NotYet(state)),
            }
        };
        let chain_ran_out = plan.as_ref().is_some_and(|plan| plan.source == Source::Dictionary);
        let lane = if chain_ran_out { &self.0.dictionary } else { &self.0.source };
        run(lane, request.clone(), plan, report.clone()).await.map(Answer::List)
    }
}

enum Answer {
    List(WordList),
    /// Why there is no list from the model yet.
    NotYet(String),
}

/// `plan` may be left out only where making one needs no download.
async fn run(lane: &Lane<Generator>, request: Request, plan: Option<Plan>, report: Report) -> Result<WordList> {
    lane.run(report, move |generator, watch| {
        let plan = plan.map_or_else(|| generator.plan(request.model_name.as_deref(), watch), Ok)?;
        generator.run(&request, &plan, &HashSet::new(), watch)
    })
    .await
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
