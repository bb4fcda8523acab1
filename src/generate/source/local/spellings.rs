//! The tokens of each lexicon word, in the ways that a model may write it.

use rayon::prelude::*;

use super::prompts::title_case;
use crate::base::error::Result;
use crate::lexicon;
use crate::llm::{Token, Vocabulary};

/// Words tokenized in one call, which is several times quicker than a call for each.
const BATCH: usize = 256;

/// A word in lowercase, capitalized and in the plural, each after a space.
pub(crate) type Spellings = [Vec<Token>; 3];

pub(crate) fn of_lexicon(vocabulary: &Vocabulary) -> Result<Vec<Spellings>> {
    let batches = lexicon::entries().par_chunks(BATCH).map(|entries| {
        let words = entries.iter().map(|entry| entry.word.as_str().to_ascii_lowercase());
        let texts: Vec<String> = words.flat_map(|word| [word.clone(), title_case(&word), plural(&word)]).collect();
        let tokens = vocabulary.encode_words(&texts)?;
        Ok(tokens.as_chunks().0.to_vec())
    });
    Ok(batches.collect::<Result<Vec<_>>>()?.concat())
}

/// The regular plural. Where that is no word, the model gives it no probability, so it does no harm.
fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x', 'z']) || word.ends_with("ch") || word.ends_with("sh") => format!("{word}es"),
        _ => format!("{word}s"),
    }
}
