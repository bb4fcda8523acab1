//! One line of the topics file: its topic, its own options, and the cells that are carried into its result.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::base::arguments::{self, Object};
use crate::base::error::{Error, Result, quoted};
use crate::base::request::Request;
use crate::lists::reader::{Column, Input, TopicFile, TopicRow};

/// The options that a row may set. The model and the files are the whole batch's.
const OPTIONS: [&str; 13] = [
    "level",
    "audience",
    "include",
    "exclude",
    "lengths",
    "count",
    "words_per_length",
    "spelling",
    "clues",
    "effort",
    "seed",
    "proper_nouns",
    "use_dictionary_filter",
];
const OTHER_NAMES: [(&str, &str); 3] =
    [("length", "lengths"), ("per_length", "words_per_length"), ("dictionary_filter", "use_dictionary_filter")];

#[derive(Debug, Clone)]
pub(crate) struct Row(TopicRow);

/// Reads a file, or standard input for `-`. The notes say what was skipped.
pub(crate) fn read(path: &Path, column: &Column) -> Result<(Vec<Row>, Vec<String>)> {
    let file = TopicFile::read(Input::open(path)?, column)?;
    Ok((file.rows.into_iter().map(Row).collect(), file.notes))
}

/// What becomes of the columns beside the topics, if there are any.
pub(crate) fn describe_columns(rows: &[Row]) -> Option<String> {
    let headings: BTreeSet<&str> = rows.iter().flat_map(Row::cells).map(|(heading, _)| heading.as_str()).collect();
    let (options, carried): (Vec<&str>, _) = headings.into_iter().partition(|heading| option(heading).is_some());
    let parts = [(options, "taken as options for their rows"), (carried, "carried into the results")].into_iter();
    let describe = |(names, fate): (Vec<&str>, &str)| {
        (!names.is_empty()).then(|| format!("{fate}: {}", names.into_iter().map(quoted).collect::<Vec<_>>().join(", ")))
    };
    let parts: Vec<String> = parts.filter_map(describe).collect();
    (!parts.is_empty()).then(|| format!("Columns {}", parts.join("; ")))
}

/// The option that a heading names, in any case and as a flag or an argument.
fn option(heading: &str) -> Option<&'static str> {
    let name = heading.trim_matches(['-', ':', '*', ' ']).to_lowercase().replace([' ', '-'], "_");
    let renamed = OTHER_NAMES.iter().find(|(other, _)| *other == name).map(|&(_, option)| option);
    renamed.or(OPTIONS.into_iter().find(|option| *option == name))
}

impl Row {
    pub(super) fn line(&self) -> usize {
        self.0.line
    }

    /// As written, valid or not.
    pub(super) fn topic(&self) -> &str {
        &self.0.topic
    }

    /// Each of the other cells, with its heading.
    pub(super) fn cells(&self) -> &[(String, String)] {
        &self.0.others
    }

    pub(super) fn drop_cells(&mut self) {
        self.0.others.clear();
    }

    /// The cells that are not options. Those under the same heading are joined.
    pub(super) fn carried(&self) -> Object {
        let mut carried = Object::new();
        for (heading, cell) in self.cells().iter().filter(|(heading, _)| option(heading).is_none()) {
            let earlier = carried.get(heading).and_then(Value::as_str);
            carried
                .insert(heading.clone(), earlier.map_or(cell.clone(), |earlier| format!("{earlier}, {cell}")).into());
        }
        carried
    }

    /// The `batch`'s request with this row's options, if it has any. Its words join those of `include` and `exclude`,
    /// and its other options take the batch's place.
    pub(super) fn request(&self, batch: &Request) -> Result<Option<Request>> {
        let own = self.cells().iter().filter_map(|(heading, cell)| Some((option(heading)?, json!(cell))));
        let own: Vec<(&str, Value)> = own.filter(|(_, cell)| arguments::is_given(cell)).collect();
        if own.is_empty() {
            return Ok(None);
        }
        let Value::Object(mut given) = json!(batch) else { unreachable!("a request is a JSON object") };
        let quotas = ["count", "words_per_length"];
        if own.iter().any(|(name, _)| quotas.contains(name)) {
            given.retain(|name, _| !quotas.contains(&name.as_str()));
        } else if batch.count.is_some() {
            given.remove("words_per_length");
        }
        for (name, cell) in own {
            match given.get_mut(name) {
                Some(Value::Array(words)) => words.insert(0, cell),
                _ => _ = given.insert(name.into(), cell),
            }
        }
        let refusal =
            |cause| Error::Invalid(format!("{cause}; mend the cell, or rename its column if it is no option"));
        Request::from_arguments(&given).map(Some).map_err(refusal)
    }
}
