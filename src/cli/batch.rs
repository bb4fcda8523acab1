//! `wrdler batch`: a list for each topic in a file.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::ValueHint;

use super::Usage;
use super::lists::any_word;
use super::options::{self, Options};
use super::progress::{Bars, Unit};
use super::terminal::{self, count};
use crate::base::config::Config;
use crate::base::error::quoted;
use crate::base::progress::{Observer, Progress};
use crate::base::word::Word;
use crate::batch::{self, BatchObserver, Grade, Job, Report, Shard, row};
use crate::generate::Plan;
use crate::lists::reader::Column;

/// The most unfinished shards that a message names.
const MAX_NAMED_SHARDS: usize = 8;
/// The most swaps that are named one by one.
const MAX_NAMED_SWAPS: usize = 20;
/// How many of the worst topics a run ends by naming.
const WORST_TOPICS: usize = 5;

const EXAMPLES: &str = "\
Examples:
  wrdler batch topics.txt --out lists --seed 42                   run it again to resume
  wrdler batch year.txt --out daily --per-length 2 --no-repeats   a year of puzzles from 365 lines
  wrdler batch topics.txt --out lists --seed 42 --swap brine      replace one word, and move no other
  parallel wrdler batch topics.txt --out lists --seed 42 --shard {}/4 ::: 1 2 3 4
  wrdler batch --merge part1 part2 part3 part4 --out lists        shards from separate folders";

#[derive(clap::Args)]
// A batch never saves to the words folder, but takes the flags of `generate`.
#[command(after_help = EXAMPLES, mut_args = |arg| if ["save", "save_as", "replace"].contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg })]
pub(super) struct Args {
    /// One topic a line, or a table (CSV, Excel, JSON) with a Topic column; `-` reads standard input
    #[arg(required_unless_present = "merge", value_hint = ValueHint::FilePath)]
    topics_file: Option<PathBuf>,

    /// The folder for results.jsonl, report.tsv, manifest.json and a file for each topic
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,

    /// The column that has the topics, by heading or by number from 1
    #[arg(long, value_name = "NAME|NUMBER")]
    column: Option<Column>,

    /// Replace this word wherever the batch has it, and move no other; give the rest of the command as before
    #[arg(long, value_name = "WORD", value_delimiter = ',', value_parser = any_word)]
    swap: Vec<Word>,

    /// Use no word twice in the batch
    #[arg(long)]
    no_repeats: bool,

    /// Do only part I of N, counted from 1; shards that share --out merge themselves
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Merge shards from these folders into --out
    #[arg(long, value_name = "DIR", num_args = 1.., value_hint = ValueHint::DirPath,
          conflicts_with_all = ["topics_file", "column", "swap", "no_repeats", "shard", options::GROUP])]
    merge: Vec<PathBuf>,

    #[command(flatten)]
    options: Options,
}

pub(super) fn run(args: Args, config: &Config) -> super::Outcome {
    batch::refuse_words_folder(&args.out, config).map_err(Usage)?;
    let Some(topics_file) = args.topics_file else {
        let report = batch::merge(&args.merge, &args.out)?;
        summarize(&report);
        let is_whole = report.awaited.is_empty() && !report.grades.iter().any(|grade| grade.has_failed);
        return Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    };
    let (options, shard) = (args.options.request("each topic")?, args.shard.unwrap_or(Shard::WHOLE));
    let mut job = Job { rows: Vec::new(), options, out: args.out, no_repeats: args.no_repeats, shard, swap: args.swap };
    job.validate().map_err(Usage)?;
    let (rows, skipped) = row::read(&topics_file, &args.column.unwrap_or_default())?;
    skipped.iter().for_each(terminal::warn);
    row::describe_columns(&rows).into_iter().for_each(terminal::note);
    job.rows = rows;
    let display = Display::default();
    let report = job.run(config, &display)?;
    let any_failed = display.any_failed.load(Ordering::Relaxed);
    drop(display);
    summarize(&report);
    Ok(if any_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn summarize(report: &Report) {
    report.warnings.iter().for_each(terminal::warn);
    for swap in report.swaps.iter().take(MAX_NAMED_SWAPS) {
        let filler = if swap.weak { ", which is filler" } else { "" };
        terminal::note(format!(
            "line {}, {}: swapped {} for {}{filler}",
            swap.line,
            quoted(&swap.topic),
            swap.word,
            swap.with
        ));
    }
    if report.swaps.len() > MAX_NAMED_SWAPS {
        terminal::note(format!("manifest.json has all {} swaps", report.swaps.len()));
    }
    let (failed, listed): (Vec<&Grade>, Vec<&Grade>) = report.grades.iter().partition(|grade| grade.has_failed);
    let warned = listed.iter().filter(|grade| !grade.warnings.is_empty()).count();
    let mut line = format!("{} in {}", count(listed.len(), "list"), report.results.display());
    if warned > 0 {
        line += &format!(", {warned} with warnings");
    }
    if !failed.is_empty() {
        line += &format!("; {} failed", count(failed.len(), "topic"));
    }
    if !report.awaited.is_empty() {
        let named: Vec<String> = report.awaited.iter().take(MAX_NAMED_SHARDS).map(Shard::to_string).collect();
        let more = if report.awaited.len() > MAX_NAMED_SHARDS { " ..." } else { "" };
        line += &format!("; {} still to come: {}{more}", count(report.awaited.len(), "shard"), named.join(" "));
    }
    terminal::note(line);
    let worst: Vec<String> = report.grades.iter().map_while(fault).take(WORST_TOPICS).collect();
    if !worst.is_empty() {
        terminal::note(format!(
            "Worth a look, worst first ({} has every topic):\n{}",
            report.path.display(),
            worst.join("\n")
        ));
    }
}

/// What is wrong with a topic's list, if anything.
fn fault(grade: &Grade) -> Option<String> {
    let fault = match grade {
        Grade { has_failed: true, .. } => "failed".to_owned(),
        Grade { filler: 0, warnings, .. } if warnings.is_empty() => return None,
        Grade { filler: 0, warnings, .. } => count(warnings.len(), "warning"),
        Grade { filler, words, .. } => format!("filler in {filler} of {}", count(*words, "word")),
    };
    let line = grade.line.map(|line| format!("line {line}, ")).unwrap_or_default();
    Some(format!("  {line}{}: {fault}", quoted(&grade.topic)))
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
