//! Which sense of a word a topic calls for: BANK differs for Rivers and for Money.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::family;
use super::glossary::{Sense, senses_of};
use super::themes::{self, Themes};
use super::vectors::{self, Vector};
use crate::base::word::Word;

/// A header, then a row for each kind of evidence: its name, what it is worth in choosing among a word's senses, and what
/// in the log-odds that the choice is right. `tools/ranking/senses.py` fits them.
const WEIGHTS: &str = include_str!("../../words/lexicon/rankers/senses.tsv");
/// The row for the best sense's lead over the next, and the lead of a word's only sense.
const LEAD: &str = "(lead)";
const MAX_LEAD: f32 = 4.0;
/// The topic counts for so many words in the company and the centre, so that it decides for a short list.
const TOPIC_WORDS: f32 = 3.0;
/// How fast a theme's vote falls with its likeness below the likest one's, and the weight of votes that are not cast.
const FALLOFF: f32 = 10.0;
const UNCAST: f32 = 0.05;

/// The likeness from which a theme has to do with the list.
const AKIN: f32 = 0.15;

type Evidence = [(&'static str, f32); 20];

/// A topic, and the words that were chosen for it.
pub(super) struct Context {
    families: Vec<String>,
    topic: Option<Vector>,
    /// What the words with only one sense are about, and the centre of all the words. They speak for "Week 3".
    company: Option<Vector>,
    centre: Option<Vector>,
    /// The words that have each of the glossary's subjects, in any sense.
    sharers: HashMap<&'static str, Vec<&'static str>>,
    size: f32,
    /// For each word and each theme that has it: the number of its sense there, and the theme's likeness to the list.
    uses: HashMap<Word, Vec<(u8, f32)>>,
    likest: f32,
}

impl Context {
    /// Both are in American spelling.
    pub(super) fn new(topic: &[String], words: &[Word]) -> Self {
        let (mut sharers, mut sure) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for &word in words {
            let senses: Vec<Sense> = senses_of(word).collect();
            if let [only] = senses[..] {
                sure.extend(vector_of(only.subjects).map(|vector| (vector, 1.0)));
            }
            for sense in senses {
                sense
                    .subjects
                    .split_terminator(", ")
                    .for_each(|subject| sharers.entry(subject).or_default().push(sense.word));
            }
        }
        let meaning = vectors::of_topic(topic).vector;
        let lead = || meaning.clone().map(|vector| (vector, TOPIC_WORDS)).into_iter();
        let all = words.iter().filter_map(|&word| Some((vectors::stored(word)?.vector(), 1.0)));

        let themes = Themes::embedded();
        let likeness = themes::blend(&themes.by_name(topic), &themes.by_words(words.iter().map(|&word| (word, 1.0))));
        let mut uses = HashMap::<_, Vec<_>>::new();
        for (theme, member) in themes.uses(words) {
            uses.entry(member.word).or_default().push((member.sense, likeness[theme]));
        }
        Self {
            families: families(topic),
            company: Vector::mean(lead().chain(sure)),
            centre: Vector::mean(lead().chain(all)),
            topic: meaning,
            sharers,
            size: words.len().max(1) as f32,
            uses,
            likest: likeness.into_iter().fold(0.0, f32::max),
        }
    }

    /// Whether a theme that has to do with the list uses this sense.
    pub(super) fn calls_for(&self, sense: &Sense) -> bool {
        self.uses_of(sense).iter().any(|&(number, likeness)| number == sense.number && likeness >= AKIN)
    }

    fn uses_of(&self, sense: &Sense) -> &[(u8, f32)] {
        Word::new(sense.word).and_then(|word| self.uses.get(&word)).map_or(&[], Vec::as_slice)
    }

    /// The best of `senses`, and the log-odds that it is right.
    pub(super) fn pick(&self, senses: &[Sense]) -> Option<(Sense, f32)> {
        let weigh = |sense: &Sense| {
            let terms = self.evidence(sense).map(|(name, value)| weights_of(name).map(|weight| weight * value));
            let (fit, odds) = terms.iter().fold((0.0, 0.0), |(fit, odds), [a, b]| (fit + a, odds + b));
            (*sense, fit, odds)
        };
        let mut weighed: Vec<(Sense, f32, f32)> = senses.iter().map(weigh).collect();
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let &(sense, fit, odds) = weighed.first()?;
        let lead = weighed.get(1).map_or(MAX_LEAD, |second| MAX_LEAD.min(fit - second.1));
        Some((sense, odds + weights_of(LEAD)[1] * lead))
    }

    pub(super) fn evidence(&self, sense: &Sense) -> Evidence {
        let cosine = |a: &Option<Vector>, b: &Option<Vector>| a.as_ref().zip(b.as_ref()).map_or(0.0, |(a, b)| a.dot(b));
        let subjects = || sense.subjects.split_terminator(", ");
        let nearest = |to| subjects().map(|subject| cosine(&vector_of(subject), to)).fold(0.0, f32::max);
        let is_named =
            subjects().any(|subject| families(&words_of(subject)).iter().all(|word| self.families.contains(word)));
        let sharers =
            |subject| self.sharers.get(subject).into_iter().flatten().filter(|&&word| word != sense.word).count();
        let parts = [sense.subjects, sense.definition].into_iter().filter_map(vector_of);
        let (whole, own) = (Vector::mean(parts.map(|part| (part, 1.0))), vector_of(sense.word));

        let uses = self.uses_of(sense);
        let side = |is_for: bool| uses.iter().filter(move |used| (used.0 == sense.number) == is_for).map(|used| used.1);
        let votes = |is_for| side(is_for).map(|likeness| (FALLOFF * (likeness - self.likest)).exp()).sum::<f32>();
        let likest = |is_for| side(is_for).fold(0.0, f32::max);
        let (ayes, noes) = (votes(true), votes(false));
        [
            ("(bias)", 1.0),
            ("has_subjects", f32::from(!sense.subjects.is_empty())),
            ("subject_to_topic", nearest(&self.topic)),
            ("subject_to_centre", nearest(&self.centre)),
            ("subject_is_topic", f32::from(is_named)),
            ("subject_sharers", (subjects().map(sharers).sum::<usize>() as f32 / self.size).sqrt()),
            ("sense_to_topic", cosine(&whole, &self.topic)),
            ("sense_to_company", cosine(&whole, &self.company)),
            ("sense_to_centre", cosine(&whole, &self.centre)),
            ("sense_to_word", cosine(&whole, &own)),
            ("word_to_topic", cosine(&own, &self.topic)),
            ("word_to_centre", cosine(&own, &self.centre)),
            ("is_commonest", f32::from(sense.number == 1)),
            ("votes_for", ayes / (ayes + noes + UNCAST)),
            ("votes_against", noes / (ayes + noes + UNCAST)),
            ("likest_for", likest(true)),
            ("likest_against", likest(false)),
            ("likest_theme", self.likest),
            ("uses_for", (side(true).count() as f32).ln_1p()),
            ("uses_against", (side(false).count() as f32).ln_1p()),
        ]
    }
}

fn weights_of(name: &str) -> [f32; 2] {
    static BY_NAME: LazyLock<HashMap<&str, [f32; 2]>> = LazyLock::new(|| {
        let parse = |row: &'static str| {
            let mut cells = row.split('\t');
            Some((cells.next()?, [cells.next()?.parse().ok()?, cells.next()?.parse().ok()?]))
        };
        WEIGHTS.lines().skip(1).map(|row| parse(row).expect("the embedded weights are well formed")).collect()
    });
    *BY_NAME.get(name).unwrap_or_else(|| panic!("the embedded weights lack {name}"))
}

fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).collect()
}

fn vector_of(text: &str) -> Option<Vector> {
    vectors::of_topic(&words_of(text)).vector
}

fn families(words: &[String]) -> Vec<String> {
    words.iter().map(|word| family(&word.to_ascii_uppercase())).collect()
}
