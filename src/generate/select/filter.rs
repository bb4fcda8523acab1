//! Which words a request admits.

use std::collections::HashSet;

use crate::base::request::Request;
use crate::base::word::Word;
use crate::lexicon::care::Care;
use crate::lexicon::safety::Safety;
use crate::lexicon::spelling::american;
use crate::lexicon::{self, attested};

pub(crate) struct Filter<'a> {
    pub(super) request: &'a Request,
    pub(super) safety: Safety,
    pub care: Care,
    taken: &'a HashSet<Word>,
    excluded_families: HashSet<String>,
    topic_words: HashSet<String>,
    /// The words of `selected_file` in American spelling, which count as vetted.
    pub selected: HashSet<Word>,
}

impl<'a> Filter<'a> {
    /// `taken` words are left out. So are the families of `saved` words, as those of the request's `exclude` are.
    pub(crate) fn new(
        request: &'a Request,
        safety: Safety,
        selected: &[Word],
        saved: &[Word],
        taken: &'a HashSet<Word>,
    ) -> Self {
        let excluded = request.exclude.iter().filter_map(|entry| Word::new(entry.trim())).chain(saved.iter().copied());
        let topic_words = request.topic.words().into_iter().map(|word| word.to_ascii_uppercase());
        Self {
            request,
            safety,
            care: Care::of(&request.topic),
            taken,
            excluded_families: excluded.map(family).collect(),
            // Whoever writes PIRATES means PIRATE too.
            topic_words: topic_words.flat_map(|word| [lexicon::base_form(&word), Some(word)]).flatten().collect(),
            selected: selected.iter().copied().map(american).collect(),
        }
    }

    /// Whether a word that a source proposes, in either spelling, may be in the list.
    pub(crate) fn admits(&self, written: Word) -> bool {
        let word = american(written);
        let known = match attested::find(word) {
            _ if self.selected.contains(&word) => true,
            Some(found) => self.request.proper_nouns || found.kind != attested::Kind::Name,
            None => !self.request.use_dictionary_filter,
        };
        known
            && !self.topic_words.contains(word.as_str())
            && !self.excludes(written)
            && self.safety.allows(word.as_str())
            && self.care.allows(word)
    }

    pub(super) fn excludes(&self, word: Word) -> bool {
        [word, american(word)].iter().any(|word| self.taken.contains(word))
            || !self.excluded_families.is_empty() && self.excluded_families.contains(&family(word))
    }
}

pub(super) fn family(word: Word) -> String {
    lexicon::family(american(word).as_str())
}
