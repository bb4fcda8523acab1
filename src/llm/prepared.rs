//! The prepared file: a model's quantized tensors, tokenizer and template, ready to be mapped.
//!
//! The tensors come first, in the order of [`Shape::parts`], then the tokenizer's JSON, the [`Index`] as JSON, the
//! index's length in 8 little-endian bytes, and [`MAGIC`]. With the index last, the file is written in one pass and a
//! cut-off one is never taken for whole.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::decoder::Token;
use super::matrix::Matrix;
use super::quant::Quant;
use super::shape::{Part, Shape};
use crate::base::error::{Error, Result};

const MAGIC: &[u8; 8] = b"WRDLERv2";
/// That of 0.2.0, whose files we still read. It would misread a head with skipped tokens.
const FIRST_MAGIC: &[u8; 8] = b"WRDLERv1";
const ALIGNMENT: usize = 64;

#[derive(Serialize, Deserialize)]
struct Index {
    shape: Shape,
    template: String,
    /// For each part; `None` is a norm's plain f32.
    types: Vec<Option<Quant>>,
    /// The tokens whose rows come last in the head, in order.
    #[serde(default)]
    skipped: Vec<Token>,
}

pub(super) struct Writer<W> {
    out: W,
    types: Vec<Option<Quant>>,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(out: W) -> Self {
        Self { out, types: Vec::new() }
    }

    pub(super) fn push(&mut self, quant: Option<Quant>, bytes: &[u8]) -> io::Result<()> {
        self.types.push(quant);
        self.out.write_all(bytes)?;
        self.out.write_all(&[0; ALIGNMENT][..bytes.len().next_multiple_of(ALIGNMENT) - bytes.len()])
    }

    pub(super) fn finish(
        mut self,
        shape: Shape,
        tokenizer: &str,
        template: String,
        skipped: Vec<Token>,
    ) -> io::Result<()> {
        let index = serde_json::to_vec(&Index { shape, template, types: self.types, skipped })?;
        for bytes in [tokenizer.as_bytes(), &index, &(index.len() as u64).to_le_bytes(), MAGIC] {
            self.out.write_all(bytes)?;
        }
        self.out.flush()
    }
}

/// An open file, and when it was last written. Its mapping shows any later write at once.
pub(super) struct Stamp {
    file: File,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn new(file: File) -> Self {
        Self { modified: Self::modified(&file), file }
    }

    fn modified(file: &File) -> Option<SystemTime> {
        file.metadata().and_then(|metadata| metadata.modified()).ok()
    }

    pub(super) fn must_hold(&self) -> Result<()> {
        if Self::modified(&self.file) == self.modified {
            return Ok(());
        }
        Err(Error::Model("the prepared weights were changed while in use".into()))
    }
}

pub(super) struct Prepared {
    pub shape: Shape,
    pub template: String,
    pub skipped: Vec<Token>,
    pub stamp: Arc<Stamp>,
    file: Arc<Mmap>,
    tensors: HashMap<Part, (Option<Quant>, Range<usize>)>,
    tokenizer: Range<usize>,
}

impl Prepared {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let (mapped, file) = super::map(path)?;
        Self::parse(mapped, Stamp::new(file))
            .ok_or_else(|| super::damaged("the file is cut short, or its index is unreadable"))
    }

    fn parse(file: Mmap, stamp: Stamp) -> Option<Self> {
        let (rest, length) = file.strip_suffix(MAGIC).or(file.strip_suffix(FIRST_MAGIC))?.split_last_chunk()?;
        let index_start = rest.len().checked_sub(usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
        let Index { shape, template, types, skipped } = serde_json::from_slice(&rest[index_start..]).ok()?;
        shape.validate().ok()?;
        let in_range = |&token: &Token| (1..shape.vocabulary).contains(&(token as usize));
        (skipped.is_sorted_by(|a, b| a < b) && skipped.iter().all(in_range)).then_some(())?;
        let parts = shape.parts();
        let mut tensors = HashMap::new();
        let mut start = 0;
        for (&part, &quant) in parts.iter().zip(&types).filter(|(part, quant)| part.is_norm() == quant.is_none()) {
            let (rows, width) = shape.dimensions(part);
            let end = start + rows * quant.map_or(width * size_of::<f32>(), |quant| quant.row_bytes(width));
            tensors.insert(part, (quant, start..end));
            start = end.next_multiple_of(ALIGNMENT);
        }
        let whole = tensors.len() == parts.len() && start < index_start && file[start] == b'{';
        let (file, stamp) = (Arc::new(file), Arc::new(stamp));
        whole.then_some(Self { shape, template, skipped, stamp, file, tensors, tokenizer: start..index_start })
    }

    pub(super) fn checksum(&self) -> String {
        super::checksum::of(&self.file)
    }

    pub(super) fn tokenizer_json(&self) -> &[u8] {
        &self.file[self.tokenizer.clone()]
    }

    pub(super) fn norm(&self, part: Part) -> Vec<f32> {
        self.file[self.tensors[&part].1.clone()].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }

    pub(super) fn matrix(&self, part: Part) -> Matrix {
        let (quant, range) = self.tensors[&part].clone();
        let quant = quant.expect("parsing checked that only norms are unquantized");
        Matrix::new(Arc::clone(&self.file), range, quant, self.shape.dimensions(part).1)
    }
}
