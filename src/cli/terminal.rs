//! Styles, messages on stderr, and words in columns.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use clap::builder::Styles;
use clap::error::{ContextKind, ContextValue};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::base::request;
use crate::base::word::Word;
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
/// The characters of a table's cell that follow its word: a weak word's mark, the difficulty, the meter and a gap.
const AFTER_WORD: usize = 17;
/// A column is as wide as one for words of this length, or its own if that is more.
const LEAST_WORD_WIDTH: usize = 6;
/// Columns that would pass this width go on below.
const TABLE_WIDTH: usize = 84;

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

/// The parser's error with the same done to the argument that it quotes, line ends included.
pub(super) fn printable_usage(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
        if let Some(ContextValue::String(text)) = error.get(kind)
            && text.contains(char::is_control)
        {
            let text = printable(text).replace('\n', "\\n");
            error.insert(kind, ContextValue::String(text));
            // Its tips quote the argument again.
            error.remove(ContextKind::Suggested);
        }
    }
    error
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
    let mut words = words.to_vec();
    words.sort_by_key(Word::len);
    let columns: Vec<&[Word]> = words.chunk_by(|a, b| a.len() == b.len()).collect();
    let mut rest = &columns[..];
    while !rest.is_empty() {
        let fits =
            |&count: &usize| rest[..count].iter().map(|column| column_width(column)).sum::<usize>() <= TABLE_WIDTH;
        let (band, below) = rest.split_at((1..=rest.len()).rfind(fits).unwrap_or(1));
        write_columns(out, band, weak)?;
        if !below.is_empty() {
            writeln!(out)?;
        }
        rest = below;
    }
    let legend =
        if weak.is_empty() { String::new() } else { format!(" {WEAK_MARK} is a weak word, there to fill the quota.") };
    writeln!(out, "{DIM}Difficulty runs from 0 (easy) to 1.{legend}{DIM:#}")
}

fn column_width(column: &[Word]) -> usize {
    column[0].len().max(LEAST_WORD_WIDTH) + AFTER_WORD
}

fn write_columns(out: &mut dyn Write, columns: &[&[Word]], weak: &[Word]) -> io::Result<()> {
    let heading = |column: &&[Word]| format!("{:1$}", format!("{} letters", column[0].len()), column_width(column));
    writeln!(out, "{BOLD}{}{BOLD:#}", columns.iter().map(heading).collect::<String>().trim_end())?;
    for row in 0..columns.iter().map(|column| column.len()).max().unwrap_or(0) {
        let cells = columns.iter().map(|column| match column.get(row) {
            Some(word) => cell(*word, weak.contains(word)),
            None => " ".repeat(column_width(column)),
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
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
    let width = word.len().max(LEAST_WORD_WIDTH) + 1;
    format!("{style}{text:width$}{style:#} {score:.2} {colour}{meter}{colour:#}     ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_the_words_of_every_length_under_their_headings() {
        let words: Vec<Word> = (3..=15).rev().map(|length| Word::new(&"X".repeat(length)).unwrap()).collect();
        let mut table = anstream::StripStream::new(Vec::new());
        write_words(&mut table, &words, &words[..1], true).unwrap();
        let table = String::from_utf8(table.into_inner()).unwrap();
        let lines: Vec<Vec<char>> = table.lines().map(|line| line.chars().collect()).collect();
        for word in words {
            let heading: Vec<char> = format!("{} letters", word.len()).chars().collect();
            let find = |line: &Vec<char>| line.windows(heading.len()).position(|part| part == heading);
            let (row, at) = lines.iter().enumerate().find_map(|(row, line)| Some((row, find(line)?))).unwrap();
            assert_eq!(lines[row + 1][at..].iter().take_while(|&&c| c == 'X').count(), word.len(), "{table}");
            assert!(lines[row + 1].len() < 80, "{table}");
        }
    }
}
