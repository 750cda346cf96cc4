//! What `store/` says.
