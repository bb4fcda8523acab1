//! `wrdler models`: what there is, what is ready, and getting one ready.

use std::io::Write;
use std::process::ExitCode;

use anstyle::Style;
use serde_json::{Value, json};

use super::Outcome;
use super::progress::Bars;
use super::terminal::{self, BAD, BOLD, GOOD, printable};
use crate::base::config::{Config, Mode};
use crate::base::error::Error;
use crate::base::request::DICTIONARY;
use crate::base::units::size;
use crate::generate::{Choice, Planner};
use crate::models::catalog::{Catalog, ModelSpec};
use crate::models::{self, Status};

const EXAMPLES: &str = "\
Examples:
  wrdler models                          Each model's size, and whether it is ready
  wrdler models pull                     Get the default model ready
  wrdler models pull smollm2-360m        Get a small, quick one ready
  wrdler models pull ./my-model.gguf     Prepare a model on this machine
  wrdler models remove phi-3-mini        Free the room that its prepared weights take";

/// List the models, or download and prepare one ahead of time
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Download and prepare a model, even one that failed before
    Pull {
        /// A catalog name, Hub id, folder or GGUF file [default: the first of the chain that can be had]
        name: Option<String>,
    },
    /// Delete a model's prepared weights; its download stays in the Hugging Face cache
    Remove {
        /// The name that it was pulled by
        name: String,
    },
}

pub(super) fn run(args: Args, config: Config, out: &mut dyn Write) -> Outcome {
    let catalog = Catalog::load(&config)?;
    match args.action {
        None if args.json => terminal::write_json(out, &as_json(&config, &catalog))?,
        None => list(&config, &catalog, out)?,
        Some(Action::Pull { name }) => {
            let planner = Planner { config: Config { mode: Mode::Local, ..config }, catalog };
            writeln!(out, "{} is ready", printable(pull(&planner, name.as_deref())?))?
        }
        Some(Action::Remove { name }) => {
            let spec = models::resolve(&catalog, &name)?;
            let name = printable(&spec.name);
            match models::remove(&config, &spec)? {
                Some(freed) => writeln!(out, "removed the prepared weights of {name} ({})", size(freed))?,
                None => writeln!(out, "{name} has no prepared weights")?,
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the name of the model that is now ready.
fn pull(planner: &Planner, name: Option<&str>) -> Result<String, Error> {
    if name.is_none() {
        planner.catalog.chain().iter().for_each(|spec| models::forget_failure(&planner.config, spec));
    }
    let plan = planner.pull(name, &Bars::default())?;
    plan.warnings.iter().for_each(terminal::warn);
    match (plan.choice, name) {
        (Choice::Model(model), _) => Ok(model.name),
        (_, Some(_)) => Ok("the dictionary".into()),
        (_, None) => Err(Error::Model("no model of the chain can be had".into())),
    }
}

fn list(config: &Config, catalog: &Catalog, out: &mut dyn Write) -> std::io::Result<()> {
    let or_dash = |bytes: Option<u64>| bytes.map_or("-".into(), size);
    let mut rows = vec![(BOLD, ["NAME", "MODEL", "DOWNLOAD", "PREPARED", "STATUS"].map(String::from))];
    let mut notes = Vec::new();
    for spec in catalog.models() {
        let status = models::status(config, spec);
        let (download, prepared) = (or_dash(spec.download_bytes()), or_dash(prepared_bytes(spec, &status)));
        let style = match status {
            Status::Ready(_) => GOOD,
            Status::Failed(_) => BAD,
            _ => Style::new(),
        };
        rows.push((style, [spec.short_name().into(), spec.name.clone(), download, prepared, status.label().into()]));
        match status {
            Status::Failed(reason) => notes.push(format!("{}: {reason}.", spec.short_name())),
            Status::Absent if spec.gated => notes.push(format!(
                "{} is gated: accept its licence on its Hub page, then set HF_TOKEN to that account's token.",
                spec.short_name()
            )),
            _ => {}
        }
    }
    rows.push((GOOD, [DICTIONARY, "(built in)", "-", "-", "ready"].map(String::from)));
    let [a, b, c, d] = std::array::from_fn(|column| rows.iter().map(|(_, row)| row[column].len()).max().unwrap_or(0));
    for (style, [name, model, download, prepared, status]) in &rows {
        writeln!(out, "{style}{name:a$}  {model:b$}  {download:>c$}  {prepared:>d$}  {status}{style:#}")?;
    }
    let chain: Vec<_> = catalog.chain().iter().map(|spec| spec.short_name()).chain([DICTIONARY]).collect();
    writeln!(out, "\nThe default is the first of these that can be had: {}.", chain.join(", "))?;
    notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))
}

fn as_json(config: &Config, catalog: &Catalog) -> Value {
    let chain = catalog.chain();
    let describe = |spec: &ModelSpec| {
        let status = models::status(config, spec);
        json!({
            "name": spec.name,
            "aliases": spec.aliases,
            "ready": matches!(status, Status::Ready(_)),
            "status": status.label(),
            "failure": if let Status::Failed(reason) = &status { Some(reason) } else { None },
            "download_bytes": spec.download_bytes(),
            "prepared_bytes": prepared_bytes(spec, &status),
            "gated": spec.gated,
            "chain_position": chain.iter().position(|link| *link == spec).map(|index| index + 1),
        })
    };
    catalog.models().iter().map(describe).collect()
}

fn prepared_bytes(spec: &ModelSpec, status: &Status) -> Option<u64> {
    if let Status::Ready(bytes) = status { Some(*bytes) } else { spec.prepared_bytes() }
}
