//! What `commands/` says.
