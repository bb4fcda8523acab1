//! How like a theme's name is to a topic, word by word: "Persian food" is nearer to "Persian cuisine" than to "Persia".

use std::collections::HashMap;

use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::rarity;
use crate::lexicon::vectors::{self, Stored};

/// What it counts for that a topic's word is among a theme's words, where being in its name counts for 1.
const MENTIONED: f32 = 0.6;
/// The same for being in another of the theme's names, as with "rock singers" for "rock bands; pop singers".
const NAMED_ELSEWHERE: f32 = 0.9;
/// The share of its likeness that a name keeps, however much it says besides the topic.
const KEPT: f32 = 0.4;

/// A word of one or more names.
struct Term {
    vector: Option<Stored>,
    themes: f32,
}

pub(super) struct Names {
    terms: Vec<Term>,
    /// All its keys are our own, so it can do with a quick hash.
    places: HashMap<String, usize, FixedState>,
    /// For each theme, the terms of each of its names.
    names: Vec<Vec<Vec<usize>>>,
}

impl Names {
    /// Each of `themes` has its names in ASCII, with `;` between them.
    pub(super) fn new(themes: &[&str]) -> Self {
        let (mut terms, mut places, mut all) = (Vec::new(), HashMap::default(), Vec::new());
        for theme in themes {
            let theme = theme.to_ascii_lowercase();
            let mut place_of = |word: &str| {
                *places.entry(key(word)).or_insert_with(|| {
                    terms.push(Term { vector: vectors::stored_text(word), themes: 0.0 });
                    terms.len() - 1
                })
            };
            let words = |name| content(str::split(name, |c: char| !c.is_ascii_alphanumeric()));
            let names: Vec<Vec<usize>> =
                theme.split(';').map(|name| words(name).into_iter().map(&mut place_of).collect()).collect();
            let mut own = names.concat();
            own.sort_unstable();
            own.dedup();
            own.into_iter().for_each(|term| terms[term].themes += 1.0);
            all.push(names);
        }
        Self { terms, places, names: all }
    }

    pub(super) fn have(&self, word: &str) -> bool {
        self.places.contains_key(&key(word))
    }

    /// From 0 to 1 for each theme. `mentions` says how strongly each theme has a word among its own.
    pub(super) fn likeness(&self, topic: &[String], mentions: impl Fn(&str) -> Vec<f32>) -> Vec<f32> {
        let weight = |themes: f32| rarity(themes, self.names.len());
        let ask = |word: &str| {
            let (place, query) = (self.places.get(&key(word)), vectors::of_word(word).map(|vector| vector.query()));
            // Squared, since a sibling (rugby, soccer) is nearly as near as a synonym.
            let near = |term: &Term| term.vector.zip(query.as_ref()).map_or(0.0, |(a, b)| a.cosine(b).max(0.0).powi(2));
            let mut nearness: Vec<f32> = self.terms.iter().map(near).collect();
            place.inspect(|&&place| nearness[place] = 1.0);
            (weight(place.map_or(0.0, |&place| self.terms[place].themes)), nearness, mentions(word))
        };
        let asked: Vec<_> = content(topic.iter().map(String::as_str)).into_iter().map(ask).collect();

        let of_name = |theme: usize, name: &[usize]| {
            let found = asked.iter().map(|(weight, nearness, mentions)| {
                let nearest = |name: &[usize]| name.iter().map(|&term| nearness[term]).fold(0.0, f32::max);
                let elsewhere = self.names[theme].iter().map(|name| nearest(name)).fold(0.0, f32::max);
                (*weight, nearest(name).max(NAMED_ELSEWHERE * elsewhere).max(MENTIONED * mentions[theme]))
            });
            let wanted = name.iter().map(|&term| {
                (
                    weight(self.terms[term].themes),
                    asked.iter().map(|(_, nearness, _)| nearness[term]).fold(0.0, f32::max),
                )
            });
            (mean(found) * (KEPT + (1.0 - KEPT) * mean(wanted))).min(1.0)
        };
        let of_theme = |(theme, names): (usize, &Vec<Vec<usize>>)| {
            names.iter().map(|name| of_name(theme, name)).fold(0.0, f32::max)
        };
        self.names.par_iter().enumerate().map(of_theme).collect()
    }
}

/// Without the words that only frame a subject, unless they are all there is.
fn content<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    // A plain number tells one war from another, and a word processor is no processor.
    let frames = |&word: &&str| vectors::is_filler(word) && word != "word" && word.parse::<u32>().is_err();
    let (framing, telling): (Vec<_>, Vec<_>) = words.filter(|word| !word.is_empty()).partition(frames);
    if telling.is_empty() { framing } else { telling }
}

/// The same for a word and its plain plural, whether or not any table knows it.
fn key(word: &str) -> String {
    word.strip_suffix('s').unwrap_or(word).to_owned()
}

/// Of weights and values.
fn mean(parts: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (sum, total) =
        parts.fold((0.0, f32::EPSILON), |(sum, total), (weight, value)| (sum + weight * value, total + weight));
    sum / total
}
