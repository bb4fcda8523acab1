//! A topic's own file in a batch's folder. Once it exists it is a person's to edit, and no edit is ever overwritten.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::swap::Swap;
use crate::base::error::{Error, Result};
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::base::{atomic, text};
use crate::lists::reader::MAX_INPUT_BYTES;
use crate::lists::{self, CLUE_MARK, Export, Format, MAX_WORDS};

/// A word, and its line in the file.
pub(super) type Entry = (Word, String);

pub(super) fn entries(list: &WordList) -> Vec<Entry> {
    list.words.iter().map(|&word| (word, line(word, list.clues.as_ref().and_then(|clues| clues.get(&word))))).collect()
}

fn line(word: Word, clue: Option<&String>) -> String {
    clue.map_or(word.to_string(), |clue| format!("{word} {CLUE_MARK}{clue}"))
}

/// The entries of a topic's lists, each word once.
pub(super) fn joined<'a>(lists: impl IntoIterator<Item = &'a Vec<Entry>>) -> Vec<Entry> {
    let mut seen = HashSet::new();
    lists.into_iter().flatten().filter(|(word, _)| seen.insert(*word)).cloned().collect()
}

pub(super) struct TopicFile {
    pub path: PathBuf,
    topic: Topic,
}

impl TopicFile {
    pub(super) fn new(dir: &Path, topic: Topic) -> Self {
        Self { path: dir.join(lists::name_of(&topic) + ".txt"), topic }
    }

    /// Writes the file, unless it exists.
    pub(super) fn create(&self, entries: &[Entry]) -> Result<()> {
        if self.path.exists() {
            return Ok(());
        }
        self.write(&self.header()?, entries)
    }

    fn header(&self) -> Result<String> {
        Ok(Format::Text.render(&Export::new(self.topic.as_str(), &[]))?.text)
    }

    fn write(&self, header: &str, entries: &[Entry]) -> Result<()> {
        let lines = entries.iter().take(MAX_WORDS).map(|(_, line)| line);
        atomic::write(&self.path, lines.fold(header.to_owned(), |text, line| text + line + "\n").as_bytes())
    }

    fn read(&self) -> Result<Option<String>> {
        match text::read(&self.path, MAX_INPUT_BYTES) {
            Err(Error::NotFound(_)) => Ok(None),
            text => text.map(Some),
        }
    }

    /// The words that it has now.
    pub(super) fn words(&self) -> Result<HashSet<Word>> {
        Ok(self.read()?.iter().flat_map(|text| text.lines()).filter_map(word_on).collect())
    }

    /// Gives the file the words of all its topic's `lists`, and says whether it has just those. It has not if it was
    /// edited. While the batch `is_growing`, a file with only some of the lists is not taken for edited.
    pub(super) fn complete(&self, lists: &[Vec<Entry>], is_growing: bool) -> Result<bool> {
        let entries = joined(lists);
        let text = match self.read() {
            Ok(Some(text)) => text,
            Ok(None) => return self.create(&entries).map(|()| true),
            Err(Error::Invalid(_)) => return Ok(false),
            Err(error) => return Err(error),
        };
        let wanted: HashSet<Word> = entries.iter().take(MAX_WORDS).map(|&(word, _)| word).collect();
        let header_length = text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum();
        let (header, body) = text.split_at(header_length);
        let body: Vec<&str> = body.lines().collect();
        let is_exact = body.iter().eq(entries.iter().take(MAX_WORDS).map(|(_, line)| line));
        // Another shard may have headed the file with a later line's spelling of the topic.
        let ours = self.header()?;
        let title = if ours.eq_ignore_ascii_case(header) { &ours } else { header };
        if is_growing && !(is_exact && title == header) && is_made_of(&body, lists) {
            return self.write(title, &entries).map(|()| true);
        }
        Ok(body.into_iter().filter_map(word_on).collect::<HashSet<_>>() == wanted)
    }

    /// Makes each swap on its own line, and leaves all else as it is.
    pub(super) fn swap(&self, swaps: &[&Swap]) -> Result<()> {
        let Some(text) = self.read()? else { return Ok(()) };
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        let mut swapped = HashSet::new();
        for swap in swaps {
            let has_new = lines.iter().any(|line| word_on(line) == Some(swap.with));
            let new = line(swap.with, swap.clue.as_ref());
            match lines.iter().position(|line| word_on(line) == Some(swap.word)) {
                Some(at) => {
                    let old = &lines[at];
                    // What a person wrote beside the old word stays, but not as the new word's clue.
                    let remark =
                        old.find('#').map(|start| old[start..].replace(CLUE_MARK, &format!("# {}: ", swap.word)));
                    let remark = remark.filter(|_| *old != line(swap.word, swap.old_clue.as_ref()));
                    let kept = remark.into_iter().chain((!has_new).then_some(new));
                    lines.splice(at..=at, kept.collect::<Vec<_>>());
                    swapped.insert(swap.word);
                }
                // Another of the topic's lists had the word too, and took its line.
                None if swapped.contains(&swap.word) && !has_new => lines.push(new),
                None => {}
            }
        }
        if swapped.is_empty() { Ok(()) } else { atomic::write(&self.path, (lines.join("\n") + "\n").as_bytes()) }
    }
}

fn word_on(line: &str) -> Option<Word> {
    Word::new(line.split('#').next()?.trim())
}

/// Whether the lines are just what some of the lists make, as one list or some shards do.
fn is_made_of(lines: &[&str], lists: &[Vec<Entry>]) -> bool {
    let (mut rest, mut seen) = (lines, HashSet::new());
    for list in lists {
        let room = MAX_WORDS.saturating_sub(seen.len());
        let new: Vec<&Entry> = list.iter().filter(|(word, _)| !seen.contains(word)).take(room).collect();
        if let Some((next, after)) = rest.split_at_checked(new.len())
            && next.iter().eq(new.iter().map(|(_, line)| line))
        {
            seen.extend(new.iter().map(|&&(word, _)| word));
            rest = after;
        }
    }
    rest.is_empty() && !lines.is_empty()
}
