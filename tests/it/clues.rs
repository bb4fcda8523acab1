//! Meanings, UK spelling and things to hand out.
