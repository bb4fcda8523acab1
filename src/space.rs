//! A client for a Gradio Space. SKELETON
use crate::config::Config;
use crate::error::Result;
use crate::topic::Topic;
use crate::watch::Watch;
use crate::word::Word;

pub(crate) struct Reply {
    /// The Space's text, all tries joined.
    pub raw: String,
    /// The distinct words of its list, in its order, without the prose around them.
    pub words: Vec<Word>,
    /// A later try that failed, for instance.
    pub warnings: Vec<String>,
}

/// Blocks. Asks up to three times, until `usable` has accepted `per_length` words of each length. Bounded in time (under 40 s in all) and size.
/// An error names the cause; the generator turns it into a dictionary list with a warning.
pub(crate) fn ask(
    _config: &Config,
    _topic: &Topic,
    _per_length: usize,
    _usable: &dyn Fn(Word) -> bool,
    _watch: &dyn Watch,
) -> Result<Reply> {
    todo!()
}
