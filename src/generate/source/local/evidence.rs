//! What a search has shown about each word, as columns for the rankers.

use std::collections::BTreeMap;

use super::prefix::Prefix;
use super::search::Search;
use super::starts::Context;
use crate::base::word::Word;
use crate::generate::ranking::{Row, Table};

/// The log-probability of a word that the search has not reached.
const FLOOR: f32 = -14.0;
/// How sure the model must be that some letters are a whole entry, if no table has them.
const UNATTESTED_FROM: f32 = 0.5;

/// One of the ways in which the model would write a word: in either case, inflected, or late in a phrase.
struct Way<'a> {
    prefix: &'a Prefix,
    /// The chance of the word, given its first token.
    share: f32,
    is_inflected: bool,
}

pub(super) struct Evidence<'a> {
    search: &'a Search<'a>,
    /// Each word's likeliest way comes first.
    ways: BTreeMap<Word, Vec<Way<'a>>>,
    /// The words that were reached, best first.
    pub ranked: Vec<Word>,
    ranks: BTreeMap<Word, usize>,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(search: &'a Search<'a>) -> Self {
        let mut ways: BTreeMap<Word, Vec<Way<'_>>> = BTreeMap::new();
        for prefix in &search.prefixes {
            let (reading, ending) = (prefix.reading, search.ending(prefix));
            let share = prefix.onward * ending.map_or(reading.whole, |ending| ending.whole);
            let is_coined =
                reading.words().next().is_none() && ending.is_some_and(|ending| ending.entry > UNATTESTED_FROM);
            let own = if is_coined { Word::new(&prefix.text) } else { reading.word };
            for (word, is_inflected) in [(own, false), (reading.base, true)] {
                if let Some(word) = word {
                    ways.entry(word).or_default().push(Way { prefix, share, is_inflected });
                }
            }
        }
        let topicality = |way: &Way<'_>| search.mixture.topicality(way.prefix.start).exp() * way.share;
        ways.values_mut().for_each(|ways| ways.sort_by(|a, b| topicality(b).total_cmp(&topicality(a))));
        let mut ranked: Vec<(Word, f32)> =
            ways.iter().map(|(&word, ways)| (word, ways.iter().map(topicality).sum())).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let ranked: Vec<Word> = ranked.into_iter().map(|(word, _)| word).collect();
        Self { search, ways, ranks: ranked.iter().copied().zip(0..).collect(), ranked }
    }

    pub(super) fn is_capitalized(&self, word: Word) -> bool {
        self.share_of(word, is_capitalized) > 0.6
    }

    /// Whether the model, or failing that the tables, take it for the start of a longer word, as with RECOMB.
    pub(super) fn may_be_cut_short(&self, word: Word) -> bool {
        self.whole(word).is_some_and(|whole| whole < 0.5)
    }

    /// The chance that a word which was reached ends there.
    fn whole(&self, word: Word) -> Option<f32> {
        let prefix = self.ways(word).first()?.prefix;
        Some(self.search.ending(prefix).map_or(prefix.reading.whole, |ending| ending.whole))
    }

    pub(super) fn describe(&self, table: &mut Table) {
        let Search { mixture, starts, .. } = self.search;
        let log = |chance: f32| chance.max(f32::MIN_POSITIVE).ln().max(FLOOR);
        let total = |row: &Row, first: &dyn Fn(usize) -> f32| {
            log(self.ways(row.word).iter().map(|way| first(way.prefix.start) * way.share).sum())
        };
        table.set("chance", |row| total(row, &|start| mixture.chance(start)));
        for (kind, name) in Context::ALL.into_iter().zip(["chance_fixed", "chance_proposed", "chance_later"]) {
            table.set(name, |row| total(row, &|start| mixture.chance_in(kind, start)));
        }
        table.set("chance_best", |row| total(row, &|start| mixture.best_chance(start)));
        table.set("consensus", |row| total(row, &|start| mixture.consensus(start).exp()));
        table.set("topicality", |row| total(row, &|start| mixture.topicality(start).exp()));
        table.set("log_rank", |row| {
            (self.ranks.get(&row.word).map_or(self.ranked.len(), |&rank| rank) as f32 + 3.0).ln()
        });
        table.set("capitalized", |row| self.share_of(row.word, is_capitalized));
        table.set("inflected", |row| self.share_of(row.word, |way| way.is_inflected));
        table.set("later_word", |row| self.share_of(row.word, |way| way.prefix.is_later));

        let main = |row: &Row| self.ways(row.word).first();
        let ending = |row: &Row| self.search.ending(main(row)?.prefix);
        table.set("is_reached", |row| f32::from(main(row).is_some()));
        table.set("is_checked", |row| f32::from(ending(row).is_some()));
        table.set("whole", |row| self.whole(row.word).unwrap_or(0.0));
        table.set("ends_entry", |row| ending(row).map_or(0.0, |ending| ending.entry));
        table.set("onward", |row| main(row).map_or(0.0, |way| log(way.prefix.onward)));

        // Every word has a first token, which is all that is known of one that was not reached.
        let opening = |row: &Row| {
            let tokens = starts.opening(row.word.as_str()).0.iter().copied();
            let likeliest = || tokens.max_by(|&a, &b| mixture.chance(a).total_cmp(&mixture.chance(b)));
            main(row).map(|way| way.prefix.start).or_else(likeliest)
        };
        table.set("opening_chance", |row| opening(row).map_or(FLOOR, |start| log(mixture.chance(start))));
        table.set("opening_usual", |row| opening(row).map_or(FLOOR, |start| starts.all[start].usual));
        table.set("opening_lift", |row| {
            opening(row).map_or(0.0, |start| mixture.consensus(start) - starts.all[start].usual)
        });
        table.set("opening_letters", |row| starts.opening(row.word.as_str()).1 as f32 / row.word.len() as f32);

        table.set_all("log_contexts", mixture.contexts().ln());
        table.set_all("topic_surprise", mixture.surprise());
        let leaders = &self.ranked[..self.ranked.len().min(30)];
        table.set_all(
            "topic_capitals",
            leaders.iter().map(|&word| self.share_of(word, is_capitalized)).sum::<f32>() / 30.0,
        );
    }

    fn ways(&self, word: Word) -> &[Way<'a>] {
        self.ways.get(&word).map_or(&[], Vec::as_slice)
    }

    /// The share of a word's chance that comes by the ways that pass `test`.
    fn share_of(&self, word: Word, test: impl Fn(&Way<'_>) -> bool) -> f32 {
        let chance = |way: &Way<'_>| self.search.mixture.chance(way.prefix.start) * way.share;
        let ways = self.ways(word).iter();
        ways.clone().filter(|way| test(way)).map(chance).sum::<f32>()
            / ways.map(chance).sum::<f32>().max(f32::MIN_POSITIVE)
    }
}

fn is_capitalized(way: &Way<'_>) -> bool {
    way.prefix.text.starts_with(|letter: char| letter.is_ascii_uppercase())
}
