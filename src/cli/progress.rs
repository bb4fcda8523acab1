//! Progress on stderr: a bar on a terminal, and an occasional line anywhere else.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanDuration, ProgressBar, ProgressStyle};

use super::terminal;
use crate::base::progress::{Observer, Progress, Stage};

/// The time between lines of progress in a log.
const LINE_INTERVAL: Duration = Duration::from_secs(5);
const TICK: Duration = Duration::from_millis(100);

/// What a step is counted in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Bytes,
    Topics,
    Calibration,
    /// Too few and too quick to be worth a count, or a line in a log.
    Passes,
}

/// Shows one step at a time, and clears it on drop.
#[derive(Default)]
pub(super) struct Bars {
    step: Mutex<Option<Step>>,
}

struct Step {
    label: String,
    unit: Unit,
    bar: ProgressBar,
    last_line: Option<Instant>,
}

impl Bars {
    /// Moves to `done` of `total`, which is zero when unknown. A new label starts a new bar.
    pub(super) fn show(&self, label: &str, unit: Unit, done: u64, total: u64) {
        if terminal::is_quiet() {
            return;
        }
        let mut current = self.lock();
        current.take_if(|step| step.label != label);
        current.get_or_insert_with(|| Step::new(label, unit, done)).advance(done, total);
    }

    pub(super) fn increment(&self) {
        if let Some(step) = &mut *self.lock() {
            step.advance(step.bar.position() + 1, step.bar.length().unwrap_or(0));
        }
    }

    /// Runs `print` with the bar out of its way.
    pub(super) fn suspend(&self, print: impl FnOnce()) {
        match &*self.lock() {
            Some(step) => step.bar.suspend(print),
            None => print(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Step>> {
        self.step.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Bars {
    fn report(&self, progress: Progress) {
        let unit = match progress.stage {
            Stage::Downloading | Stage::Preparing => Unit::Bytes,
            Stage::Calibrating => Unit::Calibration,
            Stage::Generating => Unit::Passes,
        };
        let (done, total) = (progress.done, progress.total);
        self.show(&terminal::printable(Progress { total: 0, ..progress }), unit, done, total);
    }
}

impl Step {
    fn new(label: &str, unit: Unit, done: u64) -> Self {
        let template = match unit {
            Unit::Bytes => "{msg}\n{wide_bar:.cyan/dim} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left",
            Unit::Topics => "{wide_bar:.cyan/dim} {pos}/{len} topics, {eta} left",
            Unit::Calibration => "{msg}, which is done only once\n{wide_bar:.cyan/dim} {eta} left",
            Unit::Passes => "{spinner:.cyan} {msg}",
        };
        let plain = anstream::AutoStream::choice(&io::stderr()) == anstream::ColorChoice::Never;
        let template = if plain { template.replace(":.cyan/dim", "").replace(":.cyan", "") } else { template.into() };
        let style = ProgressStyle::with_template(&template).expect("a valid template").progress_chars("━╸─");
        let bar = if io::stderr().is_terminal() { ProgressBar::no_length() } else { ProgressBar::hidden() };
        let bar = bar.with_style(style).with_message(label.to_owned()).with_position(done);
        // Work that was done before this run says nothing of its speed.
        bar.reset_eta();
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        // A download says at once that it has begun; a batch has said so itself.
        let last_line = (unit == Unit::Topics).then(Instant::now);
        Self { label: label.to_owned(), unit, bar, last_line }
    }

    fn advance(&mut self, done: u64, total: u64) {
        if total > 0 {
            self.bar.set_length(total);
        }
        self.bar.set_position(done);
        if !self.bar.is_hidden()
            || self.unit == Unit::Passes
            || self.last_line.is_some_and(|at| at.elapsed() < LINE_INTERVAL)
        {
            return;
        }
        let amount = |n: u64| if self.unit == Unit::Bytes { HumanBytes(n).to_string() } else { n.to_string() };
        let mut line = format!("{}: {}", self.label, amount(done));
        if total > 0 {
            line += &format!(" of {} ({}%)", amount(total), done * 100 / total);
            if self.last_line.is_some() {
                line += &format!(", {} left", HumanDuration(self.bar.eta()));
            }
        }
        terminal::note(line);
        self.last_line = Some(Instant::now());
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
