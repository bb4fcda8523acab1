//! JSON arguments as clients really send them: numbers and booleans as text, "null" for nothing, lists in one string.

use std::str::FromStr;

use serde_json::{Map, Value};

use crate::error::{Error, Result, quoted};
use crate::request::{MAX_LISTED_WORDS, MAX_PER_LENGTH, MAX_SEED, Request};

/// What clients in JavaScript and Python send, as text, for an argument that was left out.
const NOTHING: [&str; 4] = ["", "null", "undefined", "None"];

/// The arguments of a [`Request`].
pub(crate) const REQUEST_ARGUMENTS: &[&str] = &[
    "topic",
    "model_name",
    "seed",
    "use_dictionary_filter",
    "selected_file",
    "effort",
    "words_per_length",
    "level",
    "audience",
    "proper_nouns",
    "include",
    "exclude",
    "exclude_saved",
    "save",
];

pub(crate) fn request_from_json(arguments: &Map<String, Value>) -> Result<Request> {
    let given = Arguments::new(arguments, REQUEST_ARGUMENTS)?;
    let default = Request::new(&given.required_text("topic")?)?;
    let per_length = given.number("words_per_length", 1, MAX_PER_LENGTH as u64)?;
    Ok(Request {
        model_name: given.text("model_name")?,
        seed: given.number("seed", 0, MAX_SEED)?,
        use_dictionary_filter: given.flag("use_dictionary_filter")?.unwrap_or(default.use_dictionary_filter),
        selected_file: given.text("selected_file")?,
        effort: given.choice("effort")?.unwrap_or(default.effort),
        words_per_length: per_length.map_or(default.words_per_length, |count| count as usize),
        level: given.choice("level")?.unwrap_or(default.level),
        audience: given.choice("audience")?.unwrap_or(default.audience),
        proper_nouns: given.flag("proper_nouns")?.unwrap_or(default.proper_nouns),
        include: given.list("include")?,
        exclude: given.list("exclude")?,
        exclude_saved: given.flag("exclude_saved")?.unwrap_or(default.exclude_saved),
        save: given.flag("save")?.unwrap_or(default.save),
        ..default
    })
}

/// The arguments of one call, each read in whatever form it came.
pub(crate) struct Arguments<'a>(&'a Map<String, Value>);

impl<'a> Arguments<'a> {
    /// Refuses a name that is not `known`: ignoring a misspelt `save` or `audience` would do what the caller forbade.
    pub(crate) fn new(arguments: &'a Map<String, Value>, known: &[&str]) -> Result<Self> {
        let Some(name) = arguments.keys().find(|name| !known.contains(&name.as_str())) else {
            return Ok(Self(arguments));
        };
        let choices = match known {
            [] => "this call takes none".to_owned(),
            _ => format!("the arguments are {}", known.join(", ")),
        };
        Err(Error::Invalid(format!("unknown argument {}; {choices}", quoted(name))))
    }

    /// Takes the text as it stands, since "null" is a fair topic or list name.
    pub(crate) fn required_text(&self, name: &str) -> Result<String> {
        match self.0.get(name) {
            None | Some(Value::Null) => Err(Error::Invalid(format!("the argument {name} is required"))),
            Some(value) => scalar(value).ok_or_else(|| mismatch(name, "text", value)),
        }
    }

    pub(crate) fn text(&self, name: &str) -> Result<Option<String>> {
        self.parse(name, "text", |text| Some(text.to_owned()))
    }

    pub(crate) fn choice<T: FromStr<Err = Error>>(&self, name: &str) -> Result<Option<T>> {
        self.text(name)?.map(|text| text.parse()).transpose()
    }

    pub(crate) fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.parse(name, "true or false", |text| match text.to_ascii_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Some(true),
            "false" | "0" | "no" | "off" => Some(false),
            _ => None,
        })
    }

    pub(crate) fn number(&self, name: &str, least: u64, most: u64) -> Result<Option<u64>> {
        self.parse(name, &format!("a whole number from {least} to {most}"), |text| {
            // Some clients have only floats, and send 42 as 42.0.
            let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
            let number = whole.parse().ok().filter(|number| (least..=most).contains(number))?;
            fraction.bytes().all(|digit| digit == b'0').then_some(number)
        })
    }

    /// An array, the JSON text of an array, or text divided by commas, semicolons or lines. Empty if left out.
    pub(crate) fn list(&self, name: &str) -> Result<Vec<String>> {
        let Some(value) = self.present(name) else { return Ok(Vec::new()) };
        let decoded = value.as_str().and_then(|text| serde_json::from_str::<Vec<Value>>(text).ok());
        let items = decoded.as_ref().or(value.as_array()).map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut entries = Vec::new();
        for item in items.iter().filter(|item| !item.is_null()) {
            let text = scalar(item).ok_or_else(|| mismatch(name, "a list of words", item))?;
            // The brackets and quotes are those of a list that Python printed.
            let parts = text.split([',', ';', '\n', '\r']).map(|part| part.trim().trim_matches(['[', ']', '\'', '"']));
            entries.extend(parts.filter(|part| !part.is_empty()).take(MAX_LISTED_WORDS + 1).map(String::from));
            if entries.len() > MAX_LISTED_WORDS {
                return Err(Error::Invalid(format!("{name} has too many entries: the limit is {MAX_LISTED_WORDS}")));
            }
        }
        Ok(entries)
    }

    pub(crate) fn required_list(&self, name: &str) -> Result<Vec<String>> {
        let entries = self.list(name)?;
        if entries.is_empty() {
            return Err(Error::Invalid(format!("the argument {name} is required, with at least one word")));
        }
        Ok(entries)
    }

    fn present(&self, name: &str) -> Option<&'a Value> {
        let nothing =
            |value: &Value| value.is_null() || value.as_str().is_some_and(|text| NOTHING.contains(&text.trim()));
        self.0.get(name).filter(|value| !nothing(value))
    }

    fn parse<T>(&self, name: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let read =
            |value| scalar(value).and_then(|text| parse(text.trim())).ok_or_else(|| mismatch(name, expected, value));
        self.present(name).map(read).transpose()
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

fn mismatch(name: &str, expected: &str, value: &Value) -> Error {
    let found = match value {
        Value::String(text) => quoted(text),
        Value::Array(_) => "an array".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        _ => value.to_string(),
    };
    Error::Invalid(format!("{name} must be {expected}, not {found}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn with(name: &str, value: Value) -> Result<Request> {
        let mut arguments = Map::from_iter([("topic".to_owned(), json!("Ocean Life"))]);
        arguments.insert(name.to_owned(), value);
        request_from_json(&arguments)
    }

    #[test]
    fn every_spelling_of_nothing_gives_the_default() {
        for name in &REQUEST_ARGUMENTS[1..] {
            for nothing in [json!(null), json!("null"), json!(""), json!(" "), json!("None")] {
                assert_eq!(with(name, nothing), Request::new("Ocean Life"), "{name}");
            }
        }
    }

    #[test]
    fn numbers_and_booleans_may_come_as_text() {
        for seed in [json!(42), json!("42"), json!(" 42 "), json!(42.0), json!("42.0")] {
            assert_eq!(with("seed", seed).unwrap().seed, Some(42));
        }
        for yes in [json!(true), json!("True"), json!("1"), json!(1)] {
            assert!(with("exclude_saved", yes).unwrap().exclude_saved);
        }
        for no in [json!(false), json!("FALSE"), json!("0"), json!(0)] {
            assert!(!with("save", no).unwrap().save);
        }
    }

    #[test]
    fn a_list_may_be_an_array_its_text_or_words_between_commas() {
        for list in [
            json!(["reef", "sea cow", null]),
            json!(["reef, sea cow"]),
            json!(r#"["reef", "sea cow"]"#),
            json!("['reef', 'sea cow']"),
            json!("reef,\r\nsea cow,"),
        ] {
            assert_eq!(with("include", list).unwrap().include, ["reef", "sea cow"]);
        }
    }

    #[test]
    fn a_topic_may_be_a_number_or_the_word_null() {
        assert_eq!(with("topic", json!(1984)), Request::new("1984"));
        assert_eq!(with("topic", json!("null")), Request::new("null"));
    }

    #[test]
    fn an_error_names_the_argument() {
        for (name, value) in [
            ("sead", json!(1)),
            ("topic", json!(null)),
            ("topic", json!(" ")),
            ("topic", json!(["a"])),
            ("seed", json!(-1)),
            ("seed", json!(1.5)),
            ("seed", json!(true)),
            ("seed", json!(MAX_SEED + 1)),
            ("words_per_length", json!(0)),
            ("save", json!("perhaps")),
            ("effort", json!("most")),
            ("include", json!([["reef"]])),
            ("exclude", json!("reef,".repeat(MAX_LISTED_WORDS + 1))),
        ] {
            let error = with(name, value).unwrap_err();
            assert!(matches!(&error, Error::Invalid(message) if message.contains(name)), "{name}: {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_request_survives_json_even_with_every_value_as_text(
            seed in proptest::option::of(0..=MAX_SEED),
            words_per_length in 1..=MAX_PER_LENGTH,
            include in proptest::collection::vec("[a-zA-Z]{1,8}", 0..4),
            save: bool,
        ) {
            let request = Request { seed, words_per_length, include, save, ..Request::new("Rome").unwrap() };
            let Value::Object(mut arguments) = json!(request) else { unreachable!() };
            prop_assert_eq!(&request_from_json(&arguments).unwrap(), &request);
            for value in arguments.values_mut().filter(|value| !value.is_string()) {
                *value = json!(value.to_string());
            }
            prop_assert_eq!(request_from_json(&arguments).unwrap(), request);
        }

        #[test]
        fn whatever_is_accepted_is_within_the_limits(name in proptest::sample::select(REQUEST_ARGUMENTS), text in "[-+0-9.e]{0,20}|.{0,20}") {
            if let Ok(request) = with(name, json!(text)) {
                prop_assert_eq!(request.validate(), Ok(()));
            }
        }
    }
}
