//! All that is known of Codex and Claude Code: their settings, hooks, flags and output.

pub mod caller;
mod codex_usage;
pub mod edits;
pub mod guard;
pub mod news;
mod permissions;
pub mod presets;
pub mod setup;
pub mod strays;
pub mod stream;
pub mod sub_agents;
