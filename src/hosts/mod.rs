//! All that is known of Codex and Claude Code: their settings, and their hooks.

pub mod edits;
pub mod guard;
pub mod setup;
