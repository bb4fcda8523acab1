//! `wrdler lists`: the saved lists.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueHint;

use super::options::one_of;
use super::terminal::{self, BOLD, DIM, FAIR, GOOD, count, printable};
use crate::base::atomic;
use crate::base::config::Config;
use crate::base::word::Word;
use crate::lists::{Change, Format, Record, Skipped, Store, Summary};

/// The most skipped entries that are named one by one. `--json` has them all.
const MAX_NAMED_SKIPS: usize = 50;

const EXAMPLES: &str = "\
Examples:
  wrdler lists                                    every list, and whether the game can play it
  wrdler lists show \"Ocean Life\"
  wrdler lists add ocean_life kelp squid
  wrdler lists remove ocean_life brine            later generations won't save it again
  wrdler lists import spelling.csv --name week_3
  wrdler lists export ocean_life --format anki --out ocean.tsv
  wrdler lists history ocean_life --word kelp     where a word came from

A list is named by its file or its topic: ocean_life, ocean_life.txt and \"Ocean Life\" are the same.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print a list's words
    Show { name: String },
    /// Add words to a list, creating it if need be
    Add {
        name: String,
        #[arg(required = true, value_name = "WORD", value_delimiter = ',')]
        words: Vec<String>,
    },
    /// Remove words from a list, and keep later generations from saving them again
    Remove {
        name: String,
        #[arg(required = true, value_name = "WORD", value_delimiter = ',')]
        words: Vec<String>,
    },
    /// Merge the words of a text, CSV, TSV or JSON file into a list
    Import {
        /// `-` reads standard input
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
        /// The list to add to [default: the file's name]
        #[arg(long, required_if_eq("file", "-"))]
        name: Option<String>,
    },
    /// Write a list for the game, a spreadsheet, Anki or a crossword builder
    Export {
        name: String,
        /// [default: by the ending of --out, else text]
        #[arg(short, long, ignore_case = true, value_parser = one_of::<Format>(Format::NAMES))]
        format: Option<Format>,
        /// Write to this file, not to standard output
        #[arg(short, long, alias = "output", value_name = "FILE", value_hint = ValueHint::FilePath)]
        out: Option<PathBuf>,
    },
    /// Show every change to a list, with the request that made it
    History {
        name: String,
        /// Only the changes to this word
        #[arg(long)]
        word: Option<Word>,
    },
    /// Rewrite a hand-edited list so that the game can load it, keeping its comments
    Fix { name: String },
}

pub(super) fn run(args: Args, config: &Config, out: &mut dyn Write) -> super::Outcome {
    let (store, json) = (Store::new(&config.words_dir), args.json);
    match args.action {
        None if json => terminal::write_json(out, &store.lists()?)?,
        None => write_summaries(out, &store.lists()?, &config.words_dir)?,
        Some(Action::Show { name }) if json => terminal::write_json(out, &store.read(&name)?)?,
        Some(Action::Show { name }) => {
            let list = store.read(&name)?;
            terminal::write_words(out, &list.words, &[], terminal::is_interactive())?;
            report_skipped(&list.skipped);
        }
        Some(Action::Add { name, words }) => return report(out, &store.add(&name, &words)?, &store, json),
        Some(Action::Remove { name, words }) => return report(out, &store.remove(&name, &words)?, &store, json),
        Some(Action::Import { file, name }) => {
            let name = name.unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
            return report(out, &store.import(&name, &file)?, &store, json);
        }
        Some(Action::Fix { name }) => {
            let path = store.path_of(&store.fix(&name)?.name);
            terminal::note(format!("The game can read every word in {}", path.display()));
        }
        Some(Action::Export { name, format, out: file }) => {
            export(out, &store, &name, format.or(json.then_some(Format::Json)), file.as_deref())?;
        }
        Some(Action::History { name, word }) => {
            let mut records = store.history(&name)?;
            records.retain(|record| {
                word.is_none_or(|word| record.added.contains(&word) || record.removed.contains(&word))
            });
            if json { terminal::write_json(out, &records)? } else { write_history(out, &records)? }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_summaries(out: &mut dyn Write, lists: &[Summary], dir: &Path) -> io::Result<()> {
    if lists.is_empty() {
        terminal::note(format!("No lists in {} yet. `wrdler generate TOPIC` makes one.", dir.display()));
        return Ok(());
    }
    let width = lists.iter().map(|list| list.name.chars().count()).fold("List".len(), usize::max);
    writeln!(out, "{BOLD}{:width$}  4 letters  5 letters  6 letters  Playable{BOLD:#}", "List")?;
    for Summary { name, counts: [four, five, six], problem, .. } in lists {
        let playable = match problem {
            None => format!("{GOOD}yes{GOOD:#}"),
            Some(problem) => format!("{FAIR}no{FAIR:#}: {}", printable(problem)),
        };
        writeln!(out, "{:width$}  {four:9}  {five:9}  {six:9}  {playable}", printable(name))?;
    }
    terminal::note(format!("{} in {}", count(lists.len(), "list"), dir.display()));
    Ok(())
}

/// Fails if every entry was refused. One that was already as asked is no failure.
fn report(out: &mut dyn Write, change: &Change, store: &Store, json: bool) -> super::Outcome {
    let path = store.path_of(&change.name);
    if json {
        terminal::write_json(out, change)?;
    } else {
        report_skipped(&change.skipped);
        change.warnings.iter().for_each(terminal::warn);
        match (change.added.len(), change.removed.len()) {
            (0, 0) => terminal::note(format!("No words changed in {}", path.display())),
            (added, 0) => terminal::note(format!("Added {} to {}", count(added, "word"), path.display())),
            (_, removed) => terminal::note(format!("Removed {} from {}", count(removed, "word"), path.display())),
        }
    }
    Ok(if change.is_refused() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn report_skipped(skipped: &[Skipped]) {
    skipped.iter().take(MAX_NAMED_SKIPS).for_each(|entry| terminal::warn(format!("skipped {entry}")));
    if skipped.len() > MAX_NAMED_SKIPS {
        terminal::warn(format!("skipped {} more; --json lists them all", skipped.len() - MAX_NAMED_SKIPS));
    }
}

fn export(
    out: &mut dyn Write,
    store: &Store,
    name: &str,
    format: Option<Format>,
    file: Option<&Path>,
) -> Result<(), Box<dyn std::error::Error>> {
    let list = store.read(name)?;
    let format = format.or_else(|| file?.extension()?.to_str()?.parse().ok()).unwrap_or(Format::Text);
    let text = format.render(&list.name, &list.words);
    match file.filter(|&file| file != "-") {
        None => out.write_all(text.as_bytes())?,
        Some(file) if store.holds(file) && (format != Format::Text || file.exists()) => {
            return Err(format!("{} is among the game's lists; export to another folder", file.display()).into());
        }
        // A pipe or a device cannot be replaced.
        Some(file) if file.exists() && !file.is_file() => {
            std::fs::write(file, text).map_err(|cause| crate::base::error::Error::storage("write", file, cause))?
        }
        Some(file) => {
            atomic::write(file, text.as_bytes())?;
            terminal::note(format!("Wrote {} to {}", count(list.words.len(), "word"), file.display()));
        }
    }
    Ok(())
}

fn write_history(out: &mut dyn Write, records: &[Record]) -> io::Result<()> {
    for Record { time, action, added, removed, details, .. } in records {
        writeln!(out, "{BOLD}{}{BOLD:#}", printable(format!("{time}  {action}")))?;
        for (key, value) in details.iter().filter(|(_, value)| !value.is_null() && *value != "") {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            writeln!(out, "  {DIM}{}{DIM:#}", printable(format!("{key}: {text}")))?;
        }
        for (sign, words) in [('+', added), ('-', removed)].into_iter().filter(|(_, words)| !words.is_empty()) {
            writeln!(out, "  {sign} {}", words.iter().map(Word::as_str).collect::<Vec<_>>().join(" "))?;
        }
    }
    Ok(())
}
