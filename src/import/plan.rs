//! `plan`: imports a task list as issues, whole or not at all.

use crate::{
    context::Context,
    format::{
        plan::{Plan, Task},
        prose,
        record::Document,
        rewrite::BodyEdit,
        sections::Section,
    },
    model::{
        Action, Code, Handle, Kind, Object, Report, ReportId, Result, Role,
        text::{gist, strings},
    },
    query::Entry,
    store::Transaction,
    wording::{Suggestion, import as say},
    workflow::editing,
    workflow::{
        Change, digests,
        graph::{self, Graph},
        scope::{Scope, Scopes},
    },
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// Words that make a criterion a matter of opinion.
const VAGUE: [&str; 6] = ["robust", "elegant", "efficient", "健壮", "优雅", "高效"];
const TITLE_BYTES: usize = 100;

#[derive(Serialize, JsonSchema)]
pub struct Imported {
    /// One issue for each task, in the plan's order.
    pub reports: Vec<Entry>,
    /// How many of them are new.
    pub created: usize,
    /// The issues of a wave can run in parallel once the earlier waves are verified.
    pub waves: Vec<Vec<ReportId>>,
    /// Issues of one wave that must take turns. Each is listed with the first that it overlaps.
    pub overlaps: Vec<[ReportId; 2]>,
    pub warnings: Vec<String>,
}

pub fn plan(context: &Context, name: &str, text: &str) -> Result<Imported> {
    let plan = Plan::parse(name, text)?;
    let position = positions(&plan)?;
    let edges = |task: &Task| {
        task.depends_on
            .iter()
            .filter_map(|id| position.get(&**id).copied())
            .collect()
    };
    let graph = Graph(plan.tasks.iter().map(edges).collect());
    if let Some(cycle) = graph.cycles().first() {
        let message = say::cycle(graph::describe(cycle, |index| &plan.tasks[index].task_id));
        return Err(plan.blame(
            cycle[0],
            "depends_on",
            Code::BadInput.error(message, say::remove_a_dependency()),
        ));
    }
    let source = Object::Plan(name.rsplit(['/', '\\']).next().unwrap_or(name).into());
    let waves = graph.waves();

    context.write(|transaction| {
        let mut warnings: Vec<String> = plan.tasks.iter().filter_map(untestable).collect();
        let mut reports = vec![None; plan.tasks.len()];
        let mut created = 0;
        let mut own: HashSet<ReportId> = HashSet::new();
        let titles: HashMap<String, ReportId> = transaction
            .active_issues()?
            .into_iter()
            .map(|issue| (issue.title, issue.id))
            .collect();
        // Wave by wave, each issue is written with its dependencies already in place.
        for index in waves.iter().flatten().copied() {
            let task = &plan.tasks[index];
            let mut change = Change {
                object: source.clone(),
                ..draft(context, &plan, index)?
            };
            let record = match earlier_import(transaction, &change, &own)
                .map_err(|error| plan.blame(index, "task_id", error))?
            {
                Some(earlier) => {
                    let differs = !asks_the_same(&earlier, &change.report, task);
                    warnings
                        .extend(differs.then(|| say::differs(&task.task_id, &earlier.report().id)));
                    earlier.record
                }
                None => {
                    for name in &task.depends_on {
                        let id = match position
                            .get(&**name)
                            .and_then(|other| reports[*other].as_ref())
                        {
                            Some(Entry { record, .. }) => record.report.id.clone(),
                            None => existing(transaction, name)
                                .map_err(|error| plan.blame(index, "depends_on", error))?,
                        };
                        change
                            .report
                            .depends_on
                            .extend((!change.report.depends_on.contains(&id)).then_some(id));
                    }
                    change.report.id = transaction.free_id(&change.report.id);
                    warnings.extend(
                        titles
                            .get(&change.report.title)
                            .map(|twin| say::same_title(&task.task_id, twin)),
                    );
                    created += 1;
                    transaction
                        .create(change, &task.expected_output)
                        .map_err(|error| plan.blame(index, "task_id", error))?
                        .record
                }
            };
            own.insert(record.report.id.clone());
            reports[index] = Some(context.entry(record));
        }
        let reports: Vec<Entry> = reports.into_iter().flatten().collect();
        let overlaps = waves
            .iter()
            .flat_map(|wave| overlaps(wave.iter().map(|index| &*reports[*index]).collect()))
            .collect();
        let waves = waves
            .iter()
            .map(|wave| {
                wave.iter()
                    .map(|index| reports[*index].id.clone())
                    .collect()
            })
            .collect();
        Ok(Imported {
            reports,
            created,
            waves,
            overlaps,
            warnings,
        })
    })
}

fn positions<'a>(plan: &'a Plan<'_>) -> Result<HashMap<&'a str, usize>> {
    let mut position = HashMap::new();
    for (index, task) in plan.tasks.iter().enumerate() {
        if let Some(first) = position.insert(&*task.task_id, index) {
            return Err(plan.blame(
                index,
                "task_id",
                Code::BadInput.error(say::id_is_repeated(first + 1), say::give_each_an_id()),
            ));
        }
    }
    Ok(position)
}

fn draft(context: &Context, plan: &Plan<'_>, index: usize) -> Result<Change> {
    let task = &plan.tasks[index];
    let title = task.title.as_ref().map_or_else(
        || gist(&task.expected_output, TITLE_BYTES),
        ToString::to_string,
    );
    let mut issue = Report::new(
        ReportId::from_title(Kind::Issue, &task.task_id),
        Kind::Issue,
        title,
        context.actor.role().clone(),
    );
    issue.suggested_owner = task
        .role
        .as_deref()
        .map(|role| context.role(role))
        .transpose()
        .map_err(|error| plan.blame(index, "role", error))?;
    issue.task_id = Some(task.task_id.to_string());
    issue.task_type = Some(task.kind.to_string());
    issue.priority = task.priority.unwrap_or(issue.priority);
    issue.gate = task.gate;
    issue.related_files = strings(task.input_context.clone());
    issue.scope = strings(task.scope.clone());
    digests::set_checks(&mut issue, strings(task.checks.clone()), context.settings());
    editing::require_usable(&issue.scope, &[], context.settings())
        .map_err(|error| plan.blame(index, "scope", error))?;
    editing::require_usable(&[], &issue.checks, context.settings())
        .map_err(|error| plan.blame(index, "checks", error))?;
    let lists = [
        (Section::Criteria, &task.acceptance_criteria),
        (Section::Constraints, &task.constraints),
    ];
    let body = lists
        .map(|(section, items)| BodyEdit::List(section, strings(items.clone())))
        .into();
    Ok(Change {
        body,
        ..Change::new(&issue, Action::Created)
    })
}

/// The issue that an earlier import made of this task. Plans reuse ids such as `T-1`, so the title
/// must agree too.
fn earlier_import(
    transaction: &Transaction<'_>,
    draft: &Change,
    own: &HashSet<ReportId>,
) -> Result<Option<Document>> {
    let wanted = &draft.report;
    let mut rival = None;
    for id in (1..)
        .map(|number| wanted.id.numbered(number))
        .take_while(|id| transaction.is_taken(id))
        .filter(|id| !own.contains(id))
    {
        let Some(found) = transaction
            .get(&id)?
            .filter(|found| found.report().task_id == wanted.task_id)
        else {
            continue;
        };
        let history = found.history();
        let had_title = history
            .iter()
            .any(|step| step.replaced_title(&wanted.title));
        if found.report().title == wanted.title || had_title {
            return Ok(Some(found));
        }
        if found.report().status.is_active()
            && history
                .first()
                .is_some_and(|event| event.object == draft.object)
        {
            rival = Some(found.record.report);
        }
    }
    let Some(rival) = rival else { return Ok(None) };
    let edit = Suggestion::to("edit")
        .id(rival.handle())
        .option("title", "TEXT")
        .by_role(&Role::MAIN, &transaction.turn.settings.roles);
    let hint = say::use_another_id(edit);
    Code::Duplicate.fail(say::already_imported(&rival.id, &rival.title), hint)
}

fn asks_the_same(earlier: &Document, draft: &Report, task: &Task) -> bool {
    let issue = earlier.report();
    let body = earlier.body();
    let criteria = body
        .part(Section::Criteria)
        .map_or(String::new(), |part| body.content(part));
    (&issue.scope, &issue.checks, issue.gate) == (&draft.scope, &draft.checks, draft.gate)
        && body.description().trim() == task.expected_output.trim()
        && criteria.trim() == prose::list(&strings(task.acceptance_criteria.clone())).trim()
}

/// An issue outside the plan, by its id or by the task id that it was imported under.
fn existing(transaction: &Transaction<'_>, name: &str) -> Result<ReportId> {
    let by_task = transaction
        .get(&ReportId::from_title(Kind::Issue, name))?
        .filter(|found| found.report().task_id.as_deref() == Some(name));
    let found = by_task.or_else(|| transaction.find(&Handle::parse(name).ok()?).ok());
    let unknown = || Code::BadInput.error(say::unknown_dependency(name), say::correct_or_add());
    found
        .map(|found| found.record.report.id)
        .ok_or_else(unknown)
}

fn untestable(task: &Task) -> Option<String> {
    let vague = |criterion: &crate::model::Text| {
        VAGUE
            .into_iter()
            .find(|word| criterion.to_lowercase().contains(word))
    };
    match task.acceptance_criteria.iter().find_map(vague) {
        _ if !task.checks.is_empty() => None,
        Some(word) => Some(say::vague_criterion(&task.task_id, word)),
        None if task.acceptance_criteria.is_empty() => Some(say::no_criterion(&task.task_id)),
        None => None,
    }
}

fn overlaps(wave: Vec<&Report>) -> Vec<[ReportId; 2]> {
    let mut earlier = Scopes::default();
    let mut pairs = vec![];
    for issue in &wave {
        let scope = Scope::new(&issue.scope);
        pairs.extend(
            earlier
                .overlapping(&scope)
                .next()
                .map(|other| [wave[other].id.clone(), issue.id.clone()]),
        );
        earlier.push(scope);
    }
    pairs
}
