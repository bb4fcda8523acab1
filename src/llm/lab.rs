//! A hook for the benchmark. Only a build with `--features lab` has it, and it is no stable interface.

use std::path::Path;
use std::time::Instant;

use super::Model;
use crate::base::error::Result;

/// The seconds that each of several passes over `positions` tokens takes, with a prediction at the last of them.
pub(crate) fn time_passes(prepared: &Path, positions: u32, passes: usize) -> Result<Vec<f64>> {
    let model = Model::load(prepared)?;
    let tokens: Vec<_> = (1000..1000 + positions).collect();
    let time = |_| {
        let start = Instant::now();
        let mut tree = model.decoder.tree();
        let path = tree.push_path(None, &tokens);
        tree.predict(&path[path.len() - 1..])?;
        Ok(start.elapsed().as_secs_f64())
    };
    (0..passes).map(time).collect()
}
