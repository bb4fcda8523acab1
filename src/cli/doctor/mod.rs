//! `wrdler doctor`: the findings, a line each.

mod findings;

use std::io::Write;
use std::process::ExitCode;

use self::findings::{Finding, Severity, examine};
use super::Outcome;
use super::terminal::{BAD, BOLD, FAIR, GOOD, printable, write_json};
use crate::base::config::{Config, Mode};
use crate::base::error::Result;
use crate::server::mcp;

const EXAMPLES: &str = "\
Examples:
  wrdler doctor                        Exits with 1 if there is a problem
  USE_HF_WORDS=true wrdler doctor      See what remote mode would need";

/// Check the mode, folders, models, memory and disk, and say how to mend any problem
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

/// Takes the settings unresolved, because bad ones are a finding like any other.
pub(super) fn run(args: Args, config: Result<Config>, out: &mut dyn Write) -> Outcome {
    let findings = match config {
        Ok(config) => mode(&config).into_iter().chain(examine(&config)).collect(),
        Err(error) => vec![Finding::problem("settings", error, "mend that setting, then run `wrdler doctor` again")],
    };
    if args.json {
        write_json(out, &findings)?;
    } else {
        findings.iter().try_for_each(|finding| show(finding, out))?;
    }
    let is_well = findings.iter().all(|finding| finding.severity != Severity::Problem);
    Ok(if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn mode(config: &Config) -> [Finding; 3] {
    [
        Finding::ok("mode", mcp::describe_mode(config)),
        Finding::ok("why", format!("USE_HF_WORDS={} comes from {}", config.mode == Mode::Remote, config.mode_set_by)),
        Finding::ok("tools", mcp::tool_names(config).join(", ")),
    ]
}

fn show(finding: &Finding, out: &mut dyn Write) -> std::io::Result<()> {
    let (severity, style) = match finding.severity {
        Severity::Ok => ("ok", GOOD),
        Severity::Note => ("note", FAIR),
        Severity::Problem => ("problem", BAD),
    };
    writeln!(out, "{style}{severity:8}{style:#}{BOLD}{:11}{BOLD:#}{}", finding.subject, printable(&finding.detail))?;
    finding.remedy.iter().try_for_each(|remedy| writeln!(out, "{:19}remedy: {remedy}", ""))
}
