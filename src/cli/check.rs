//! `wrdler check`: what we know of any word.

use std::io::{self, Write};
use std::process::ExitCode;

use super::Usage;
use super::options::one_of;
use super::terminal::{self, BAD, BOLD, FAIR, GOOD};
use crate::base::config::Config;
use crate::base::request::Audience;
use crate::base::text;
use crate::lexicon::check::{Verdict, check};
use crate::lists::Store;

/// The most that is read from standard input: room for any dictionary.
const MAX_INPUT_BYTES: u64 = 16 << 20;
/// The widest that the column of words grows, in letters.
const MAX_WORD_WIDTH: usize = 30;

const EXAMPLES: &str = "\
Examples:
  wrdler check reef octopus
  wrdler check sword --audience kids --json
  wrdler lists show ocean_life | wrdler check -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Words of any length, A to Z; `-` reads them from standard input
    #[arg(required = true, value_name = "WORD")]
    words: Vec<String>,

    /// Whose safety rules to apply
    #[arg(short, long, default_value_t, ignore_case = true, value_parser = one_of::<Audience>(Audience::NAMES))]
    audience: Audience,

    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
}

/// An entry that is not a word is reported, and the others are still checked.
pub(super) fn run(args: &Args, config: &Config, out: &mut dyn Write) -> super::Outcome {
    let safety = Store::new(&config.words_dir).safety(args.audience)?;
    let (mut verdicts, mut code) = (Vec::new(), ExitCode::SUCCESS);
    for argument in &args.words {
        let (text, failure) = match argument.as_str() {
            "-" => (text::read_stdin(MAX_INPUT_BYTES)?, ExitCode::FAILURE),
            _ => (argument.clone(), ExitCode::from(Usage::EXIT_CODE)),
        };
        let lines =
            text.lines().map(|line| line.split_once('#').filter(|_| argument == "-").map_or(line, |(words, _)| words));
        for word in
            lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || c == ',')).filter(|word| !word.is_empty())
        {
            match check(word, &safety) {
                Ok(verdict) => verdicts.push(verdict),
                Err(error) => {
                    terminal::error(error);
                    code = failure;
                }
            }
        }
    }
    if args.json {
        terminal::write_json(out, &verdicts)?
    } else {
        write_table(out, &verdicts)?
    }
    Ok(code)
}

fn write_table(out: &mut dyn Write, verdicts: &[Verdict]) -> io::Result<()> {
    let width =
        verdicts.iter().map(|verdict| verdict.word.len()).max().unwrap_or(0).clamp("Word".len(), MAX_WORD_WIDTH);
    if terminal::is_interactive() {
        writeln!(out, "{BOLD}{:width$}  Lexicon  Safety   Difficulty  To guess{BOLD:#}", "Word")?;
    }
    for Verdict { word, in_dictionary, allowed, difficulty, guess_difficulty, .. } in verdicts {
        let (known_style, known) = if *in_dictionary { (GOOD, "known") } else { (FAIR, "unknown") };
        let (safe_style, safe) = if *allowed { (GOOD, "allowed") } else { (BAD, "blocked") };
        writeln!(
            out,
            "{word:width$}  {known_style}{known:7}{known_style:#}  {safe_style}{safe}{safe_style:#}  {difficulty:<10.2}  {guess_difficulty:.2}"
        )?;
    }
    Ok(())
}
