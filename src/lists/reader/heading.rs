//! The headings that people give their columns, and which row has them.

use super::cell::{self, Case, listed};
use super::{Column, Kind, MAX_TITLE_ROWS, Row};

/// Headings of the entries, surest first. A `*` stands for any words before, as in `Sight words`.
const WORDS: [&str; 5] = [
    "word words headword headwords",
    "vocabulary vocab spelling spellings keyword keywords lemma wordlist",
    "term terms",
    "answer answers solution front english entry entries",
    "*word *words",
];
const TOPICS: [&str; 4] =
    ["topic topics", "*topic *topics theme themes", "unit units title", "subject subjects category categories"];
/// From this rank on a heading has other uses: a `Term` may be Autumn, and a `Subject` Science.
pub(super) const DOUBTFUL_RANK: usize = 2;
const CLUES: &str =
    "clue clues definition definitions meaning meanings hint hints back description translation question";
/// Headings of columns that never have the entries.
const OTHERS: &str = "audience author category class clues comment comments count date day difficulty effort example \
                      exclude freq frequency grade id include index length lengths letters level month no note notes \
                      number page points pos rank score seed sentence source subject synonym synonyms tags teacher \
                      theme topic total type unit week year";
/// Headings that say only that their row is a header.
const VAGUE: &str = "name title item";
/// The longest heading, in words.
const MAX_WORDS: usize = 4;

/// The heading's words in lowercase, less anything in brackets; none if there are too many.
fn words(heading: &str) -> Vec<String> {
    let name = heading.split(['(', '[']).next().unwrap_or(heading);
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let words: Vec<String> = words.take(MAX_WORDS + 1).map(str::to_lowercase).collect();
    if words.len() > MAX_WORDS { Vec::new() } else { words }
}

/// How surely the heading is that of the entries, from 0 for the surest.
pub(super) fn rank(heading: &str, kind: Kind) -> Option<usize> {
    let ranks = if kind == Kind::Words { &WORDS[..] } else { &TOPICS };
    let words = words(heading);
    let name = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["letter" | "letters"] if heading.starts_with(|c: char| c.is_ascii_digit()) => "*words".to_owned(),
        [only] | [only, "list" | "name" | "title"] => (*only).to_owned(),
        ["spelling" | "vocabulary" | "vocab" | "key" | "target", "word" | "words"] => "keyword".to_owned(),
        ["key" | "vocabulary", "term" | "terms"] => "term".to_owned(),
        [_, last] | [_, _, last] => format!("*{last}"),
        _ => return None,
    };
    ranks.iter().position(|names| listed(names, &name))
}

pub(super) fn is_clue(heading: &str) -> bool {
    let words = words(heading);
    words.first().is_some_and(|first| words.len() == 1 && listed(CLUES, first))
        || words.last().is_some_and(|last| listed("definition meaning", last))
        || words.starts_with(&["what".into()]) && words.ends_with(&["means".into()])
}

/// Whether the heading is of a column that does not have the entries.
pub(super) fn is_other(heading: &str, kind: Kind) -> bool {
    let is_listed = matches!(&words(heading)[..], [only] if listed(OTHERS, only));
    rank(heading, kind).is_none() && (is_listed || is_clue(heading))
}

pub(super) fn is_known(heading: &str, kind: Kind) -> bool {
    rank(heading, kind).is_some() || is_other(heading, kind) || listed(VAGUE, heading.trim())
}

/// Whether the cell could head a column, as one word or `What it does` could, but not a clue or a score.
fn is_possible(heading: &str, kind: Kind) -> bool {
    let is_telling = |word: &String| word == "what" || listed(OTHERS, word) || listed(CLUES, word);
    let is_fair_phrase = is_known(heading, kind) || words(heading).iter().any(is_telling);
    heading == "#" || (!cell::is_number(heading) && (!cell::is_phrase(heading) || is_fair_phrase))
}

/// The row near the top whose headings we know, or that has the one that the user named.
pub(super) fn known_row(rows: &[Row], kind: Kind, column: &Column) -> Option<usize> {
    let top = || rows.iter().take(MAX_TITLE_ROWS).enumerate();
    let is_sure = |row: &Row| row.filled().any(|name| rank(name, kind) == Some(0));
    let known = |row: &Row| row.filled().filter(|name| is_known(name, kind)).count();
    let is_comment = |row: &Row| row.cell(0) != "#" && cell::is_comment(row.cell(0));
    let first = top().find(|(_, row)| row.is_wide() && !is_comment(row)).map(|(at, _)| at);
    // Under a title or a form's `Name, Sarah` there is a gap, or a change of width.
    let is_set_apart = |at: usize| {
        let above = at.checked_sub(1).map(|above| &rows[above]);
        above.is_none_or(|above| above.line + 1 < rows[at].line || above.filled().count() < rows[at].filled().count())
    };
    let is_fair = |row: &Row| !row.filled().any(|name| name != "#" && cell::is_number(name));
    // A header has one style, so `WORD,A unit of speech` and `term,A part of the year` are entries.
    let is_entry = |row: &Row| {
        let is_unlike = |name| !is_possible(name, kind) && cell::case(name) != cell::case(row.cell(0));
        cell::case(row.cell(0)) != Case::Capitalized && row.filled().skip(1).any(is_unlike)
    };
    let has_sure = |&(at, row): &(usize, &Row)| {
        let is_placed =
            if is_comment(row) { known(row) > 1 } else { Some(at) == first || is_set_apart(at) || known(row) > 1 };
        row.is_wide() && is_sure(row) && is_placed && !is_entry(row) && (is_fair(row) || known(row) > 1)
    };
    let has_several = |&(at, row): &(usize, &Row)| {
        let (known, width) = (known(row), row.filled().count());
        let is_telling = known * 2 > width || (known > 0 && row.filled().all(|name| is_possible(name, kind)));
        let is_placed = Some(at) == first || (is_set_apart(at) && known == width);
        // `class,clase` and `Subject,Monday` over `Verbs,Tuesday` are entries.
        let is_entry =
            known == 1 && is_known(row.cell(0), kind) && (rank(row.cell(0), kind).is_none() || at + 1 == rows.len());
        row.is_wide() && !is_comment(row) && is_fair(row) && is_telling && is_placed && !is_entry
    };
    // A data frame's index has no heading.
    let stands_alone = |&(at, row): &(usize, &Row)| {
        first.is_some_and(|first| at + 1 == first) && row.cells.len() > 1 && row.cell(0).is_empty() && known(row) == 1
    };
    let named = top().find(|(_, row)| row.is_wide() && row.filled().any(|name| column.is_named(name)));
    let found = named.or_else(|| top().find(has_sure)).or_else(|| top().find(has_several));
    found.or_else(|| top().find(stands_alone)).map(|(at, _)| at)
}

/// A first row with headings that we don't know, told from the rows below by its case, or by text over their numbers.
pub(super) fn unknown_row(rows: &[Row], kind: Kind) -> Option<usize> {
    let at = rows.iter().position(|row| row.is_wide() && !cell::is_comment(row.cell(0)))?;
    let (top, rest) = (&rows[at], &rows[at + 1..]);
    let below = |column: usize| rest.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty());
    let mut named = (0..top.cells.len()).filter(|&column| !cell::is_number(top.cell(column)));
    let is_over_numbers = |column: usize| below(column).next().is_some() && below(column).all(cell::is_number);
    let stands_out = top.filled().all(|name| is_possible(name, kind))
        && named.clone().next().is_some_and(|column| cell::stands_out(top.cell(column), below(column)));
    (stands_out || named.any(is_over_numbers)).then_some(at)
}
