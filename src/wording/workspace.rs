//! What `workspace/` says.
