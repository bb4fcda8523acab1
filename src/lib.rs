//! Wrdler turns a topic into a word list for a family vocabulary game: 25 words each of 4, 5 and 6 letters, with
//! their difficulties, chosen by a small language model on this computer.
//!
//! Build a [`Request`], hand it to a [`Generator`], and read the [`WordList`].
//!
//! ```
#![doc = include_str!("../examples/ocean.rs")]
//! ```

#![warn(missing_docs)]

mod arguments;
mod atomic;
mod batch;
mod catalog;
mod check;
#[doc(hidden)]
pub mod cli;
mod config;
mod difficulty;
mod doctor;
mod error;
mod generator;
mod http;
mod hub;
#[cfg(feature = "lab")]
mod lab;
mod lexicon;
mod mcp;
mod model;
mod report;
mod request;
mod rows;
mod safety;
mod select;
mod service;
mod setup;
mod source;
mod space;
mod store;
mod supply;
mod text;
mod topic;
mod vectors;
mod watch;
mod word;
mod word_list;

pub use config::Config;
pub use error::Error;
pub use generator::Generator;
pub use request::{Audience, Effort, Level, Request};
pub use word::Word;
pub use word_list::WordList;
