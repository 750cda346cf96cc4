//! Rules that need one report and nothing else.

use super::{File, Hit, Repair, fix_command};
use crate::{
    format::{
        fields::{Flaw, FlawKind},
        layout, sections, splice,
    },
    model::{Kind, Status, Word, credentials},
    wording::{Suggestion, check as say},
    workflow::{editing, evidence},
};

const OWNER_KEYS: [&str; 3] = ["owner", "agent_id", "thread_id"];
/// Absent, these read as null or empty, so writing that down invents nothing.
const MAY_BE_EMPTY: [&str; 5] = [
    "agent_id",
    "thread_id",
    "depends_on",
    "related_files",
    "verification_evidence",
];
/// Whole lines of the protocol's own templates.
const PLACEHOLDERS: [&str; 5] = [
    "# 问题标题",
    "一句话说明问题。",
    "说明具体问题、现象和用户影响。",
    "说明用户或 Agent 观察到的行为。",
    "说明修复后应达到的状态。",
];

impl File<'_> {
    fn flaws(&self, kind: FlawKind) -> impl Iterator<Item = &Flaw> {
        self.record
            .flaws
            .iter()
            .filter(move |flaw| flaw.kind == kind)
    }

    fn hit(&self, flaw: &Flaw) -> Hit {
        Hit::at(&self.record.path, flaw.line, &flaw.message)
    }

    fn understood(&self, keys: &[&str]) -> bool {
        keys.iter().all(|key| self.record.flaw(key).is_none())
    }

    fn repair(&self, repair: Repair) -> Option<Repair> {
        self.record.require_writable().ok().map(|()| repair)
    }

    fn when(&self, broken: bool, key: &'static str, message: impl FnOnce() -> String) -> Vec<Hit> {
        if broken {
            vec![Hit::key(self.record, key, message())]
        } else {
            vec![]
        }
    }

    fn respellings(&self, kind: FlawKind) -> Vec<Hit> {
        let hit = |flaw: &Flaw| {
            let repair = self.repair(Repair::Respell(vec![flaw.key.clone()]));
            self.hit(flaw)
                .repair(repair)
                .hint(say::correct_then_fix(fix_command()))
        };
        self.flaws(kind)
            .filter(|flaw| self.understood(&[&flaw.key]))
            .map(hit)
            .collect()
    }

    /// Whether the owner is a list of roles, such as `dev, test`.
    fn lists_owners(&self, flaw: &Flaw) -> bool {
        let is_role = |name: &&str| {
            self.settings
                .roles
                .read(name.trim_matches(['"', '\'', ' ']))
                .is_some()
        };
        let owner = self.record.report.owner.replace(" and ", ",");
        flaw.key == "owner"
            && owner
                .split([',', '，', '、', '/', '&', '+', '[', ']'])
                .filter(is_role)
                .count()
                > 1
    }
}

pub fn missing_keys(file: &File<'_>) -> Vec<Hit> {
    let keys: Vec<String> = file
        .flaws(FlawKind::MissingKey)
        .map(|flaw| flaw.key.clone())
        .collect();
    if keys.is_empty() {
        return vec![];
    }
    let hit = Hit::at(&file.record.path, 1, say::lacks_keys(keys.join("`, `")));
    let is_determined = keys.iter().all(|key| MAY_BE_EMPTY.contains(&&**key));
    if is_determined {
        vec![hit.repair(file.repair(Repair::Respell(keys)))]
    } else {
        vec![hit]
    }
}

pub fn bad_values(file: &File<'_>) -> Vec<Hit> {
    let hit = |flaw: &Flaw| match &*flaw.key {
        "verification_status" => file
            .hit(flaw)
            .hint(say::correct_or_migrate(Suggestion::to("migrate"))),
        _ => file.hit(flaw),
    };
    file.flaws(FlawKind::BadValue).map(hit).collect()
}

pub fn unknown_roles(file: &File<'_>) -> Vec<Hit> {
    file.flaws(FlawKind::UnknownRole)
        .filter(|flaw| !file.lists_owners(flaw))
        .map(|flaw| file.hit(flaw))
        .collect()
}

pub fn two_owners(file: &File<'_>) -> Vec<Hit> {
    let twice = file
        .flaws(FlawKind::Contradiction)
        .filter(|flaw| OWNER_KEYS.contains(&&*flaw.key));
    let listed = file
        .flaws(FlawKind::UnknownRole)
        .filter(|flaw| file.lists_owners(flaw));
    let listed = listed.map(|flaw| Hit {
        message: say::owner_is(&file.record.report.owner),
        ..file.hit(flaw)
    });
    twice
        .map(|flaw| file.hit(flaw))
        .chain(listed)
        .take(1)
        .collect()
}

pub fn duplicate_keys(file: &File<'_>) -> Vec<Hit> {
    let others = file
        .flaws(FlawKind::Contradiction)
        .filter(|flaw| !OWNER_KEYS.contains(&&*flaw.key));
    others.map(|flaw| file.hit(flaw)).collect()
}

pub fn bad_id(file: &File<'_>) -> Vec<Hit> {
    let report = &file.record.report;
    let broken =
        !report.id.is_well_formed(report.kind) && file.understood(&["report_id", "report_type"]);
    file.when(broken, "report_id", || {
        say::not_an_id(&report.id, report.id.migrated(report.kind))
    })
}

pub fn missing_title(file: &File<'_>) -> Vec<Hit> {
    if !file.record.report.title.is_empty() {
        return vec![];
    }
    vec![Hit::at(
        &file.record.path,
        splice::line_number(file.text, file.record.body_start),
        say::no_title(),
    )]
}

fn has_status_of_other_type(file: &File<'_>) -> bool {
    let report = &file.record.report;
    report.kind != Kind::Issue && report.status.is_active() && file.understood(&["status"])
}

pub fn status_for_type(file: &File<'_>) -> Vec<Hit> {
    let report = &file.record.report;
    file.when(has_status_of_other_type(file), "status", || {
        say::status_for_type(report.kind, report.status)
    })
}

fn has_verification_of_other_status(file: &File<'_>) -> bool {
    let report = &file.record.report;
    !report.status.verifications().contains(&report.verification)
        && file.understood(&["status", "verification_status"])
        && !has_status_of_other_type(file)
}

pub fn verification_for_status(file: &File<'_>) -> Vec<Hit> {
    let report = &file.record.report;
    file.when(
        has_verification_of_other_status(file),
        "verification_status",
        || {
            let allowed: Vec<&str> = report
                .status
                .verifications()
                .iter()
                .map(|value| value.as_str())
                .collect();
            say::verification_for_status(
                report.verification,
                report.status,
                allowed.join(&say::or()),
            )
        },
    )
}

pub fn missing_evidence(file: &File<'_>) -> Vec<Hit> {
    let broken = evidence::lacks_evidence(&file.record.report)
        && file.understood(&["verification_evidence"])
        && !has_verification_of_other_status(file);
    file.when(
        broken,
        "verification_evidence",
        say::passed_without_evidence,
    )
}

pub fn open_with_owner(file: &File<'_>) -> Vec<Hit> {
    let report = &file.record.report;
    let broken =
        report.status == Status::Open && report.kind == Kind::Issue && !report.owner.is_main();
    file.when(
        broken && file.understood(&["status", "owner"]),
        "owner",
        || say::open_with_owner(&report.owner),
    )
}

pub fn wrong_folder(file: &File<'_>) -> Vec<Hit> {
    let path = &file.record.path;
    let status = file.record.report.status;
    let is_placed = layout::folder_status(path)
        .is_some_and(|folder| folder.folder() == status.folder())
        && path.bytes().filter(|byte| *byte == b'/').count() == 2;
    // A status that is itself in doubt decides nothing.
    if is_placed
        || !file.understood(&["status"])
        || has_status_of_other_type(file)
        || has_verification_of_other_status(file)
    {
        return vec![];
    }
    let message = say::belongs_in(status, layout::folder(status));
    vec![Hit::key(file.record, "status", message).repair(file.repair(Repair::Move))]
}

fn refusals(
    file: &File<'_>,
    key: &'static str,
    errors: impl Iterator<Item = crate::model::Error>,
) -> Vec<Hit> {
    if !file.record.report.is_active_issue() {
        return vec![];
    }
    errors
        .map(|error| Hit::key(file.record, key, error.message).hint(error.hint))
        .collect()
}

pub fn undefined_checks(file: &File<'_>) -> Vec<Hit> {
    refusals(
        file,
        "checks",
        file.record
            .report
            .checks
            .iter()
            .filter_map(|check| file.settings.command(check).err()),
    )
}

pub fn bad_scope(file: &File<'_>) -> Vec<Hit> {
    refusals(
        file,
        "scope",
        file.record
            .report
            .scope
            .iter()
            .filter_map(|glob| editing::require_glob(glob).err().map(Into::into)),
    )
}

pub fn spelling(file: &File<'_>) -> Vec<Hit> {
    file.respellings(FlawKind::Spelling)
}

pub fn ambiguous(file: &File<'_>) -> Vec<Hit> {
    file.respellings(FlawKind::YamlAmbiguous)
}

pub fn credential(file: &File<'_>) -> Vec<Hit> {
    if !file.record.report.is_active_issue() {
        return vec![];
    }
    let hit = |(kind, at)| {
        Hit::at(
            &file.record.path,
            splice::line_number(file.text, at),
            say::looks_like(kind),
        )
    };
    credentials::first(file.text).map(hit).into_iter().collect()
}

pub fn template_text(file: &File<'_>) -> Vec<Hit> {
    let record = file.record;
    let text = file.text;
    let holds = |part: &str| {
        memchr::memmem::find(&text.as_bytes()[record.body_start..], part.as_bytes()).is_some()
    };
    // What someone typed into `report new` is theirs, whatever it looks like.
    let has_history = text.rsplit('\n').any(|line| line.starts_with("- v1 "));
    if has_history || !PLACEHOLDERS.into_iter().chain(["{{ "]).any(holds) {
        return vec![];
    }
    let is_variable =
        |line: &str| ["{{ title }}", "{{ body }}"].contains(&line.trim_start_matches("# "));
    let mut lines = sections::prose_lines(text, record.body_start..text.len());
    let found = lines
        .find(|line| PLACEHOLDERS.contains(&line.text.trim()) || is_variable(line.text.trim()));
    let hit = |line: splice::SourceLine<'_>| {
        Hit::at(
            &record.path,
            splice::line_number(text, line.start),
            say::template_text(line.text.trim()),
        )
    };
    found.map(hit).into_iter().collect()
}
