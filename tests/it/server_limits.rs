//! What the servers refuse, and how soon.
