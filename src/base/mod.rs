//! What every layer shares: validated types, settings, errors, progress, and helpers for files and the network.

pub(crate) mod arguments;
pub(crate) mod atomic;
pub(crate) mod config;
pub(crate) mod digest;
pub(crate) mod error;
#[cfg(feature = "lab")]
pub(crate) mod lab;
pub(crate) mod lengths;
pub(crate) mod net;
pub(crate) mod progress;
pub(crate) mod request;
pub(crate) mod schema;
pub(crate) mod text;
pub(crate) mod topic;
pub(crate) mod units;
pub(crate) mod word;
pub(crate) mod word_list;
