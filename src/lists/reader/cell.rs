//! What one cell, or one item of a typed list, holds.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::{Kind, pattern};

pub(super) const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
/// Longer text is no word, topic or heading, so it is not worth tidying.
const MAX_TIDIED_BYTES: usize = 2000;
const PARTS_OF_SPEECH: &str =
    "noun verb adjective adverb pronoun preposition conjunction interjection determiner adj adv prep n v";
const SPREADSHEET_ERRORS: &str = "#N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR!";

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[(#]?[0-9]{1,7}(?:[.)]+\s*|\s+[-–—]\s+|[-:]\s+)|#[0-9]+\s+";
    let letter = r"\(?[a-z][.)]\s+|\(?[A-Z]\)\s+";
    let bullet = r"(?:[-*+>]\s+)?\[[ xX]?\]\s*|[*+>]\s+|[-–—•·◦‣⁃▪■□●○☐☑✓➢→\u{f0b7}]\s*";
    pattern(&format!("^(?:{number}|{letter}|{bullet})"))
});
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([^\[\]]+)\]\([^()\s]*\)"));

/// Whether the text is letters and nothing else, as nearly every line of a large file is.
pub(super) fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Whether `word` is one of the space-separated `list`.
pub(super) fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}

/// What follows a list item's number or bullet, if it has one. `1984` and `2.5 kg` have none.
pub(super) fn strip_marker(text: &str) -> Option<&str> {
    if text.starts_with(char::is_alphabetic) && !text.get(1..).is_some_and(|rest| rest.starts_with(['.', ')'])) {
        return None;
    }
    let (marker, item) = text.split_at(MARKER.find(text)?.end());
    let splits_number = !marker.ends_with(char::is_whitespace) && item.starts_with(|c: char| c.is_ascii_digit());
    (!item.is_empty() && !splits_number).then_some(item)
}

pub(super) fn unmarked(text: &str) -> &str {
    strip_marker(text.trim()).unwrap_or(text.trim())
}

/// The text of Markdown's links, for the links.
pub(super) fn unlinked(text: &str) -> Cow<'_, str> {
    if text.contains("](") { LINK.replace_all(text, "$1") } else { text.into() }
}

/// The cell without its numbering, emphasis, quotes, closing punctuation and invisible characters.
pub(super) fn tidy(cell: &str) -> Cow<'_, str> {
    if is_plain(cell) || cell.len() > MAX_TIDIED_BYTES {
        return cell.into();
    }
    let is_visible = |c: &char| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}');
    let visible: String = unlinked(cell).nfkc().filter(is_visible).collect();
    let wrapping = |c: char| c.is_whitespace() || "\"'“”‘’*_`".contains(c);
    let item = unmarked(&visible).trim_start_matches(wrapping).trim_end_matches(|c| wrapping(c) || ".!,;".contains(c));
    item.to_owned().into()
}

/// The cell's word in uppercase, of any length, or why it has none.
pub(super) fn word(cell: &str) -> Result<String, &'static str> {
    let text = tidy(cell);
    // A number with no full stop after it, unless it counts something, as in `25 words`.
    let text = match text.split_once(' ') {
        Some((number, rest)) if number.parse::<u32>().is_ok() && !listed("words letters", rest) => rest,
        _ => &text,
    };
    match text {
        _ if is_plain(text) => Ok(text.to_ascii_uppercase()),
        _ if !text.chars().any(char::is_alphabetic) => Err("it has no letters"),
        _ if text.contains(char::is_whitespace) => Err("more than one word"),
        _ => Err("it has characters other than A to Z"),
    }
}

/// Whether the cell is empty, a score, a date, a row number, or what a spreadsheet puts in place of one.
pub(super) fn is_number(cell: &str) -> bool {
    !cell.chars().any(char::is_alphabetic)
        || cell.parse::<f64>().is_ok_and(f64::is_finite)
        || ["NaN", "N/A", "n/a", "NA", "NULL"].contains(&cell)
        || is_spreadsheet_error(cell)
}

pub(super) fn is_spreadsheet_error(cell: &str) -> bool {
    cell.starts_with('#') && listed(SPREADSHEET_ERRORS, cell)
}

pub(super) fn is_phrase(cell: &str) -> bool {
    !is_number(cell) && tidy(cell).contains(char::is_whitespace)
}

/// Whether the cell is one word, in any language.
pub(super) fn is_lone_word(cell: &str) -> bool {
    let text = tidy(cell);
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphabetic() || "-'’".contains(c))
}

pub(super) fn is_part_of_speech(cell: &str) -> bool {
    listed(PARTS_OF_SPEECH, &tidy(cell))
}

/// Whether a line, or a row's first cell, is a comment. `#2` and `#N/A` are not.
pub(super) fn is_comment(text: &str) -> bool {
    let is_number = |rest: &str| rest.parse::<u32>().is_ok() || strip_marker(text).is_some();
    text.starts_with("//") || text.strip_prefix('#').is_some_and(|rest| !is_number(rest) && !is_spreadsheet_error(text))
}

/// A typed line's text, and its comment from the `#` on. `C#` and `Room #5` are topics.
pub(super) fn split_comment(line: &str, kind: Kind) -> (&str, &str) {
    let line = line.trim();
    let starts_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let is_apart = before.ends_with(char::is_whitespace);
        match kind {
            Kind::Words => is_apart || (at > 1 && is_plain(before)),
            Kind::Topics => is_apart && after.chars().next().is_none_or(char::is_whitespace),
        }
    };
    let mut marks = line.match_indices('#').map(|(at, _)| at).take(MAX_TIDIED_BYTES);
    let at = if is_comment(line) { 0 } else { marks.find(starts_comment).unwrap_or(line.len()) };
    (line[..at].trim_end(), &line[at..])
}

/// Whether the text says nothing: it is blank, a ruled line or a spreadsheet's empty row.
pub(super) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || DELIMITERS.contains(&c) || "-=_*:\"~".contains(c))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Lower,
    Upper,
    Capitalized,
}

pub(super) fn case(cell: &str) -> Case {
    let text = tidy(cell);
    match (text.starts_with(char::is_uppercase), text.contains(char::is_lowercase)) {
        (false, _) => Case::Lower,
        (true, false) => Case::Upper,
        (true, true) => Case::Capitalized,
    }
}

/// Whether `first` is capitalized as a heading is, over two or more words that nearly all have another case.
pub(super) fn stands_out<'a>(first: &str, rest: impl Iterator<Item = &'a str>) -> bool {
    let cases: Vec<Case> = rest.filter(|cell| word(cell).is_ok()).map(case).collect();
    let is_usual = |usual: Case| cases.iter().filter(|&&other| other != usual).count() * 10 <= cases.len();
    let unlike = [Case::Lower, Case::Upper, Case::Capitalized].into_iter().filter(|&other| other != case(first));
    cases.len() >= 2 && case(first) != Case::Lower && unlike.into_iter().any(is_usual)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_go_and_numbers_that_mean_something_stay() {
        for item in
            ["1. wave", "1.wave", "(12) wave", "3 - wave", "a) wave", "- wave", "•wave", "- [x] wave", "#4 wave"]
        {
            assert_eq!(strip_marker(item), Some("wave"), "{item}");
        }
        assert_eq!(strip_marker("7. 1984"), Some("1984"));
        for text in ["1984", "2.5 kg", "3 Little Pigs", "2-wheelers", "T. rex", "wave"] {
            assert_eq!(strip_marker(text), None, "{text}");
        }
    }
}
