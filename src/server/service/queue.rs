//! Threads that each own a worker, behind one bounded queue.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::oneshot;

use super::{Report, lock, spawn, without_panic};
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Progress};
use crate::base::word_list::WordList;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub threads: usize,
    /// How many calls may wait for a thread. One more is refused at once.
    pub waiting: usize,
    /// How long a thread goes without a call before its worker is told to rest.
    pub idle: Duration,
}

/// Dropping the queue ends its threads.
pub(super) struct Queue<W>(Arc<Shared<W>>);

struct Shared<W> {
    limits: Limits,
    /// `None` once the queue is dropped.
    jobs: Mutex<Option<VecDeque<Job<W>>>>,
    changed: Condvar,
}

type Work<W> = Box<dyn FnOnce(&mut W, &dyn Observer) -> Result<WordList> + Send>;

struct Job<W> {
    work: Work<W>,
    call: Call,
}

/// The way back to a caller, who withdraws by dropping the other end.
struct Call {
    reply: oneshot::Sender<Result<WordList>>,
    report: Report,
}

impl Observer for Call {
    fn report(&self, progress: Progress) {
        (self.report)(progress);
    }

    fn is_cancelled(&self) -> bool {
        self.reply.is_closed()
    }
}

impl<W: 'static> Queue<W> {
    /// Each thread calls `make` for its first job, and again after a panic.
    pub(super) fn start(
        name: &str,
        limits: Limits,
        make: impl Fn() -> W + Clone + Send + 'static,
        rest: fn(&mut W),
    ) -> Result<Self> {
        let queue = Self(Arc::new(Shared { limits, jobs: Mutex::new(Some(VecDeque::new())), changed: Condvar::new() }));
        for _ in 0..limits.threads {
            let (queue, make) = (queue.0.clone(), make.clone());
            spawn(name, move || queue.serve(make, rest))?;
        }
        Ok(queue)
    }

    /// Dropping the future withdraws the job, whether it is waiting or running.
    pub(super) async fn run(
        &self,
        report: Report,
        work: impl FnOnce(&mut W, &dyn Observer) -> Result<WordList> + Send + 'static,
    ) -> Result<WordList> {
        let (reply, answer) = oneshot::channel();
        self.0.push(Job { work: Box::new(work), call: Call { reply, report } })?;
        answer.await.unwrap_or(Err(Error::Cancelled))
    }
}

impl<W> Drop for Queue<W> {
    fn drop(&mut self) {
        *lock(&self.0.jobs) = None;
        self.0.changed.notify_all();
    }
}

impl<W> Shared<W> {
    fn push(&self, job: Job<W>) -> Result<()> {
        let mut jobs = lock(&self.jobs);
        let jobs = jobs.as_mut().ok_or(Error::Cancelled)?;
        // A caller who left gives up their place.
        jobs.retain(|job| !job.call.is_cancelled());
        if jobs.len() >= self.limits.waiting {
            let waiting = jobs.len();
            return Err(Error::Busy(format!(
                "the server is busy, with {waiting} calls in its queue; call again shortly"
            )));
        }
        jobs.push_back(job);
        self.changed.notify_one();
        Ok(())
    }

    fn serve(&self, make: impl Fn() -> W, rest: fn(&mut W)) {
        let mut worker = None;
        loop {
            let empty = |jobs: &mut Option<VecDeque<_>>| jobs.as_ref().is_some_and(VecDeque::is_empty);
            let woken = self.changed.wait_timeout_while(lock(&self.jobs), self.limits.idle, empty);
            let next = woken.unwrap_or_else(PoisonError::into_inner).0.as_mut().map(VecDeque::pop_front);
            match next {
                None => return,
                Some(None) => worker.iter_mut().for_each(rest),
                Some(Some(job)) if job.call.is_cancelled() => {}
                Some(Some(Job { work, call })) => {
                    // The worker is taken out for the job, so a panic drops it with whatever it left half done.
                    let result = without_panic(|| {
                        let mut taken = worker.take().unwrap_or_else(&make);
                        let result = work(&mut taken, &call);
                        worker = Some(taken);
                        result
                    });
                    // This fails only if the caller has left.
                    let _ = call.reply.send(result.flatten());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::FutureExt;

    use super::*;

    const NEVER: Duration = Duration::from_secs(3600);

    /// A worker that counts its jobs.
    fn counting_queue() -> Queue<usize> {
        Queue::start("test", Limits { threads: 1, waiting: 1, idle: NEVER }, || 0, |_| {}).unwrap()
    }

    fn silent() -> Report {
        Arc::new(|_| {})
    }

    async fn count(queue: &Queue<usize>) -> Result<String> {
        let work = |jobs: &mut usize, _: &dyn Observer| {
            *jobs += 1;
            Ok(WordList { warnings: vec![jobs.to_string()], ..WordList::default() })
        };
        queue.run(silent(), work).await.map(|list| list.warnings.concat())
    }

    #[tokio::test]
    async fn a_panic_is_an_error_and_the_next_job_gets_a_new_worker() {
        let queue = counting_queue();
        assert_eq!(count(&queue).await.unwrap(), "1");
        assert_eq!(count(&queue).await.unwrap(), "2");
        let error = queue.run(silent(), |_, _| panic!("no such row")).await.unwrap_err();
        assert!(error.to_string().contains("no such row"), "{error}");
        assert_eq!(count(&queue).await.unwrap(), "1");
    }

    #[tokio::test]
    async fn a_full_queue_refuses_at_once_and_callers_who_leave_make_room() {
        let queue = counting_queue();
        let (started, has_started) = mpsc::channel();
        let mut running = Box::pin(queue.run(silent(), move |_, observer| {
            started.send(()).unwrap();
            while !observer.is_cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
            Err(Error::Cancelled)
        }));
        assert!((&mut running).now_or_never().is_none());
        has_started.recv().unwrap();

        let mut waiting = Box::pin(count(&queue));
        assert!((&mut waiting).now_or_never().is_none());
        assert!(matches!(count(&queue).now_or_never(), Some(Err(Error::Busy(_)))));

        drop(waiting);
        let mut next = Box::pin(count(&queue));
        assert!((&mut next).now_or_never().is_none());
        drop(running);
        assert_eq!(next.await.unwrap(), "1", "the withdrawn job must not have run");
    }

    #[tokio::test]
    async fn an_idle_worker_is_told_to_rest() {
        let (rested, has_rested) = mpsc::channel();
        let limits = Limits { threads: 1, waiting: 1, idle: Duration::from_millis(5) };
        let queue =
            Queue::start("test", limits, move || rested.clone(), |rested| rested.send(()).unwrap_or(())).unwrap();
        queue.run(silent(), |_, _| Ok(WordList::default())).await.unwrap();
        assert_eq!(has_rested.recv_timeout(Duration::from_secs(60)), Ok(()));
    }
}
