//! The one error type: a stable code, the facts, and the next step. Errors quote their input,
//! so credentials are masked as one is made.

use super::credentials::mask;
use schemars::JsonSchema;
use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error, Serialize, JsonSchema)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub hint: String,
    /// Where the work is at fault: what its worker is told, in words that are fit for a tracked file.
    #[serde(skip)]
    pub finding: Option<String>,
    /// The check that could not start, if that is the error.
    #[serde(skip)]
    pub unstartable: Option<Box<str>>,
}

/// What went wrong. Programs branch on this, never on the wording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    InvalidFile,
    CheckFailed,
    HookRefused,
    SetupFailed,
    Usage,
    BadInput,
    BadSettings,
    TooLarge,
    VersionRequired,
    RoleRequired,
    StaleVersion,
    Held,
    Duplicate,
    ChangedMeanwhile,
    WentBackwards,
    MergeConflict,
    Forbidden,
    OutOfScope,
    NotReady,
    EvidenceRequired,
    OlderFormat,
    NoLedger,
    NotFound,
    NothingReady,
    TimedOut,
    Io,
    NotWritable,
    Lock,
    Git,
    RemoteUnreachable,
}

impl Code {
    pub fn exit_code(self) -> u8 {
        use Code::*;
        match self {
            InvalidFile | CheckFailed | HookRefused | SetupFailed => 1,
            Usage | BadInput | BadSettings | TooLarge | VersionRequired | RoleRequired => 2,
            StaleVersion | Held | Duplicate | ChangedMeanwhile | WentBackwards | MergeConflict => 3,
            Forbidden | OutOfScope | NotReady | EvidenceRequired | OlderFormat => 4,
            NoLedger | NotFound | NothingReady | TimedOut => 5,
            Io | NotWritable | Lock | Git | RemoteUnreachable => 6,
        }
    }

    /// The code as it is spelled in JSON.
    pub fn name(self) -> String {
        serde_json::json!(self)
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    pub fn error(self, message: impl Into<String>, hint: impl Into<String>) -> Error {
        Error {
            code: self,
            message: mask(&message.into()).into(),
            hint: mask(&hint.into()).into(),
            finding: None,
            unstartable: None,
        }
    }

    pub fn fail<T>(self, message: impl Into<String>, hint: impl Into<String>) -> Result<T> {
        Err(self.error(message, hint))
    }
}

impl Error {
    pub fn with_finding(self, finding: String) -> Self {
        Self {
            finding: Some(finding),
            ..self
        }
    }

    /// The same, where the message is the finding.
    pub fn blaming_the_work(self) -> Self {
        let finding = self.message.clone();
        self.with_finding(finding)
    }

    /// Says where the fault is, ahead of what it is.
    pub fn at(mut self, place: impl std::fmt::Display) -> Self {
        self.message = format!("{}: {}", mask(&place.to_string()), self.message);
        self
    }
}
