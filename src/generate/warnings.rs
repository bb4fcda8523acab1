//! What the user should know about a finished list.

use super::plan::Choice;
use super::select::{Pick, quota};
use super::source::{Origin, Wanted};
use crate::base::error::quoted;
use crate::base::request::Request;
use crate::lexicon::care::Care;
use crate::lexicon::difficulty::{band, difficulty};
use crate::lexicon::spelling::american;
use crate::lists::SavedList;

/// How many of a selected file's skipped entries a warning names.
const MAX_NAMED: usize = 5;

pub(super) fn about(picks: &[Pick], request: &Request, care: &Care, source: &Choice) -> impl Iterator<Item = String> {
    [shortfall(picks, request, care), filler(picks, request, source), missed_level(picks, request)]
        .into_iter()
        .flatten()
}

pub(crate) fn skipped_entries(list: &SavedList) -> Option<String> {
    let named = list.skipped.iter().take(MAX_NAMED).map(|entry| format!("{} ({})", quoted(&entry.text), entry.reason));
    let more = if list.skipped.len() > MAX_NAMED { ", ..." } else { "" };
    (!list.skipped.is_empty()).then(|| {
        let named = named.collect::<Vec<_>>().join(", ");
        format!("Skipped some of the entries in selected_file: {named}{more}.")
    })
}

fn shortfall(picks: &[Pick], request: &Request, care: &Care) -> Option<String> {
    let quota = quota(request);
    if picks.len() == quota * Wanted::by(request).quotas() {
        return None;
    }
    let counts = if request.count.is_some() {
        format!("{}, not {quota}", picks.len())
    } else {
        let lengths = || request.wanted_lengths().iter();
        let counts = lengths().map(|length| picks.iter().filter(|pick| pick.word.len() == length).count());
        format!("{} of {} letters, not {quota} of each", in_prose(counts), in_prose(lengths()))
    };
    Some(if care.allows_filler() {
        format!(
            "The filters left too few words: {counts}. Exclude fewer words, or add some with include or selected_file."
        )
    } else {
        format!(
            "This topic is about people, a faith or a condition, where a stray word can hurt, so the list has no filler \
             and is short: {counts}. Add your own with include, or ask for other lengths."
        )
    })
}

/// As in "4, 5 and 6".
fn in_prose(numbers: impl Iterator<Item = usize>) -> String {
    let list = numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(", ");
    list.rsplit_once(", ").map_or(list.clone(), |(most, last)| format!("{most} and {last}"))
}

fn filler(picks: &[Pick], request: &Request, source: &Choice) -> Option<String> {
    let weak = picks.iter().filter(|pick| pick.is_weak()).count();
    if 2 * weak > picks.len() {
        let model = if *source == Choice::Dictionary { "use a model, " } else { "" };
        return Some(format!(
            "Few words fit {}: {weak} of the {} are only filler, and are marked weak. Check the spelling, {model}\
             broaden the topic, ask for fewer words, or add your own with include.",
            quoted(request.topic.as_str()),
            picks.len()
        ));
    }
    let filled = picks.iter().filter(|pick| pick.origin == Origin::Dictionary).count();
    (*source == Choice::Space && filled > 0)
        .then(|| format!("The Space gave too few usable words, so {filled} were filled in from the dictionary."))
}

fn missed_level(picks: &[Pick], request: &Request) -> Option<String> {
    let band = band(request.level);
    let chosen = picks.iter().filter(|pick| pick.origin != Origin::Caller);
    let outside = chosen.filter(|pick| !band.contains(&difficulty(american(pick.word).as_str()))).count();
    (outside > 0).then(|| {
        format!(
            "The topic has too few {} words: {outside} of the {} {} of another level. Ask for fewer words to keep closer to it.",
            request.level,
            picks.len(),
            if outside == 1 { "is" } else { "are" }
        )
    })
}
