//! What a model computes before it has heard the topic. It takes seconds, so it is kept beside the prepared weights.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::prompts;
use crate::base::error::Result;
use crate::generate::source::cache::{read_sealed_floats, write_sealed};
use crate::llm::{Memory, Model};

pub(super) struct Primer {
    /// The prompts' openings, already run.
    pub memory: Memory,
    /// Each token's mean log-probability of starting a list, over unlike topics.
    pub background: Vec<f32>,
}

impl Primer {
    pub(super) fn obtain(model: &Model, prepared: &Path) -> Result<Self> {
        let openings = prompts::openings(&model.vocabulary)?;
        let facet = prompts::facet(&model.vocabulary, prompts::FACETS[0])?;
        let list = |topic| Ok([prompts::list(&model.vocabulary, topic)?, facet.clone()].concat());
        let lists = prompts::BACKGROUND_TOPICS.split(", ").map(list).collect::<Result<Vec<_>>>()?;
        let path = prepared.with_extension("primer");
        let key = Sha256::new().chain_update(format!("{} {openings:?} {lists:?}", std::env::consts::ARCH));

        let mut tree = model.decoder.tree();
        for opening in &openings {
            tree.push_path(None, opening);
        }
        let stored = read_sealed_floats(&path, &key);
        if let Some((background, states)) =
            stored.as_ref().and_then(|values| values.split_at_checked(model.vocabulary.len()))
            && tree.restore(states)
        {
            return Ok(Self { memory: tree.into_memory(), background: background.to_vec() });
        }

        tree.run()?;
        let primed = tree.len();
        let ends: Vec<_> = lists.iter().filter_map(|list| tree.push_path(None, list).pop()).collect();
        let predictions = tree.predict(&ends)?;
        let mean =
            |token: usize| predictions.iter().map(|prediction| prediction[token]).sum::<f32>() / ends.len() as f32;
        let background: Vec<f32> = (0..model.vocabulary.len()).map(mean).collect();
        tree.truncate(primed);
        write_sealed(&path, &key, bytemuck::cast_slice(&[&background[..], &tree.dump()].concat()));
        Ok(Self { memory: tree.into_memory(), background })
    }
}
