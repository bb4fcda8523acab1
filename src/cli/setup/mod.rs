//! `wrdler setup`: two ways into Claude Desktop, an entry in its config or a bundle that it installs.

mod bundle;
pub(super) mod desktop;
mod program;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use self::desktop::{Entry, Installed};
use self::program::program;
use super::Outcome;
use super::terminal::printable;
use crate::base::config::Config;

const EXAMPLES: &str = "\
Examples:
  wrdler setup claude-desktop                        Add Wrdler to Claude Desktop
  wrdler setup claude-desktop --words-dir ~/words    The same, with lists saved in ~/words
  wrdler setup claude-desktop --print                Show the entry, for any MCP client
  wrdler setup bundle                                Pack wrdler.mcpb, which Desktop installs when opened";

/// Add Wrdler to Claude Desktop, or pack it as a bundle
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    target: Target,
}

#[derive(clap::Subcommand)]
enum Target {
    /// Add Wrdler to Claude Desktop's config, keeping all else and making a backup
    #[command(after_help = EXAMPLES)]
    ClaudeDesktop {
        /// The config to edit [default: Claude Desktop's usual one]
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
        /// Print the entry and change nothing
        #[arg(long)]
        print: bool,
    },
    /// Pack this program as an MCP bundle, for machines with this system and processor
    #[command(alias = "mcpb")]
    Bundle {
        /// The file to write
        #[arg(long, short, value_name = "FILE", default_value = "wrdler.mcpb")]
        out: PathBuf,
    },
}

pub(super) fn run(args: Args, config: Config, out: &mut dyn Write) -> Outcome {
    let program = program()?;
    match args.target {
        Target::ClaudeDesktop { print: true, .. } => writeln!(out, "{:#}", Entry::new(&config, &program)?.alone())?,
        Target::ClaudeDesktop { config: path, .. } => {
            let path = path.map_or_else(desktop::usual_path, Ok)?;
            match Entry::new(&config, &program)?.install(&path)? {
                Installed::Unchanged => writeln!(out, "Wrdler is already set up in {}", printable(path.display()))?,
                Installed::Written { backup } => {
                    writeln!(out, "Added Wrdler to {}", printable(path.display()))?;
                    if let Some(backup) = backup {
                        writeln!(out, "The old config is in {}", printable(backup.display()))?;
                    }
                    writeln!(out, "Quit Claude Desktop and start it again, then ask it for a word list.")?;
                    writeln!(out, "`wrdler models pull` downloads the model now, so that the first list has it.")?;
                }
            }
        }
        Target::Bundle { out: path } => {
            bundle::pack(&program, &path)?;
            writeln!(out, "Packed {}. Open it with Claude Desktop to install it.", printable(path.display()))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
