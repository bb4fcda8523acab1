//! Deciding, once, what kind of text a file is, and handing it to the parser for that kind.

use std::sync::LazyLock;

use regex::Regex;

use super::cell::{self, listed};
use super::{Kind, Layout, Reader, Refusal, Row, anki, delimited, json, pattern, table, typed};
use crate::lists::game::FORMAT_MARK;

/// How much of a file decides its format.
const SAMPLE_BYTES: usize = 32 << 10;
/// What is refused, and the file endings or code block languages that say so.
const UNREAD: [(&str, &str); 3] = [
    ("YAML", "yml yaml"),
    (
        "source code",
        "py python js javascript mjs ts typescript rs rust java c h cpp cs go rb php swift kt lua sql toml",
    ),
    ("HTML or XML", "html htm xml"),
];

/// The same kinds, by their text.
static UNREAD_TEXT: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        // A list of records, or a key with a list in brackets or under another key.
        r"(?m)^ *- +[a-z_]+: .*\n +[a-z_]+:(?: |$)|^[a-z_]+: *\[|^[a-z_]+: *\n +[a-z_]+: *\n +- |\A(?:%YAML|---\n(?:[a-z_]+:.*\n)+ *- )",
        r#"(?m)^[ \t]*(?-u:[\w$.:<>&;\[\] ]+)= *(?:[\[{]|\(\s*["']|&\[|vec!|new [A-Z]\w*[\[(<])|^[ \t]*(?:export default|return) *[\[{]|\A\s*[\[({]\s*'|\A\s*\[[^\[\]]*,[^\[\]]*\]\s*\z|^[ \t]*"[^"\n]+"[ \t]*: *[\[{]"#,
        r"\A\s*<(?:[?!]|html|table|[uo]l)",
    ]
    .map(pattern)
});

pub(super) fn read(reader: &mut Reader<'_>, text: &str, ending: &str) -> Result<Layout, Refusal> {
    refuse_named(ending)?;
    let unfenced = unfence(reader, text)?;
    let text = unfenced.as_deref().unwrap_or(text);
    let top = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    if anki::is_anki(top) {
        return anki::read(reader, text);
    }
    if json::is_json(top) {
        return json::read(reader, text);
    }
    let comments = top.split_inclusive('\n').take_while(|line| line.trim().is_empty() || cell::is_comment(line.trim()));
    if json::is_json(&top[comments.map(str::len).sum()..]) {
        return Err("is JSON with a comment above it, which JSON does not allow; take the comment out".into());
    }
    if let Some(at) = UNREAD_TEXT.iter().position(|pattern| pattern.is_match(top)) {
        return Err(unread(UNREAD[at].0));
    }
    // Excel obeys, and some programs write, a first line such as `sep=;`.
    if let Some((declared, rest)) = text.strip_prefix("sep=").and_then(|rest| rest.split_once('\n'))
        && let &[delimiter] = declared.as_bytes()
    {
        return table::read(reader, delimited::rows(rest, delimiter.into(), 1));
    }
    if let Some(delimiter) = delimited::delimiter(reader, top, listed("csv tsv", ending)) {
        return table::read(reader, delimited::rows(text, delimiter, 0));
    }
    if let Some(gap) = delimited::gap(top).filter(|_| reader.kind == Kind::Words) {
        return table::read(reader, delimited::aligned_rows(text, gap));
    }
    // A spelling dictionary begins with its size, and gives each word flags after a slash.
    let is_hunspell = reader.kind == Kind::Words
        && top.lines().next().is_some_and(|size| size.trim().parse::<u32>().is_ok())
        && top.contains('/');
    let lines = text.lines().map(|line| if is_hunspell { line.split('/').next().unwrap_or(line) } else { line });
    let rows = lines.zip(1..).map(|(text, line)| Ok(Row { line, cells: vec![text.to_owned()] }));
    typed::read(reader, Box::new(rows), top.contains(FORMAT_MARK))
}

fn refuse_named(name: &str) -> Result<(), Refusal> {
    UNREAD.iter().find(|(_, names)| listed(names, name)).map_or(Ok(()), |(kind, _)| Err(unread(kind)))
}

fn unread(kind: &str) -> Refusal {
    format!("is {kind}, which is not read; save the list as CSV or JSON, or with one entry on each line")
}

/// The text with blank lines for its code fences, if it has any. Where a chat's reply has the list in one block, the
/// talk around it goes too.
fn unfence(reader: &mut Reader<'_>, text: &str) -> Result<Option<String>, Refusal> {
    if !text.contains("```") {
        return Ok(None);
    }
    let is_fence = |line: &str| fence_language(line).is_some();
    let parts = || {
        text.lines().scan(0, |fences, line| {
            *fences += usize::from(is_fence(line));
            Some((*fences, line))
        })
    };
    let is_talk =
        |(fences, line): (usize, &str)| fences == 1 || is_fence(line) || cell::strip_marker(line.trim()).is_none();
    let is_one_block = parts().last().is_some_and(|(fences, _)| fences == 2) && parts().all(is_talk);
    let mut unfenced = String::with_capacity(text.len());
    for ((fences, line), number) in parts().zip(1..) {
        if let Some(language) = fence_language(line) {
            refuse_named(language)?;
        } else if fences == 1 || !is_one_block || cell::is_lone_word(line) && !line.trim_end().ends_with('!') {
            unfenced += line;
        } else if !cell::is_blank(line) && !cell::is_comment(line) {
            reader.sink.skip(number, line.trim(), "outside the code block");
        }
        unfenced.push('\n');
    }
    Ok(Some(unfenced))
}

/// If the line is a code fence, the language that it names, which may be none.
fn fence_language(line: &str) -> Option<&str> {
    let language = line.trim().strip_prefix("```")?.trim_matches('`').trim();
    (!language.contains([' ', ',', '`'])).then_some(language)
}
