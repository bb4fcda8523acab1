//! Swaps, hand edits, the report and tables of topics.
