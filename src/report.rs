//! Dresses the chosen words as a result: scores, warnings and metadata that is true of this call.

use crate::difficulty::{band, difficulty};
use crate::error::quoted;
use crate::generator::{Plan, Source};
use crate::lexicon;
use crate::request::Request;
use crate::select::Pick;
use crate::source::Origin;
use crate::store::SavedList;
use crate::word::LENGTHS;
use crate::word_list::WordList;

/// Characters of the raw output that the metadata shows.
const SNIPPET_CHARS: usize = 200;
/// How many of a selected file's skipped entries a warning names.
const MAX_NAMED: usize = 5;

pub(crate) fn word_list(picks: &[Pick], raw: &str, plan: Plan, request: &Request, seed: u64, remote: bool) -> WordList {
    let flag = |value: bool| if value { "True" } else { "False" }.to_owned();
    let from_source = |pick: &&Pick| matches!(pick.origin, Origin::Model | Origin::Space) && !pick.is_weak();
    let source = match plan.source {
        Source::Model(_) => "model",
        Source::Space => "space",
        Source::Dictionary => "dictionary",
    };
    let mut warnings = plan.warnings;
    warnings.extend(shortfall(picks, request));
    warnings.extend(filler(picks, request, &plan.source));
    warnings.extend(missed_level(picks, request));
    let metadata = [
        ("model_used", plan.model),
        ("transformers_available", flag(matches!(plan.source, Source::Model(_)))),
        ("gradio_client_available", flag(true)),
        ("use_hf_words", flag(remote)),
        ("raw_output_length", raw.chars().count().to_string()),
        ("raw_output_snippet", raw.chars().take(SNIPPET_CHARS).collect()),
        ("ai_initial_count", picks.iter().filter(from_source).count().to_string()),
        ("topic", request.topic.to_string()),
        ("dictionary_filter", flag(request.use_dictionary_filter)),
        ("new_words_saved", "0".into()),
        ("source", source.into()),
        ("seed", seed.to_string()),
        ("effort", request.effort.to_string()),
        ("model_fingerprint", plan.fingerprint),
        ("lexicon_version", lexicon::version().into()),
    ];
    WordList {
        words: picks.iter().map(|pick| pick.word).collect(),
        difficulties: picks.iter().map(|pick| (pick.word, difficulty(pick.word.as_str()))).collect(),
        relevance: picks.iter().map(|pick| (pick.word, (f64::from(pick.relevance) * 100.0).floor() / 100.0)).collect(),
        weak: picks.iter().filter(|pick| pick.is_weak()).map(|pick| pick.word).collect(),
        warnings,
        metadata: metadata.into_iter().map(|(key, value)| (key.to_owned(), value)).collect(),
    }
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
    let counts = LENGTHS.map(|length| picks.iter().filter(|pick| pick.word.len() == length).count());
    let [four, five, six] = counts;
    let wanted = request.words_per_length;
    counts.iter().any(|&count| count < wanted).then(|| {
        format!(
            "The filters left too few words: {four}, {five} and {six} of 4, 5 and 6 letters, not {wanted} of each. \
             Exclude fewer words, or add some with include or selected_file."
        )
    })
}

fn filler(picks: &[Pick], request: &Request, source: &Source) -> Option<String> {
    let weak = picks.iter().filter(|pick| pick.is_weak()).count();
    if 2 * weak > picks.len() {
        let model = if *source == Source::Dictionary { "use a model, " } else { "" };
        return Some(format!(
            "Few words fit {}: {weak} of the {} are only filler, and are marked weak. Check the spelling, {model}\
             broaden the topic, ask for fewer words, or add your own with include.",
            quoted(request.topic.as_str()),
            picks.len()
        ));
    }
    let filled = picks.iter().filter(|pick| pick.origin == Origin::Dictionary).count();
    (*source == Source::Space && filled > 0)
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
