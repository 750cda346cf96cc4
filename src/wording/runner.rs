//! What `runner/` says.
