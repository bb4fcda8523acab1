//! `wrdler generate`: one topic, one list.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use super::options::Options;
use super::progress::Bars;
use super::terminal::{self, BOLD, DIM, printable};
use crate::base::config::Config;
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::generate::{Generated, Generator, Metadata, Saved, ValidRequest};
use crate::lexicon::difficulty::difficulty;
use crate::lists::{Paths, Store};

const EXAMPLES: &str = "\
Examples:
  wrdler generate \"Ocean Life\"
  wrdler generate \"Ancient Rome\" --level hard --exclude-saved     harder words, without the ones you have
  wrdler generate Diwali --include diya,lamp --effort high
  wrdler generate Farm --model dictionary --audience kids -n 5    no download; 15 words
  wrdler generate Photosynthesis --count 20 --clues               any length, with meanings
  wrdler generate \"Mercury the planet\" --save-as Mercury --replace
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
    let summary = summary(&generated, &store, request.replace);
    let list = WordList::from(generated);
    let printed = if args.json {
        terminal::write_json(out, &list)
    } else {
        write_words(out, &list.words, &list.weak, list.clues.as_ref(), args.table || terminal::is_interactive())
    };
    list.warnings.iter().for_each(terminal::warn);
    printed?;
    terminal::note(summary);
    Ok(ExitCode::SUCCESS)
}

/// Words in order of length go in columns. A list that is best first, or has clues, has a row for each word.
pub(super) fn write_words(
    out: &mut dyn Write,
    words: &[Word],
    weak: &[Word],
    clues: Option<&BTreeMap<Word, String>>,
    as_table: bool,
) -> io::Result<()> {
    if clues.is_none() && (!as_table || words.is_sorted_by_key(Word::len)) {
        return terminal::write_words(out, words, weak, as_table);
    }
    let clue = |word| clues.and_then(|clues| clues.get(word)).map(printable).unwrap_or_default();
    if !as_table {
        return words.iter().try_for_each(|word| writeln!(out, "{word}\t{}", clue(word)));
    }
    let width = words.iter().map(|word| word.len() + 1).fold("Word".len(), usize::max);
    writeln!(out, "{BOLD}{:width$}  Difficulty{}{BOLD:#}", "Word", if clues.is_some() { "  Meaning" } else { "" })?;
    for word in words {
        let marked = format!("{word}{}", if weak.contains(word) { "*" } else { "" });
        let row = format!("{marked:width$}  {:<10.2}  {}", difficulty(word.as_str()), clue(word));
        writeln!(out, "{}", row.trim_end())?;
    }
    if weak.is_empty() { Ok(()) } else { writeln!(out, "{DIM}* is a weak word, there to fill the quota.{DIM:#}") }
}

fn summary(generated: &Generated, store: &Store, replace: bool) -> String {
    let Metadata { model_used, seed, saved, .. } = &generated.metadata;
    let saved = match saved {
        None => "Not saved.".to_owned(),
        Some(Saved { list_name, .. }) if replace => {
            format!("They are now all of {}; `wrdler lists undo` takes that back.", store.path_of(list_name).display())
        }
        Some(Saved { list_name, new_words: 0 }) => {
            format!("No new words saved to {}", store.path_of(list_name).display())
        }
        Some(Saved { list_name, new_words }) => {
            format!("Saved {} to {}", terminal::count(*new_words, "new word"), store.path_of(list_name).display())
        }
    };
    format!("{} from {model_used}, seed {seed}. {saved}", terminal::count(generated.picks.len(), "word"))
}
