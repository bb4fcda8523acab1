//! A model's dimensions and tensors.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};

/// No dimension of a real model comes near this. It keeps a damaged header from overflowing sizes.
const MAX_DIMENSION: usize = 1 << 20;
const MAX_LAYERS: usize = 512;
/// SmolLM3 skips the rotary embedding in one of this many layers. A GGUF does not say so, and a config need not.
pub(super) const UNROTATED_INTERVAL: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Architecture {
    Llama,
    /// Llama, with some layers that skip the rotary embedding.
    SmolLm3,
    /// Stores q, k and v as one tensor, and gate and up as another.
    Phi3,
}

impl Architecture {
    pub(super) fn named(name: &str) -> Result<Self> {
        match name {
            "llama" => Ok(Self::Llama),
            "smollm3" => Ok(Self::SmolLm3),
            "phi3" => Ok(Self::Phi3),
            _ => Err(unsupported(format!("the architecture {name:?} (llama, smollm3 and phi3 are supported)"))),
        }
    }
}

pub(super) fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::Model(format!("unsupported model: it uses {what}"))
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Shape {
    pub vocabulary: usize,
    pub hidden: usize,
    pub feed_forward: usize,
    pub layers: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub norm_epsilon: f32,
    /// Radians per position for each rotary pair, with any rope scaling applied.
    pub frequencies: Vec<f32>,
    /// The layers that skip the rotary embedding.
    #[serde(default)]
    pub unrotated: Vec<usize>,
    /// Whether the embedding doubles as the output head.
    pub tied: bool,
}

impl Shape {
    pub(super) fn head_size(&self) -> usize {
        self.hidden / self.heads
    }

    pub(super) fn kv_width(&self) -> usize {
        self.kv_heads * self.head_size()
    }

    pub(super) fn validate(&self) -> Result<()> {
        let sizes = [self.vocabulary, self.hidden, self.feed_forward, self.layers, self.heads, self.kv_heads];
        let sound = sizes.iter().all(|size| (1..=MAX_DIMENSION).contains(size))
            && self.layers <= MAX_LAYERS
            && self.hidden.is_multiple_of(2 * self.heads)
            && self.heads.is_multiple_of(self.kv_heads);
        if sound {
            return Ok(());
        }
        Err(Error::Model(format!(
            "the model's dimensions are impossible (vocabulary, hidden, feed-forward, layers, heads, kv heads: {sizes:?})"
        )))
    }

    /// Validates the dimensions, then fills in unscaled rotary frequencies.
    pub(super) fn with_rope(mut self, theta: f32) -> Result<Self> {
        self.validate()?;
        let size = self.head_size();
        self.frequencies =
            (0..size / 2).map(|pair| 1.0 / f64::from(theta).powf(2.0 * pair as f64 / size as f64) as f32).collect();
        Ok(self)
    }

    /// The last of every `interval` layers.
    pub(super) fn every(&self, interval: usize) -> Vec<usize> {
        (0..self.layers).filter(|layer| (layer + 1).is_multiple_of(interval)).collect()
    }

    /// The tensor that predicts tokens.
    pub(super) fn head(&self) -> Part {
        if self.tied { Part::Embedding } else { Part::Head }
    }

    /// Every tensor, in the order that a prepared file holds them.
    pub(super) fn parts(&self) -> Vec<Part> {
        use Role::*;
        let layer = |index| {
            [AttentionNorm, Query, Key, Value, Output, FeedForwardNorm, Gate, Up, Down]
                .map(|role| Part::Layer(index, role))
        };
        let ends = [Part::Embedding, Part::FinalNorm].into_iter().chain((!self.tied).then_some(Part::Head));
        ends.chain((0..self.layers).flat_map(layer)).collect()
    }

    /// Rows and width.
    pub(super) fn dimensions(&self, part: Part) -> (usize, usize) {
        match part {
            Part::Embedding | Part::Head => (self.vocabulary, self.hidden),
            Part::FinalNorm | Part::Layer(_, Role::AttentionNorm | Role::FeedForwardNorm) => (1, self.hidden),
            Part::Layer(_, Role::Query | Role::Output) => (self.hidden, self.hidden),
            Part::Layer(_, Role::Key | Role::Value) => (self.kv_width(), self.hidden),
            Part::Layer(_, Role::Gate | Role::Up) => (self.feed_forward, self.hidden),
            Part::Layer(_, Role::Down) => (self.hidden, self.feed_forward),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Embedding,
    FinalNorm,
    Head,
    Layer(usize, Role),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    AttentionNorm,
    Query,
    Key,
    Value,
    Output,
    FeedForwardNorm,
    Gate,
    Up,
    Down,
}

impl Part {
    pub(super) fn is_norm(self) -> bool {
        matches!(self, Self::FinalNorm | Self::Layer(_, Role::AttentionNorm | Role::FeedForwardNorm))
    }
}
