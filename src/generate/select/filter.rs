//! Which words a request admits.

use std::collections::HashSet;

use crate::base::error::quoted;
use crate::base::request::Request;
use crate::base::word::Word;
use crate::lexicon;
use crate::lexicon::safety::Safety;

/// How many refused entries a warning names.
const MAX_NAMED: usize = 100;

pub(crate) struct Filter<'a> {
    request: &'a Request,
    safety: Safety,
    taken: &'a HashSet<Word>,
    excluded: HashSet<Word>,
    topic_words: HashSet<Word>,
    /// The words of `selected_file`, which count as dictionary words.
    pub(super) selected: HashSet<Word>,
}

impl<'a> Filter<'a> {
    /// `saved` and `taken` words are left out, as those in the request's `exclude` are.
    pub(crate) fn new(
        request: &'a Request,
        safety: Safety,
        selected: &[Word],
        saved: &[Word],
        taken: &'a HashSet<Word>,
    ) -> Self {
        let mut excluded = with_base_forms(&request.exclude);
        excluded.extend(saved);
        let topic_words = with_base_forms(&request.topic.words());
        Self { request, safety, taken, excluded, topic_words, selected: selected.iter().copied().collect() }
    }

    /// Whether a word that a source proposes may be in the list.
    pub(crate) fn admits(&self, word: Word) -> bool {
        let known = match lexicon::index_of(word) {
            _ if self.selected.contains(&word) => true,
            Some(index) => self.request.proper_nouns || !lexicon::entries()[index].is_name,
            None => !self.request.use_dictionary_filter,
        };
        known && !self.topic_words.contains(&word) && !self.excludes(word) && self.safety.allows(word.as_str())
    }

    fn excludes(&self, word: Word) -> bool {
        self.excluded.contains(&word) || self.taken.contains(&word)
    }

    /// The words of `include` that go into the list, in the caller's order, and a warning that names the others.
    pub(crate) fn included(&self) -> (Vec<Word>, Option<String>) {
        let mut accepted: Vec<(Word, String)> = Vec::new();
        let mut refused = Vec::new();
        for entry in self.request.include.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty()) {
            let Some(word) = Word::playable(entry) else {
                refused.push(format!("{} (not 4 to 6 letters, A to Z)", quoted(entry)));
                continue;
            };
            let family = lexicon::family(word.as_str());
            let relative = accepted.iter().find(|(_, other)| *other == family).map(|&(other, _)| other);
            let same_length = accepted.iter().filter(|(other, _)| other.len() == word.len()).count();
            let reason = match relative {
                Some(other) if other == word => continue,
                _ if !self.safety.allows(word.as_str()) => {
                    format!("blocked for the {} audience", self.request.audience)
                }
                _ if self.excludes(word) => "excluded, saved or already used".to_owned(),
                Some(other) => format!("a form of {other}"),
                None if same_length == self.request.words_per_length => {
                    format!("the {}-letter words are full", word.len())
                }
                None => {
                    accepted.push((word, family));
                    continue;
                }
            };
            refused.push(format!("{word} ({reason})"));
        }
        if refused.len() > MAX_NAMED {
            let more = refused.drain(MAX_NAMED..).count();
            refused.push(format!("and {more} more"));
        }
        let warning = (!refused.is_empty()).then(|| format!("Left out of include: {}.", refused.join(", ")));
        (accepted.into_iter().map(|(word, _)| word).collect(), warning)
    }
}

/// Whoever writes PIRATES means PIRATE too.
fn with_base_forms(entries: &[String]) -> HashSet<Word> {
    let spellings = entries.iter().map(|entry| entry.trim().to_ascii_uppercase());
    let letters = spellings.filter(|text| text.bytes().all(|byte| byte.is_ascii_uppercase()));
    letters
        .flat_map(|text| [lexicon::base_form(&text), Some(text)])
        .flatten()
        .filter_map(|text| Word::playable(&text))
        .collect()
}
