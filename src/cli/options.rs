//! The flags that `generate` and `batch` share, which make a request.

use std::str::FromStr;

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};

use super::Usage;
use crate::error::Error;
use crate::request::{Audience, DEFAULT_PER_LENGTH, Effort, Level, MAX_PER_LENGTH, MAX_SEED, Request};

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing words")]
pub(super) struct Options {
    /// A catalog name, Hub id, local folder or GGUF file, or `dictionary` for no model [default: the best available]
    #[arg(short, long, value_name = "NAME")]
    model: Option<String>,

    /// The same seed gives the same words [default: drawn and reported]
    #[arg(short, long, value_parser = parse_seed, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// More model work gives better words
    #[arg(short, long, default_value_t, ignore_case = true, value_parser = one_of::<Effort>(Effort::NAMES))]
    effort: Effort,

    /// How many words of each length, 1 to 100
    #[arg(short = 'n', long, value_name = "N", default_value_t = DEFAULT_PER_LENGTH, allow_negative_numbers = true,
          value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_PER_LENGTH as u64))]
    per_length: usize,

    /// The band of difficulty to prefer
    #[arg(short, long, default_value_t, ignore_case = true, value_parser = one_of::<Level>(Level::NAMES))]
    level: Level,

    /// `kids` also drops violence, drink and drugs
    #[arg(short, long, default_value_t, ignore_case = true, value_parser = one_of::<Audience>(Audience::NAMES))]
    audience: Audience,

    /// Your own words, which come first and steer the rest
    #[arg(short, long, value_name = "A,B", value_delimiter = ',')]
    include: Vec<String>,

    /// Words to leave out
    #[arg(short = 'x', long, value_name = "A,B", value_delimiter = ',')]
    exclude: Vec<String>,

    /// Leave out what the topic's file already has
    #[arg(long)]
    exclude_saved: bool,

    /// A saved list or any file, whose words join the dictionary and fill any shortfall first
    #[arg(long, value_name = "LIST", value_hint = ValueHint::FilePath)]
    selected_file: Option<String>,

    /// Also admit words that the model wrote and the lexicon lacks
    #[arg(long)]
    no_dictionary_filter: bool,

    /// Leave out names such as MARS and ZEUS
    #[arg(long)]
    no_proper_nouns: bool,
}

impl Options {
    pub(super) fn request(self, topic: &str) -> Result<Request, Usage> {
        let given = |text: &String| !text.trim().is_empty();
        let words = |list: Vec<String>| list.into_iter().filter(given).map(|word| word.trim().to_owned()).collect();
        let request = Request {
            model_name: self.model.filter(given),
            seed: self.seed,
            use_dictionary_filter: !self.no_dictionary_filter,
            selected_file: self.selected_file.filter(given),
            effort: self.effort,
            words_per_length: self.per_length,
            level: self.level,
            audience: self.audience,
            proper_nouns: !self.no_proper_nouns,
            include: words(self.include),
            exclude: words(self.exclude),
            exclude_saved: self.exclude_saved,
            ..Request::new(topic).map_err(Usage)?
        };
        request.validate().map_err(Usage)?;
        Ok(request)
    }
}

/// Parses one of `names`, which the help and the completions then list.
pub(super) fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

fn parse_seed(text: &str) -> Result<u64, String> {
    let seed = text.trim().parse().ok().filter(|&seed| seed <= MAX_SEED);
    seed.ok_or_else(|| format!("a seed is a whole number from 0 to {MAX_SEED}"))
}
