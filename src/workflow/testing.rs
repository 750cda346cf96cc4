//! Issues and actors for the tests of the rules.

use super::Turn;
use crate::{
    format::record::Document,
    model::{Actor, Kind, Report, ReportId, Role, Settings, Status, Time},
};
use std::sync::LazyLock;

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(Settings::default);

/// Asserts of each `expression => pattern` row that it matches.
macro_rules! table {
    ($($outcome:expr => $expected:pat $(if $guard:expr)?,)+) => {$(
        match $outcome {
            $expected $(if $guard)? => {}
            other => panic!("{} gave {other:?}", stringify!($outcome)),
        }
    )+};
}
pub(super) use table;

/// `who` is a role and perhaps an agent, as in `dev w1`. Empty, it states no role.
pub fn by(who: &str) -> Turn<'static> {
    let mut words = who.split_whitespace();
    let role = words.next().map(|name| SETTINGS.roles.read(name).unwrap());
    let actor = Actor::new(role, words.next(), None).unwrap();
    Turn {
        actor: Box::leak(Box::new(actor)),
        now: Time::default(),
        settings: &SETTINGS,
    }
}

pub fn id(slug: &str) -> ReportId {
    ReportId::named_by(&format!("issue-{slug}"))
}

pub fn open() -> Report {
    Report {
        version: 1,
        ..Report::new(id("a"), Kind::Issue, "a".into(), Role::MAIN)
    }
}

/// Assigned to `dev`, and not claimed.
pub fn assigned() -> Report {
    Report {
        status: Status::Assigned,
        owner: Role::DEV,
        ..open()
    }
}

/// Held by `dev w1`.
pub fn claimed() -> Report {
    Report {
        agent_id: Some("w1".into()),
        ..assigned()
    }
}

pub fn blocked() -> Report {
    Report {
        status: Status::Blocked,
        ..claimed()
    }
}

/// Waits for `test` to verify it.
pub fn resolved() -> Report {
    Report {
        status: Status::Resolved,
        verifier: Some(Role::TEST),
        ..claimed()
    }
}

pub fn verified() -> Report {
    Report {
        verified_by: Some(Role::TEST),
        ..resolved()
    }
}

pub fn archived() -> Report {
    Report {
        status: Status::Archived,
        ..verified()
    }
}

/// An open issue that has been through these steps, one a version.
pub fn document(priority: &str, steps: &[&str]) -> Document {
    const AT: &str = "2027-01-02T09:00:00Z";
    let mut text = format!(
        "---\nschema_version: 1\nreport_id: issue-a\nreport_type: issue\nstatus: open\n\
         owner: Main Thread\ncreated_by: Main Thread\npriority: {priority}\nversion: {}\n\
         agent_id: null\nthread_id: null\ncreated_at: {AT}\nupdated_at: {AT}\ndepends_on: []\n\
         related_files: []\nverification_status: not_started\nverification_evidence: []\n\
         ---\n\n# a\n\n## History\n\n",
        steps.len()
    );
    for (index, step) in steps.iter().enumerate() {
        text += &format!("- v{} {AT} Main Thread: {step}\n", index + 1);
    }
    let document = Document::parse("agent-reports/open/issue-a.md", text, &SETTINGS.roles).unwrap();
    assert_eq!(document.history().len(), steps.len());
    document
}
