//! Threads that each own a worker, behind one bounded queue.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::oneshot;

use super::{Report, lock, spawn, without_panic};
use crate::error::{Error, Result};
use crate::watch::{Progress, Watch};
use crate::word_list::WordList;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub threads: usize,
    /// How many calls may wait for a thread. One more is refused at once.
    pub waiting: usize,
    /// How long a thread goes without a call before its worker is told to rest.
    pub idle: Duration,
}

/// Dropping the lane ends its threads.
pub(super) struct Lane<W>(Arc<Queue<W>>);

struct Queue<W> {
    limits: Limits,
    /// `None` once the lane is dropped.
    jobs: Mutex<Option<VecDeque<Job<W>>>>,
    changed: Condvar,
}

type Work<W> = Box<dyn FnOnce(&mut W, &dyn Watch) -> Result<WordList> + Send>;

struct Job<W> {
    work: Work<W>,
    call: Call,
}

/// The way back to a caller, who withdraws by dropping the other end.
struct Call {
    reply: oneshot::Sender<Result<WordList>>,
    report: Report,
}

impl Watch for Call {
    fn report(&self, progress: Progress) {
        (self.report)(progress);
    }

    fn is_cancelled(&self) -> bool {
        self.reply.is_closed()
    }
}

impl<W: 'static> Lane<W> {
    /// Each thread calls `make` for its first job, and again after a panic.
    pub(super) fn start(
        name: &str,
        limits: Limits,
        make: impl Fn() -> Result<W> + Clone + Send + 'static,
        rest: fn(&mut W),
    ) -> Result<Self> {
        let lane = Self(Arc::new(Queue { limits, jobs: Mutex::new(Some(VecDeque::new())), changed: Condvar::new() }));
        for _ in 0..limits.threads {
            let (queue, make) = (lane.0.clone(), make.clone());
            spawn(name, move || queue.serve(make, rest))?;
        }
        Ok(lane)
    }

    /// Dropping the future withdraws the job, whether it is waiting or running.
    pub(super) async fn run(
        &self,
        report: Report,
        work: impl FnOnce(&mut W, &dyn Watch) -> Result<WordList> + Send + 'static,
    ) -> Result<WordList> {
        let (reply, answer) = oneshot::channel();
        self.0.push(Job { work: Box::new(work), call: Call { reply, report } })?;
        answer.await.unwrap_or(Err(Error::Cancelled))
    }
}

impl<W> Drop for Lane<W> {
    fn drop(&mut self) {
        *lock(&self.0.jobs) = None;
        self.0.changed.notify_all();
    }
}

impl<W> Queue<W> {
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

    fn serve(&self, make: impl Fn() -> Result<W>, rest: fn(&mut W)) {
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
                        let mut taken = worker.take().map_or_else(&make, Ok)?;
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
    fn counting_lane() -> Lane<usize> {
        Lane::start("test", Limits { threads: 1, waiting: 1, idle: NEVER }, || Ok(0), |_| {}).unwrap()
    }

    fn silent() -> Report {
        Arc::new(|_| {})
    }

    async fn count(lane: &Lane<usize>) -> Result<String> {
        let work = |jobs: &mut usize, _: &dyn Watch| {
            *jobs += 1;
            Ok(WordList { warnings: vec![jobs.to_string()], ..WordList::default() })
        };
        lane.run(silent(), work).await.map(|list| list.warnings.concat())
    }

    #[tokio::test]
    async fn a_panic_is_an_error_and_the_next_job_gets_a_new_worker() {
        let lane = counting_lane();
        assert_eq!(count(&lane).await.unwrap(), "1");
        assert_eq!(count(&lane).await.unwrap(), "2");
        let error = lane.run(silent(), |_, _| panic!("no such row")).await.unwrap_err();
        assert!(error.to_string().contains("no such row"), "{error}");
        assert_eq!(count(&lane).await.unwrap(), "1");
    }

    #[tokio::test]
    async fn a_full_queue_refuses_at_once_and_callers_who_leave_make_room() {
        let lane = counting_lane();
        let (started, has_started) = mpsc::channel();
        let mut running = Box::pin(lane.run(silent(), move |_, watch| {
            started.send(()).unwrap();
            while !watch.is_cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
            Err(Error::Cancelled)
        }));
        assert!((&mut running).now_or_never().is_none());
        has_started.recv().unwrap();

        let mut waiting = Box::pin(count(&lane));
        assert!((&mut waiting).now_or_never().is_none());
        assert!(matches!(count(&lane).now_or_never(), Some(Err(Error::Busy(_)))));

        drop(waiting);
        let mut next = Box::pin(count(&lane));
        assert!((&mut next).now_or_never().is_none());
        drop(running);
        assert_eq!(next.await.unwrap(), "1", "the withdrawn job must not have run");
    }

    #[tokio::test]
    async fn an_idle_worker_is_told_to_rest() {
        let (rested, has_rested) = mpsc::channel();
        let limits = Limits { threads: 1, waiting: 1, idle: Duration::from_millis(5) };
        let lane =
            Lane::start("test", limits, move || Ok(rested.clone()), |rested| rested.send(()).unwrap_or(())).unwrap();
        lane.run(silent(), |_, _| Ok(WordList::default())).await.unwrap();
        assert_eq!(has_rested.recv_timeout(Duration::from_secs(60)), Ok(()));
    }
}
