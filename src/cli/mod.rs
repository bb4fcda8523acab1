//! The command line: parse, call, present. Results go to stdout, and everything else to stderr.

mod batch;
mod check;
mod doctor;
mod generate;
mod lists;
mod models;
mod options;
mod progress;
mod serve;
mod setup;
mod terminal;

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, ValueHint};

use crate::base::config::Config;

const EXAMPLES: &str = "\
Examples:
  wrdler generate \"Ocean Life\"                   75 words, saved to ocean_life.txt
  wrdler generate Rome --level hard --exclude-saved
  wrdler batch topics.txt --out lists --seed 42
  wrdler lists export \"Ocean Life\" --format csv
  wrdler setup claude-desktop

Settings come from a flag, then the environment, then a .env file. `wrdler doctor` shows them.";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  wrdler completions bash > ~/.local/share/bash-completion/completions/wrdler
  wrdler completions zsh > ~/.zfunc/_wrdler
  wrdler completions fish > ~/.config/fish/completions/wrdler.fish";

/// Turns a topic into a word list for a family vocabulary game, with a small local model
#[derive(Parser)]
#[command(name = "wrdler", version, after_help = EXAMPLES, styles = terminal::HELP, max_term_width = 120, bin_name = "wrdler")]
struct Cli {
    /// The folder of topic files [env: WRDLER_WORDS_DIR]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Global options")]
    words_dir: Option<PathBuf>,

    /// When to use colour; `auto` heeds NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    color: clap::ColorChoice,

    /// Print only results, warnings and errors
    #[arg(short, long, global = true, help_heading = "Global options")]
    quiet: bool,

    /// Also log what is being done
    #[arg(short, long, global = true, conflicts_with = "quiet", help_heading = "Global options")]
    verbose: bool,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a word list for a topic, and save its new words
    Generate(generate::Args),
    /// Make a list for each topic in a file, reproducibly
    Batch(batch::Args),
    /// Say whether words are known and allowed, and how hard they are
    Check(check::Args),
    /// Show, edit, import and export the saved lists
    Lists(lists::Args),
    /// Show the models, or get one ready ahead of time
    Models(models::Args),
    /// Serve MCP on stdio, or the page, the API and MCP over HTTP
    Serve(serve::Args),
    /// Add Wrdler to an MCP client
    Setup(setup::Args),
    /// Check the settings, folders, models, memory and disk
    Doctor(doctor::Args),
    /// Print a completion script for a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: clap_complete::Shell },
    /// Print the seconds that each of several passes of a prepared model takes
    #[cfg(feature = "lab")]
    TimePasses { prepared: PathBuf, positions: u32, passes: usize },
}

/// How a command ends. `?` works on our errors and on writes to stdout.
type Outcome = Result<ExitCode, Box<dyn Error>>;

/// Runs the command line.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| terminal::printable_usage(error).exit());
    terminal::init(cli.color, cli.quiet, cli.verbose);
    run(cli).unwrap_or_else(|error| {
        // The reader has all that it wants, as with `| head`.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        terminal::error(&error);
        if error.is::<Usage>() { ExitCode::from(Usage::EXIT_CODE) } else { ExitCode::FAILURE }
    })
}

fn run(cli: Cli) -> Outcome {
    let config = Config::from_env().map(|config| cli.words_dir.into_iter().fold(config, Config::with_words_dir));
    // Not locked, since the MCP transport writes to stdout from another thread.
    let out = &mut anstream::stdout();
    let code = match cli.command {
        Command::Generate(args) => generate::run(args, config?, out),
        Command::Batch(args) => batch::run(args, &config?),
        Command::Check(args) => check::run(&args, &config?, out),
        Command::Lists(args) => lists::run(args, &config?, out),
        Command::Models(args) => models::run(args, config?, out),
        // Nor flushed: the transport's thread may be stuck in a write to a client that has stopped reading.
        Command::Serve(args) => return serve::run(args, config?),
        Command::Setup(args) => setup::run(args, config?, out),
        Command::Doctor(args) => doctor::run(args, config, out),
        Command::Completions { shell } => completions(shell, out),
        #[cfg(feature = "lab")]
        Command::TimePasses { prepared, positions, passes } => {
            writeln!(out, "{:?}", crate::llm::lab::time_passes(&prepared, positions, passes)?)?;
            Ok(ExitCode::SUCCESS)
        }
    }?;
    out.flush()?;
    Ok(code)
}

fn completions(shell: clap_complete::Shell, out: &mut dyn Write) -> Outcome {
    // Buffered because the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "wrdler", &mut script);
    out.write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// A mistake in the arguments that the parser could not see.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Usage(crate::base::error::Error);

impl Usage {
    const EXIT_CODE: u8 = 2;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }
}
