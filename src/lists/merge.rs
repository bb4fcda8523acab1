//! A generation's words going into a saved list, which may only get better for them.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use super::change::Change;
use super::curate::blocked;
use super::draft::Draft;
use super::file::{self, Entry};
use super::history::Record;
use super::resolve::Target;
use super::standing::{Purpose, Quota};
use super::{Store, named};
use crate::base::error::{Error, Result};
use crate::base::request::{MAX_LISTED_WORDS, Request};
use crate::base::word::Word;
use crate::lexicon::safety::Safety;

/// The words that a request gave.
#[derive(Debug, Clone, Default)]
pub(crate) struct Offer {
    /// Distinct, in the order of the result.
    pub entries: Vec<Entry>,
    /// The next best, for the gaps that the list's own rules leave.
    pub spares: Vec<Entry>,
    /// A person's own, for any of the words.
    pub clues: BTreeMap<Word, String>,
    // What made them, as far as it is known, for the history.
    pub seed: Option<u64>,
    pub model: Option<String>,
    pub fingerprint: Option<String>,
}

impl Offer {
    fn record(&self, action: &str, request: &Request) -> Record {
        let seed = self.seed.or(request.seed);
        Record::new(action)
            .with("request", json!(Request { seed, ..request.clone() }))
            .with("seed", seed)
            .with("model", self.model.clone())
            .with("model_fingerprint", self.fingerprint.clone())
    }
}

/// Why such words are no list to keep, if they are over four fifths filler.
pub(crate) fn too_much_filler(entries: &[Entry]) -> Option<String> {
    let filler = entries.iter().filter(|entry| entry.is_filler).count();
    (5 * filler > 4 * entries.len()).then(|| format!("{filler} of the {} words are only filler", entries.len()))
}

impl Store {
    /// Saves the good words, and filler as far as the quota needs it. With `replace`, the list becomes just these.
    pub(crate) fn save_generated(&self, request: &Request, offer: &Offer) -> Result<Change> {
        must_have_substance(&offer.entries)?;
        let record = offer.record(if request.replace { "replace" } else { "generate" }, request);
        self.edit(Target::of(request), record, |draft| {
            if request.replace {
                draft.replace(&offer.entries)?;
            } else {
                draft.merge(request, offer, &self.safety(draft.standing.audience())?);
                draft.warn_of_leftovers(request, &self.safety(request.audience)?);
            }
            draft.set_clues(&offer.clues);
            Ok(())
        })
    }

    /// The request for words that could make a list playable. Its result is for `fill`.
    pub(crate) fn request_to_fill(&self, name: &str) -> Result<Request> {
        let list = self.open(&self.resolve_existing(name)?)?;
        let Purpose { topic, audience, level, spelling } = list.purpose();
        let exclude = list.standing.removed.iter().take(MAX_LISTED_WORDS).map(Word::to_string).collect();
        // The title of a list that a person typed may say little, so its words steer the rest.
        let is_typed = list.standing.purpose.is_none();
        let own = list.file.entries();
        let include =
            file::words(&own).filter(|_| is_typed).take(MAX_LISTED_WORDS).map(|word| word.to_string()).collect();
        let (save_as, request) = (Some(list.name), Request::new(&topic)?);
        Ok(Request {
            audience,
            level,
            spelling,
            include,
            exclude,
            exclude_saved: !is_typed,
            save: false,
            save_as,
            ..request
        })
    }

    /// Adds just enough of the words to make the list playable.
    pub(crate) fn fill(&self, request: &Request, offer: &Offer) -> Result<Change> {
        self.edit(Target::of(request), offer.record("fill", request), |draft| {
            let (safety, mut families) = (self.safety(draft.standing.audience())?, draft.families());
            let (mut counts, mut new) = (draft.counts(), Vec::new());
            for entry @ &Entry { word, .. } in &offer.entries {
                let is_welcome = safety.allows(word.as_str()) && !draft.standing.removed.contains(&word);
                if is_welcome && counts[word.len()] < Quota::GAME.per_length && families.relative(word).is_none() {
                    counts[word.len()] += 1;
                    families.insert(word);
                    new.push(entry.clone());
                }
            }
            draft.extend(new);
            must_have_substance(&draft.entries)
        })
    }
}

fn must_have_substance(entries: &[Entry]) -> Result<()> {
    let refuse = |cause| Err(Error::Invalid(format!("{cause}, so nothing was saved; try a broader topic")));
    too_much_filler(entries).map_or(Ok(()), refuse)
}

impl Draft {
    /// People's clues stay with the words that do.
    fn replace(&mut self, entries: &[Entry]) -> Result<()> {
        if entries.is_empty() {
            return Err(Error::Invalid("there are no words to replace the list with".into()));
        }
        let clues = self.entries.drain(..).filter_map(|entry| Some((entry.word, entry.clue?))).collect();
        self.is_fresh = true;
        self.extend(entries.to_vec());
        self.set_clues(&clues);
        Ok(())
    }

    fn merge(&mut self, request: &Request, offer: &Offer, safety: &Safety) {
        let (good, filler): (Vec<_>, Vec<_>) = offer.entries.iter().partition(|entry| !entry.is_filler);
        let (saved, mut families, quota) = (self.words(), self.families(), Quota::of(request));
        let (mut taken, mut removed, mut unsafe_words) = (HashSet::new(), Vec::new(), Vec::new());
        for &Entry { word, .. } in good {
            match families.relative(word) {
                _ if saved.contains(&word) => {
                    self.entries
                        .iter_mut()
                        .filter(|entry| entry.word == word)
                        .for_each(|entry| entry.is_filler = false);
                }
                _ if self.standing.removed.contains(&word) => removed.push(word),
                _ if !safety.allows(word.as_str()) => unsafe_words.push(word),
                Some(other) if !self.supersede(other, word) => {
                    self.skip(word, format!("a form of {other}, which the list has"));
                }
                _ => {
                    families.insert(word);
                    taken.insert(word);
                }
            }
        }
        let mut counts = self.counts();
        taken.iter().for_each(|word| counts[word.len()] += 1);
        for &Entry { word, .. } in filler.into_iter().chain(&offer.spares) {
            let is_wanted = counts[word.len()] < quota.per_length || counts.iter().sum::<usize>() < quota.total;
            let is_welcome = || safety.allows(word.as_str()) && !self.standing.removed.contains(&word);
            if is_wanted && is_welcome() && families.relative(word).is_none() {
                counts[word.len()] += 1;
                families.insert(word);
                taken.insert(word);
            }
        }
        self.extend(
            offer.entries.iter().chain(&offer.spares).filter(|entry| taken.remove(&entry.word)).cloned().collect(),
        );
        self.shed_filler(quota);

        let name = &self.name;
        self.warnings.extend(named(&removed).map(|words| {
            format!("left out of {name}.txt, having been removed from it before: {words}; adding a word puts it back")
        }));
        let reason = blocked(self.standing.audience());
        self.warnings
            .extend(named(&unsafe_words).map(|words| format!("left out of {name}.txt, being {reason}: {words}")));
    }

    /// Adding to a list takes nothing out of it, not even what this request would not have.
    fn warn_of_leftovers(&mut self, request: &Request, safety: &Safety) {
        let excluded: HashSet<Word> = request.exclude.iter().filter_map(|text| Word::new(text.trim())).collect();
        let is_unwanted = |word: &Word| excluded.contains(word) || !safety.allows(word.as_str());
        let unwanted: Vec<Word> = file::words(&self.entries).filter(is_unwanted).collect();
        self.warnings.extend(named(&unwanted).map(|words| {
            format!(
                "{}.txt still has {words}, which this request leaves out; remove them, or replace the list",
                self.name
            )
        }));
    }
}
