//! Word and topic files as people keep them.
