//! The values teamctl works with. Text becomes one of these at the edge and stays one.

pub mod actor;
pub mod agent;
pub mod credentials;
pub mod error;
pub mod history;
pub mod id;
pub mod limits;
pub mod proof;
pub mod report;
pub mod role;
pub mod seat;
pub mod settings;
pub mod text;
pub mod time;
pub mod words;
pub mod work;

pub use actor::{Actor, Identity};
pub use error::{Code, Error, Result};
pub use history::{Action, Event, Object, Origin};
pub use id::{Expected, Handle, ReportId};
pub use report::Report;
pub use role::{Role, Roles};
pub use seat::Seat;
pub use settings::Settings;
pub use text::{Line, Script, Text};
pub use time::{Span, Time};
pub use words::{Gate, Kind, Language, Priority, SeatStatus, Status, Verification, Word};
pub use work::{CommitId, Work};
