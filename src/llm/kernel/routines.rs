//! What a kernel must supply, and how a product is shared among threads.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::activations::Activations;
use super::quant::{BLOCK, Quant};

/// Rows in one task. One block of each, unpacked, stays in the L1 cache while every position passes over it.
pub(super) const TASK_ROWS: usize = 64;

type Quantize = unsafe fn(&mut Activations, &[f32; BLOCK]);
/// Takes up to `TASK_ROWS` rows, the activations by block and then by position, and each position's zeroed results.
type Task = unsafe fn(Quant, &[u8], &[Activations], &mut [&mut [f32]]);

/// A kernel's functions, and proof that this processor can run them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Routines {
    name: &'static str,
    quantize: Quantize,
    task: Task,
}

impl Routines {
    /// # Safety
    /// Both functions must be safe to call on this processor, whatever their arguments.
    pub(super) const unsafe fn new(name: &'static str, quantize: Quantize, task: Task) -> Self {
        Self { name, quantize, task }
    }

    pub(super) fn name(self) -> &'static str {
        self.name
    }
}

/// Positions quantized by one kernel, ready for it to multiply.
pub(crate) struct Input {
    routines: Routines,
    width: usize,
    positions: usize,
    activations: Vec<Activations>,
}

impl Input {
    pub(super) fn new(routines: Routines, width: usize, input: &[f32]) -> Self {
        assert!(width > 0 && input.len().is_multiple_of(width), "the input is not a whole number of positions");
        let positions = input.len() / width;
        let mut activations = vec![Activations::zeroed(); width.div_ceil(BLOCK) * positions];
        // A block is too little work to hand to another thread.
        activations.par_iter_mut().enumerate().with_min_len(64).for_each(|(index, activations)| {
            let rest = &input[index % positions * width..][index / positions * BLOCK..width];
            let mut padded;
            let source = match rest.first_chunk() {
                Some(whole) => whole,
                None => {
                    padded = [0.0; BLOCK];
                    padded[..rest.len()].copy_from_slice(rest);
                    &padded
                }
            };
            // SAFETY: promised to `Routines::new`.
            unsafe { (routines.quantize)(activations, source) };
        });
        Self { routines, width, positions, activations }
    }

    /// Multiplies each position by every row of `weights`, giving the positions' results one after another.
    ///
    /// # Panics
    /// If `weights` is not a whole number of rows of the positions' width.
    pub(crate) fn product(&self, quant: Quant, weights: &[u8]) -> Vec<f32> {
        let row_bytes = quant.row_bytes(self.width);
        assert!(weights.len().is_multiple_of(row_bytes), "the weights are not a whole number of rows");
        let rows = weights.len() / row_bytes;
        let mut output = vec![0.0; self.positions * rows];
        if output.is_empty() {
            return output;
        }
        let mut by_position: Vec<_> = output.chunks_mut(rows).map(|position| position.chunks_mut(TASK_ROWS)).collect();
        let mut by_task = Vec::with_capacity(rows.div_ceil(TASK_ROWS) * self.positions);
        for _ in 0..rows.div_ceil(TASK_ROWS) {
            by_task.extend(by_position.iter_mut().filter_map(Iterator::next));
        }
        let tasks = weights.par_chunks(TASK_ROWS * row_bytes).zip(by_task.par_chunks_mut(self.positions));
        // SAFETY: promised to `Routines::new`.
        tasks.for_each(|(weights, output)| unsafe { (self.routines.task)(quant, weights, &self.activations, output) });
        output
    }
}
