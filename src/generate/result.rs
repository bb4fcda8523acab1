//! A finished list, in types. It becomes strings only on its way out, as a [`WordList`].

use std::collections::BTreeMap;

use super::plan::Choice;
use super::select::Pick;
use crate::base::config::Mode;
use crate::base::request::Effort;
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::lexicon;
use crate::lexicon::difficulty::difficulty;

/// Characters of the raw output that the metadata shows.
const SNIPPET_CHARS: usize = 200;

pub(crate) struct Generated {
    pub picks: Vec<Pick>,
    /// The next best words that pass the same filters, best first, for a saved list that has gaps.
    pub spares: Vec<Pick>,
    pub clues: Option<BTreeMap<Word, String>>,
    pub warnings: Vec<String>,
    pub metadata: Metadata,
}

/// How a list was made.
pub(crate) struct Metadata {
    pub topic: Topic,
    pub seed: u64,
    pub effort: Effort,
    pub dictionary_filter: bool,
    pub mode: Mode,
    pub source: Choice,
    pub model_used: String,
    pub model_fingerprint: String,
    /// The model's or the Space's own list, before any filter.
    pub raw_output: String,
    /// How many words came from the model or the Space, and are not weak.
    pub from_source: usize,
    pub saved: Option<Saved>,
}

pub(crate) struct Saved {
    pub list_name: String,
    pub new_words: usize,
}

impl Generated {
    pub(crate) fn words(&self) -> Vec<Word> {
        self.picks.iter().map(|pick| pick.word).collect()
    }
}

impl From<Generated> for WordList {
    fn from(generated: Generated) -> Self {
        let picks = || generated.picks.iter();
        Self {
            words: generated.words(),
            difficulties: picks().map(|pick| (pick.word, difficulty(pick.word.as_str()))).collect(),
            relevance: picks().map(|pick| (pick.word, (f64::from(pick.relevance) * 100.0).floor() / 100.0)).collect(),
            weak: picks().filter(|pick| pick.is_weak()).map(|pick| pick.word).collect(),
            clues: generated.clues,
            warnings: generated.warnings,
            metadata: generated.metadata.into_strings(),
        }
    }
}

impl Metadata {
    fn into_strings(self) -> BTreeMap<String, String> {
        let flag = |value: bool| if value { "True" } else { "False" }.to_owned();
        let source = match self.source {
            Choice::Model(_) => "model",
            Choice::Space => "space",
            Choice::Dictionary => "dictionary",
        };
        let always = [
            ("model_used", self.model_used),
            ("transformers_available", flag(matches!(self.source, Choice::Model(_)))),
            ("gradio_client_available", flag(true)),
            ("use_hf_words", flag(self.mode == Mode::Remote)),
            ("raw_output_length", self.raw_output.chars().count().to_string()),
            ("raw_output_snippet", self.raw_output.chars().take(SNIPPET_CHARS).collect()),
            ("ai_initial_count", self.from_source.to_string()),
            ("topic", self.topic.to_string()),
            ("dictionary_filter", flag(self.dictionary_filter)),
            ("new_words_saved", self.saved.as_ref().map_or(0, |saved| saved.new_words).to_string()),
            ("source", source.into()),
            ("seed", self.seed.to_string()),
            ("effort", self.effort.to_string()),
            ("model_fingerprint", self.model_fingerprint),
            ("lexicon_version", lexicon::version().into()),
        ];
        let list_name = self.saved.map(|saved| ("list_name", saved.list_name));
        always.into_iter().chain(list_name).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
