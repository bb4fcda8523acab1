//! From scored candidates to a balanced list. Every source goes through here.

mod filter;
mod include;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) use self::filter::Filter;
pub(crate) use self::include::included;
use crate::base::request::{Level, Request};
use crate::base::word::Word;
use crate::generate::ranking::{WEAK_BELOW, sigmoid};
use crate::generate::source::{Candidate, Origin, Wanted};
use crate::lexicon::clues::respell_for;
use crate::lexicon::difficulty::{band, difficulty};

/// What a wrong word costs a list, where a word that plainly belongs adds 1.
const COST_OF_WRONG: f32 = 0.5;
/// The most by which a seed moves a word's log-odds, and then its merit: for quotas by length, and for a count of the very
/// best. Without the second, a topic whose words are all either sure or hopeless would give every seed one list.
const SEED_SWAY: (f32, f32) = (0.5, 0.06);
const SEED_SWAY_OF_COUNT: (f32, f32) = (0.2, 0.0);
/// What a word's merit loses for being outside the level's band: at once, for each unit of difficulty, and at the most.
/// The cap keeps a plainly relevant word of the wrong level ahead of an unrelated word of the right one.
const LEVEL_STEP: f32 = 0.3;
const LEVEL_SLOPE: f32 = 3.0;
const MAX_LEVEL_PENALTY: f32 = 0.75;

/// A word of an earlier tier always comes before one of a later tier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Included,
    /// On topic and of the right level, whether the Space wrote it or not.
    FromSpace,
    Fitting,
    /// On topic but of another level, where a `selected_file` waits to fill the shortfall.
    OffLevel,
    Selected,
    Rest,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Pick {
    /// In the request's spelling.
    pub word: Word,
    /// As its source spelled it.
    proposed: Word,
    pub relevance: f32,
    pub origin: Origin,
    tier: Tier,
    /// Relevance, less the cost of being wrong and of missing the level.
    merit: f32,
    /// The same, after the seed has had its say.
    luck: f32,
}

impl Pick {
    pub(crate) fn is_weak(&self) -> bool {
        self.relevance < WEAK_BELOW
    }
}

pub(crate) struct Selection {
    /// The quotas in turn, best first in each.
    pub picks: Vec<Pick>,
    /// As many again of the next best.
    pub spares: Vec<Pick>,
}

/// How many words each quota holds.
pub(crate) fn quota(request: &Request) -> usize {
    request.count.unwrap_or(request.words_per_length)
}

/// Fills each quota with the best words that `filter` admits, one of each family, after those that are `included`.
pub(crate) fn select<'a>(
    candidates: impl Iterator<Item = &'a Candidate>,
    included: &[Word],
    filter: &Filter<'_>,
    seed: u64,
) -> Selection {
    let (request, wanted) = (filter.request, Wanted::by(filter.request));
    // The topic shifts the draw, so that one seed does not favor the same words in every list of a batch.
    let seed = xxh3_64_with_seed(request.topic.key().as_bytes(), seed);
    let mut ranked: Vec<Pick> = candidates.filter_map(|candidate| rank(candidate, filter, seed)).collect();
    ranked.sort_by(|a, b| a.tier.cmp(&b.tier).then(b.luck.total_cmp(&a.luck)));
    let own = |&word| Pick {
        word,
        proposed: word,
        relevance: 1.0,
        origin: Origin::Caller,
        tier: Tier::Included,
        merit: 1.0,
        luck: 1.0,
    };
    let ranked: Vec<Pick> = included.iter().map(own).chain(ranked).collect();

    let mut families = HashSet::new();
    let mut fill = || {
        let mut columns = vec![Vec::new(); wanted.quotas()];
        for &pick in &ranked {
            let column = wanted.quota_of_length(pick.word.len()).map(|place| &mut columns[place]);
            if let Some(column) = column.filter(|column| column.len() < quota(request))
                && (pick.tier == Tier::Included
                    || filter.admits(pick.proposed) && (pick.word == pick.proposed || !filter.excludes(pick.word)))
                && families.insert(filter::family(pick.proposed))
            {
                column.push(pick);
            }
        }
        for column in &mut columns {
            column.sort_by(|a, b| a.tier.cmp(&b.tier).then(b.merit.total_cmp(&a.merit)));
        }
        columns.concat()
    };
    Selection { picks: fill(), spares: fill() }
}

fn rank(candidate: &Candidate, filter: &Filter<'_>, seed: u64) -> Option<Pick> {
    let (&Candidate { word, log_odds, wrong, origin, is_name, may_fill }, request) = (candidate, filter.request);
    let relevance = sigmoid(log_odds);
    let (fits, is_selected) = (relevance >= WEAK_BELOW, filter.selected.contains(&word));
    let may_fill = may_fill && !is_name && filter.care.allows_filler();
    if !is_selected && (!fits && !may_fill || is_name && !request.proper_nouns) {
        return None;
    }
    let penalty = level_penalty(word, request.level);
    let tier = match (fits, penalty == 0.0) {
        (true, true) if origin == Origin::Space => Tier::FromSpace,
        (true, true) => Tier::Fitting,
        (true, false) if !filter.selected.is_empty() => Tier::OffLevel,
        _ if is_selected => Tier::Selected,
        _ => Tier::Rest,
    };
    // Drawn for each word by itself, so that leaving one word out changes the luck of no other.
    let draw = xxh3_64_with_seed(word.as_str().as_bytes(), seed) as i32 as f32 / i32::MAX as f32;
    let (sway, nudge) = if request.count.is_some() { SEED_SWAY_OF_COUNT } else { SEED_SWAY };
    let cost = COST_OF_WRONG * wrong + penalty;
    let (merit, luck) = (relevance - cost, sigmoid(log_odds + sway * draw) + nudge * draw - cost);
    Some(Pick {
        word: respell_for(&request.topic, word, request.spelling),
        proposed: word,
        relevance,
        origin,
        tier,
        merit,
        luck,
    })
}

fn level_penalty(word: Word, level: Level) -> f32 {
    if level == Level::Any {
        return 0.0;
    }
    let (band, difficulty) = (band(level), difficulty(word.as_str()));
    let outside = (difficulty - difficulty.clamp(*band.start(), *band.end())).abs() as f32;
    if outside > 0.0 { (LEVEL_STEP + LEVEL_SLOPE * outside).min(MAX_LEVEL_PENALTY) } else { 0.0 }
}
