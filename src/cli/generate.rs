//! `wrdler generate`: one topic, one list.

use std::collections::HashSet;
use std::io::Write;
use std::process::ExitCode;

use super::options::Options;
use super::progress::Bars;
use super::terminal;
use crate::store::{Store, name_of};
use crate::{Config, Generator, Request, WordList};

const EXAMPLES: &str = "\
Examples:
  wrdler generate \"Ocean Life\"
  wrdler generate \"Ancient Rome\" --level hard --exclude-saved     harder words, without the ones you have
  wrdler generate Diwali --include diya,lamp --effort high
  wrdler generate Farm --model dictionary --audience kids -n 5    no download; 15 words
  wrdler generate Space --seed 42 --no-save --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// What the words are about, in up to 200 characters
    #[arg(required = true)]
    topic: Vec<String>,

    /// Print the whole result as JSON
    #[arg(long)]
    json: bool,

    /// Print the table with difficulties even in a pipe
    #[arg(long, conflicts_with = "json")]
    table: bool,

    /// Do not add the new words to the topic's file
    #[arg(long)]
    no_save: bool,

    #[command(flatten)]
    options: Options,
}

pub(super) fn run(args: Args, config: Config, out: &mut dyn Write) -> super::Outcome {
    let request = Request { save: !args.no_save, ..args.options.request(&args.topic.join(" "))? };
    let store = Store::new(&config.words_dir);
    if let Some(name) = &request.selected_file {
        // A mistyped name should not come to light after a download.
        store.read_name_or_path(name)?;
    }
    let list = {
        let (mut generator, bars) = (Generator::new(config)?, Bars::default());
        let plan = generator.plan(request.model_name.as_deref(), &bars)?;
        generator.run(&request, &plan, &HashSet::new(), &bars)?
    };
    let printed = if args.json {
        terminal::write_json(out, &list)
    } else {
        terminal::write_words(out, &list.words, &list.weak, args.table || terminal::is_interactive())
    };
    list.warnings.iter().for_each(terminal::warn);
    printed?;
    terminal::note(summary(&request, &list, &store));
    Ok(ExitCode::SUCCESS)
}

fn summary(request: &Request, list: &WordList, store: &Store) -> String {
    let fact = |key: &str| list.metadata.get(key).map_or("", String::as_str);
    let path = store.path_of(&name_of(&request.topic));
    let saved = match fact("new_words_saved").parse().unwrap_or(0) {
        _ if !request.save => "Not saved.".to_owned(),
        0 => format!("No new words saved to {}", path.display()),
        new => format!("Saved {} to {}", terminal::count(new, "new word"), path.display()),
    };
    format!("{} from {}, seed {}. {saved}", terminal::count(list.words.len(), "word"), fact("model_used"), fact("seed"))
}
