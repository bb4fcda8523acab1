//! The flags that `generate` and `batch` share: one for each field of a request, made from its schema.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, ValueHint};
use serde_json::Value;

use super::Usage;
use crate::base::arguments::Object;
use crate::base::error::Error;
use crate::base::request::Request;
use crate::base::schema;

/// The group of all these flags.
pub(super) const GROUP: &str = "request";
/// The flags that are not just the field's name with hyphens.
const RENAMED: [(&str, &str); 3] =
    [("model_name", "model"), ("words_per_length", "per-length"), ("use_dictionary_filter", "dictionary-filter")];
const SHORT: [(&str, char); 8] = [
    ("model", 'm'),
    ("seed", 's'),
    ("effort", 'e'),
    ("per-length", 'n'),
    ("level", 'l'),
    ("audience", 'a'),
    ("include", 'i'),
    ("exclude", 'x'),
];

/// The flags that were given, as the arguments of a request.
pub(super) struct Options(Object);

impl Options {
    pub(super) fn request(mut self, topic: &str) -> Result<Request, Usage> {
        self.0.insert("topic".into(), topic.into());
        Request::from_arguments(&self.0).map_err(Usage)
    }
}

fn fields() -> impl Iterator<Item = (String, Value)> {
    let Some(Value::Object(properties)) = schema::input::<Request>().remove("properties") else {
        unreachable!("a schema has properties")
    };
    properties.into_iter().filter(|(name, _)| name != "topic")
}

fn flag(name: &str, property: &Value) -> Arg {
    let long =
        RENAMED.iter().find(|(field, _)| *field == name).map_or(name.replace('_', "-"), |(_, long)| (*long).into());
    let description = property["description"].as_str().unwrap_or_default();
    let summary = description.split(". ").next().unwrap_or_default().trim_end_matches('.');
    let short = SHORT.iter().find(|(flag, _)| *flag == long).map(|&(_, short)| short);
    let arg = Arg::new(name.to_owned()).long(&long).short(short).help_heading("Choosing words").group(GROUP);
    let arg = arg.help(summary.to_owned()).long_help(description.to_owned());
    let default = &property["default"];
    match (property["type"].as_str(), property["enum"].as_array()) {
        (Some("boolean"), _) if *default == true => {
            let help = format!("Do not {}{}", summary[..1].to_lowercase(), &summary[1..]);
            arg.long(format!("no-{long}")).action(ArgAction::SetFalse).help(&help).long_help(help)
        }
        (Some("boolean"), _) => arg.action(ArgAction::SetTrue),
        (Some("array"), _) => arg.value_name("A,B").action(ArgAction::Append),
        (Some("integer"), _) => {
            arg.value_name("N").allow_negative_numbers(true).default_values(default.as_u64().map(|n| n.to_string()))
        }
        (_, Some(choices)) => {
            let names = PossibleValuesParser::new(choices.iter().filter_map(Value::as_str).map(String::from));
            let arg = arg.value_name(long.to_uppercase()).ignore_case(true).value_parser(names);
            arg.default_values(default.as_str().map(String::from))
        }
        _ if name.ends_with("_file") => arg.value_name("LIST").value_hint(ValueHint::FilePath),
        _ => arg.value_name(long.to_uppercase()),
    }
}

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        command.group(ArgGroup::new(GROUP).multiple(true)).args(fields().map(|(name, property)| flag(&name, &property)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = fields().filter(|(name, _)| matches.value_source(name) == Some(ValueSource::CommandLine));
        let argument = |(name, property): (String, Value)| {
            let value = match property["type"].as_str() {
                Some("boolean") => matches.get_flag(&name).into(),
                Some("array") => matches.get_many::<String>(&name).into_iter().flatten().cloned().collect(),
                _ => matches.get_one::<String>(&name).cloned().into(),
            };
            (name, value)
        };
        Ok(Self(given.map(argument).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

/// Parses one of `names`, which the help and the completions then list.
pub(super) fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}
