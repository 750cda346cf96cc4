//! The sizes past which input is refused.

pub const REPORT_BYTES: usize = 8 << 20;
pub const FRONT_MATTER_BYTES: usize = 256 << 10;
pub const PLAN_TASKS: usize = 10_000;
/// The ceiling on any other file that is read whole: a plan, the queue, a host's settings.
pub const FILE_BYTES: usize = 64 << 20;
/// Titles, agent ids and globs are repeated in queues and briefings, so they stay short.
pub const LINE_BYTES: usize = 1_000;
