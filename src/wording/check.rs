//! What `check/` says.
