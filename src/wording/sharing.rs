//! What `sharing/` says.
