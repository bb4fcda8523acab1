//! What the user should know about a finished list.

use super::plan::Choice;
use super::select::Pick;
use super::source::Origin;
use crate::base::error::quoted;
use crate::base::request::Request;
use crate::base::word::GAME_LENGTHS;
use crate::lexicon::difficulty::{band, difficulty};
use crate::lists::SavedList;

/// How many of a selected file's skipped entries a warning names.
const MAX_NAMED: usize = 5;

pub(super) fn about(picks: &[Pick], request: &Request, source: &Choice) -> impl Iterator<Item = String> {
    [shortfall(picks, request), filler(picks, request, source), missed_level(picks, request)].into_iter().flatten()
}

pub(crate) fn skipped_entries(list: &SavedList) -> Option<String> {
    let named = list.skipped.iter().take(MAX_NAMED).map(|entry| format!("{} ({})", quoted(&entry.text), entry.reason));
    let more = if list.skipped.len() > MAX_NAMED { ", ..." } else { "" };
    (!list.skipped.is_empty()).then(|| {
        let named = named.collect::<Vec<_>>().join(", ");
        format!("Skipped {} of the entries in selected_file: {named}{more}.", list.skipped.len())
    })
}

fn shortfall(picks: &[Pick], request: &Request) -> Option<String> {
    let counts = GAME_LENGTHS.map(|length| picks.iter().filter(|pick| pick.word.len() == length).count());
    let [four, five, six] = counts;
    let wanted = request.words_per_length;
    counts.iter().any(|&count| count < wanted).then(|| {
        format!(
            "The filters left too few words: {four}, {five} and {six} of 4, 5 and 6 letters, not {wanted} of each. \
             Exclude fewer words, or add some with include or selected_file."
        )
    })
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
    let outside = picks.iter().filter(|pick| !band.contains(&difficulty(pick.word.as_str()))).count();
    (2 * outside > picks.len()).then(|| {
        format!(
            "The topic has few {} words: {outside} of the {} are of another level. Ask for fewer words to keep closer to it.",
            request.level,
            picks.len()
        )
    })
}
