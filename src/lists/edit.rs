//! Writing a list so that the game loads it and a person's comments and order survive.

use super::game::{self, FORMAT_MARK};
use super::reader::{Document, Line};
use crate::base::word::Word;

const FORMAT: u32 = 1;

/// A new file, in ASCII whatever the title.
pub(super) fn create(title: &str, words: &[Word]) -> String {
    let title: String =
        deunicode::deunicode(title).chars().map(|c| if c.is_ascii_graphic() { c } else { ' ' }).collect();
    append(format!("# {}\n{FORMAT_MARK}{FORMAT}\n", title.trim()), words)
}

/// The document with `added` at its end and without `removed`. A line that the game reads as we do stays as it is. In
/// any other, each word gets a line of its own and the rest becomes a comment.
pub(super) fn rewrite(document: &Document, added: &[Word], removed: &[Word]) -> String {
    let lines = document.lines.iter().flat_map(|line| rewrite_line(line, removed));
    append(lines.map(|line| line + "\n").collect(), added)
}

fn append(text: String, words: &[Word]) -> String {
    words.iter().fold(text, |text, word| text + word.as_str() + "\n")
}

fn rewrite_line(line: &Line, removed: &[Word]) -> Vec<String> {
    let playable: Vec<Word> = line.words.iter().filter_map(|word| Word::playable(word)).collect();
    if line.is_simple
        && !line.raw.contains('\n')
        && playable == game::word_on(&line.raw).as_slice()
        && !playable.iter().any(|word| removed.contains(word))
    {
        return vec![line.raw.clone()];
    }
    if line.words.is_empty() && line.comment.is_empty() {
        return line.raw.lines().map(|part| format!("# {part}")).collect();
    }
    let remarks: Vec<&str> =
        line.rejected.iter().map(|(text, _)| text).chain(&line.clues).map(String::as_str).collect();
    let remark =
        if remarks.is_empty() { String::new() } else { format!("# {} ", remarks.join(", ").replace('\n', " ")) };
    let note = (remark + &line.comment).trim_end().to_owned();
    let is_kept = |word: &&String| Word::playable(word).is_none_or(|word| !removed.contains(&word));
    let mut lines: Vec<String> = line.words.iter().filter(is_kept).cloned().collect();
    match &mut lines[..] {
        _ if note.is_empty() => {}
        [only] => *only = format!("{only} {note}"),
        _ => lines.insert(0, note),
    }
    lines
}
