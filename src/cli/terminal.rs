//! Styles, messages on stderr, and words in columns.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use clap::builder::Styles;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::base::request;
use crate::base::word::{GAME_LENGTHS, Word};
use crate::lexicon::difficulty::{self, difficulty};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const FAIR: Style = AnsiColor::Yellow.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();
const LITERAL: Style = AnsiColor::Cyan.on_default();
pub(super) const HELP: Styles =
    Styles::styled().header(GOOD.bold()).usage(GOOD.bold()).literal(LITERAL.bold()).placeholder(LITERAL);

/// Follows a weak word, so that the mark survives `NO_COLOR`.
const WEAK_MARK: char = '*';
const METER: [&str; 5] = ["●····", "●●···", "●●●··", "●●●●·", "●●●●●"];
/// The characters in a column of the table, with the gap after it.
const COLUMN_WIDTH: usize = 23;

static QUIET: AtomicBool = AtomicBool::new(false);

/// Applies the global flags, and sends the log to stderr.
pub(super) fn init(color: clap::ColorChoice, quiet: bool, verbose: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
    match color {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    // Only our own events: those of the libraries can hold a request's headers.
    let level = if verbose {
        Level::DEBUG
    } else if quiet {
        Level::WARN
    } else {
        Level::INFO
    };
    let log = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .without_time()
        .with_target(false)
        .log_internal_errors(false);
    tracing_subscriber::registry().with(log).with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)).init();
}

pub(super) fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

/// Whether a person reads stdout, and not a program.
pub(super) fn is_interactive() -> bool {
    io::stdout().is_terminal()
}

pub(super) fn note(message: impl Display) {
    if !is_quiet() {
        say("", message);
    }
}

pub(super) fn warn(message: impl Display) {
    say(&format!("{FAIR}{BOLD}warning:{BOLD:#} "), message);
}

pub(super) fn error(message: impl Display) {
    say(&format!("{BAD}{BOLD}error:{BOLD:#} "), message);
}

/// One write, so that the lines of parallel runs don't mix. A closed stderr is no reason to stop.
fn say(label: &str, message: impl Display) {
    let _ = anstream::stderr().write_all(format!("{label}{}\n", printable(message)).as_bytes());
}

/// The text with its control characters spelled out, so that a file's name or contents cannot drive the terminal.
pub(super) fn printable(text: impl Display) -> String {
    let spell = |c: char| if c.is_control() && c != '\n' { c.escape_default().collect() } else { c.to_string() };
    text.to_string().chars().map(spell).collect()
}

/// `1 word`, `2 words`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string_pretty(value)?)
}

/// A table of the words by length if `as_table`, else one word a line.
pub(super) fn write_words(out: &mut dyn Write, words: &[Word], weak: &[Word], as_table: bool) -> io::Result<()> {
    if !as_table {
        return words.iter().try_for_each(|word| writeln!(out, "{word}"));
    }
    let columns =
        GAME_LENGTHS.map(|length| words.iter().copied().filter(|word| word.len() == length).collect::<Vec<_>>());
    let headings = GAME_LENGTHS.map(|length| format!("{:COLUMN_WIDTH$}", format!("{length} letters"))).concat();
    writeln!(out, "{BOLD}{}{BOLD:#}", headings.trim_end())?;
    for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        let cells = columns.iter().map(|column| match column.get(row) {
            Some(word) => cell(*word, weak.contains(word)),
            None => " ".repeat(COLUMN_WIDTH),
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    let legend =
        if weak.is_empty() { String::new() } else { format!(" {WEAK_MARK} is a weak word, there to fill the quota.") };
    writeln!(out, "{DIM}Difficulty runs from 0 (easy) to 1.{legend}{DIM:#}")
}

fn cell(word: Word, is_weak: bool) -> String {
    let score = difficulty(word.as_str());
    let is = |level| difficulty::band(level).contains(&score);
    let colour = if is(request::Level::Easy) {
        GOOD
    } else if is(request::Level::Hard) {
        BAD
    } else {
        FAIR
    };
    let meter = METER[((score * METER.len() as f64) as usize).min(METER.len() - 1)];
    let (style, text) = if is_weak { (DIM, format!("{word}{WEAK_MARK}")) } else { (Style::new(), word.to_string()) };
    format!("{style}{text:7}{style:#} {score:.2} {colour}{meter}{colour:#}     ")
}
