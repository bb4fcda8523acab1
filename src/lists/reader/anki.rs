//! Anki's exports, whose first lines declare their columns.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Layout, MAX_COLUMNS, Reader, Refusal, Row, delimited, pattern, table};
use crate::base::error::quoted;

const SEPARATORS: [(&str, char); 6] =
    [("tab", '\t'), ("comma", ','), ("semicolon", ';'), ("space", ' '), ("pipe", '|'), ("colon", ':')];
/// The columns that are not a note's fields, with headings that keep them from being taken for its words or clues.
const BOOKKEEPING: [(&str, &str); 4] =
    [("guid column", "Id"), ("notetype column", "Type"), ("deck column", "Category"), ("tags column", "Tags")];
const ENTITIES: [(&str, char); 6] =
    [("nbsp", ' '), ("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\'')];

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?<gap></?(?:br|div|p|li)\b[^<>]*>)|</?[a-zA-Z][^<>]*>|\[sound:[^\]]*\]|&(?<entity>#?[0-9a-zA-Z]{1,8});")
});

pub(super) fn is_anki(top: &str) -> bool {
    directives(top).any(|(key, _)| ["separator", "html", "columns"].contains(&key))
}

fn directives(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().map_while(|line| line.strip_prefix('#')?.split_once(':'))
}

pub(super) fn read(reader: &mut Reader<'_>, text: &str) -> Result<Layout, Refusal> {
    let declared = |name: &str| directives(text).find(|(key, _)| *key == name).map(|(_, value)| value);
    let separator = declared("separator").unwrap_or("tab");
    let is_it =
        |(name, sign): &&(&str, char)| separator.trim().eq_ignore_ascii_case(name) || separator == sign.to_string();
    let &(_, delimiter) =
        SEPARATORS.iter().find(is_it).ok_or_else(|| format!("declares an unknown separator, {}", quoted(separator)))?;

    let mut headings: Vec<String> =
        declared("columns").iter().flat_map(|names| names.split(delimiter)).map(String::from).collect();
    let place = |key| declared(key)?.trim().parse::<usize>().ok().filter(|place| (1..=MAX_COLUMNS).contains(place));
    if headings.is_empty() {
        let taken: Vec<(usize, &str)> =
            BOOKKEEPING.iter().filter_map(|(key, name)| Some((place(key)?, *name))).collect();
        let mut fields = ["Front", "Back"].into_iter();
        for column in 1..=taken.iter().map(|&(place, _)| place).fold(taken.len() + 2, usize::max) {
            let name = taken.iter().find(|&&(place, _)| place == column).map(|&(_, name)| name);
            headings.push(name.or_else(|| fields.next()).unwrap_or_default().to_owned());
        }
    }

    let is_html = declared("html").is_some_and(|value| value.trim() == "true");
    let lines = directives(text).count();
    let notes = text.splitn(lines + 1, '\n').nth(lines).unwrap_or_default();
    let plain = move |row: Row| {
        if is_html { Row { cells: row.cells.iter().map(|cell| plain(cell)).collect(), ..row } } else { row }
    };
    let rows = delimited::rows(notes, delimiter, lines).map(move |row| row.map(plain));
    Ok(Layout { format: "Anki", ..table::read_headed(reader, headings, Box::new(rows))? })
}

/// A field's text, without the HTML that Anki's editor puts in it.
fn plain(field: &str) -> String {
    let character = |entity: &str| match entity.strip_prefix('#') {
        Some(code) => {
            char::from_u32(code.strip_prefix('x').map_or(code.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?)
        }
        None => ENTITIES.iter().find(|(name, _)| *name == entity).map(|&(_, sign)| sign),
    };
    let text = |found: &Captures<'_>| match found.name("entity") {
        Some(entity) => character(entity.as_str()).map_or(found[0].to_owned(), String::from),
        None => found.name("gap").map_or("", |_| " ").to_owned(),
    };
    MARKUP.replace_all(field, text).into_owned()
}
