//! The words on one typed line: `wave`, `wave, coral`, `wave - Rolls in` or `Sea words: wave, coral`.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::cell::{self, Case, DELIMITERS, listed};
use super::typed::Item;
use super::{Column, Entry, Kind, Reader, Refusal, heading, mostly, pattern};
use crate::base::error::quoted;

/// The fewest words on a line that are taken for a list with only spaces between them. Two would be `sea lion`.
const MIN_SPACED_WORDS: usize = 3;
/// How many of a line's parts are looked at to tell what it is.
const SAMPLE_PARTS: usize = 50;
/// The longest answer to `Name:` or `Date:` at the top of a worksheet, in words.
const MAX_FIELD_WORDS: usize = 2;
/// A line with any of these is a sentence.
const FUNCTION_WORDS: &str = "a an and are for in is it not of on our the this to with";
const DAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    let label = r"[^\s,;|:=()\[\]0-9][^\s,;|:=()\[\]–—→]*(?: [^\s,;|:=()\[\]–—→-][^\s,;|:=()\[\]–—→]*){0,3}?";
    pattern(&format!(r"^({label})(?: *[(\[][^()\[\]]*[)\]])?(?:\s*([:=→–—])\**\s*|\s+-+\s+)"))
});

/// A line such as `wave - Rolls in` or `Monday: wave, coral`.
struct Labelled<'a> {
    label: &'a str,
    /// All that follows the label.
    remark: &'a str,
    /// What follows the colon or dash.
    rest: &'a str,
    by_colon: bool,
}

impl<'a> Labelled<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let item = cell::unmarked(line);
        let found = item.contains([':', '=', '→', '–', '—', '-']).then(|| LABELLED.captures(item))??;
        let (label, rest) = (found.get(1)?, &item[found.get_match().end()..]);
        let remark = Some(item[label.end()..].trim()).filter(|remark| remark.starts_with(['(', '['])).unwrap_or(rest);
        Some(Self {
            label: label.as_str(),
            remark,
            rest,
            by_colon: found.get(2).is_some_and(|sign| sign.as_str() == ":"),
        })
    }

    fn has_list(&self) -> bool {
        let parts = || parts(self.rest).take(SAMPLE_PARTS);
        self.by_colon && parts().count() > 1 && mostly(parts(), cell::is_lone_word)
    }

    fn is_key(&self) -> bool {
        self.by_colon && heading::is_known(self.label, Kind::Words)
    }
}

pub(super) fn is_labelled(line: &str) -> bool {
    Labelled::of(line).is_some()
}

/// How a file's lines are written, which settles those that could be read two ways.
pub(super) struct Style {
    /// Most lines are a word, a colon and its clue.
    is_glossary: bool,
    /// Lines are words with only spaces between them.
    is_spaced: bool,
    /// Labels that recur, such as `Example`, in lowercase.
    keys: HashSet<String>,
}

impl Style {
    pub(super) fn of(items: &[&Item]) -> Self {
        let labelled: Vec<Option<Labelled<'_>>> = items.iter().map(|item| Labelled::of(&item.text)).collect();
        let is_defined =
            |line: &Option<Labelled<'_>>| line.as_ref().is_some_and(|line| line.by_colon && !line.has_list());
        let mut seen = HashSet::new();
        let keys = labelled.iter().flatten().filter(|line| line.is_key()).map(|line| line.label.to_lowercase());
        let keys = keys.filter(|key| !seen.insert(key.clone())).collect();
        let is_worded = |item: &&Item| cell::is_lone_word(&item.text) || item.text.contains(DELIMITERS);
        let is_spaced = !items.iter().any(is_worded) && labelled.iter().all(Option::is_none);
        Self { is_glossary: mostly(&labelled, is_defined), is_spaced, keys }
    }

    pub(super) fn read(&self, reader: &mut Reader<'_>, item: &Item) -> Result<(), Refusal> {
        let mut line = Line { reader, number: item.line };
        if cell::is_plain(&item.text) {
            return line.take(&item.text, &item.clue, "");
        }
        let text = cell::unlinked(&item.text);
        let Some(labelled) = Labelled::of(&text) else {
            return match cell::unmarked(&text).split_once('\t') {
                Some((word, clue)) if cell::is_phrase(clue) && !clue.trim().contains('\t') => {
                    line.take(word, clue, clue)
                }
                _ if self.is_spaced && is_spaced(cell::unmarked(&text)) => {
                    cell::unmarked(&text).split_whitespace().try_for_each(|word| line.take(word, "", ""))
                }
                _ => line.take_all(&text),
            };
        };
        let Labelled { label, remark, rest, .. } = labelled;
        let names_words = heading::rank(label, Kind::Words).is_some_and(|rank| rank < heading::DOUBTFUL_RANK);
        let recurs = self.keys.contains(&label.to_lowercase());
        let is_field = labelled.is_key()
            && cell::strip_marker(&text).is_none()
            && cell::case(label) != Case::Lower
            && (!self.is_glossary || rest.split_whitespace().nth(MAX_FIELD_WORDS).is_none());
        let is_title = names_words || !cell::is_lone_word(label) || listed(DAYS, &cell::tidy(label));
        match line.reader.column {
            _ if recurs && heading::rank(label, Kind::Words).is_some() => line.take_all(rest),
            _ if recurs || (is_field && !names_words && !labelled.has_list()) => line.skip(&text, "a title or label"),
            _ if self.is_glossary || !labelled.has_list() => line.take(label, rest, remark),
            Column::Number(_) => line.take(label, rest, remark),
            column if is_title || *column == Column::All => {
                line.skip(label, "a title").and_then(|()| line.take_all(rest))
            }
            _ => Err(format!(
                "is ambiguous: line {}, {}, could be a title and its words, or a word and its clue; choose with \
                 --column all or --column 1, or put one word on each line",
                item.line,
                quoted(&item.text)
            )),
        }
    }
}

struct Line<'r, 'a> {
    reader: &'r mut Reader<'a>,
    number: usize,
}

impl Line<'_, '_> {
    fn take(&mut self, text: &str, clue: &str, remark: &str) -> Result<(), Refusal> {
        let others = [("", remark)];
        let others = if remark.is_empty() { &[] } else { &others[..] };
        self.reader.sink.entry(Entry { line: self.number, text, clue, others })
    }

    /// Takes the entries of `wave (noun), coral, and marine`.
    fn take_all(&mut self, text: &str) -> Result<(), Refusal> {
        parts(text).enumerate().try_for_each(|(place, part)| {
            let part = part.strip_prefix("and ").filter(|_| place > 0).unwrap_or(part);
            let Some(at) = part.rfind(" (").or(part.rfind(" [")).filter(|_| part.ends_with([')', ']'])) else {
                return self.take(part, "", "");
            };
            let inside = &part[at + 2..part.len() - 1];
            self.take(&part[..at], if cell::is_phrase(inside) { inside } else { "" }, &part[at + 1..])
        })
    }

    fn skip(&mut self, text: &str, reason: &'static str) -> Result<(), Refusal> {
        self.reader.sink.skip(self.number, text, reason);
        Ok(())
    }
}

/// What lies between the delimiters that are not in brackets.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let (can_nest, mut is_inside) = (text.contains(')'), false);
    let divides = move |c: char| {
        is_inside = can_nest && (c == '(' || (is_inside && c != ')'));
        !is_inside && DELIMITERS.contains(&c)
    };
    text.split(divides).map(str::trim).filter(|part| !part.is_empty())
}

/// Whether the line is words in one case, as no sentence or title is.
fn is_spaced(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().take(SAMPLE_PARTS).collect();
    words.len() >= MIN_SPACED_WORDS
        && words.iter().all(|word| cell::is_plain(word) && cell::case(word) == cell::case(words[0]))
        && words.iter().filter(|word| listed(FUNCTION_WORDS, word)).count() * 10 < words.len()
}
