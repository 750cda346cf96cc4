//! teamctl, peas, minibeads and beads_rust in turn, on the same work.

use crate::{
    ledger::{self, NEEDLE, prose, title},
    measure::{RUNS, Site, figure, header, row},
};
use serde_json::json;

/// Each job, and the command for it of teamctl, peas, minibeads and beads_rust. `#` is an open issue's number.
#[rustfmt::skip]
const JOBS: [(&str, [&str; 4]); 10] = [
    ("list", ["report list", "list -s todo", "list -s open", "list --limit 0"]),
    ("ready", ["report list --ready", "", "ready", "ready --limit 0"]),
    ("search", ["report list --all --grep NEEDLE", "search NEEDLE", "", "search NEEDLE --all"]),
    ("resume", ["resume", "prime", "", ""]),
    ("validate", ["validate", "doctor", "", "doctor"]),
    ("show", ["report show n#", "show peas-n#", "show bd-#", "show project-n#"]),
    ("new", ["report new 'New #' --body Text --as test", "create 'New #' --body Text", "create 'New #' -d Text", "create 'New #' -d Text"]),
    ("claim", ["report claim n# --as dev --agent w", "start peas-n#", "claim bd-# --as w", "update project-n# --claim --actor w"]),
    ("note", ["report note n# Text --as dev --agent w", "update peas-n# --body Text", "update bd-# --notes Text", "comments add project-n# Text"]),
    ("resolve", ["report resolve n#@3 --result Text --evidence Text --changed a.rs --as dev --agent w", "done peas-n#", "close bd-#", "close project-n#"]),
];
const TIME: &str = "2027-01-02T09:00:00Z";

fn peas(reports: usize, archived: bool) -> Site {
    let site = Site::new("peas");
    site.run("init");
    for n in 0..reports {
        let (status, folder) = if n < reports / 20 {
            ("todo", "")
        } else {
            ("completed", if archived { "archive/" } else { "" })
        };
        let front = format!(
            "id = \"peas-n{n}\"\ntitle = \"{}\"\ntype = \"task\"\nstatus = \"{status}\"\npriority = \"normal\"\ncreated = \"{TIME}\"\nupdated = \"{TIME}\"",
            title(n)
        );
        site.write(
            &format!(".peas/{folder}peas-n{n}--export.md"),
            &format!("+++\n{front}\n+++\n\n{}\n", prose(n, 3_300)),
        );
    }
    site
}

fn status(n: usize, reports: usize) -> &'static str {
    if n < reports / 20 { "open" } else { "closed" }
}

fn minibeads(reports: usize) -> Site {
    let site = Site::new("mb");
    site.run("init --prefix bd");
    for n in 0..reports {
        let front = format!(
            "title: {}\nstatus: {}\npriority: 2\nissue_type: task\ncreated_at: {TIME}\nupdated_at: {TIME}",
            title(n),
            status(n, reports)
        );
        site.write(
            &format!(".minibeads/issues/bd-{n}.md"),
            &format!(
                "---\n{front}\n---\n\n# Description\n\n{}\n",
                prose(n, 3_300)
            ),
        );
    }
    site
}

fn beads_rust(reports: usize) -> Site {
    let site = Site::new("br");
    site.run("init");
    let issue = |n: usize| {
        let closed_at = (status(n, reports) == "closed").then_some(TIME);
        let issue = json!({
            "id": format!("project-n{n}"), "title": title(n), "description": prose(n, 3_300), "status": status(n, reports), "priority": 2,
            "issue_type": "task", "created_at": TIME, "updated_at": TIME, "closed_at": closed_at,
        });
        format!("{issue}\n")
    };
    site.write(
        ".beads/issues.jsonl",
        &(0..reports).map(issue).collect::<String>(),
    );
    site.run("sync --import-only");
    site
}

fn table(reports: usize, archived: bool) {
    let mut sites = vec![ledger::usual(reports, archived), peas(reports, archived)];
    // The other two have no archive, so their figures would only repeat.
    if !archived {
        sites.extend([minibeads(reports), beads_rust(reports)]);
    }
    sites[0].settle();
    println!(
        "{reports} reports, {}; ms (peak MiB):\n",
        if archived {
            "history archived"
        } else {
            "none archived"
        }
    );
    let names = ["teamctl", "peas", "minibeads", "beads_rust"];
    header(&[&[""], &names[..sites.len()], &["fastest peer ÷ teamctl"]].concat());
    // Every fifth issue of teamctl's ledger is already claimed.
    let open: Vec<usize> = (0..).filter(|n| n % 5 != 4).take(RUNS + 1).collect();
    for (job, lines) in JOBS {
        let line = |tool: usize, run: usize| {
            lines[tool]
                .replace('#', &open[run].to_string())
                .replace("NEEDLE", NEEDLE)
        };
        let time = |(tool, site): (usize, &Site)| {
            // No tool's syncs should pay for what another left unwritten.
            site.settle();
            (!lines[tool].is_empty()).then(|| site.median(|run| line(tool, run)))
        };
        let medians: Vec<Option<f64>> = sites.iter().enumerate().map(time).collect();
        let cell = |(tool, time): (usize, &Option<f64>)| {
            time.map_or("-".into(), |time| {
                format!(
                    "{} ({:.0})",
                    figure(time),
                    sites[tool].peak(&line(tool, RUNS))
                )
            })
        };
        let ratio = medians[1..]
            .iter()
            .flatten()
            .copied()
            .reduce(f64::min)
            .zip(medians[0])
            .map_or("-".into(), |(peer, ours)| format!("{:.2}", peer / ours));
        row(&[job.to_owned()]
            .into_iter()
            .chain(medians.iter().enumerate().map(cell))
            .chain([ratio])
            .collect::<Vec<_>>());
    }
    println!();
}

pub fn tables() {
    for (reports, archived) in [(500, false), (10_000, false), (500, true), (10_000, true)] {
        table(reports, archived);
    }
}
