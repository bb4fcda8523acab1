//! Inflections, spellings and derivations. Words here are uppercase, of any length.

use super::english::{Facts, facts};

/// A shorter stem is an accident of spelling: THING is no form of TH.
const MIN_STEM: usize = 3;

/// The base of a plural, -ED, -ING or comparative form, or the American spelling of a British one.
/// WAVES and WAVED give WAVE, and MICE gives MOUSE; WAVE, CHAOS and the plural of an unknown word give `None`.
pub(crate) fn base_form(word: &str) -> Option<String> {
    if let Some(known) = facts(word) {
        return known.base().map(str::to_owned);
    }
    stems(word).into_iter().find_map(|stem| Some(facts(&stem)?.base().map_or(stem, str::to_owned)))
}

/// Equal for two forms of one word (BAKE, BAKER, BAKED; RAIN, RAINY), but not for look-alikes (CORN, CORNER).
pub(crate) fn family(word: &str) -> String {
    let base = base_form(word).unwrap_or_else(|| without_unknown_plural(word).to_owned());
    facts(&base).and_then(Facts::root).map_or(base, str::to_owned)
}

/// An unknown word in -S is most likely a plural, as in the topic "Minecraft Endermites".
fn without_unknown_plural(word: &str) -> &str {
    word.strip_suffix('S').filter(|stem| !stem.ends_with('S') && facts(word).is_none()).unwrap_or(word)
}

/// The words, real or not, that this could be the -S, -ED or -ING form of.
///
/// `stems` in tools/lexicon/forms.py must give the same set: it decides which inflections need a row of their own.
pub(crate) fn stems(word: &str) -> Vec<String> {
    let mut stems = [before(word, "ED"), before(word, "ING")].concat();
    stems.extend(word.strip_suffix('S').filter(|stem| !stem.ends_with('S')).map(str::to_owned));
    let takes_es = |stem: &&str| ["S", "X", "Z", "O", "CH", "SH"].iter().any(|end| stem.ends_with(end));
    stems.extend(word.strip_suffix("ES").filter(takes_es).map(str::to_owned));
    stems.extend(word.strip_suffix("IES").map(|stem| format!("{stem}Y")));
    stems.retain(|stem| stem.len() >= MIN_STEM);
    stems
}

/// Each way to spell what comes before an ending: HOP or HOPE in HOPED, RUN in RUNNER, DRY in DRIED.
pub(crate) fn before(word: &str, ending: &str) -> Vec<String> {
    let Some(stem) = word.strip_suffix(ending) else { return Vec::new() };
    let mut spellings = vec![stem.to_owned(), format!("{stem}E")];
    spellings.extend(stem.strip_suffix('I').map(|start| format!("{start}Y")));
    if let [.., previous, last @ b'A'..=b'Z'] = stem.as_bytes()
        && previous == last
    {
        spellings.push(stem[..stem.len() - 1].to_owned());
    }
    spellings
}
