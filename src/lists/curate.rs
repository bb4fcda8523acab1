//! The words and clues that people add to a list, and take out of it.

use std::collections::{BTreeMap, HashSet};

use super::change::{ALREADY_THERE, Change, NOT_THERE};
use super::draft::Draft;
use super::file::Entry;
use super::history::{self, Record};
use super::resolve::Target;
use super::standing::Quota;
use super::{Skipped, Store, named, reader};
use crate::base::error::{Error, Result};
use crate::base::request::{Audience, MAX_LISTED_WORDS};
use crate::base::word::Word;

/// The longest clue, in characters. A thousand of them still fit a list's file.
const MAX_CLUE_CHARS: usize = 250;

/// Words that a person gave.
#[derive(Debug, Clone, Default)]
pub(crate) struct Given {
    /// Distinct, and of any length.
    pub words: Vec<Word>,
    /// For any of `words`, as typed. A blank one clears the word's clue.
    pub clues: BTreeMap<Word, String>,
    pub skipped: Vec<Skipped>,
}

/// Whether words of one family may come in together, as a spelling list's do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relatives {
    Kept,
    Skipped,
}

impl Given {
    /// Reads entries that were typed one by one. A word that only `clues` names counts as given too.
    pub(crate) fn typed(entries: &[String], clues: &BTreeMap<String, String>) -> Result<Self> {
        if let Some(count) = Some(clues.len()).filter(|&count| count > MAX_LISTED_WORDS) {
            return Err(Error::Invalid(format!("clues has {count} entries, and the limit is {MAX_LISTED_WORDS}")));
        }
        let (mut given, mut seen) = (Self::default(), HashSet::new());
        let clued = clues.iter().map(|(text, clue)| (text, Some(clue)));
        for (text, clue) in entries.iter().map(|text| (text, None)).chain(clued) {
            match reader::entry(text) {
                Ok(word) => {
                    given.clues.extend(clue.map(|clue| (word, clue.clone())));
                    if seen.insert(word) {
                        given.words.push(word);
                    } else if clue.is_none() {
                        given.skipped.push(Skipped::new(text, "a duplicate"));
                    }
                }
                Err(_) if clue.is_some() && entries.contains(text) => {}
                Err(reason) => given.skipped.push(Skipped::new(text, reason)),
            }
        }
        Ok(given)
    }
}

impl Store {
    /// Creates the list if need be. Checks each word against the list's audience, and reports each entry it skips.
    pub(crate) fn add(&self, name: &str, given: &Given) -> Result<Change> {
        self.edit(Target::Name(name), Record::new("add"), |draft| self.add_to(draft, given, Relatives::Skipped))
    }

    pub(super) fn add_to(&self, draft: &mut Draft, given: &Given, relatives: Relatives) -> Result<()> {
        let audience = draft.standing.audience();
        let (safety, saved, mut families) = (self.safety(audience)?, draft.words(), draft.families());
        let (mut new, mut kin) = (Vec::new(), Vec::new());
        draft.skipped.clone_from(&given.skipped);
        for &word in &given.words {
            let relative = families.relative(word).filter(|_| !saved.contains(&word));
            let is_kin = relatives == Relatives::Kept && relative.is_some_and(|other| !saved.contains(&other));
            match relative {
                _ if !safety.allows(word.as_str()) => draft.skip(word, blocked(audience)),
                _ if saved.contains(&word) => draft.confirm(word, given.clues.contains_key(&word)),
                Some(other) if !is_kin && !draft.supersede(other, word) => {
                    draft.skip(word, format!("a form of {other}, which the list has"));
                }
                _ => {
                    kin.extend(is_kin.then_some(word));
                    families.insert(word);
                    new.push(Entry::from(word));
                }
            }
        }
        if !saved.is_empty() && saved.iter().all(Word::is_playable) && draft.standing.quota.total == 0 {
            let unplayed = named(new.iter().map(|entry| &entry.word).filter(|word| !word.is_playable()));
            let note = |words| format!("the game plays only words of 4 to 6 letters, so it will pass over {words}");
            draft.warnings.extend(unplayed.map(note));
        }
        draft
            .warnings
            .extend(named(&kin).map(|words| format!("kept, though forms of other words in the file: {words}")));
        draft.extend(new);
        draft.set_clues(&given.clues);
        draft.shed_filler(Quota::default());
        Ok(())
    }

    /// Removes words, and keeps later generations from saving them again.
    pub(crate) fn remove(&self, name: &str, entries: &[String]) -> Result<Change> {
        let given = Given::typed(entries, &BTreeMap::new())?;
        self.edit(Target::Name(&self.resolve_existing(name)?), Record::new(history::REMOVE), |draft| {
            let (saved, unwanted) = (draft.words(), given.words.iter().collect::<HashSet<_>>());
            draft.skipped.clone_from(&given.skipped);
            given.words.iter().filter(|word| !saved.contains(word)).for_each(|&word| draft.skip(word, NOT_THERE));
            draft.entries.retain(|entry| !unwanted.contains(&entry.word));
            Ok(())
        })
    }

    /// Rewrites a hand-edited file so that the game reads the words that we do. Any other edit does so too.
    pub(crate) fn fix(&self, name: &str) -> Result<Change> {
        self.edit(Target::Name(&self.resolve_existing(name)?), Record::new("fix"), |_| Ok(()))
    }
}

impl Draft {
    /// A word that a person gives again is theirs, and no longer filler.
    fn confirm(&mut self, word: Word, has_clue: bool) {
        self.entries.iter_mut().filter(|entry| entry.word == word).for_each(|entry| entry.is_filler = false);
        if !has_clue {
            self.skip(word, ALREADY_THERE);
        }
    }

    /// Sets the clues of those words that the list has. A word with a person's clue is not filler.
    pub(super) fn set_clues(&mut self, clues: &BTreeMap<Word, String>) {
        for entry in &mut self.entries {
            let Some(clue) = clues.get(&entry.word) else { continue };
            let parts = clue.split(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
            let line = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
            match line.chars().count() {
                0 => entry.clue = None,
                1..=MAX_CLUE_CHARS => (entry.clue, entry.is_filler) = (Some(line), false),
                length => self.skipped.push(Skipped::new(
                    &line,
                    format!("the clue for {} has {length} characters, and the limit is {MAX_CLUE_CHARS}", entry.word),
                )),
            }
        }
    }
}

pub(super) fn blocked(audience: Audience) -> &'static str {
    if audience == Audience::Kids { "blocked by the safety rules for kids" } else { "blocked by the safety rules" }
}
