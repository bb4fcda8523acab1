//! A model's scores, kept on disk. They depend on neither seed nor filters, so asking again needs no model.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::ranker::Ranker;
use super::{Candidate, Origin, Scores};
use crate::base::request::Effort;
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon;

/// A key has one slot and replaces what was there, which bounds the folder at about 130 MB with no housekeeping.
const SLOTS: u16 = 4096;

pub(crate) struct Entry {
    path: PathBuf,
    key: Sha256,
}

impl Entry {
    pub(crate) fn new(cache_dir: &Path, fingerprint: &str, topic: &Topic, effort: Effort) -> Self {
        let mut key = Sha256::new();
        // Any change to the prompts or passes goes with a refitted ranker, so its weights stand for the whole recipe.
        let build = [env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, lexicon::version()];
        let recipe = [Ranker::Model.weights(), Ranker::Probe.weights()];
        for part in build.into_iter().chain(recipe).chain([fingerprint, &effort.to_string(), topic.key()]) {
            key.update(part);
            key.update([0]);
        }
        let digest = key.clone().finalize();
        let slot = u16::from_le_bytes([digest[0], digest[1]]) % SLOTS;
        Self { path: cache_dir.join("scores").join(format!("{slot:04}.bin")), key }
    }

    /// The scores, unless the slot is empty, damaged or holds another key's.
    pub(crate) fn read(&self) -> Option<Scores> {
        let body = read_sealed(&self.path, &self.key)?;
        let (lexicon_part, rest) = body.split_at_checked(lexicon::entries().len() * size_of::<f32>())?;
        let log_odds = lexicon_part.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let (raw, others): (String, Vec<(Word, f32, bool)>) = serde_json::from_slice(rest).ok()?;
        let mut scores = Scores::of_lexicon(log_odds, Origin::Model, raw);
        scores.candidates.extend(others.into_iter().map(|(word, log_odds, is_name)| Candidate {
            word,
            log_odds,
            origin: Origin::Model,
            is_name,
            wrong: 0.0,
            may_fill: false,
        }));
        Some(scores)
    }

    pub(crate) fn write(&self, scores: &Scores) {
        let (in_lexicon, others) = scores.candidates.split_at(lexicon::entries().len());
        let others: Vec<_> = others.iter().map(|other| (other.word, other.log_odds, other.is_name)).collect();
        let mut body: Vec<u8> = in_lexicon.iter().flat_map(|candidate| candidate.log_odds.to_le_bytes()).collect();
        body.extend(serde_json::json!([scores.raw, others]).to_string().bytes());
        write_sealed(&self.path, &self.key, &body);
    }
}

/// The contents of a file that [`write_sealed`] wrote whole, and under the same key.
fn read_sealed(path: &Path, key: &Sha256) -> Option<Vec<u8>> {
    let mut body = std::fs::read(path).ok()?;
    let seal = body.split_off(body.len().checked_sub(Sha256::output_size())?);
    (key.clone().chain_update(&body).finalize()[..] == seal).then_some(body)
}

/// The same, for a file of numbers in this machine's byte order.
pub(super) fn read_sealed_floats(path: &Path, key: &Sha256) -> Option<Vec<f32>> {
    Some(read_sealed(path, key)?.as_chunks().0.iter().map(|&four| f32::from_ne_bytes(four)).collect())
}

/// Ends the file with a hash of key and contents. A torn or interleaved write is then a miss, so it needs no lock.
pub(super) fn write_sealed(path: &Path, key: &Sha256, body: &[u8]) {
    let seal = key.clone().chain_update(body).finalize();
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    if let Err(cause) = folder.and_then(|()| std::fs::write(path, [body, &seal].concat())) {
        tracing::warn!("cannot write the cache file {}, so its work will be done again: {cause}", path.display());
    }
}
