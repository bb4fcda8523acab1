//! Filler, titles, rename, delete, replace and undo.
