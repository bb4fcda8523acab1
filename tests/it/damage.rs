//! Damaged weights, and the default chain around them.
