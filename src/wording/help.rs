//! What `help/` says.
