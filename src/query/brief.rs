//! `brief`: everything a sub-agent needs for one issue, and nothing more.

use crate::{
    context::Context,
    format::{
        prose,
        record::Document,
        sections::{Part, Section},
        template::Template,
    },
    model::{
        Action, Code, Event, Handle, Identity, Origin, Report, Result, Role, Status,
        text::{gist, visible},
    },
    store::View,
    workflow::{closing, require_issue, wrong_status},
};
use schemars::JsonSchema;
use serde::Serialize;

const DEFAULT_BUDGET: usize = 8_000;
const CONCLUSION_BYTES: usize = 600;

/// Who takes the steps in the ledger.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The sub-agent claims and resolves by itself.
    Direct,
    /// `teamctl run` does, and the agent only returns its result block.
    Managed,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Brief {
    pub id: String,
    pub handle: String,
    pub role_name: String,
    pub mission: String,
    pub when_to_use: String,
    pub input_files: Vec<String>,
    pub allowed_edit_scope: Vec<String>,
    pub forbidden_actions: Vec<String>,
    pub tools_policy: Vec<String>,
    pub output_path: String,
    pub success_criteria: Vec<String>,
    pub constraints: Vec<String>,
    pub stop_condition: String,
    pub handoff_format: String,
    /// Every finding of a failed attempt, and every answer that followed a block.
    pub earlier_findings: Vec<String>,
    pub verified_dependencies: Vec<String>,
    pub notes: Vec<String>,
    /// How many conclusions and notes did not fit.
    pub omitted: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Briefed {
    pub brief: Brief,
    pub text: String,
}

pub fn brief(
    context: &Context,
    handle: &Handle,
    budget: Option<usize>,
    mode: Mode,
) -> Result<Briefed> {
    let view = context.read()?;
    let document = view.find(handle)?;
    let issue = document.report();
    require_issue(issue)?;
    if !issue.status.is_active() && !issue.awaits_verification() {
        return Err(wrong_status(issue, "briefed"));
    }
    let whole = gather(context, &view, &document, mode)?;
    let template = context.ledger.template(Template::Brief)?;
    // Conclusions of dependencies outrank notes, and a later note an earlier one.
    let render = |kept: usize| {
        let mut brief = whole.clone();
        brief.verified_dependencies.truncate(kept);
        brief
            .notes
            .drain(..brief.notes.len() - (kept - brief.verified_dependencies.len()));
        brief.omitted = whole.verified_dependencies.len() + whole.notes.len() - kept;
        let text = Template::Brief.render(&template, &serde_json::json!(brief))?;
        Result::Ok(Briefed {
            text: visible(&text).into_owned(),
            brief,
        })
    };
    let limit = budget.unwrap_or(DEFAULT_BUDGET);
    let counts: Vec<usize> = (0..=whole.verified_dependencies.len() + whole.notes.len()).collect();
    let fits = |kept: &usize| render(*kept).is_ok_and(|briefed| briefed.text.len() < limit);
    let kept = if fits(&(counts.len() - 1)) {
        counts.len()
    } else {
        counts.partition_point(fits)
    };
    let briefed = render(kept.saturating_sub(1))?;
    if kept == 0 && budget.is_some() {
        let needed = briefed.text.len() + 1;
        let message = format!(
            "the requirement, criteria, constraints and findings are never cut, and with them the brief is {needed} bytes"
        );
        return Code::TooLarge.fail(
            message,
            format!("use --budget {needed}, or split the issue"),
        );
    }
    Ok(briefed)
}

fn gather(context: &Context, view: &View<'_>, document: &Document, mode: Mode) -> Result<Brief> {
    let (issue, body, history) = (
        document.report(),
        document.body(),
        document.steps_in_force(),
    );
    let is_review = issue.awaits_verification();
    let role = match issue.status {
        Status::Open => issue
            .suggested_owner
            .clone()
            .unwrap_or(if context.actor.is_main() {
                Role::DEV
            } else {
                context.actor.role().clone()
            }),
        _ if is_review
            && (mode == Mode::Managed || closing::may_verify(issue, context.turn()).is_ok()) =>
        {
            context.actor.role().clone()
        }
        _ => issue
            .verifier
            .clone()
            .filter(|_| is_review)
            .unwrap_or(issue.owner.clone()),
    };
    let definition = context.settings().roles.definition(&role);
    let items = |section| {
        body.part(section)
            .map_or(vec![], |part| prose::items(&body.content(part)))
    };
    // A hand-written issue states its requirement in sections of its own.
    let closing = Section::CLOSING
        .into_iter()
        .filter(|_| issue.solution_report.is_some());
    let ours: Vec<Section> = closing
        .chain([
            Section::Criteria,
            Section::Constraints,
            Section::Notes,
            Section::History,
        ])
        .collect();
    let is_ours = |part: &&Part<'_>| ours.iter().any(|section| section.is_named(part.heading));
    let by_hand = |part: &&Part<'_>| {
        Section::Notes.is_named(part.heading) && body.lead(Section::Notes).is_some()
    };
    let written = body
        .parts
        .iter()
        .filter(|part| !is_ours(part) || by_hand(part));
    let mission = [
        Some(issue.title.clone())
            .filter(|title| !body.description().starts_with(title))
            .unwrap_or_default(),
        body.description(),
    ]
    .into_iter()
    .chain(written.map(|part| format!("### {}\n{}", part.heading, body.content(part))));
    let mut input_files: Vec<String> = definition
        .iter()
        .flat_map(|role| role.context.clone())
        .chain(issue.related_files.iter().cloned())
        .collect();
    input_files.extend(
        issue
            .solution_report
            .iter()
            .filter(|_| is_review)
            .filter_map(|id| Some(context.shown(&view.follow(id).ok()??.record.path))),
    );
    let mut success_criteria = items(Section::Criteria);
    for check in &issue.checks {
        context.settings().command(check)?;
        success_criteria.push(format!(
            "This check passes: {}",
            if mode == Mode::Managed {
                context.settings().command(check)?
            } else {
                check
            }
        ));
    }
    if success_criteria.is_empty() {
        success_criteria.push("The mission is done, with evidence that shows it.".into());
    }
    let said = |wanted: &[Action]| {
        let line = |event: &Event| {
            format!(
                "v{} {} {}: {}",
                event.version,
                event.actor.role,
                format!("{} {}", event.action, event.object).trim_end(),
                event.text
            )
        };
        history
            .iter()
            .filter(|event| wanted.contains(&event.action) && !event.text.is_empty())
            .map(line)
            .collect::<Vec<_>>()
    };
    let conclusion = |id| {
        let dependency = view
            .follow(id)
            .ok()?
            .filter(|found| found.report().is_verified())?;
        let result = dependency
            .body()
            .lead(Section::Result)
            .unwrap_or(dependency.report().title.clone());
        let history = dependency.steps_in_force();
        let branch = Origin::of_result(&history)
            .filter(|_| mode == Mode::Direct)
            .map(|branch| format!(" (on branch {branch})"));
        Some(format!(
            "{id}{}: {}",
            branch.unwrap_or_default(),
            gist(
                &prose::unguard(&result).replace('\n', " "),
                CONCLUSION_BYTES
            )
        ))
    };
    let mut brief = Brief {
        id: issue.id.to_string(),
        handle: issue.handle(),
        role_name: definition
            .filter(|role| !role.duty().is_empty())
            .map_or(role.to_string(), |known| {
                format!("{role} ({})", known.duty())
            }),
        mission: mission
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n"),
        output_path: context.shown(&document.record.path),
        input_files,
        success_criteria,
        constraints: items(Section::Constraints),
        earlier_findings: said(&[
            Action::Rejected,
            Action::Unblocked,
            Action::Reopened,
            Action::Reassigned,
        ]),
        verified_dependencies: issue.depends_on.iter().filter_map(conclusion).collect(),
        notes: said(&[Action::Noted]),
        ..Brief::default()
    };
    instruct(&mut brief, issue, &flags(context, issue, role), mode);
    let branch = Origin::of_result(&history).filter(|_| is_review && mode == Mode::Direct);
    brief.tools_policy.splice(
        0..0,
        branch.map(|branch| {
            format!("The work is on branch {branch}; check it where that is checked out or merged.")
        }),
    );
    Ok(brief)
}

/// Sub-agents can share a role and a thread, so each gets an agent id of its own.
fn flags(context: &Context, issue: &Report, role: Role) -> String {
    let roles = &context.settings().roles;
    let agent_id = issue
        .holder()
        .and_then(|holder| holder.agent_id)
        .or(Some(format!("{}-{}", roles.short(&role), issue.id.slug())));
    Identity {
        agent_id,
        ..Identity::of(role)
    }
    .flags(roles)
}

fn instruct(brief: &mut Brief, issue: &Report, flags: &str, mode: Mode) {
    let (id, handle, is_review) = (&issue.id, issue.handle(), issue.awaits_verification());
    let proof = if issue.checks.is_empty() {
        "(--run CMD | --evidence TEXT)"
    } else {
        "--run-checks"
    };
    brief.forbidden_actions = vec![
        "Do not summon other agents; return your status instead.".into(),
        "Do not fix what is outside your role or scope; report it.".into(),
        "Do not edit agent-reports/ or ROSTER.md by hand.".into(),
    ];
    if is_review {
        brief.when_to_use = "To check finished work that another role did.".into();
        brief.allowed_edit_scope = vec!["Nothing: review only.".into()];
        brief.stop_condition =
            "Stop once you have a verdict. Give each finding a place (file and line), a severity and a suggestion."
                .into();
    } else {
        brief.when_to_use = "To do this one issue.".into();
        brief.allowed_edit_scope = if issue.scope.is_empty() {
            vec!["Only what the mission needs.".into()]
        } else {
            issue.scope.clone()
        };
        brief.stop_condition =
            "Stop when the criteria hold, or when you cannot go on without a decision.".into();
    }
    brief.tools_policy = match mode {
        Mode::Managed => vec![
            "Work in the current folder. Do not run teamctl or commit: the runner does both, and runs the checks itself.".into(),
            "For each problem outside your role, add a line `FINDING: title` below your STATUS line.".into(),
        ],
        Mode::Direct if is_review => vec![
            format!("Pass: teamctl report verify {handle} --pass {proof} {flags}"),
            format!("Fail: teamctl report verify {handle} --fail --evidence 'PLACE, SEVERITY, SUGGESTION' {flags}"),
        ],
        Mode::Direct => {
            let start = match issue.holder() {
                None => format!("Start: teamctl report claim {id} {flags}"),
                Some(holder) => format!("It is held by {holder}. To work on it in that holder's place: teamctl resume {flags} --takeover {id}"),
            };
            let steps = [
                format!("Finish, with the latest V printed: teamctl report resolve {id}@V --result TEXT {proof} {flags}"),
                "In a worktree of your own, commit before you finish.".into(),
                format!("Stuck: teamctl report block {id}@V --reason TEXT [--ask QUESTION] {flags}"),
                format!("Other finding: teamctl report new TITLE --found-in {id} {flags}"),
            ];
            [start].into_iter().chain(steps).collect()
        }
    };
    brief.handoff_format = "End with these lines:\nSTATUS: PASS|FAIL|BLOCKED\nREPORT: path\nARTIFACTS: files\n\
                            SUMMARY: one line (if BLOCKED, REASON: and NEED_HUMAN_DECISION: instead)"
        .into();
}
