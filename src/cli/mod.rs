//! SKELETON
use clap::{Parser, Subcommand};
use std::process::ExitCode;

mod doctor;
mod models;
mod progress;
mod serve;
mod setup;

#[derive(Parser)]
struct Cli {
    #[arg(long, global = true)]
    words_dir: Option<std::path::PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Models(models::Args),
    Serve(serve::Args),
    Setup(setup::Args),
    Doctor(doctor::Args),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let config = crate::Config::from_env().map(|c| match cli.words_dir {
        Some(d) => c.with_words_dir(d),
        None => c,
    });
    let out = &mut std::io::stdout();
    let done = match cli.command {
        Command::Doctor(args) => doctor::run(args, config, out),
        Command::Models(args) => config.map_err(Into::into).and_then(|c| models::run(args, c, out)),
        Command::Serve(args) => config.map_err(Into::into).and_then(|c| serve::run(args, c)),
        Command::Setup(args) => config.map_err(Into::into).and_then(|c| setup::run(args, c, out)),
    };
    done.unwrap_or_else(|e| {
        eprintln!("error: {e}");
        ExitCode::FAILURE
    })
}

/// How a command ends. `?` works on our errors and on writes to stdout.
type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;
