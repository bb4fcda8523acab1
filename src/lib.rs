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
mod lexicon;
mod mcp;
mod model;
mod request;
mod rows;
mod safety;
mod service;
mod setup;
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
