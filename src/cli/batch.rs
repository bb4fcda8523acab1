//! `wrdler batch`: a list for each topic in a file.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::ValueHint;

use super::Usage;
use super::options::{self, Options};
use super::progress::{Bars, Unit};
use super::terminal::{self, count};
use crate::base::config::Config;
use crate::base::progress::{Observer, Progress};
use crate::batch::{self, BatchObserver, Job, Report, Shard, Topics};
use crate::generate::Plan;

/// The most unfinished shards that a message names.
const MAX_NAMED_SHARDS: usize = 8;

const EXAMPLES: &str = "\
Examples:
  wrdler batch topics.txt --out lists --seed 42                   run it again to resume
  wrdler batch year.txt --out daily --per-length 2 --no-repeats   a year of puzzles from 365 lines
  parallel wrdler batch topics.txt --out lists --seed 42 --shard {}/4 ::: 1 2 3 4
  wrdler batch --merge part1 part2 part3 part4 --out lists        shards from separate folders";

#[derive(clap::Args)]
// A batch never saves to the words folder, but takes the flags of `generate`.
#[command(after_help = EXAMPLES, mut_args = |arg| if arg.get_id() == "save" { arg.hide(true) } else { arg })]
pub(super) struct Args {
    /// One topic a line, or a CSV file with a Topic column; `-` reads standard input
    #[arg(required_unless_present = "merge", value_hint = ValueHint::FilePath)]
    topics_file: Option<PathBuf>,

    /// The folder for results.jsonl, manifest.json and a file for each topic
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,

    /// Use no word twice in the batch
    #[arg(long)]
    no_repeats: bool,

    /// Do only part I of N, counted from 1; shards that share --out merge themselves
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Merge shards from these folders into --out
    #[arg(long, value_name = "DIR", num_args = 1.., value_hint = ValueHint::DirPath,
          conflicts_with_all = ["topics_file", "no_repeats", "shard", options::GROUP])]
    merge: Vec<PathBuf>,

    #[command(flatten)]
    options: Options,
}

pub(super) fn run(args: Args, config: &Config) -> super::Outcome {
    batch::refuse_words_folder(&args.out, config).map_err(Usage)?;
    let Some(topics_file) = args.topics_file else {
        let report = batch::merge(&args.merge, &args.out)?;
        summarize(&report);
        return Ok(if report.failed == 0 && report.awaited.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    };
    let (options, shard) = (args.options.request("each topic")?, args.shard.unwrap_or(Shard::WHOLE));
    let mut job = Job { topics: Vec::new(), options, out: args.out, no_repeats: args.no_repeats, shard };
    job.validate().map_err(Usage)?;
    let topics = Topics::read(&topics_file)?;
    topics.notes.iter().for_each(terminal::warn);
    job.topics = topics.entries;
    let display = Display::default();
    let report = job.run(config, &display)?;
    let any_failed = display.any_failed.load(Ordering::Relaxed);
    drop(display);
    summarize(&report);
    Ok(if any_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn summarize(report: &Report) {
    report.warnings.iter().for_each(terminal::warn);
    let mut line = format!("{} in {}", count(report.listed, "list"), report.results.display());
    if report.warned > 0 {
        line += &format!(", {} with warnings", report.warned);
    }
    if report.failed > 0 {
        line += &format!("; {} failed", count(report.failed, "topic"));
    }
    if !report.awaited.is_empty() {
        let named: Vec<String> = report.awaited.iter().take(MAX_NAMED_SHARDS).map(Shard::to_string).collect();
        let more = if report.awaited.len() > MAX_NAMED_SHARDS { " ..." } else { "" };
        line += &format!("; {} still to come: {}{more}", count(report.awaited.len(), "shard"), named.join(" "));
    }
    terminal::note(line);
}

#[derive(Default)]
struct Display {
    bars: Bars,
    any_failed: AtomicBool,
}

impl Observer for Display {
    fn report(&self, progress: Progress) {
        self.bars.report(progress);
    }
}

impl BatchObserver for Display {
    fn started(&self, plan: &Plan, seed: u64, done: usize, total: usize) {
        self.bars.suspend(|| {
            plan.warnings.iter().for_each(terminal::warn);
            let resumed = if done > 0 { format!(", {done} already done") } else { String::new() };
            terminal::note(format!("{} with {}, seed {seed}{resumed}", count(total, "topic"), plan.label));
        });
        self.bars.show("topics", Unit::Topics, done as u64, total as u64);
    }

    fn advanced(&self) {
        self.bars.increment();
    }

    fn failed(&self, line: usize, error: &str) {
        self.any_failed.store(true, Ordering::Relaxed);
        self.bars.suspend(|| terminal::error(format!("line {line}: {error}")));
    }
}
