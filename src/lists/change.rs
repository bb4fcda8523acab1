//! Changes to a list: each under the folder's lock, recorded, and then written whole.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::history::{self, Record};
use super::{MAX_FILE_BYTES, MAX_WORDS, Skipped, Store, edit, game, reader};
use crate::base::atomic;
use crate::base::error::{Error, Result};
use crate::base::request::{Audience, Request};
use crate::base::word::Word;

const LOCK_FILE: &str = ".lock";
/// How long to wait for other writers. Each holds the lock for milliseconds, unless it has been suspended.
const LOCK_PATIENCE: Duration = Duration::from_secs(20);

const ALREADY_THERE: &str = "already in the list";
const NOT_THERE: &str = "not in the list";

/// What an edit did.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Change {
    pub name: String,
    pub added: Vec<Word>,
    pub removed: Vec<Word>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

/// What made a generation's words, as far as it is known, for the history.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Provenance<'a> {
    pub seed: Option<u64>,
    pub model: Option<&'a str>,
    pub fingerprint: Option<&'a str>,
}

impl Store {
    /// Creates the list if need be. Checks length and safety, and reports each entry it skips.
    pub(crate) fn add(&self, name: &str, entries: &[String]) -> Result<Change> {
        let (words, skipped) = parse_entries(entries);
        self.add_words(name, &words, skipped, Record::new("add"))
    }

    /// Merges the words of any file into a list.
    pub(crate) fn import(&self, name: &str, path: &Path) -> Result<Change> {
        let (words, skipped) = super::read_file(path)?;
        if words.is_empty() {
            let first = skipped.first().map(|entry| format!("; it begins with {entry}")).unwrap_or_default();
            return Err(Error::Invalid(format!(
                "{} has no words of 4 to 6 letters, one a line or between commas{first}",
                path.display()
            )));
        }
        self.add_words(name, &words, skipped, Record::new("import").with("file", path.display().to_string()))
    }

    fn add_words(&self, name: &str, words: &[Word], mut skipped: Vec<Skipped>, record: Record) -> Result<Change> {
        let safety = self.safety(Audience::Family)?;
        let (safe, blocked): (Vec<Word>, Vec<Word>) = words.iter().partition(|word| safety.allows(word.as_str()));
        skipped.extend(blocked.iter().map(|word| Skipped::new(word.as_str(), "blocked by the safety rules")));
        self.edit(&self.resolve(name)?, name, record, |saved, change| {
            change.skipped = skipped;
            change.add(&safe, saved);
            Ok(())
        })
    }

    /// Removes words, and keeps later generations from saving them again.
    pub(crate) fn remove(&self, name: &str, entries: &[String]) -> Result<Change> {
        let (words, skipped) = parse_entries(entries);
        self.edit(&self.resolve_existing(name)?, name, Record::new("remove"), |saved, change| {
            let (present, absent) = words.iter().partition::<Vec<Word>, _>(|word| saved.contains(word));
            (change.removed, change.skipped) = (present, skipped);
            change.skipped.extend(absent.iter().map(|word| Skipped::new(word.as_str(), NOT_THERE)));
            Ok(())
        })
    }

    /// Rewrites a hand-edited file so that the game reads the words that we do. Any other edit does so too.
    pub(crate) fn fix(&self, name: &str) -> Result<Change> {
        self.edit(&self.resolve_existing(name)?, name, Record::new("fix"), |_, _| Ok(()))
    }

    /// Adds the list's new words to the topic's file, but for those that a person removed from it.
    pub(crate) fn save_generated(
        &self,
        request: &Request,
        words: &[Word],
        provenance: Provenance<'_>,
    ) -> Result<Change> {
        let name = super::name_of(&request.topic);
        let seed = provenance.seed.or(request.seed);
        let record = Record::new("generate")
            .with("request", json!(Request { seed, ..request.clone() }))
            .with("seed", seed)
            .with("model", provenance.model)
            .with("model_fingerprint", provenance.fingerprint);
        self.edit(&name, request.topic.as_str(), record, |saved, change| {
            let removed = history::removed_words(&self.history_path(&name))?;
            let new = words.iter().filter(|word| !saved.contains(word));
            let (unwanted, wanted) = new.partition::<Vec<Word>, _>(|word| removed.contains(word));
            if !unwanted.is_empty() {
                let words = unwanted.iter().map(Word::as_str).collect::<Vec<_>>().join(" ");
                change.warnings.push(format!("not saved, having been removed from {name}.txt before: {words}; `wrdler lists add` puts a word back"));
            }
            change.add(&wanted, saved);
            Ok(())
        })
    }

    /// Lets `decide` fill in a change, given the words now saved, and makes it. `title` heads a new file.
    fn edit(
        &self,
        name: &str,
        title: &str,
        record: Record,
        decide: impl FnOnce(&HashSet<Word>, &mut Change) -> Result<()>,
    ) -> Result<Change> {
        let _lock = atomic::lock(&self.dir.join(LOCK_FILE), LOCK_PATIENCE)?;
        atomic::sweep(&self.dir);
        let old = match self.load(name) {
            Err(Error::NotFound(_)) => None,
            loaded => Some(loaded?),
        };
        let saved = old.as_ref().map(|(_, document)| document.words().0).unwrap_or_default();
        let mut change = Change { name: name.to_owned(), ..Change::default() };
        decide(&saved.iter().copied().collect(), &mut change)?;
        let game_agrees =
            old.as_ref().is_none_or(|(bytes, _)| game::words_in(bytes).is_some_and(|words| words == saved));
        if change.added.is_empty() && change.removed.is_empty() && game_agrees {
            return Ok(change);
        }
        let text = match &old {
            Some((_, document)) => edit::rewrite(document, &change.added, &change.removed),
            None => edit::create(title, &change.added),
        };
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(Error::storage("write", &self.path_of(name), "it would be too large to read again"));
        }
        let record = Record { added: change.added.clone(), removed: change.removed.clone(), ..record };
        history::record(&self.history_path(name), &record, || atomic::write(&self.path_of(name), text.as_bytes()))?;
        Ok(change)
    }
}

impl Change {
    /// Whether no entry was acceptable. One that was already as the caller wanted it counts as accepted.
    pub(crate) fn is_refused(&self) -> bool {
        let was_so = |entry: &Skipped| [ALREADY_THERE, NOT_THERE].contains(&entry.reason.as_str());
        self.added.is_empty() && self.removed.is_empty() && !self.skipped.iter().any(was_so)
    }

    /// Adds as many of the distinct `words` as there is room for.
    fn add(&mut self, words: &[Word], saved: &HashSet<Word>) {
        let (present, new) = words.iter().partition::<Vec<Word>, _>(|word| saved.contains(word));
        self.skipped.extend(present.iter().map(|word| Skipped::new(word.as_str(), ALREADY_THERE)));
        let (added, left_out) = new.split_at(new.len().min(MAX_WORDS.saturating_sub(saved.len())));
        self.added = added.to_vec();
        if !left_out.is_empty() {
            self.skipped.extend(left_out.iter().map(|word| Skipped::new(word.as_str(), "the list is full")));
            self.warnings.push(format!(
                "{}.txt is full at the game's limit of {MAX_WORDS} words, so {} of these were not saved; remove some to make room",
                self.name,
                left_out.len()
            ));
        }
    }
}

/// The distinct words among entries given one by one, and the rest.
fn parse_entries(entries: &[String]) -> (Vec<Word>, Vec<Skipped>) {
    let (mut words, mut skipped, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for text in entries {
        match reader::entry(text) {
            Ok(word) if seen.insert(word) => words.push(word),
            Ok(_) => skipped.push(Skipped::new(text, "a duplicate")),
            Err(reason) => skipped.push(Skipped::new(text, reason)),
        }
    }
    (words, skipped)
}
