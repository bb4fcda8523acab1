//! A list as a person types it: an entry a line, with titles, numbering and comments.

use super::cell::{self, DELIMITERS};
use super::typed_words::Style;
use super::{Column, Entry, Kind, Layout, MAX_TITLE_ROWS, Reader, Refusal, Row, Rows, heading, mostly, sample};
use crate::base::error::quoted;
use crate::lists::file::CLUE_MARK;

/// A line without its comment.
pub(super) struct Item {
    pub line: usize,
    pub text: String,
    /// From a comment such as our own lists have.
    pub clue: String,
    /// Any other cells, where the line is a row of a sheet that began with only one column.
    others: String,
}

impl Item {
    fn new(row: &Row, kind: Kind) -> Self {
        let mut cells = row.filled();
        let (text, comment) = cell::split_comment(cells.next().unwrap_or_default(), kind);
        let clue = comment.split_once(CLUE_MARK).map_or("", |(_, clue)| clue).to_owned();
        let others = if text.is_empty() { String::new() } else { cells.collect::<Vec<_>>().join(", ") };
        Self { line: row.line, text: text.to_owned(), clue, others }
    }

    fn is_marked(&self) -> bool {
        cell::strip_marker(&self.text).is_some()
    }

    fn is_underline(&self) -> bool {
        self.text.len() >= 3 && self.text.chars().all(|c| c == '-' || c == '=')
    }

    /// Its first entry, if it has several.
    fn lead(&self) -> &str {
        self.text.split(DELIMITERS).find(|cell| !cell::is_number(cell)).unwrap_or_default().trim()
    }
}

/// In a file that `is_ours`, a line of capitals is a word even if it looks like a heading.
pub(super) fn read(reader: &mut Reader<'_>, rows: Rows<'_>, is_ours: bool) -> Result<Layout, Refusal> {
    let kind = reader.kind;
    let items = rows.map(|row| row.map(|row| Item::new(&row, kind)));
    let mut items =
        items.filter(|item| !item.as_ref().is_ok_and(|item| cell::is_blank(&item.text) && !item.is_underline()));
    let top = sample(&mut items)?;
    let filled: Vec<&Item> = top.iter().filter(|item| !item.is_underline()).collect();
    let header = header(&filled, reader)?;
    let first_marked = filled.iter().find(|item| item.is_marked()).map(|item| item.line);
    let first_marked = first_marked.filter(|_| mostly(&filled, |item| item.is_marked()));
    let style = Style::of(&filled);

    let (mut items, mut above) = (top.into_iter().map(Ok).chain(items).peekable(), None);
    while let Some(item) = items.next().transpose()? {
        if item.is_underline() {
            continue;
        }
        let follows_gap = above.replace(item.line).is_none_or(|above| above + 1 < item.line);
        let next = items.peek().and_then(|next| next.as_ref().ok());
        let is_underlined = follows_gap && next.is_some_and(|next| next.line == item.line + 1 && next.is_underline());
        let heads_items = first_marked.is_some_and(|first| {
            !item.is_marked() && (item.line < first || (follows_gap && next.is_some_and(Item::is_marked)))
        });
        let is_title = is_underlined
            || heads_items
            || item.text.trim_end_matches(|c| DELIMITERS.contains(&c) || c == '*').ends_with(':')
            || header
                .as_ref()
                .is_some_and(|(line, text)| item.line <= *line || (item.text == *text && kind == Kind::Topics));
        if is_title && !(is_ours && item.text.bytes().all(|byte| byte.is_ascii_uppercase())) {
            reader.sink.skip(item.line, &item.text, "a title or header");
        } else if kind == Kind::Words {
            style.read(reader, &item)?;
        } else {
            reader.sink.entry(Entry { line: item.line, text: topic(&item)?.as_str(), ..Entry::default() })?;
        }
        if !item.others.is_empty() {
            reader.sink.skip(item.line, &item.others, "beside a list of one column");
        }
    }
    Ok(Layout { format: "list", ..Layout::default() })
}

/// The line's topic, without the quotes and empty cells of a spreadsheet.
fn topic(item: &Item) -> Result<String, Refusal> {
    let text = item.text.trim_matches(|c: char| c.is_whitespace() || DELIMITERS.contains(&c));
    if cell::unmarked(text).contains('\t') {
        return Err(format!(
            "is ambiguous: line {}, {}, has several columns; choose one with --column NUMBER, or add a header row \
             that names it \"Topic\"",
            item.line,
            quoted(text)
        ));
    }
    let inside = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    Ok(inside
        .filter(|inside| !inside.replace("\"\"", "").contains('"'))
        .map_or(text.into(), |inside| inside.replace("\"\"", "\"")))
}

/// The line that heads the list, and its text. All above it are titles.
fn header(items: &[&Item], reader: &Reader<'_>) -> Result<Option<(usize, String)>, Refusal> {
    let kind = reader.kind;
    let top = || items.iter().take(MAX_TITLE_ROWS).enumerate();
    let is_apart = |at: usize| items.get(at + 1).is_some_and(|next| next.line > items[at].line + 1);
    let stands_out = |at: usize| {
        let lead = items[at].lead().split(' ').next().unwrap_or_default();
        cell::stands_out(lead, items[at + 1..].iter().map(|item| item.lead()))
    };
    let is_heading = |&(at, item): &(usize, &&Item)| {
        let text = item.text.trim_end_matches(DELIMITERS);
        let rank =
            heading::rank(text, kind).filter(|_| !text.contains(DELIMITERS) && cell::is_lone_word(text) | (at == 0));
        let is_first = items[..at].iter().all(|above| cell::is_phrase(&above.text));
        let is_known = heading::is_known(text, kind) && !text.contains(DELIMITERS);
        let is_heading = match kind {
            Kind::Words if at == 0 && is_apart(at) && stands_out(at) => {
                !text.contains(DELIMITERS)
                    || cell::is_phrase(text.rsplit(DELIMITERS).next().unwrap_or(text).trim())
                        && !items[1].text.contains(DELIMITERS)
            }
            Kind::Words => {
                let is_sure = rank.is_some_and(|rank| rank < heading::DOUBTFUL_RANK || cell::is_phrase(text));
                is_first && (is_sure || (is_known && stands_out(at)))
            }
            // Further down a plain list, `Themes` may be a topic.
            Kind::Topics if at > 0 => text.trim_matches('"').eq_ignore_ascii_case("topic"),
            Kind::Topics => {
                let says_topics =
                    text.split(|c: char| !c.is_alphabetic()).any(|word| word.eq_ignore_ascii_case("topics"));
                (is_known && !cell::is_phrase(text) && !heading::is_other(text, kind))
                    || rank == Some(0)
                    || (says_topics && is_apart(at))
            }
        };
        is_heading && !item.is_marked() && (at + 1 < items.len() || kind == Kind::Topics)
    };
    let found = match reader.column {
        Column::Named(name) => {
            Some(top().find(|(_, item)| reader.column.is_named(&item.text)).ok_or_else(|| no_column(&quoted(name)))?)
        }
        Column::Number(number) if *number != 1 => return Err(no_column(&number.to_string())),
        // A header may stand under a title, but a list's first word does not head it.
        _ => top()
            .filter(is_heading)
            .take_while(|&(at, _)| at == 0 || kind == Kind::Topics || cell::is_phrase(&items[0].text))
            .last(),
    };
    Ok(found.map(|(_, item)| (item.line, item.text.clone())))
}

fn no_column(name: &str) -> Refusal {
    format!("has no column {name}: it is a plain list, so leave out --column")
}
