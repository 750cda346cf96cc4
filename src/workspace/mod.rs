//! The caller's own checkout: what has changed in it, and running checks there.

pub mod capture;
pub mod scope;
