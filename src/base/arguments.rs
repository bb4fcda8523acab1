//! JSON arguments as clients really send them: numbers and booleans as text, "null" for nothing, lists in one string.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::base::error::{Error, Result, quoted};
use crate::base::schema;

pub(crate) type Object = Map<String, Value>;

/// What clients in JavaScript and Python send, as text, for an argument that was left out.
const NOTHING: [&str; 4] = ["", "null", "undefined", "None"];

/// Reads each argument as the type that the schema of `T` gives it, and within that schema's limits.
pub(crate) fn parse<T: JsonSchema + DeserializeOwned>(given: &Object) -> Result<T> {
    let schema = Value::Object(schema::input::<T>());
    let properties = schema["properties"].as_object().expect("a schema has properties");
    // Ignoring a misspelt `save` or `audience` would do what the caller forbade.
    if let Some(name) = given.keys().find(|name| !properties.contains_key(*name)) {
        let known = properties.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let choices =
            if known.is_empty() { "this call takes none".to_owned() } else { format!("the arguments are {known}") };
        return Err(Error::Invalid(format!("unknown argument {}; {choices}", quoted(name))));
    }
    let mut read = Object::new();
    for (name, property) in properties {
        let is_required = schema["required"].as_array().is_some_and(|names| names.iter().any(|other| other == name));
        // Required text is taken as it stands, since "null" is a fair topic or list name.
        let is_literal = is_required && property["type"] == "string";
        let value = given.get(name).filter(|value| if is_literal { !value.is_null() } else { is_given(value) });
        match value.map(|value| coerce(name, value, property)).transpose()? {
            Some(Value::Array(entries)) if is_required && entries.is_empty() => {
                return Err(Error::Invalid(format!("the argument {name} is required, with at least one word")));
            }
            Some(value) => _ = read.insert(name.clone(), value),
            None if is_required => return Err(Error::Invalid(format!("the argument {name} is required"))),
            None => {}
        }
    }
    serde_json::from_value(read.into()).map_err(|cause| Error::Invalid(cause.to_string()))
}

/// Whether a value is anything but a way to leave an argument out.
pub(crate) fn is_given(value: &Value) -> bool {
    !value.is_null() && !value.as_str().is_some_and(|text| NOTHING.contains(&text.trim()))
}

fn coerce(name: &str, value: &Value, property: &Value) -> Result<Value> {
    let text = scalar(value);
    let text = text.as_deref().map(str::trim);
    let (read, expected) = match (property["type"].as_str(), property["enum"].as_array()) {
        (Some("array"), _) => {
            return list(name, value, property["maxItems"].as_u64().map_or(usize::MAX, |most| most as usize));
        }
        (Some("object"), _) => (object(value), "an object".to_owned()),
        (Some("boolean"), _) => (text.and_then(flag).map(Value::from), "true or false".to_owned()),
        (Some("integer"), _) => {
            let (least, most) =
                (property["minimum"].as_u64().unwrap_or(0), property["maximum"].as_u64().unwrap_or(u64::MAX));
            let number = text.and_then(whole_number).filter(|number| (least..=most).contains(number));
            (number.map(Value::from), format!("a whole number from {least} to {most}"))
        }
        (_, Some(choices)) => {
            let names: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
            let chosen = names.iter().find(|name| text.is_some_and(|text| text.eq_ignore_ascii_case(name)));
            (chosen.map(|&name| name.into()), format!("one of {}", names.join(", ")))
        }
        // Lengths come as `[3, 4]` too.
        _ if value.as_array().is_some_and(|items| items.iter().all(Value::is_number)) && name == "lengths" => {
            return Ok(value.to_string().into());
        }
        _ => (text.map(Value::from), "text".to_owned()),
    };
    read.ok_or_else(|| mismatch(name, &expected, value))
}

fn flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Some clients have only floats, and send 42 as 42.0.
fn whole_number(text: &str) -> Option<u64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// An object, or the JSON text of one.
fn object(value: &Value) -> Option<Value> {
    value.as_str().map_or_else(|| Some(value.clone()), |text| serde_json::from_str(text).ok()).filter(Value::is_object)
}

/// An array, the JSON text of an array, or text divided by commas, semicolons or lines.
fn list(name: &str, value: &Value, most: usize) -> Result<Value> {
    let decoded = value.as_str().and_then(|text| serde_json::from_str::<Vec<Value>>(text).ok());
    let items = decoded.as_ref().or(value.as_array()).map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut entries = Vec::new();
    for item in items.iter().filter(|item| !item.is_null()) {
        let text = scalar(item).ok_or_else(|| mismatch(name, "a list of words", item))?;
        // The brackets and quotes are those of a list that Python printed.
        let parts = text.split([',', ';', '\n', '\r']).map(|part| part.trim().trim_matches(['[', ']', '\'', '"']));
        entries.extend(parts.filter(|part| !part.is_empty()).take(most.saturating_add(1)).map(Value::from));
        if entries.len() > most {
            return Err(Error::Invalid(format!("{name} has too many entries: the limit is {most}")));
        }
    }
    Ok(entries.into())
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
    use crate::base::request::{MAX_LISTED_WORDS, MAX_PER_LENGTH, MAX_SEED, Request};

    fn names() -> Vec<String> {
        schema::input::<Request>()["properties"].as_object().unwrap().keys().cloned().collect()
    }

    fn with(name: &str, value: Value) -> Result<Request> {
        let mut arguments = Map::from_iter([("topic".to_owned(), json!("Ocean Life"))]);
        arguments.insert(name.to_owned(), value);
        Request::from_arguments(&arguments)
    }

    #[test]
    fn every_spelling_of_nothing_gives_the_default() {
        for name in &names()[1..] {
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
            prop_assert_eq!(&Request::from_arguments(&arguments).unwrap(), &request);
            for value in arguments.values_mut().filter(|value| !value.is_string()) {
                *value = json!(value.to_string());
            }
            prop_assert_eq!(Request::from_arguments(&arguments).unwrap(), request);
        }

        #[test]
        fn whatever_is_accepted_is_within_the_limits(name in proptest::sample::select(names()), text in "[-+0-9.e]{0,20}|.{0,20}") {
            if let Ok(request) = with(&name, json!(text)) {
                prop_assert_eq!(request.validate(), Ok(()));
            }
        }
    }
}
