//! The words of a file, with their clues.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{Column, Entry, Input, Kind, Layout, MAX_NAMED_SKIPS, Reader, Refusal, Sink, cell, pattern};
use crate::base::error::Result;
use crate::base::lengths::Lengths;
use crate::base::word::{ANY_LENGTH, Word};
use crate::lists::{MAX_WORDS, Skipped};

/// The most different words in a file: five times a full English dictionary, and some 100 MB while it is read.
const MAX_DISTINCT: usize = 2_000_000;
/// How many words of each length keep their clues. A list takes only the first, less those that it must leave out.
pub(in crate::lists) const MAX_CLUED: usize = 3 * MAX_WORDS;

/// What the Anki cards of Wrdler 0.2.0 have on the back.
static NO_CLUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]+ letters, difficulty [0-9.]+$"));

#[derive(Debug, Default)]
pub(in crate::lists) struct WordFile {
    pub layout: Layout,
    /// Each once, in the file's order.
    pub words: Vec<Word>,
    pub clues: BTreeMap<Word, String>,
    /// All else but the comments.
    pub skipped: Vec<Skipped>,
    /// How many of the skipped are words, but of lengths that were not asked for.
    pub other_lengths: usize,
}

impl WordFile {
    pub(in crate::lists) fn read(input: Input, column: &Column, lengths: Lengths) -> Result<Self> {
        let mut words = Words::new(lengths);
        let layout = Reader { kind: Kind::Words, column, sink: &mut words }.read(input)?;
        Ok(Self { layout, ..words.finish() })
    }
}

/// Gathers a file's words.
pub(super) struct Words {
    file: WordFile,
    lengths: Lengths,
    seen: HashSet<Word>,
    counts: [usize; *ANY_LENGTH.end() + 1],
    /// For each reason, how many entries it has skipped, and where the last to be named is.
    reasons: HashMap<String, (usize, usize)>,
}

impl Words {
    pub(super) fn new(lengths: Lengths) -> Self {
        Self {
            file: WordFile::default(),
            lengths,
            seen: HashSet::new(),
            counts: Default::default(),
            reasons: HashMap::new(),
        }
    }

    fn note(&mut self, line: usize, text: &str, reason: &str) {
        let (count, last) = self.reasons.entry(reason.to_owned()).or_default();
        *count += 1;
        if *count <= MAX_NAMED_SKIPS {
            *last = self.file.skipped.len();
            self.file.skipped.push(Skipped::new(text.trim(), format!("{reason} (line {line})")));
        }
    }

    pub(super) fn finish(mut self) -> WordFile {
        for (count, last) in self.reasons.into_values().filter(|&(count, _)| count > MAX_NAMED_SKIPS) {
            self.file.skipped[last].reason += &format!(", as are {} more", count - MAX_NAMED_SKIPS);
        }
        self.file
    }
}

impl Sink for Words {
    fn entry(&mut self, Entry { line, text, clue, .. }: Entry<'_>) -> Result<(), Refusal> {
        match cell::word(text).map(|letters| (within(&letters, self.lengths), letters)) {
            Err(reason) => self.skip(line, text, reason),
            Ok((Err(reason), letters)) => {
                self.file.other_lengths += usize::from(ANY_LENGTH.contains(&letters.len()));
                self.note(line, &letters, &reason);
            }
            Ok((Ok(word), letters)) if !self.seen.insert(word) => self.skip(line, &letters, "a duplicate"),
            Ok(_) if self.seen.len() > MAX_DISTINCT => {
                return Err(format!("has more than {MAX_DISTINCT} different words, which is the limit"));
            }
            Ok((Ok(word), _)) => {
                self.file.words.push(word);
                self.counts[word.len()] += 1;
                if self.counts[word.len()] <= MAX_CLUED {
                    self.file.clues.extend(tidy_clue(clue).map(|clue| (word, clue)));
                }
            }
        }
        Ok(())
    }

    fn skip(&mut self, line: usize, text: &str, reason: &'static str) {
        self.note(line, text, reason);
    }
}

/// The clue on one line, without the quotes around it, or the apostrophe that keeps a spreadsheet from running it.
fn tidy_clue(clue: &str) -> Option<String> {
    let clue = clue.trim();
    let clue = clue
        .strip_prefix('"')
        .and_then(|clue| clue.strip_suffix('"'))
        .filter(|inside| !inside.contains('"'))
        .unwrap_or(clue);
    let clue = clue.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(clue);
    let is_empty = cell::is_blank(clue) || cell::is_spreadsheet_error(clue) || NO_CLUE.is_match(clue);
    (!is_empty).then(|| clue.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// An entry given on its own, as a word of any length, or why it is not one.
pub(in crate::lists) fn entry(text: &str) -> Result<Word, String> {
    within(&cell::word(text).map_err(|reason| if text.trim().is_empty() { "blank" } else { reason })?, Lengths::ANY)
}

fn within(letters: &str, lengths: Lengths) -> Result<Word, String> {
    let length = letters.len();
    let fault = match (lengths.iter().all(|wanted| length < wanted), lengths.iter().all(|wanted| length > wanted)) {
        (true, _) => "too short",
        (_, true) => "too long",
        _ => "of another length",
    };
    Word::new(letters).filter(|_| lengths.contains(length)).ok_or_else(|| match lengths {
        Lengths::GAME => format!("{fault}: the game takes 4 to 6 letters"),
        Lengths::ANY => format!("{fault}: a word has 3 to 15 letters"),
        _ => format!("{fault}: the lengths asked for are {lengths}"),
    })
}
