//! SKELETON. Words are uppercase A-Z of any length; scores are 0 to 1, rounded to two or three decimals.
use crate::request::Level;

pub(crate) fn difficulty(_word: &str) -> f64 {
    0.5
}
pub(crate) fn guess_difficulty(_word: &str) -> f64 {
    0.5
}
/// The difficulties that a level prefers.
pub(crate) fn band(_level: Level) -> std::ops::RangeInclusive<f64> {
    0.0..=1.0
}
