//! Text to model and back. Reading is forgiving; writing replaces the smallest byte range and uses
//! only forms that both YAML and the protocol's line reader understand.

pub mod block;
pub mod event;
pub mod fields;
pub mod front;
pub mod history;
mod history_line;
pub mod json;
pub mod layout;
pub mod mapping;
pub mod plan;
pub mod prose;
pub mod queue;
pub mod record;
pub mod redaction;
pub mod rewrite;
pub mod roster;
pub mod scalar;
pub mod sections;
pub mod splice;
pub mod template;
pub mod test_output;
pub mod verdict;
mod yaml;
