//! From scored candidates to a balanced list. Every source goes through here.

mod filter;
#[cfg(test)]
mod tests;
mod variety;

use std::collections::HashSet;

pub(crate) use self::filter::Filter;
use crate::base::request::{Level, Request};
use crate::base::word::{GAME_LENGTHS, Word};
use crate::generate::source::{Candidate, Origin};
use crate::lexicon;
use crate::lexicon::difficulty::{band, difficulty};

/// A word less likely than this to be on topic is only filler.
const WEAK_BELOW: f32 = 0.6;
/// A name must be at least this likely to be on topic. It is never filler.
const NAME_FROM: f32 = 0.75;
/// What a word's merit loses for being outside the level's band: at once, for each unit of difficulty, and at the most.
/// The cap keeps a plainly relevant word of the wrong level ahead of an unrelated word of the right one.
const LEVEL_STEP: f32 = 0.3;
const LEVEL_SLOPE: f32 = 3.0;
const MAX_LEVEL_PENALTY: f32 = 0.75;

/// A word of an earlier tier always comes before one of a later tier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Included,
    /// Written by the Space or, where a `selected_file` waits to fill the shortfall, on topic.
    Leading,
    Selected,
    Rest,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Pick {
    pub word: Word,
    pub relevance: f32,
    pub origin: Origin,
    tier: Tier,
    /// Relevance, less a penalty for missing the level.
    merit: f32,
}

impl Pick {
    pub(crate) fn is_weak(&self) -> bool {
        self.relevance < WEAK_BELOW
    }
}

/// Up to `words_per_length` words of each length: the 4-letter words, then the 5, then the 6, best first.
pub(crate) fn select(
    candidates: &[Candidate],
    included: &[Word],
    filter: &Filter,
    request: &Request,
    seed: u64,
) -> Vec<Pick> {
    let mut ranked: Vec<Pick> = candidates.iter().filter_map(|candidate| rank(candidate, filter, request)).collect();
    ranked.sort_unstable_by(|a, b| a.tier.cmp(&b.tier).then(b.merit.total_cmp(&a.merit)).then(a.word.cmp(&b.word)));
    let included = included.iter().map(|&word| Pick {
        word,
        relevance: 1.0,
        origin: Origin::Caller,
        tier: Tier::Included,
        merit: 1.0,
    });

    // Twice the quota leaves the seed enough runners-up to choose from.
    let depth = 2 * request.words_per_length;
    let mut columns = GAME_LENGTHS.map(|_| Vec::new());
    let mut families = HashSet::new();
    for pick in included.chain(ranked) {
        let column = &mut columns[pick.word.len() - GAME_LENGTHS[0]];
        if column.len() < depth
            && (pick.tier == Tier::Included || filter.admits(pick.word))
            && families.insert(lexicon::family(pick.word.as_str()))
        {
            column.push(pick);
        }
    }
    variety::choose(columns, request.words_per_length, &request.topic, seed)
}

fn rank(candidate: &Candidate, filter: &Filter, request: &Request) -> Option<Pick> {
    let &Candidate { word, origin, is_name, .. } = candidate;
    let relevance = candidate.relevance();
    let tier = match origin {
        Origin::Space => Tier::Leading,
        _ if filter.selected.is_empty() => Tier::Rest,
        _ if relevance >= WEAK_BELOW => Tier::Leading,
        _ if filter.selected.contains(&word) => Tier::Selected,
        _ => Tier::Rest,
    };
    if is_name && (relevance < NAME_FROM || !request.proper_nouns) && !filter.selected.contains(&word) {
        return None;
    }
    Some(Pick { word, relevance, origin, tier, merit: relevance - level_penalty(word, request.level) })
}

fn level_penalty(word: Word, level: Level) -> f32 {
    if level == Level::Any {
        return 0.0;
    }
    let (band, difficulty) = (band(level), difficulty(word.as_str()));
    let outside = (difficulty - difficulty.clamp(*band.start(), *band.end())).abs() as f32;
    if outside > 0.0 { (LEVEL_STEP + LEVEL_SLOPE * outside).min(MAX_LEVEL_PENALTY) } else { 0.0 }
}
