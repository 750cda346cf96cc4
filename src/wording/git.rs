//! What `git/` says.
