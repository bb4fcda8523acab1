//! `wrdler generate`: one topic, one list.

use std::io::Write;
use std::process::ExitCode;

use super::options::Options;
use super::progress::Bars;
use super::terminal;
use crate::base::config::Config;
use crate::base::word_list::WordList;
use crate::generate::{Generated, Generator, Metadata, Saved, ValidRequest};
use crate::lists::{Paths, Store};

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

    #[command(flatten)]
    options: Options,
}

pub(super) fn run(args: Args, config: Config, out: &mut dyn Write) -> super::Outcome {
    let store = Store::new(&config.words_dir);
    let request = ValidRequest::new(args.options.request(&args.topic.join(" "))?, &store, Paths::Allowed)?;
    let generated = Generator::new(config)?.plan_and_run(&request, &Bars::default())?;
    let summary = summary(&generated, &store);
    let list = WordList::from(generated);
    let printed = if args.json {
        terminal::write_json(out, &list)
    } else {
        terminal::write_words(out, &list.words, &list.weak, args.table || terminal::is_interactive())
    };
    list.warnings.iter().for_each(terminal::warn);
    printed?;
    terminal::note(summary);
    Ok(ExitCode::SUCCESS)
}

fn summary(generated: &Generated, store: &Store) -> String {
    let Metadata { model_used, seed, saved, .. } = &generated.metadata;
    let saved = match saved {
        None => "Not saved.".to_owned(),
        Some(Saved { list_name, new_words: 0 }) => {
            format!("No new words saved to {}", store.path_of(list_name).display())
        }
        Some(Saved { list_name, new_words }) => {
            format!("Saved {} to {}", terminal::count(*new_words, "new word"), store.path_of(list_name).display())
        }
    };
    format!("{} from {model_used}, seed {seed}. {saved}", terminal::count(generated.picks.len(), "word"))
}
