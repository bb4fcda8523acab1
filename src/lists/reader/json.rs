//! JSON and JSON Lines: a list of strings, a list of records, or words with their clues, at the top or under a key.
//!
//! Values stay slices of the text until their turn, since a tree of them would take twenty times the file's size.

use std::collections::HashMap;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Column, Kind, Layout, MAX_COLUMNS, Reader, Refusal, Row, SAMPLE_ROWS, heading, mostly, table};
use crate::base::error::quoted;

/// How deep a list is looked for.
const MAX_DEPTH: usize = 8;
/// The most keys that a message names.
const MAX_NAMED: usize = 8;

type Member<'a> = (&'a RawValue, &'a RawValue);

/// `[ ]` is a tick box, and `[Week 3]` a title.
pub(super) fn is_json(top: &str) -> bool {
    let rest = top.trim_start_matches(|c: char| c.is_whitespace() || c == '[' || c == '{');
    top.trim_start().starts_with(['[', '{'])
        && (rest.starts_with(['"', '}']) || serde_json::from_str::<&RawValue>(top).is_ok())
}

pub(super) fn read(reader: &mut Reader<'_>, text: &str) -> Result<Layout, Refusal> {
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<&RawValue>, _>>();
    let values = values.map_err(|cause| format!("is not valid JSON: {cause}"))?;
    let mut file = Json { text, column: reader.column.clone(), clues: HashMap::new(), reader };
    let layout = match values[..] {
        [only] => file.value(only, 0),
        _ => file.items(values),
    };
    Ok(Layout { format: "JSON", ..layout? })
}

struct Json<'a, 'r, 's> {
    reader: &'r mut Reader<'s>,
    text: &'a str,
    /// What the user chose, until a key answers to it.
    column: Column,
    /// From the `clues` beside the `words`, as in our own results.
    clues: HashMap<String, &'a RawValue>,
}

impl<'a> Json<'a, '_, '_> {
    fn value(&mut self, value: &'a RawValue, depth: usize) -> Result<Layout, Refusal> {
        if is_array(value) {
            return self.items(items(value));
        }
        let (kind, members) = (self.reader.kind, members(value));
        let lists: Vec<Member<'a>> =
            members.iter().filter(|(_, value)| is_array(value)).take(MAX_COLUMNS).copied().collect();
        let nested = || members.iter().take(MAX_COLUMNS).filter(|(_, value)| is_array(value) || is_object(value));
        let is_record = mostly(&members, |(key, _)| heading::is_known(&text(key), kind));
        let named = nested().find(|(key, _)| self.column.is_named(&text(key)));
        let headed = nested()
            .filter_map(|member| Some((heading::rank(&text(member.0), kind)?, member)))
            .min_by_key(|&(rank, _)| rank);
        // In a glossary, `word` is one key of many whose values are all alike.
        let is_glossary = members.len() > MAX_NAMED && nested().count() == members.len().min(MAX_COLUMNS);
        let headed = headed.map(|(_, member)| member).filter(|_| !is_glossary);
        let holds_list = |(_, value): &&Member<'a>| self::members(value).iter().any(|(_, value)| is_array(value));
        let wrapper =
            nested().next().filter(|_| nested().count() == 1).filter(|member| is_array(member.1) || holds_list(member));
        if named.is_some() {
            self.column = Column::Auto;
        }
        match named.or(headed).or(wrapper).or(lists.first().filter(|_| lists.len() == 1)) {
            Some(&(key, inner)) if depth < MAX_DEPTH => {
                let (clues, rest): (Vec<Member<'a>>, Vec<Member<'a>>) = members
                    .iter()
                    .filter(|(other, _)| !std::ptr::eq(*other, key))
                    .partition(|(other, value)| is_object(value) && heading::is_clue(&text(other)));
                self.clues.extend(
                    clues.iter().flat_map(|(_, clues)| self::members(clues)).map(|(word, clue)| (text(word), clue)),
                );
                if let Some((first, _)) = rest.first() {
                    let keys: Vec<String> = rest.iter().take(MAX_NAMED).map(|(key, _)| text(key)).collect();
                    let line = Lines::new(self.text).of(first);
                    self.reader.sink.skip(line, &keys.join(", "), "keys beside the list");
                }
                self.value(inner, depth + 1)
            }
            _ if !lists.is_empty() && self.column == Column::All => {
                self.column = Column::Auto;
                self.items(members.iter().flat_map(|&(_, list)| items(list)).collect())
            }
            _ if !lists.is_empty() && self.column != Column::Number(1) => {
                let keys: Vec<String> = lists.iter().take(MAX_NAMED).map(|(key, _)| quoted(&text(key))).collect();
                Err(format!(
                    "is ambiguous: it has lists under {}; choose one with --column NAME, or take them all with \
                     --column all, or the keys with --column 1",
                    keys.join(", ")
                ))
            }
            _ if is_record && members.iter().any(|(key, _)| heading::rank(&text(key), kind).is_some()) => {
                self.items(vec![value])
            }
            _ if is_record || members.is_empty() => Err("is JSON, but has no list".into()),
            _ => self.glossary(members),
        }
    }

    /// Each key is an entry, and its value its clue, or a record that may have one.
    fn glossary(&mut self, members: Vec<Member<'a>>) -> Result<Layout, Refusal> {
        let mut lines = Lines::new(self.text);
        let rows = members.into_iter().map(move |(key, value)| {
            let in_record = self::members(value).into_iter().find(|(key, _)| heading::is_clue(&text(key)));
            let clue =
                Some(in_record.map_or(value, |(_, clue)| clue)).filter(|clue| clue.get().starts_with(['"', '[']));
            Ok(Row { line: lines.of(key), cells: vec![text(key), clue.map(text).unwrap_or_default()] })
        });
        let headings = if self.reader.kind == Kind::Words { ["word", "clue"] } else { ["topic", "value"] };
        let mut reader = Reader { kind: self.reader.kind, column: &self.column, sink: self.reader.sink };
        table::read_headed(&mut reader, headings.map(String::from).into(), Box::new(rows))
    }

    /// Strings, records or rows.
    fn items(&mut self, values: Vec<&'a RawValue>) -> Result<Layout, Refusal> {
        let mut reader = Reader { kind: self.reader.kind, column: &self.column, sink: self.reader.sink };
        let (mut lines, clues) = (Lines::new(self.text), &self.clues);
        if mostly(values.iter().take(SAMPLE_ROWS), |value| is_array(value)) {
            let cells = |value| items(value).into_iter().take(MAX_COLUMNS + 1).map(text).collect();
            let rows = values.into_iter().map(move |value| Ok(Row { line: lines.of(value), cells: cells(value) }));
            return table::read(&mut reader, Box::new(rows));
        }
        let mut keys: Vec<String> = Vec::new();
        for (key, _) in values.iter().take(SAMPLE_ROWS).flat_map(|value| members(value).into_iter().take(MAX_COLUMNS)) {
            if keys.len() < MAX_COLUMNS && !keys.contains(&text(key)) {
                keys.push(text(key));
            }
        }
        if keys.is_empty() && !clues.is_empty() {
            keys = vec!["word".into(), "clue".into()];
        }
        // A bare string among records belongs with their entries.
        let place =
            (0..keys.len()).min_by_key(|&at| heading::rank(&keys[at], reader.kind).unwrap_or(usize::MAX)).unwrap_or(0);
        let row = |value: &RawValue| {
            let mut cells = vec![String::new(); keys.len().max(1)];
            if !is_object(value) {
                cells[place] = text(value);
                if let Some(clue) = clues.get(&cells[place]).filter(|_| keys.last().is_some_and(|key| key == "clue")) {
                    cells[keys.len() - 1] = text(clue);
                }
            }
            for (key, value) in members(value) {
                if let Some(at) = keys.iter().position(|known| *known == text(key)) {
                    cells[at] = text(value);
                }
            }
            cells
        };
        let rows = values.into_iter().map(|value| Ok(Row { line: lines.of(value), cells: row(value) }));
        table::read_headed(&mut reader, keys.clone(), Box::new(rows))
    }
}

/// Finds the line of each of a text's values, taken in order.
struct Lines<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn of(&mut self, value: &RawValue) -> usize {
        let (passed, rest) = self.rest.split_at(value.get().as_ptr().addr() - self.rest.as_ptr().addr());
        (self.rest, self.line) = (rest, self.line + passed.matches('\n').count());
        self.line
    }
}

fn is_array(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

/// A value as a cell would show it. A truth value is `1` or `0`, so that it is never taken for a word.
fn text(value: &RawValue) -> String {
    let scalar = |value: &RawValue| match value.get() {
        "null" => String::new(),
        "true" => "1".into(),
        "false" => "0".into(),
        raw => serde_json::from_str(raw).unwrap_or_else(|_| raw.to_owned()),
    };
    if is_array(value) { items(value).into_iter().map(scalar).collect::<Vec<_>>().join(", ") } else { scalar(value) }
}

/// An array's items, or else the value itself.
fn items(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value])
}

/// An object's members in their order, or else none.
fn members(value: &RawValue) -> Vec<Member<'_>> {
    struct Members;

    impl<'a> Visitor<'a> for Members {
        type Value = Vec<Member<'a>>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    if is_object(value) {
        serde_json::Deserializer::from_str(value.get()).deserialize_map(Members).unwrap_or_default()
    } else {
        Vec::new()
    }
}
