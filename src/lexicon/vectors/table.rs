//! Reads `words/lexicon/vectors.bin` in place. `VECTORS.md` beside that file gives the format.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

/// The length of every vector.
pub(super) const DIMENSIONS: usize = 256;

/// The file's name for itself and the version of its format.
const MAGIC: &[u8; 8] = b"WRDLVEC1";

/// A row packs two dimensions into each byte.
const HALF: usize = DIMENSIONS / 2;

/// The code that would stand for zero: codes run from 0 to 15.
const MIDPOINT: f32 = 7.5;

/// The size of a query's largest component, small enough for four products with codes to add up in an `i16`.
const QUERY_PEAK: f32 = 1023.0;

/// Taken off each code before it is multiplied, which halves the largest product.
const CENTRE: i16 = 8;

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    Table::parse(include_bytes!("../../../words/lexicon/vectors.bin")).expect("the embedded vectors are well formed")
});

/// One vector, at four bits a dimension.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Row {
    scale: [u8; 4],
    codes: [u8; HALF],
}

impl Row {
    pub(super) fn values(&self) -> [f32; DIMENSIONS] {
        let scale = f32::from_le_bytes(self.scale);
        std::array::from_fn(|at| {
            let code = if at < HALF { self.codes[at] & 15 } else { self.codes[at - HALF] >> 4 };
            (f32::from(code) - MIDPOINT) * scale
        })
    }
}

/// A vector in integers, whose sums vectorize and come out the same on every processor.
pub(crate) struct Query {
    /// The components that meet each of the four codes in a row's pairs of bytes, lowest bits first.
    planes: [[i16; HALF / 2]; 4],
    offset: f32,
    step: f32,
}

impl Query {
    pub(super) fn new(values: &[f32; DIMENSIONS]) -> Self {
        let step = values.iter().fold(0.0, |peak, value| value.abs().max(peak)) / QUERY_PEAK;
        let whole = values.map(|value| (value / step).round() as i16);
        Self {
            planes: [0, HALF, 1, HALF + 1].map(|first| std::array::from_fn(|pair| whole[first + 2 * pair])),
            offset: (MIDPOINT - f32::from(CENTRE)) * whole.iter().copied().map(f32::from).sum::<f32>(),
            step,
        }
    }

    pub(super) fn dot(&self, row: &Row) -> f32 {
        let mut sum = 0;
        let [a, b, c, d] = &self.planes;
        for (at, &pair) in row.codes.as_chunks().0.iter().enumerate() {
            let code = |shift: u32| ((u16::from_le_bytes(pair) >> shift) & 15) as i16 - CENTRE;
            sum += i32::from(code(0) * a[at] + code(4) * b[at] + code(8) * c[at] + code(12) * d[at]);
        }
        (sum as f32 - self.offset) * self.step * f32::from_le_bytes(row.scale)
    }
}

/// A word or phrase that has a vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Term {
    start: [u8; 4],
    length: u8,
    weight: u8,
    row: [u8; 2],
}

impl Term {
    /// The term's place in [`Table::words`].
    pub(super) fn row(&self) -> usize {
        u16::from_le_bytes(self.row).into()
    }

    /// How much the term says about a topic that holds it, from 0 to 1.
    pub(super) fn weight(&self) -> f32 {
        f32::from(self.weight) / f32::from(u8::MAX)
    }
}

pub(super) struct Table {
    /// How many of `words`, from the first, are the lexicon's.
    pub entries: usize,
    pub words: &'static [Row],
    senses: &'static [Row],
    owners: &'static [[u8; 2]],
    pub priors: &'static [i8],
    terms: &'static [Term],
    text: &'static [u8],
}

impl Table {
    fn parse(bytes: &'static [u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(MAGIC)?;
        let counts: [[u8; 4]; 5] = take(&mut rest, 5)?.try_into().ok()?;
        let [dimensions, entries, words, senses, terms] = counts.map(|count| u32::from_le_bytes(count) as usize);
        (dimensions == DIMENSIONS).then_some(())?;
        Some(Self {
            entries,
            words: take(&mut rest, words)?,
            senses: take(&mut rest, senses)?,
            owners: take(&mut rest, senses)?,
            priors: take(&mut rest, entries)?,
            terms: take(&mut rest, terms)?,
            text: rest,
        })
    }

    /// Looks up a lowercase word, or a phrase with single spaces.
    pub(super) fn find(&self, text: &str) -> Option<&Term> {
        let found = self.terms.binary_search_by_key(&text.as_bytes(), |term| self.spelling(term));
        found.ok().map(|at| &self.terms[at])
    }

    /// Every sense, with the lexicon row of its word.
    pub(super) fn senses(&self) -> impl Iterator<Item = (usize, &Row)> {
        self.owners.iter().map(|&owner| u16::from_le_bytes(owner).into()).zip(self.senses)
    }

    fn spelling(&self, term: &Term) -> &[u8] {
        &self.text[u32::from_le_bytes(term.start) as usize..][..term.length.into()]
    }
}

fn take<T: Pod>(bytes: &mut &'static [u8], count: usize) -> Option<&'static [T]> {
    bytemuck::try_cast_slice(bytes.split_off(..count * size_of::<T>())?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_term_can_be_found_and_has_a_row() {
        assert!(TABLE.terms.is_sorted_by(|a, b| TABLE.spelling(a) < TABLE.spelling(b)));
        assert!(TABLE.terms.iter().all(|term| term.row() < TABLE.words.len() && term.weight() > 0.0));
    }

    #[test]
    fn every_sense_belongs_to_a_lexicon_word() {
        assert!(TABLE.senses().all(|(owner, _)| owner < TABLE.entries));
    }
}
