//! What `format/` says.
