pub mod format;
pub mod git;
pub mod model;
pub mod store;
pub mod workflow;
