//! Quantities as people write them.

/// A size as people write it, in powers of ten.
pub(crate) fn size(bytes: u64) -> String {
    match (bytes + 500_000) / 1_000_000 {
        mb @ ..1000 => format!("{mb} MB"),
        mb => format!("{:.1} GB", mb as f64 / 1000.0),
    }
}
