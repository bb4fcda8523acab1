//! The vetted words, which may enter a list with no model to speak for them: the core lexicon and the glossary.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::subjects::Subjects;
use crate::base::word::Word;
use crate::lexicon::attested::{self, Kind};
use crate::lexicon::themes::Themes;
use crate::lexicon::vectors::{self, Stored, Vector};
use crate::lexicon::{self, glossary};

pub(crate) struct Vetted {
    pub word: Word,
    pub is_name: bool,
    /// Its row of the core lexicon.
    pub(super) core: Option<usize>,
    vector: Option<Stored>,
}

pub(crate) struct Stock {
    /// In alphabetical order.
    pub words: Vec<Vetted>,
    pub(super) subjects: Subjects,
    /// Their words are vetted too, but only a theme that is like the topic brings one up.
    pub(super) themes: &'static Themes,
}

/// Cosines with one vector, in the order of the stock.
pub(super) struct Cosines {
    /// With the word's own vector.
    pub word: Vec<f32>,
    /// With the nearest of its own vector and those of its senses.
    pub sense: Vec<f32>,
}

impl Stock {
    pub(crate) fn embedded() -> &'static Self {
        static STOCK: LazyLock<Stock> = LazyLock::new(|| {
            let rows = include_str!("../../../words/lexicon/subjects.tsv").lines().skip(1);
            let core = lexicon::entries().iter().map(|entry| (entry.word.as_str(), ""));
            let labelled = rows.filter_map(|row| row.split_once('\t'));
            let defined = glossary::senses().map(|sense| (sense.word, sense.subjects)).filter(|row| !row.1.is_empty());
            Stock::new(core.chain(labelled).chain(defined), Themes::embedded)
        });
        &STOCK
    }

    /// Each row is a word and some of its subjects, strongest first, with `, ` between them.
    pub(super) fn new<'a>(
        rows: impl Iterator<Item = (&'a str, &'a str)> + Send,
        themes: fn() -> &'static Themes,
    ) -> Self {
        let (themes, (words, labels)) = rayon::join(themes, || by_word(rows));
        let vetted = |&word: &Word| Vetted {
            word,
            is_name: attested::find(word).is_some_and(|attested| attested.kind == Kind::Name),
            core: lexicon::index_of(word),
            vector: vectors::stored(word),
        };
        let (subjects, words) = rayon::join(|| Subjects::new(&labels), || words.par_iter().map(vetted).collect());
        Self { words, subjects, themes }
    }

    pub(crate) fn place_of(&self, word: Word) -> Option<usize> {
        self.words.binary_search_by_key(&word, |vetted| vetted.word).ok()
    }

    /// Whether it is one of these words or a theme's.
    pub(crate) fn is_vetted(&self, word: Word) -> bool {
        self.place_of(word).is_some() || self.themes.count_of(word) > 0.0
    }

    /// A word's own vector or, failing that, that of its subjects.
    pub(crate) fn vector_of(&self, word: Word) -> Option<Vector> {
        let place = self.place_of(word);
        let stored = place.map_or_else(|| vectors::stored(word), |place| self.words[place].vector);
        stored.map(Stored::vector).or_else(|| self.subjects.vector_of(place?))
    }

    pub(super) fn cosines(&self, vector: Option<&Vector>) -> Cosines {
        let Some(vector) = vector else {
            return Cosines { word: vec![0.0; self.words.len()], sense: vec![0.0; self.words.len()] };
        };
        let query = vector.query();
        let (senses, word) = rayon::join(
            || vectors::nearest_senses(&query),
            || self.words.iter().map(|vetted| vetted.vector.map_or(0.0, |own| own.cosine(&query))).collect::<Vec<_>>(),
        );
        let nearest = |(vetted, &own): (&Vetted, &f32)| vetted.core.map_or(own, |row| own.max(senses[row]));
        Cosines { sense: self.words.iter().zip(&word).map(nearest).collect(), word }
    }

    /// How likely a vetted word is to belong in a list whatever the topic, to be added to a cosine.
    pub(super) fn prior(&self, place: usize) -> f32 {
        self.words[place].core.map_or(0.0, vectors::prior)
    }
}

/// The rows' words in alphabetical order, and each one's lists of subjects.
fn by_word<'a>(rows: impl Iterator<Item = (&'a str, &'a str)>) -> (Vec<Word>, Vec<Vec<&'a str>>) {
    let mut labels: BTreeMap<Word, Vec<&str>> = BTreeMap::new();
    for (word, subjects) in rows {
        labels.entry(Word::new(word).expect("a vetted word is well formed")).or_default().push(subjects);
    }
    labels.into_iter().unzip()
}
