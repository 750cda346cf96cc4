//! The real agent hosts, against a scripted model on loopback.
#![cfg(unix)]

mod codex;
mod dialects;
mod installed;
mod model;
mod running;
