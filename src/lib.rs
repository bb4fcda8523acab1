//! Wrdler turns a topic into a word list for a family vocabulary game.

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
