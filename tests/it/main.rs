//! Tests that run the real binary. They share one executable because linking is slow.

mod support;
