//! The `.env` file.
//!
//! Parsers that follow the shell's rules mangle `C:\new\words`, refuse `My Words`, and turn `${UNSET}/words` into
//! `/words`. Here backslashes and spaces are plain text, and an unknown `${NAME}` stays as it is written.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Environment;
use crate::base::error::{Error, Result};

/// The longest value, in bytes. It keeps references to references from growing without bound.
const MAX_VALUE_BYTES: usize = 8192;
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{([A-Za-z0-9_]+)\}").expect("a valid pattern"));

/// Each name's value, or what is wrong with its line. The file may serve other programs too, so a bad line matters
/// only to whoever asks for that name. No error quotes a value, which may be a secret.
pub(super) fn parse(text: &str, path: &Path, environment: Environment<'_>) -> HashMap<String, Result<String>> {
    let mut values = HashMap::<String, Result<String>>::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let line =
            ["export ", "set ", "$env:"].iter().find_map(|start| line.strip_prefix(start)).unwrap_or(line).trim();
        let (name, rest) =
            line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(line.len()));
        if name.is_empty() {
            continue;
        }
        let lookup = |name: &str| match environment(name) {
            Some(value) => value.into_string().ok(),
            None => values.get(name)?.clone().ok(),
        };
        let value = value_of(rest, lookup)
            .map_err(|problem| Error::Invalid(format!("{}, line {number}: {name} {problem}", path.display())));
        values.insert(name.to_ascii_uppercase(), value);
    }
    values
}

/// `rest` is what follows the name.
fn value_of(rest: &str, lookup: impl Fn(&str) -> Option<String>) -> Result<String, &'static str> {
    let written = rest.trim_start().strip_prefix('=').ok_or("must be followed by = and its value")?;
    let quote = QUOTES.iter().find_map(|&(open, close)| Some((written.trim_start().strip_prefix(open)?, close)));
    let value = match quote {
        Some((inside, close)) => inside.split_once(close).ok_or("has no closing quote")?.0,
        None => {
            let comment = written.match_indices('#').find(|&(at, _)| written[..at].ends_with(char::is_whitespace));
            comment.map_or(written, |(at, _)| &written[..at]).trim()
        }
    };
    let within_limit = |value: String| if value.len() > MAX_VALUE_BYTES { Err("is too long") } else { Ok(value) };
    let value = within_limit(value.to_owned())?;
    if matches!(quote, Some((_, '\''))) || !value.contains("${") {
        return Ok(value);
    }
    let expand = |found: &Captures<'_>| lookup(&found[1]).unwrap_or_else(|| found[0].to_owned());
    within_limit(REFERENCE.replace_all(&value, expand).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<String> {
        parse(text, Path::new(".env"), &|name| (name == "HOME").then(|| "/home/ada".into())).remove("KEY").unwrap()
    }

    #[test]
    fn values_are_read_as_people_write_them() {
        for (text, expected) in [
            (r"KEY=C:\new\My Words", r"C:\new\My Words"),
            ("export KEY = \"a # b\" # why", "a # b"),
            ("not a setting!\nkey=a#b # why", "a#b"),
            ("KEY=“curly”", "curly"),
            ("KEY= # unset", ""),
            ("KEY=${HOME}/words", "/home/ada/words"),
            ("BASE=/srv\nKEY=${BASE}/${UNSET}", "/srv/${UNSET}"),
            ("KEY='${HOME}'", "${HOME}"),
        ] {
            assert_eq!(value(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_bad_line_is_named_without_its_value() {
        for text in ["\nKEY: secret", "\nKEY=\"secret"] {
            let error = value(text).unwrap_err().to_string();
            assert!(error.contains("line 2: KEY") && !error.contains("secret"), "{error}");
        }
    }
}
