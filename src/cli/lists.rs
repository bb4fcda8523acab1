//! `wrdler lists`: the saved lists.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueHint;
use serde::Serializer;
use serde::ser::SerializeSeq;

use super::generate::write_words;
use super::options::one_of;
use super::terminal::{self, BOLD, DIM, FAIR, GOOD, count, printable};
use crate::base::atomic;
use crate::base::config::Config;
use crate::base::error::{self, Error, quoted};
use crate::base::lengths::Lengths;
use crate::base::request::{Level, Spelling};
use crate::base::word::Word;
use crate::lists::reader::{Column, Input, Layout};
use crate::lists::{Change, Choices, Format, Given, Import, Reading, Record, Rendered, Skipped, Store, Summary};

/// The most skipped entries that are named one by one. `--json` has more.
const MAX_NAMED_SKIPS: usize = 50;

const EXAMPLES: &str = "\
Examples:
  wrdler lists                                    every list, and whether the game can play it
  wrdler lists show \"Ocean Life\"
  wrdler lists add ocean_life kelp squid
  wrdler lists add ocean_life --clue \"kelp=a tall brown seaweed\"
  wrdler lists remove ocean_life brine            later generations won't save it again
  wrdler lists import spelling.csv --name week_3  with --dry-run, only show what it would read
  wrdler lists export ocean_life --format anki --out ocean.tsv
  wrdler lists export ocean_life --format worksheet --out ocean.html
  wrdler lists rename ocean_life \"The Sea\"
  wrdler lists undo \"The Sea\"                     the last change; again for the one before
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
    Show {
        name: String,
        /// Print each word's meaning beside it
        #[arg(long)]
        clues: bool,
    },
    /// Add words of 3 to 15 letters to a list, creating it if need be
    Add {
        name: String,
        #[arg(required_unless_present = "clue", value_name = "WORD", value_delimiter = ',')]
        words: Vec<String>,
        /// Your own clue for a word, new or already there; `WORD=` clears it
        #[arg(long, value_name = "WORD=TEXT", value_parser = word_and_clue)]
        clue: Vec<(String, String)>,
    },
    /// Remove words from a list, and keep later generations from saving them again
    Remove {
        name: String,
        #[arg(required = true, value_name = "WORD", value_delimiter = ',')]
        words: Vec<String>,
    },
    /// Merge the words and clues of a text, CSV, Excel, Anki or JSON file into a list
    Import {
        /// `-` reads standard input
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
        /// The list to add to [default: the file's name]
        #[arg(long, required_if_eq("file", "-"))]
        name: Option<String>,
        /// The column that has the words, by heading or by number from 1; `all` takes every cell
        #[arg(long, value_name = "NAME|NUMBER")]
        column: Option<Column>,
        /// The lengths of word to take, from 3 to 15, such as 5, 3,4 or 7-12 [default: 4-6]
        #[arg(long)]
        lengths: Option<Lengths>,
        /// Show what would be read, and save nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Write a list for the game, a spreadsheet, Anki or a crossword builder, or as a worksheet to print
    Export {
        name: String,
        /// [default: by the ending of --out, else text]
        #[arg(short, long, ignore_case = true, value_parser = one_of::<Format>(Format::NAMES))]
        format: Option<Format>,
        /// Write to this file, not to standard output
        #[arg(short, long, alias = "output", value_name = "FILE", value_hint = ValueHint::FilePath)]
        out: Option<PathBuf>,
        /// The same seed gives the same worksheet [default: drawn, and printed on the key]
        #[arg(short, long, value_name = "N")]
        seed: Option<u64>,
        /// Which ways a worksheet's words may run [default: the list's level]
        #[arg(short, long, ignore_case = true, value_parser = one_of::<Level>(Level::NAMES))]
        level: Option<Level>,
        /// The spelling of the clues [default: the list's]
        #[arg(long, ignore_case = true, value_parser = one_of::<Spelling>(Spelling::NAMES))]
        spelling: Option<Spelling>,
    },
    /// Show every change to a list, with the request that made it
    History {
        name: String,
        /// Only the changes to this word
        #[arg(long, value_parser = any_word)]
        word: Option<Word>,
    },
    /// Rewrite a hand-edited list so that the game can load it, keeping its comments
    Fix { name: String },
    /// Give a list a new name and title
    Rename { old: String, new: String },
    /// Delete a list; `undo` brings it back
    Delete { name: String },
    /// Take back a list's last change, of any kind; again for the one before
    Undo { name: String },
}

fn word_and_clue(text: &str) -> Result<(String, String), &'static str> {
    let (word, clue) = text.split_once('=').ok_or("write the word, an equals sign and the clue")?;
    Ok((word.to_owned(), clue.to_owned()))
}

pub(super) fn any_word(text: &str) -> Result<Word, &'static str> {
    Word::new(text.trim()).ok_or("a word has 3 to 15 letters, A to Z")
}

pub(super) fn run(args: Args, config: &Config, out: &mut dyn Write) -> super::Outcome {
    let (store, json) = (Store::new(&config.words_dir), args.json);
    let path = |change: &Change| store.path_of(&change.name).display().to_string();
    let edited = |change: Change| (describe(&change, &path(&change)), change);
    let (message, change) = match args.action {
        None if json => return done(terminal::write_json(out, &store.lists()?)),
        None => return done(write_summaries(out, &store.lists()?, &config.words_dir)),
        Some(Action::Show { name, .. }) if json => return done(terminal::write_json(out, &store.read(&name)?)),
        Some(Action::Show { name, clues }) => {
            let list = store.read(&name)?;
            let (filler, as_table) = (&list.summary.filler, terminal::is_interactive());
            if clues {
                write_words(out, &list.words, filler, Some(&list.clues), as_table)?;
            } else {
                terminal::write_words(out, &list.words, filler, as_table)?;
            }
            list.summary.flagged_warning().into_iter().for_each(terminal::warn);
            report_skipped(&list.skipped);
            return Ok(ExitCode::SUCCESS);
        }
        Some(Action::Export { name, format, out: file, seed, level, spelling }) => {
            let (format, choices) = (format.or(json.then_some(Format::Json)), Choices { seed, level, spelling });
            return export(out, &store, &name, format, choices, file.as_deref());
        }
        Some(Action::History { name, word }) => {
            let concerns =
                |record: &Record| word.is_none_or(|w| record.added.contains(&w) || record.removed.contains(&w));
            let records = store.history(&name)?.filter(|record| record.as_ref().map_or(true, concerns));
            return write_history(out, records, json);
        }
        Some(Action::Add { name, words, clue }) => {
            edited(store.add(&name, &Given::typed(&words, &BTreeMap::from_iter(clue))?)?)
        }
        Some(Action::Remove { name, words }) => edited(store.remove(&name, &words)?),
        Some(Action::Import { file, name, column, lengths, dry_run }) => {
            let name = name.unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
            let import = Import { column: column.unwrap_or_default(), lengths, dry_run };
            let (change, reading) = store.import(&name, Input::open(&file)?, &import)?;
            return report_import(out, &change, &reading, &path(&change), json);
        }
        Some(Action::Fix { name }) => {
            let change = store.fix(&name)?;
            (format!("The game can read every word in {}", path(&change)), change)
        }
        Some(Action::Rename { old, new }) => {
            let change = store.rename(&old, &new)?;
            (format!("Renamed {} to {}, in {}", quoted(&old), quoted(&new), path(&change)), change)
        }
        Some(Action::Delete { name }) => {
            let change = store.delete(&name)?;
            (format!("Deleted {}. `wrdler lists undo {}` brings it back.", path(&change), quoted(&name)), change)
        }
        Some(Action::Undo { name }) => {
            let change = store.undo(&name)?;
            let state =
                if store.path_of(&change.name).exists() { "as it was before" } else { "gone, as it was before" };
            let action = change.undone.as_deref().unwrap_or_default();
            (format!("Undid the last {action}: {} is {state}", path(&change)), change)
        }
    };
    report(out, &change, &message, json)
}

fn done(written: io::Result<()>) -> super::Outcome {
    Ok(written.map(|()| ExitCode::SUCCESS)?)
}

/// Text that others wrote, made safe for a terminal and kept to its line.
fn one_line(text: impl std::fmt::Display) -> String {
    printable(text).replace('\n', "\\n")
}

fn write_summaries(out: &mut dyn Write, lists: &[Summary], dir: &Path) -> io::Result<()> {
    if lists.is_empty() {
        terminal::note(format!("No lists in {} yet. `wrdler generate TOPIC` makes one.", dir.display()));
        return Ok(());
    }
    let width = lists.iter().map(|list| list.title.chars().count()).fold("List".len(), usize::max);
    writeln!(out, "{BOLD}{:width$}  Words  4 letters  5 letters  6 letters  Filler  Playable{BOLD:#}", "List")?;
    for Summary { name, title, counts: [four, five, six], total, problem, filler, flagged, .. } in lists {
        let playable = match problem {
            None => format!("{GOOD}yes{GOOD:#}"),
            Some(problem) => format!("{FAIR}no{FAIR:#}: {}", one_line(problem)),
        };
        let flags =
            if flagged.is_empty() { String::new() } else { format!("; has {}", count(flagged.len(), "blocked word")) };
        let (title, name, filler) = (one_line(title), one_line(name), filler.len());
        writeln!(
            out,
            "{title:width$}  {total:5}  {four:9}  {five:9}  {six:9}  {filler:6}  {playable}{flags}  {DIM}({name}.txt){DIM:#}"
        )?;
    }
    terminal::note(format!("{} in {}", count(lists.len(), "list"), dir.display()));
    Ok(())
}

fn describe(change: &Change, path: &str) -> String {
    let [added, removed, clued] = [&change.added, &change.removed, &change.clued].map(Vec::len);
    let clues = if clued == 0 { String::new() } else { format!(", and changed {}", count(clued, "clue")) };
    match (added, removed) {
        (0, 0) if clued == 0 => format!("No words changed in {path}"),
        (0, 0) => format!("Changed {} in {path}", count(clued, "clue")),
        (0, _) => format!("Removed {} from {path}{clues}", count(removed, "word")),
        (_, 0) => format!("Added {} to {path}{clues}", count(added, "word")),
        _ => format!("Added {} to {path} in place of {}{clues}", count(added, "word"), count(removed, "filler word")),
    }
}

fn report(out: &mut dyn Write, change: &Change, message: &str, json: bool) -> super::Outcome {
    if json {
        terminal::write_json(out, change)?;
    } else {
        report_skipped(&change.skipped);
        change.warnings.iter().for_each(terminal::warn);
        terminal::note(message);
    }
    Ok(status(change))
}

/// Fails if every entry was refused. One that was already as asked is no failure.
fn status(change: &Change) -> ExitCode {
    if change.is_refused() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn report_import(out: &mut dyn Write, change: &Change, reading: &Reading, path: &str, json: bool) -> super::Outcome {
    #[derive(serde::Serialize)]
    struct Imported<'a> {
        #[serde(flatten)]
        change: &'a Change,
        #[serde(flatten)]
        reading: &'a Reading,
    }
    if json {
        terminal::write_json(out, &Imported { change, reading })?;
        return Ok(status(change));
    }
    let Layout { columns, read_columns, clue_columns, .. } = &reading.layout;
    if columns.len() > 1 {
        let unused: Vec<String> = columns
            .iter()
            .filter(|name| !read_columns.contains(name) && !clue_columns.contains(name))
            .cloned()
            .collect();
        let parts = [("Words from", read_columns), ("clues from", clue_columns), ("nothing from", &unused)];
        let part = |(what, names): (&str, &Vec<String>)| {
            (!names.is_empty())
                .then(|| format!("{what} {}", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ")))
        };
        terminal::note(parts.into_iter().filter_map(part).collect::<Vec<_>>().join("; "));
    }
    if !reading.dry_run {
        return report(out, change, &describe(change, path), false);
    }
    let clues = Some(&reading.clues).filter(|clues| !clues.is_empty());
    write_words(out, &reading.words, &[], clues, terminal::is_interactive())?;
    let (added, clued) = (count(change.added.len(), "word"), count(change.clued.len(), "clue"));
    report(out, change, &format!("Would add {added} and set {clued} in {path}. Nothing was saved."), false)
}

fn report_skipped(skipped: &[Skipped]) {
    skipped.iter().take(MAX_NAMED_SKIPS).for_each(|entry| terminal::warn(format!("skipped {entry}")));
    if skipped.len() > MAX_NAMED_SKIPS {
        terminal::warn(format!("skipped {} more; --json lists them", skipped.len() - MAX_NAMED_SKIPS));
    }
}

fn export(
    out: &mut dyn Write,
    store: &Store,
    name: &str,
    format: Option<Format>,
    choices: Choices,
    file: Option<&Path>,
) -> super::Outcome {
    let list = store.read(name)?;
    let format = format.or_else(|| file?.extension()?.to_str()?.parse().ok()).unwrap_or(Format::Text);
    let Rendered { text, warnings } = store.export(&list, format, choices)?;
    warnings.iter().for_each(terminal::warn);
    match file.filter(|&file| file != "-") {
        None => out.write_all(text.as_bytes())?,
        Some(file) if store.holds(file) && (format != Format::Text || file.exists()) => {
            return Err(format!("{} is among the game's lists; export to another folder", file.display()).into());
        }
        // A pipe or a device cannot be replaced.
        Some(file) if file.exists() && !file.is_file() => {
            std::fs::write(file, text).map_err(|cause| Error::storage("write", file, cause))?
        }
        Some(file) => {
            atomic::write(file, text.as_bytes())?;
            terminal::note(format!("Wrote {} to {}", quoted(&list.summary.title), file.display()));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes each record as it is read, since a history may be longer than memory allows.
fn write_history(
    out: &mut dyn Write,
    records: impl Iterator<Item = error::Result<Record>>,
    json: bool,
) -> super::Outcome {
    let out = &mut io::BufWriter::new(out);
    if json {
        let mut serializer = serde_json::Serializer::pretty(&mut *out);
        let mut array = serializer.serialize_seq(None).map_err(io::Error::from)?;
        for record in records {
            array.serialize_element(&record?).map_err(io::Error::from)?;
        }
        array.end().map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        for record in records {
            write_record(out, &record?)?;
        }
    }
    done(out.flush())
}

fn write_record(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let Record { time, action, added, removed, details, .. } = record;
    writeln!(out, "{BOLD}{}{BOLD:#}", one_line(format!("{time}  {action}")))?;
    for (key, value) in details.iter().filter(|(key, value)| *key != "standing" && !value.is_null() && *value != "") {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        writeln!(out, "  {DIM}{}{DIM:#}", one_line(format!("{key}: {text}")))?;
    }
    for (sign, words) in [('+', added), ('-', removed)].into_iter().filter(|(_, words)| !words.is_empty()) {
        writeln!(out, "  {sign} {}", words.iter().map(Word::as_str).collect::<Vec<_>>().join(" "))?;
    }
    Ok(())
}
