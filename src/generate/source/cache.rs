//! A model's scores, kept on disk. They depend on neither seed nor filters, so asking again needs no model.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::Wanted;
use super::local::Findings;
use crate::base::request::Request;
use crate::lexicon;

/// A key has one slot and replaces what was there, which bounds the folder at about 130 MB with no housekeeping.
const SLOTS: u16 = 1024;

pub(crate) struct Entry {
    path: PathBuf,
    key: Sha256,
}

impl Entry {
    pub(crate) fn new(cache_dir: &Path, fingerprint: &str, request: &Request) -> Self {
        let mut key = Sha256::new();
        let asked = format!("{} {:?}", request.effort, Wanted::by(request));
        // The release stands for the prompts and the recipes.
        for part in [env!("CARGO_PKG_VERSION"), lexicon::version(), fingerprint, &asked, request.topic.key()] {
            key.update(part);
            key.update([0]);
        }
        let digest = key.clone().finalize();
        let slot = u16::from_le_bytes([digest[0], digest[1]]) % SLOTS;
        Self { path: cache_dir.join("scores").join(format!("{slot:04}.bin")), key }
    }

    /// None if the slot is empty, damaged or holds another key's.
    pub(super) fn read(&self) -> Option<Findings> {
        serde_json::from_slice(&read_sealed(&self.path, &self.key).filter(|_| !is_bypassed())?).ok()
    }

    /// Whether there is any use in writing it.
    pub(super) fn is_missing(&self) -> bool {
        !is_bypassed() && read_sealed(&self.path, &self.key).is_none()
    }

    pub(super) fn write(&self, findings: &Findings) {
        write_sealed(&self.path, &self.key, &serde_json::to_vec(findings).expect("findings are plain data"));
    }
}

/// A run that records tables for fitting must always ask the model.
fn is_bypassed() -> bool {
    cfg!(feature = "lab") && std::env::var_os("WRDLER_LAB").is_some()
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
