//! A list's file: one word a line, with its title, filler marks and people's clues in comments that the game ignores.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::game::{self, FORMAT_MARK};
use super::reader::Document;
use super::{Skipped, edit};
use crate::base::error::Result;
use crate::base::word::Word;

const FORMAT: u32 = 1;
const FILLER_MARK: &str = "filler";
/// The rest of the line is the clue.
pub(crate) const CLUE_MARK: &str = "# clue: ";
/// Begins the line that holds a title which the ASCII heading cannot.
const TITLE_MARK: &str = "# title: ";
const TITLE_ESCAPES: &AsciiSet = &CONTROLS.add(b'%');

/// A word of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub word: Word,
    /// It only fills the quota, and gives way to a better word.
    pub is_filler: bool,
    /// A person's own clue, on one line.
    pub clue: Option<String>,
}

/// The lines of a file, each with a single word at most.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct ListFile {
    lines: Vec<String>,
}

impl From<Word> for Entry {
    fn from(word: Word) -> Self {
        Self { word, is_filler: false, clue: None }
    }
}

impl Entry {
    /// The line's entry, and the comments on it that are a person's.
    fn on(line: &str) -> Option<(Self, Vec<&str>)> {
        let (rest, clue) = line.split_once(CLUE_MARK).unwrap_or((line, ""));
        let mut parts = rest.split('#').map(str::trim);
        let word = Word::new(parts.next()?)?;
        let (marks, remarks): (Vec<_>, _) = parts.filter(|part| !part.is_empty()).partition(|&p| p == FILLER_MARK);
        let clue = Some(clue.trim()).filter(|clue| !clue.is_empty()).map(String::from);
        Some((Self { word, is_filler: !marks.is_empty(), clue }, remarks))
    }

    fn line(&self, remarks: &[&str]) -> String {
        let comments = self.is_filler.then_some(&FILLER_MARK).into_iter().chain(remarks);
        let line = comments.fold(self.word.to_string(), |line, comment| format!("{line} # {comment}"));
        self.clue.iter().fold(line, |line, clue| format!("{line} {CLUE_MARK}{clue}"))
    }
}

impl ListFile {
    /// A file with no words, in ASCII whatever the title.
    pub(super) fn headed(title: &str) -> Self {
        Self { lines: vec![format!("# {}", heading_for(title)), format!("{FORMAT_MARK}{FORMAT}")] }
    }

    /// The file, and what in it is neither a word nor a comment. `label` names it in an error.
    pub(super) fn parse(text: &str, label: impl Display) -> Result<(Self, Vec<Skipped>)> {
        // Such a file needs no interpreting, which could take its first word, VOCABULARY, for a heading.
        let is_plain = |line: &str| match line.split('#').next().unwrap_or_default().trim() {
            "" => true,
            body => Word::new(body).is_some_and(|word| word.as_str() == body),
        };
        let mut seen = HashSet::new();
        if text.lines().all(|line| is_plain(line) && Entry::on(line).is_none_or(|(entry, _)| seen.insert(entry.word))) {
            return Ok((Self { lines: text.lines().map(String::from).collect() }, Vec::new()));
        }
        let document = Document::parse(text, label)?;
        Ok((Self { lines: edit::tidy(&document) }, document.skipped()))
    }

    /// The distinct words in order. One that a person wrote again is no longer filler.
    pub(super) fn entries(&self) -> Vec<Entry> {
        let (mut entries, mut places) = (Vec::<Entry>::new(), HashMap::new());
        for (entry, _) in self.lines.iter().filter_map(|line| Entry::on(line)) {
            let place = *places.entry(entry.word).or_insert(entries.len());
            match entries.get_mut(place) {
                Some(first) => {
                    first.is_filler &= entry.is_filler;
                    first.clue = first.clue.take().or(entry.clue);
                }
                None => entries.push(entry),
            }
        }
        entries
    }

    /// Makes the file hold exactly `entries`. Old words keep their places and comments, and new ones go last.
    pub(super) fn set_entries(&mut self, entries: &[Entry]) {
        let mut unwritten: HashMap<Word, &Entry> = entries.iter().map(|entry| (entry.word, entry)).collect();
        let rewrite = |line: String| {
            let Some((old, remarks)) = Entry::on(&line) else { return Some(line) };
            match unwritten.remove(&old.word) {
                Some(new) if *new == old => Some(line),
                Some(new) => Some(new.line(&remarks)),
                None => (!remarks.is_empty()).then(|| format!("# {}", remarks.join(" # "))),
            }
        };
        self.lines = std::mem::take(&mut self.lines).into_iter().filter_map(rewrite).collect();
        let new = entries.iter().filter(|entry| unwritten.contains_key(&entry.word));
        self.lines.extend(new.map(|entry| entry.line(&[])));
    }

    /// As `set_entries`, but the words take the order of `entries`, below the file's other lines.
    pub(super) fn replace_entries(&mut self, entries: &[Entry]) {
        self.set_entries(entries);
        let places: HashMap<Word, usize> = words(entries).zip(0..).collect();
        self.lines.sort_by_cached_key(|line| Entry::on(line).map(|(entry, _)| places[&entry.word]));
    }

    /// The title in a file that we made. An earlier release wrote only its ASCII spelling.
    pub(super) fn title(&self) -> Option<String> {
        let title = match self.header() {
            [_, _, exact] => percent_decode_str(&exact[TITLE_MARK.len()..]).decode_utf8_lossy(),
            header => header.first()?[1..].into(),
        };
        Some(title.trim().to_owned()).filter(|title| !title.is_empty())
    }

    pub(super) fn set_title(&mut self, title: &str) {
        let mut header = Self::headed(title).lines;
        if heading_for(title) != title {
            header.push(format!("{TITLE_MARK}{}", utf8_percent_encode(title, TITLE_ESCAPES)));
        }
        self.lines.splice(..self.header().len(), header);
    }

    /// The heading, the format's mark and any exact title; nothing in a file that a person began.
    fn header(&self) -> &[String] {
        let starts = self.lines.iter().zip(["#", FORMAT_MARK, TITLE_MARK]);
        match starts.take_while(|(line, start)| line.starts_with(start)).count() {
            1 => &[],
            lines => &self.lines[..lines],
        }
    }

    /// Whether the game reads, in `bytes`, every word here that it can play.
    pub(super) fn agrees_with_game(&self, bytes: &[u8]) -> bool {
        game::words_in(bytes).is_some_and(|seen| words(&self.entries()).filter(Word::is_playable).eq(seen))
    }
}

impl Display for ListFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

pub(super) fn words(entries: &[Entry]) -> impl Iterator<Item = Word> + Clone {
    entries.iter().map(|entry| entry.word)
}

/// The title in plain ASCII.
pub(super) fn heading_for(title: &str) -> String {
    deunicode::deunicode(title).replace(|c: char| !c.is_ascii_graphic(), " ").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::base::text;
    use crate::base::topic::Topic;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_title_marks_and_clues_come_back_and_the_game_sees_only_words(
            title in r"(title: |%41|\PC){1,20}",
            listed in prop::collection::btree_map("[A-Z]{3,15}", (any::<bool>(), r#"(# clue: |# filler|"|,|\PC){0,8}"#), 0..6),
        ) {
            let Ok(title) = Topic::new(&title) else { return Ok(()) };
            let entry = |(word, (is_filler, clue)): (String, (bool, String))| {
                let clue = Topic::new(&clue).ok().map(|line| line.to_string());
                Entry { word: Word::new(&word).unwrap(), is_filler, clue }
            };
            let (entries, mut file) = (listed.into_iter().map(entry).collect::<Vec<_>>(), ListFile::default());
            file.set_title(title.as_str());
            file.set_entries(&entries);
            let bytes = file.to_string().into_bytes();
            let (read, _) = ListFile::parse(&text::decode(&bytes, "file").unwrap(), "file").unwrap();
            prop_assert_eq!((read.title(), read.entries()), (Some(title.to_string()), entries));
            prop_assert!(read.agrees_with_game(&bytes));
        }
    }
}
