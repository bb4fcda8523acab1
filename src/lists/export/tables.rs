//! The exports with a row for each word. People's text in them never starts a formula, a row or a cell.

use std::collections::BTreeMap;

use csv::{Terminator, WriterBuilder};

use crate::base::text::is_formula;
use crate::base::word::Word;
use crate::lexicon::difficulty::{difficulty, guess_difficulty};

/// Crossword builders rank fill from 0 to 100, and take 50 for an ordinary word.
const CROSSWORD_SCORES: (f64, f64) = (30.0, 70.0);

pub(super) fn csv(words: &[Word], clues: &BTreeMap<Word, String>) -> String {
    let rows = words.iter().map(|word| {
        let text = word.as_str();
        let [known, guessed] = [difficulty(text), guess_difficulty(text)].map(|score| score.to_string());
        [text.to_owned(), text.len().to_string(), known, guessed, cell(clues.get(word), '\'')]
    });
    let rows = write(WriterBuilder::new().terminator(Terminator::CRLF), rows);
    // Excel reads a file without the mark in the system's code page.
    let mark = if rows.is_ascii() { "" } else { "\u{feff}" };
    format!("{mark}word,length,difficulty,guess_difficulty,clue\r\n{rows}")
}

pub(super) fn anki(name: &str, words: &[Word], clues: &BTreeMap<Word, String>) -> String {
    let tag: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    // An apostrophe would show on the card.
    let rows = words.iter().map(|word| [word.to_string(), cell(clues.get(word), ' '), format!("wrdler::{tag}")]);
    format!("#separator:tab\n#html:false\n#tags column:3\n{}", write(WriterBuilder::new().delimiter(b'\t'), rows))
}

pub(super) fn crossword(words: &[Word]) -> String {
    let (hardest, easiest) = CROSSWORD_SCORES;
    let score = |word: &Word| easiest - (easiest - hardest) * difficulty(word.as_str());
    words.iter().map(|word| format!("{word};{:.0}\n", score(word))).collect()
}

/// A clue on one line, with `guard` before it if a spreadsheet would take it for a formula.
fn cell(clue: Option<&String>, guard: char) -> String {
    let parts = clue.into_iter().flat_map(|clue| clue.split(|c: char| c.is_whitespace() || c.is_control()));
    let line = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
    if is_formula(&line) { format!("{guard}{line}") } else { line }
}

fn write<const CELLS: usize>(format: &WriterBuilder, rows: impl Iterator<Item = [String; CELLS]>) -> String {
    let mut writer = format.from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("rows of one length are written to memory");
    }
    String::from_utf8(writer.into_inner().expect("memory needs no flushing")).expect("the cells were text")
}
