//! Plans, and ledgers of odd shapes.

use crate::{
    ledger,
    measure::{Site, TEAMCTL, figure, header, median, row},
};
use serde_json::json;

/// A fresh ledger with a plan of scoped tasks beside it, in one chain or in waves of a hundred.
pub fn planned(tasks: usize, step: usize) -> Site {
    let task = |n: usize| {
        json!({
            "task_id": format!("n{n}"), "type": "implement", "depends_on": n.checked_sub(step).map(|other| format!("n{other}")).as_slice(),
            "input_context": ["docs/export.md"], "expected_output": ledger::title(n), "acceptance_criteria": ["It exports"],
            "constraints": [], "scope": [format!("src/n{n}/**")],
        })
    };
    let site = Site::new(TEAMCTL);
    site.write(
        "../plan.json",
        &json!((0..tasks).map(task).collect::<Vec<_>>()).to_string(),
    );
    site.run("init");
    site.settle();
    site
}

pub fn plans() {
    header(&["", "ms"]);
    for tasks in [1_000, 10_000] {
        let time = median(
            (0..3)
                .map(|_| planned(tasks, 100).time("plan ../plan.json"))
                .collect(),
        );
        let peak = planned(tasks, 100).peak("plan ../plan.json");
        row(&[
            format!("`plan` of {tasks} tasks"),
            format!("{} ({peak:.0} MiB)", figure(time)),
        ]);
    }
    let site = ledger::seed(500, 500, false);
    let pair = |run: usize| {
        (
            site.time(&format!(
                "report claim n{} --as dev --agent a{run}",
                400 + 5 * run
            )),
            site.time(&format!("report claim --next --as dev --agent b{run}")),
        )
    };
    let (plain, next) = (0..crate::measure::RUNS).map(pair).unzip();
    row(&[
        "`claim ID` among 500 scoped issues".into(),
        figure(median(plain)),
    ]);
    row(&["`claim --next` among the same".into(), figure(median(next))]);
}

pub const NAMES: [&str; 3] = ["5,000 active", "chain of 5,000", "5,000 notes"];

pub fn sites() -> [Site; 3] {
    let chain = planned(5_000, 1);
    chain.run("plan ../plan.json");
    let noted = ledger::usual(500, false);
    let path = "agent-reports/open/issue-n3.md";
    let notes: String = (2..=5_001)
        .map(|version| {
            format!(
                "- v{version} 2027-01-02T09:00:00Z Development Agent (w): noted: {}\n",
                ledger::title(version)
            )
        })
        .collect();
    noted.write(
        path,
        &(noted
            .take(path)
            .replace("\nversion: 1\n", "\nversion: 5001\n")
            + &notes),
    );
    noted.run("validate --fix");
    [ledger::seed(5_000, 5_000, false), chain, noted]
}

pub fn odd() {
    let sites = sites();
    header(&[&["ms"], &NAMES[..]].concat());
    let lines = [
        "report list",
        "report list --ready",
        "report show n3",
        "report note n3 Text",
        "report claim --next --as dev --dry-run",
        "brief n3",
        "resume",
        "validate",
    ];
    for line in lines {
        row(&[format!("`{line}`")]
            .into_iter()
            .chain(
                sites
                    .iter()
                    .map(|site| figure(site.median(|_| line.into()))),
            )
            .collect::<Vec<_>>());
    }
}
