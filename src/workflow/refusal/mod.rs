//! Why a rule says no, as a value. `error` gives each refusal its code, message and hint.

mod error;

use super::{
    readiness::{Obstacle, Standing},
    scope::GlobFlaw,
};
use crate::{
    model::{Error, Event, Identity, Report, ReportId, Role, SeatStatus},
    wording::Suggestion,
};

/// A `next` is a command that depends on the settings, so the rule works it out.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub enum Refusal {
    /// A value that `model/` or `format/` did not accept.
    Invalid(Error),
    RoleRequired(Purpose),
    NotAnIssue { id: ReportId },
    WrongStatus { issue: Box<Report>, verb: Verb },

    Held { issue: Box<Report>, holder: Box<Identity>, recourse: Recourse },
    NotOwner { issue: Box<Report>, actor: Role, right: Right },
    AlreadyAssigned { issue: Box<Report>, recourse: Recourse },
    AlreadyWaits { issue: Box<Report>, recourse: Recourse },
    AlreadyClaimed { issue: Box<Report> },
    AssignedElsewhere { issue: Box<Report>, recourse: Recourse },
    NothingToLand { id: ReportId },
    NotReady { id: ReportId, obstacle: Obstacle },
    SameAsHolder { holder: Identity },

    BlockNeverLifts { on: ReportId, standing: Standing },
    NotBlocked { issue: Box<Report> },
    NeedsPerson { issue: Box<Report>, question: String },

    NothingToVerify { issue: Box<Report> },
    AlreadyVerified { issue: Box<Report>, by: Role },
    NotVerifier { issue: Box<Report>, actor: Role, verifier: Role, next: Suggestion },
    VerdictWithoutEvidence,
    StillActive { issue: Box<Report> },
    NothingToDrop { issue: Box<Report> },
    OnlyMainDrops { id: ReportId },
    SupersedesItself { id: ReportId },
    Unfinished { issue: Box<Report> },
    AlreadyArchived { id: ReportId },
    Unverified { id: ReportId, verifier: Role, next: Suggestion },

    PosesAsCaptured { mark: &'static str },
    RunFailed { command: String, ending: String, log: String },
    CheckNotRun { id: ReportId, check: String, handover: Option<Suggestion> },
    NoEvidence { id: ReportId },

    Closed { issue: Box<Report> },
    NoChange { id: ReportId },
    ChecksLocked { id: ReportId },
    NothingToJudge { id: ReportId },
    /// `through` is the dependency that leads back, unless the issue names itself.
    Cycle { id: ReportId, through: Option<ReportId> },
    BadScope { glob: String, flaw: GlobFlaw },

    MainHasNoSeat,
    NotYourSeat { role: Role },
    SuccessorMismatch,
    SeatHoldsClaim { role: Role, claim: String, status: SeatStatus },

    Irreversible { id: ReportId, step: Box<Event> },
    BuiltOn { id: ReportId, step: Box<Event>, by: Later },

    PickedTwice,
    Namesakes { key: String },
    Conflicts(Vec<Conflict>),
    /// The conflicts of all files, and the command that takes the picks.
    Unmerged { conflicts: Vec<Refusal>, command: Suggestion },
    DuplicateId { path: String },
}

/// Why the actor has to say which role it is.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Claim,
    Verify,
    TakeFromOwner,
    Answer,
    ChangeChecks,
}

/// What the status did not allow.
#[derive(Clone, Debug)]
pub enum Verb {
    Assign,
    Claim,
    Release,
    Block,
    BlockAgain,
    Unblock,
    Resolve,
    ResolveAs(Role),
    Attempt,
    Verify,
    Brief,
}

/// What only an issue's worker and Main Thread may do.
#[derive(Clone, Copy, Debug)]
pub enum Right {
    HandOff,
    Unblock,
    Edit,
}

/// What is open to an actor who is refused because of who has the issue.
#[derive(Clone, Debug)]
pub enum Recourse {
    Note,
    /// Repeat the command with these flags.
    Identify(String),
    TakeOver(Suggestion),
    Claim(Suggestion),
    Unblock,
    Move(Suggestion),
    AskMainToMove(Suggestion),
    /// The owning role, as `--as` takes it.
    LeaveTo(String),
}

/// What stands in the way of an undoing.
#[derive(Clone, Debug)]
pub enum Later {
    Step(Box<Event>),
    HandEdit,
    /// Something outside the report, in the words of the caller that found it.
    Elsewhere(String),
}

/// One thing that both sides of a merge changed.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub subject: String,
    pub part: Part,
    pub ours: String,
    pub theirs: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Key(String),
    Status,
    Holder,
    Proof,
    Description,
    Section(String),
    SeatNotes(Role),
    Text,
    TextAroundTable,
    Folder,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Invalid(error)
    }
}

impl From<&Report> for Box<Report> {
    fn from(report: &Report) -> Self {
        Self::new(report.clone())
    }
}
