//! What `hosts/` says.
