//! A generation's dealings with its saved list.

use super::result::{Generated, Metadata, Saved};
use super::select::Pick;
use crate::base::error::{Error, Result};
use crate::base::request::Request;
use crate::base::word::Word;
use crate::lists::{Entry, Offer, Store, Target, too_much_filler};

/// The words that `exclude_saved` leaves out. A `save_as` that names no list fails here, before the costly work.
pub(super) fn excluded_words(store: &Store, request: &Request) -> Result<Vec<Word>> {
    if request.save_as.is_some() {
        store.resolve(Target::of(request))?;
    }
    if request.exclude_saved { store.words_of(Target::of(request)) } else { Ok(Vec::new()) }
}

/// Puts the clues that people gave the saved list in place of the glossary's, if the result has clues.
pub(super) fn use_own_clues(store: &Store, request: &Request, generated: &mut Generated) {
    let Generated { clues: Some(clues), picks, warnings, .. } = generated else { return };
    match store.own_clues(Target::of(request)) {
        Ok(own) => clues.extend(own.into_iter().filter(|(word, _)| picks.iter().any(|pick| pick.word == *word))),
        Err(cause) => warnings.push(format!("The saved list's own clues were not used: {cause}.")),
    }
}

/// The words are worth having even if they cannot be saved, so a failure is only a warning.
pub(super) fn save(store: &Store, request: &Request, generated: &mut Generated) {
    let Metadata { seed, model_used, model_fingerprint, .. } = &generated.metadata;
    let offer = Offer {
        entries: entries(&generated.picks),
        spares: entries(&generated.spares),
        seed: Some(*seed),
        model: Some(model_used.clone()),
        fingerprint: Some(model_fingerprint.clone()),
        ..Offer::default()
    };
    if let Some(cause) = too_much_filler(&offer.entries) {
        return generated.warnings.push(format!("The list was not saved, because {cause}."));
    }
    match store.save_generated(request, &offer) {
        Ok(change) => {
            generated.metadata.saved = Some(Saved { list_name: change.name, new_words: change.added.len() });
            generated.warnings.extend(change.warnings);
        }
        Err(cause @ Error::Storage(_)) => generated.warnings.push(format!(
            "The words were not saved: {cause}. Mend that, or choose another folder with --words-dir or WRDLER_WORDS_DIR."
        )),
        Err(cause) => generated.warnings.push(format!("The words were not saved: {cause}.")),
    }
}

fn entries(picks: &[Pick]) -> Vec<Entry> {
    picks.iter().map(|pick| Entry { is_filler: pick.is_weak(), ..pick.word.into() }).collect()
}
