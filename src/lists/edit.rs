//! A hand-edited list, put in the form that the game loads, with a person's comments and order kept.

use super::reader::{Document, Line};

/// The document's lines. One with a single word or only a comment stays as it is, but for the word's case. In any
/// other, each word gets a line of its own and the rest becomes a comment.
pub(super) fn tidy(document: &Document) -> Vec<String> {
    document.lines.iter().flat_map(tidy_line).collect()
}

fn tidy_line(line: &Line) -> Vec<String> {
    let body = line.raw.split('#').next().unwrap_or_default().trim();
    if line.is_simple {
        match &line.words[..] {
            [] => return vec![line.raw.clone()],
            [word] if word.eq_ignore_ascii_case(body) => return vec![line.raw.replacen(body, word, 1)],
            _ => {}
        }
    }
    if line.words.is_empty() && line.comment.is_empty() {
        return vec![format!("# {}", line.raw)];
    }
    let remarks: Vec<&str> =
        line.rejected.iter().map(|(text, _)| text).chain(&line.clues).map(String::as_str).collect();
    let remark =
        if remarks.is_empty() { String::new() } else { format!("# {} ", remarks.join(", ").replace('\n', " ")) };
    let note = (remark + &line.comment).trim_end().to_owned();
    let mut lines = line.words.clone();
    match &mut lines[..] {
        _ if note.is_empty() => {}
        [only] => *only = format!("{only} {note}"),
        _ => lines.insert(0, note),
    }
    lines
}
