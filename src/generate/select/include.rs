//! The caller's own words: which go into the list, and what to say of the others.

use super::filter::{Filter, family};
use super::quota;
use crate::base::error::quoted;
use crate::base::word::Word;
use crate::generate::source::Wanted;
use crate::lexicon::spelling::american;
use crate::lexicon::{self, attested};

/// How many entries a warning names.
const MAX_NAMED: usize = 100;

/// The words of `include` that go into the list, in the caller's order, and warnings on `include` and `exclude`.
pub(crate) fn included(filter: &Filter<'_>) -> (Vec<Word>, Vec<String>) {
    let (request, wanted) = (filter.request, Wanted::by(filter.request));
    let mut accepted: Vec<(Word, String)> = Vec::new();
    let mut refused = Vec::new();
    for entry in entries(&request.include) {
        let quota_of = |word: Word| wanted.quota_of_length(word.len());
        let Some(word) = Word::new(entry).filter(|&word| quota_of(word).is_some()) else {
            let lengths = request.wanted_lengths().to_string().replace('-', " to ").replace(',', " or ");
            refused.push(format!("{} (not {lengths} letters, A to Z)", quoted(entry)));
            continue;
        };
        let family = family(word);
        let relative = accepted.iter().find(|(_, other)| *other == family).map(|&(other, _)| other);
        let is_full =
            accepted.iter().filter(|&&(other, _)| quota_of(other) == quota_of(word)).count() == quota(request);
        let reason = match relative {
            Some(other) if other == word => continue,
            _ if !filter.safety.allows(word.as_str()) => format!("blocked for the {} audience", request.audience),
            _ if !filter.care.allows(american(word)) => "hurtful or out of place beside this topic".to_owned(),
            _ if filter.excludes(word) => "excluded, saved or already used".to_owned(),
            Some(other) => format!("a form of {other}"),
            None if is_full && request.count.is_some() => "the list is full".to_owned(),
            None if is_full => format!("the {}-letter words are full", word.len()),
            None => {
                accepted.push((word, family));
                continue;
            }
        };
        refused.push(format!("{word} ({reason})"));
    }

    let words: Vec<Word> = accepted.into_iter().map(|(word, _)| word).collect();
    let unknown =
        words.iter().filter(|&&word| !is_known(word) && !filter.selected.contains(&word)).map(Word::to_string);
    let unread = entries(&request.exclude).filter(|entry| Word::new(entry).is_none()).map(quoted);
    let warnings = [
        naming("Left out of include", refused),
        naming(
            "Check the spelling of these words of include, which were kept but are in no dictionary of ours",
            unknown.collect(),
        ),
        naming(
            "These entries of exclude had no effect, as they are not single words of 3 to 15 letters, A to Z",
            unread.collect(),
        ),
    ];
    (words, warnings.into_iter().flatten().collect())
}

fn entries(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty())
}

fn is_known(word: Word) -> bool {
    attested::find(american(word)).is_some() || lexicon::base_form(word.as_str()).is_some()
}

fn naming(lead: &str, mut items: Vec<String>) -> Option<String> {
    if items.len() > MAX_NAMED {
        let more = items.drain(MAX_NAMED..).count();
        items.push(format!("and {more} more"));
    }
    (!items.is_empty()).then(|| format!("{lead}: {}.", items.join(", ")))
}
