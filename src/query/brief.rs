//! `brief`: everything a sub-agent needs for one issue, and nothing more.

use crate::{
    context::Context,
    format::{
        prose,
        record::Document,
        sections::{Part, Section},
        template::Template,
        verdict::FAILED_CASES,
    },
    model::{
        Action, Code, Event, Handle, Identity, Origin, Report, Result, Role, Status,
        text::{gist, visible},
    },
    query::{attention::with_proof, logs, review},
    store::View,
    wording::{self, Language, Suggestion, briefing as say},
    workflow::{closing, ownership, require_issue, wrong_status},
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
    /// For a reviewer: the tests that the work changes, and what its checks show.
    pub review: Vec<String>,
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
        return Err(wrong_status(issue, crate::workflow::Verb::Brief).into());
    }
    let whole = gather(context, &view, &document, mode)?;
    let failure = logs::last_failure(context, &document);
    let template = context
        .ledger
        .template_in(Template::Brief, Language::current())?;
    // Conclusions of dependencies outrank notes, and a later note an earlier one.
    let render = |kept: usize, failure: &[String]| {
        let mut brief = whole.clone();
        brief.earlier_findings.extend_from_slice(failure);
        brief.verified_dependencies.truncate(kept);
        brief
            .notes
            .drain(..brief.notes.len() - (kept - brief.verified_dependencies.len()));
        brief.omitted = whole.verified_dependencies.len() + whole.notes.len() - kept;
        let mut values = serde_json::json!(brief);
        values["show_command"] = match mode {
            Mode::Direct => Suggestion::to("show").id(&issue.id).to_string().into(),
            Mode::Managed => "".into(),
        };
        let text = Template::Brief.render(&template, &values)?;
        Result::Ok(Briefed {
            text: visible(&text).into_owned(),
            brief,
        })
    };
    let limit = budget.unwrap_or(DEFAULT_BUDGET);
    // What a log says outranks both, and gives way only to a budget that was asked for.
    let mut failure = &failure[..];
    while let (Some(budget), [rest @ .., _]) = (budget, failure)
        && render(0, failure)?.text.len() >= budget
    {
        failure = rest;
    }
    let counts: Vec<usize> = (0..=whole.verified_dependencies.len() + whole.notes.len()).collect();
    let fits =
        |kept: &usize| render(*kept, failure).is_ok_and(|briefed| briefed.text.len() < limit);
    let kept = if fits(&(counts.len() - 1)) {
        counts.len()
    } else {
        counts.partition_point(fits)
    };
    let briefed = render(kept.saturating_sub(1), failure)?;
    if kept == 0 && budget.is_some() {
        let needed = briefed.text.len() + 1;
        return Code::TooLarge.fail(say::brief_too_large(needed), say::use_budget(needed));
    }
    Ok(briefed)
}

fn gather(context: &Context, view: &View<'_>, document: &Document, mode: Mode) -> Result<Brief> {
    let issue = document.report();
    let body = document.body();
    let history = document.steps_in_force();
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
        _ if is_review => issue.verifier.clone().unwrap_or(issue.owner.clone()),
        _ => issue.owner.clone(),
    };
    let definition = context.settings().roles.definition(&role);
    let items = |section| {
        body.part(section)
            .map_or(vec![], |part| prose::items(&body.content(part)))
    };
    // A hand-written issue states its requirement in sections of its own.
    let mut ours = vec![
        Section::Criteria,
        Section::Constraints,
        Section::Notes,
        Section::History,
    ];
    if issue.solution_report.is_some() {
        ours.extend(Section::CLOSING);
    }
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
    if is_review
        && let Some(id) = &issue.solution_report
        && let Ok(Some(solution)) = view.follow(id)
    {
        input_files.push(context.shown(&solution.record.path));
    }
    let mut success_criteria = review::criteria(document);
    let criteria = success_criteria.len();
    if is_review {
        for (number, criterion) in (1..).zip(&mut success_criteria) {
            *criterion = format!("{number}. {criterion}");
        }
    }
    for check in &issue.checks {
        let command = context.settings().command(check)?;
        success_criteria.push(match mode {
            Mode::Managed => say::check_passes(command),
            Mode::Direct => say::check_passes(check),
        });
    }
    if success_criteria.is_empty() {
        success_criteria.push(say::mission_is_done());
    }
    let said = |is_wanted: fn(&Event) -> bool| {
        let line = |event: &Event| {
            format!(
                "v{} {} {}: {}",
                event.version,
                event.actor.role,
                event.what(),
                event.text
            )
        };
        history
            .iter()
            .filter(|event| is_wanted(event) && !event.text.is_empty())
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
        let name = match Origin::of_result(&history) {
            Some(branch) if mode == Mode::Direct => say::on_branch(id, branch),
            _ => format!("{id}"),
        };
        Some(format!(
            "{name}: {}",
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
        earlier_findings: said(is_finding),
        verified_dependencies: issue.depends_on.iter().filter_map(conclusion).collect(),
        notes: said(|event| event.action == Action::Noted),
        ..Brief::default()
    };
    instruct(&mut brief, issue);
    brief.tools_policy = match mode {
        Mode::Managed => vec![say::runner_does_it(), say::add_findings()],
        Mode::Direct => steps(context, issue, role),
    };
    if is_review {
        brief.review = review::lead(context, issue);
        ask_for_verdicts(&mut brief, criteria, mode);
    }
    Ok(brief)
}

fn is_finding(event: &Event) -> bool {
    match event.action {
        Action::Rejected | Action::Unblocked | Action::Reopened | Action::Reassigned => true,
        Action::Blocked | Action::Resolved => event.text.contains(FAILED_CASES),
        _ => false,
    }
}

/// The forms come before the `STATUS` line, so that a brief that is echoed back answers nothing.
fn ask_for_verdicts(brief: &mut Brief, criteria: usize, mode: Mode) {
    use wording::review as say;
    match mode {
        Mode::Direct => brief
            .tools_policy
            .extend((criteria > 0).then(say::answer_as_evidence)),
        Mode::Managed => {
            let forms = (criteria > 0).then(say::answer_each).unwrap_or_default();
            brief
                .handoff_format
                .insert_str(0, &(forms + &say::grade_findings()));
        }
    }
}

fn instruct(brief: &mut Brief, issue: &Report) {
    brief.forbidden_actions = vec![
        say::no_summoning(),
        say::no_straying(),
        say::no_hand_edits(),
    ];
    brief.handoff_format = say::handoff_format();
    if issue.awaits_verification() {
        brief.when_to_use = say::use_to_review();
        brief.allowed_edit_scope = vec![say::review_only()];
        brief.stop_condition = say::stop_at_verdict();
    } else {
        brief.when_to_use = say::use_to_work();
        let is_open = crate::workflow::scope::is_open(&issue.scope);
        let globs = issue.scope.iter();
        let globs = globs.map(|glob| {
            glob.strip_prefix('!')
                .map_or(glob.clone(), say::never_change)
        });
        let unnamed = is_open.then(say::only_what_is_needed);
        brief.allowed_edit_scope = unnamed.into_iter().chain(globs).collect();
        brief.stop_condition = say::stop_at_criteria();
    }
}

/// The commands of a sub-agent that takes the steps in the ledger by itself.
fn steps(context: &Context, issue: &Report, role: Role) -> Vec<String> {
    let roles = &context.settings().roles;
    let id = &issue.id;
    let is_own = context.actor.stated && ownership::is_holder(issue, context.turn());
    // Sub-agents can share a role and a thread, so each gets an agent id of its own.
    let worker = if is_own {
        issue.worker()
    } else {
        let known = issue.holder().and_then(|holder| holder.agent_id);
        let agent = known.unwrap_or_else(|| format!("{}-{}", roles.short(&role), id.slug()));
        Identity {
            agent_id: Some(agent),
            ..Identity::of(role)
        }
    };
    let by = |command: Suggestion| command.by(&worker, roles);
    let run_instead = issue.checks.is_empty().then(say::run_as_evidence);
    let mut steps = vec![];
    if issue.awaits_verification() {
        let verify = || Suggestion::to("verify").id(issue.handle());
        let fail = verify()
            .flag("fail")
            .option("evidence", "PLACE, SEVERITY, SUGGESTION");
        steps.extend(
            issue
                .work
                .as_ref()
                .map(|_| say::see_the_work(Suggestion::to("diff").id(id))),
        );
        steps.push(say::to_pass(by(with_proof(verify().flag("pass"), issue))));
        steps.push(say::to_fail(by(fail)));
        steps.extend(run_instead);
        return steps;
    }
    match issue.holder() {
        None => steps.push(say::to_start(by(Suggestion::to("claim").id(id)))),
        Some(_) if is_own => {}
        Some(holder) => {
            let takeover = by(Suggestion::to("resume")).option("takeover", id);
            steps.push(say::to_take_over(holder, takeover));
        }
    }
    let versioned = |verb| Suggestion::to(verb).id(format!("{id}@V"));
    let resolve = with_proof(versioned("resolve").option("result", "TEXT"), issue);
    let block = versioned("block").option("reason", "TEXT");
    let new = Suggestion::to("new")
        .positional("title", "TITLE")
        .option("found-in", id);
    steps.extend(
        context
            .repository()
            .and_then(|it| it.started_in(id))
            .map(say::work_in),
    );
    steps.push(say::to_finish(by(resolve)));
    steps.extend(run_instead);
    steps.extend([say::when_stuck(by(block)), say::other_finding(by(new))]);
    steps
}
