//! What one cell of a word list holds.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::lists::rows;

/// Headings of a column of words, besides those that end in "word" or "words".
const WORD_HEADINGS: &str = "answer answers entry entries front lemma solution spelling spellings term terms vocab \
                             vocabulary wordlist";
/// Headings of other columns, and labels at the top of a worksheet.
const OTHER_HEADINGS: &str = "author back category class clue clues comment comments count date definition definitions \
                              description difficulty example frequency grade hint hints id length letters level \
                              meaning name no note notes number points pos question rank score sentence source \
                              subject tags teacher theme title topic total translation type unit week year";
const PARTS_OF_SPEECH: &str = "noun verb adjective adverb adj adv n v";
/// The longest heading, in words.
const MAX_HEADING_WORDS: usize = 3;

static WITH_CLUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([\p{L}*_]+(?: [\p{L}*_]+){0,2})(?:\s*([:=→–—])\s*|\s+-+\s+|\s+(?<bracket>[(\[]))")
        .expect("a valid pattern")
});

/// The cell without its numbering, emphasis, quotes, closing punctuation and invisible characters.
pub(super) fn tidy(cell: &str) -> String {
    let visible: String =
        cell.nfkc().filter(|c| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}')).collect();
    let item = rows::strip_marker(visible.trim()).unwrap_or(visible.trim());
    // A number with no full stop after it, unless it counts something, as in `25 words`.
    let item = match item.split_once(' ') {
        Some((number, rest)) if number.bytes().all(|byte| byte.is_ascii_digit()) && !is_word_heading(item) => rest,
        _ => item,
    };
    let wrapping = |c: char| c.is_whitespace() || "\"'“”‘’*_`".contains(c);
    item.trim_start_matches(wrapping).trim_end_matches(|c| wrapping(c) || ".!,;".contains(c)).to_owned()
}

/// The cell's word in uppercase, of any length, or why it has none.
pub(super) fn word(cell: &str) -> Result<String, &'static str> {
    let text = tidy(cell);
    match text {
        _ if !text.chars().any(char::is_alphabetic) => Err("it has no letters"),
        _ if text.contains(char::is_whitespace) => Err("more than one word"),
        _ if !text.bytes().all(|byte| byte.is_ascii_alphabetic()) => Err("it has characters other than A to Z"),
        _ => Ok(text.to_ascii_uppercase()),
    }
}

/// Whether the cell is empty, a score, a date, a row number, or what a spreadsheet puts in place of one.
pub(super) fn is_number(cell: &str) -> bool {
    !cell.chars().any(char::is_alphabetic)
        || cell.parse::<f64>().is_ok()
        || cell.eq_ignore_ascii_case("n/a")
        || cell.starts_with('#')
}

pub(super) fn is_phrase(cell: &str) -> bool {
    !is_number(cell) && tidy(cell).contains(char::is_whitespace)
}

pub(super) fn is_part_of_speech(cell: &str) -> bool {
    listed(PARTS_OF_SPEECH, &tidy(cell).to_lowercase())
}

/// `Word`, `Spelling words`, `Word 2` or `5 letters`.
pub(super) fn is_word_heading(cell: &str) -> bool {
    match heading(cell).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [.., "word" | "words"] | ["word" | "vocabulary" | "spelling", "list"] => true,
        ["letter" | "letters"] => cell.starts_with(['4', '5', '6']),
        [only] => listed(WORD_HEADINGS, only),
        _ => false,
    }
}

/// Whether the heading is the plain `Word`, which outranks `Answer` and `Related words` beside it.
pub(super) fn is_plain_word_heading(cell: &str) -> bool {
    matches!(&heading(cell)[..], [only] if only == "word" || only == "words")
}

pub(super) fn is_other_heading(cell: &str) -> bool {
    matches!(&heading(cell)[..], [only] if listed(OTHER_HEADINGS, only))
}

/// Whether the cell could head a column, as one word or `What it means` could, but not a clue or a score.
pub(super) fn may_be_heading(cell: &str) -> bool {
    let is_telling = |word: &String| word == "what" || listed(OTHER_HEADINGS, word);
    !is_number(cell) && (!is_phrase(cell) || heading(cell).iter().any(is_telling))
}

/// The cell's words in lowercase, less anything in brackets; none if there are too many for a heading.
fn heading(cell: &str) -> Vec<String> {
    let name = cell.split(['(', '[']).next().unwrap_or(cell);
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase);
    let words: Vec<String> = words.take(MAX_HEADING_WORDS + 1).collect();
    if words.len() > MAX_HEADING_WORDS { Vec::new() } else { words }
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// A line such as `wave - Rolls in`, `wave (noun)` or `Monday: wave, coral`.
pub(super) struct Labelled<'a> {
    pub label: &'a str,
    pub rest: &'a str,
    pub by_colon: bool,
}

pub(super) fn labelled(line: &str) -> Option<Labelled<'_>> {
    let item = rows::strip_marker(line.trim()).unwrap_or(line.trim());
    let found = WITH_CLUE.captures(item)?;
    let rest_at = found.name("bracket").map_or(found.get_match().end(), |bracket| bracket.start());
    let by_colon = found.get(2).is_some_and(|sign| sign.as_str() == ":");
    Some(Labelled { label: found.get(1)?.as_str(), rest: &item[rest_at..], by_colon })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Case {
    Lower,
    Upper,
    Capitalized,
}

fn case(cell: &str) -> Case {
    let text = tidy(cell);
    match (text.starts_with(char::is_uppercase), text.contains(char::is_lowercase)) {
        (false, _) => Case::Lower,
        (true, false) => Case::Upper,
        (true, true) => Case::Capitalized,
    }
}

/// Whether `first` is capitalized as a heading is, over two or more cells that all share another case.
pub(super) fn stands_out<'a>(first: &str, rest: impl Iterator<Item = &'a str>) -> bool {
    let cases: Vec<Case> = rest.filter(|cell| word(cell).is_ok()).map(case).collect();
    cases.len() >= 2 && cases.iter().all(|&other| other == cases[0]) && ![Case::Lower, cases[0]].contains(&case(first))
}
