//! A generation's dealings with its saved list.

use super::result::{Generated, Metadata, Saved};
use crate::base::error::Result;
use crate::base::request::Request;
use crate::base::word::Word;
use crate::lists::{Provenance, Store};

/// The words that `exclude_saved` leaves out.
pub(super) fn excluded_words(store: &Store, request: &Request) -> Result<Vec<Word>> {
    if request.exclude_saved { store.saved_words(&request.topic) } else { Ok(Vec::new()) }
}

/// The words are worth having even if they cannot be saved, so a failure is only a warning.
pub(super) fn save(store: &Store, request: &Request, generated: &mut Generated) {
    let Metadata { seed, model_used, model_fingerprint, .. } = &generated.metadata;
    let provenance = Provenance { seed: Some(*seed), model: Some(model_used), fingerprint: Some(model_fingerprint) };
    match store.save_generated(request, &generated.words(), provenance) {
            Ok(change) => {
                generated.metadata.saved = Some(Saved { list_name: change.name, new_words: change.added.len() });
                generated.warnings.extend(change.warnings);
            }
            Err(cause) => generated.warnings.push(format!(
                "The words were not saved: {cause}. Mend that, or choose another folder with --words-dir or WRDLER_WORDS_DIR."
            )),
        }
}
