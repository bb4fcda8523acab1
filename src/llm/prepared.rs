//! The prepared file: a model's quantized tensors, tokenizer and template, ready to be mapped.
//!
//! The tensors come first, in the order of [`Shape::parts`], then the tokenizer's JSON, the [`Index`] as JSON, the
//! index's length in 8 little-endian bytes, and [`MAGIC`]. With the index last, the file is written in one pass and a
//! cut-off one is never taken for whole.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::quant::Quant;
use super::shape::{Part, Shape};
use crate::base::error::{Error, Result};

const MAGIC: &[u8; 8] = b"WRDLERv1";
const ALIGNMENT: usize = 64;

#[derive(Serialize, Deserialize)]
struct Index {
    shape: Shape,
    template: String,
    /// For each part; `None` is a norm's plain f32.
    types: Vec<Option<Quant>>,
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

    pub(super) fn finish(mut self, shape: Shape, tokenizer: &str, template: String) -> io::Result<()> {
        let index = serde_json::to_vec(&Index { shape, template, types: self.types })?;
        for bytes in [tokenizer.as_bytes(), &index, &(index.len() as u64).to_le_bytes(), MAGIC] {
            self.out.write_all(bytes)?;
        }
        self.out.flush()
    }
}

pub(super) struct Prepared {
    pub shape: Shape,
    pub template: String,
    file: Arc<Mmap>,
    tensors: HashMap<Part, (Option<Quant>, Range<usize>)>,
    tokenizer: Range<usize>,
}

impl Prepared {
    pub(super) fn open(path: &Path) -> Result<Self> {
        Self::parse(super::map(path)?).ok_or_else(|| {
            Error::Model(format!("the prepared weights {} are damaged; delete the file and try again", path.display()))
        })
    }

    fn parse(file: Mmap) -> Option<Self> {
        let (rest, length) = file.strip_suffix(MAGIC)?.split_last_chunk()?;
        let index_start = rest.len().checked_sub(usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
        let Index { shape, template, types } = serde_json::from_slice(&rest[index_start..]).ok()?;
        shape.validate().ok()?;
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
        whole.then(|| Self { shape, template, file: Arc::new(file), tensors, tokenizer: start..index_start })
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
