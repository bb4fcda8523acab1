//! Wrdler turns a topic into a word list for a family vocabulary game: 25 words each of 4, 5 and 6 letters, with
//! their difficulties, chosen by a small language model on this computer.
//!
//! Build a [`Request`], hand it to a [`Generator`], and read the [`WordList`].
//!
//! ```
#![doc = include_str!("../examples/ocean.rs")]
//! ```

#![warn(missing_docs)]

// From the bottom layer to the top. `docs/architecture.md` says what each holds, and a test that none imports upward.
mod base;

mod lexicon;
mod llm;

mod lists;
mod models;

mod generate;

mod batch;
mod server;

#[doc(hidden)]
pub mod cli;

pub use base::config::Config;
pub use base::error::Error;
pub use base::lengths::Lengths;
pub use base::progress::{Observer, Progress, Stage};
pub use base::request::{Audience, Effort, Level, Request, Spelling};
pub use base::word::Word;
pub use base::word_list::WordList;
pub use generate::Generator;
