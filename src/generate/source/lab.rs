//! Hooks for the scripts in `tools/`. Only a build with `--features lab` has them, and they are no stable interface.
//!
//! Such a build also heeds `WRDLER_LAB_BLIND`, which hides the topic from the vectors, and `WRDLER_LAB_RANDOM_WEIGHTS`,
//! which lets a model that predicts nonsense be prepared.

use std::io::Write;
use std::path::PathBuf;

/// With `WRDLER_LAB` naming a folder, appends the columns to `RANKER.f32` there, and prefers its `RANKER.json` to the
/// embedded weights. That lets a ranker be fitted and tried without a rebuild.
pub(crate) fn trade_features_for_weights(ranker: &str, columns: &[Vec<f32>], embedded: &str) -> String {
    let Some(folder) = std::env::var_os("WRDLER_LAB") else { return embedded.to_owned() };
    let path = PathBuf::from(folder).join(ranker.to_lowercase());
    let file = std::fs::File::options().create(true).append(true).open(path.with_extension("f32"));
    file.and_then(|mut file| file.write_all(bytemuck::cast_slice(&columns.concat()))).expect("WRDLER_LAB is writable");
    std::fs::read_to_string(path.with_extension("json")).unwrap_or_else(|_| embedded.to_owned())
}
