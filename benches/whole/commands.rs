//! Every command, at three sizes.

use crate::{
    ledger::{self, NEEDLE},
    measure::{RUNS, figure, header, median, row},
};

const DEV: &str = "--as dev --agent w";

/// One round leaves the active work as it found it. `#` stands for the round's number.
fn round() -> Vec<(&'static str, String)> {
    let plain = |line: &'static str| (line, line.to_owned());
    vec![
        plain("--version"),
        plain("report list"),
        plain("report list --ready"),
        plain("report list --all"),
        plain("report list --all --json"),
        (
            "report list --all --grep",
            format!("report list --all --grep {NEEDLE}"),
        ),
        ("report show", "report show n3".into()),
        plain("resume"),
        ("resume --as", format!("resume {DEV}")),
        plain("validate"),
        plain("validate --since HEAD"),
        plain("seat list"),
        plain("stats"),
        plain("where"),
        ("wait", "wait --timeout 0".into()),
        ("brief", "brief n3".into()),
        ("scope", "scope n4".into()),
        (
            "report new",
            "report new 'Round #' --slug r# --body Text --as test".into(),
        ),
        ("report assign", "report assign r# --to dev".into()),
        ("report claim", format!("report claim r# {DEV}")),
        ("report note", format!("report note r# Text {DEV}")),
        (
            "report edit",
            format!("report edit r#@4 --priority high {DEV}"),
        ),
        (
            "report block",
            format!("report block r#@5 --reason Text {DEV}"),
        ),
        (
            "report unblock",
            format!("report unblock r#@6 --answer Text {DEV}"),
        ),
        (
            "report resolve --changed",
            format!("report resolve r#@7 --result Text --evidence Text --changed a.rs {DEV}"),
        ),
        (
            "report verify",
            "report verify r#@8 --pass --evidence Text --as test".into(),
        ),
        ("report reopen", "report reopen r#@9 --reason Text".into()),
        ("report claim --next", format!("report claim --next {DEV}")),
        ("report release", format!("report release r#@11 {DEV}")),
        (
            "report resolve, asking git",
            "report resolve r#@12 --result Text --evidence Text".into(),
        ),
        ("report drop", "report drop r#@13 --reason Text".into()),
        ("seat set", "seat set design --notes #".into()),
        plain("migrate"),
    ]
}

/// The medians of each line of a round, and its peak memory.
fn column(site: &crate::measure::Site, runs: usize) -> Vec<(f64, f64)> {
    let numbered = |line: &str, number: usize| line.replace('#', &number.to_string());
    let lines = round();
    let times: Vec<Vec<f64>> = (0..runs)
        .map(|run| {
            lines
                .iter()
                .map(|(_, line)| site.time(&numbered(line, run)))
                .collect()
        })
        .collect();
    let mut column: Vec<(f64, f64)> = lines
        .iter()
        .enumerate()
        .map(|(index, (_, line))| {
            (
                median(times.iter().map(|run| run[index]).collect()),
                site.peak(&numbered(line, runs)),
            )
        })
        .collect();
    // These can be done only once to a ledger, so they are timed while their memory is measured.
    for line in ["report summary Round", "report archive --all"] {
        let started = std::time::Instant::now();
        let peak = site.peak(line);
        column.push((started.elapsed().as_secs_f64() * 1e3, peak));
    }
    column
}

pub fn table() {
    let columns = [
        column(&ledger::usual(500, false), RUNS),
        column(&ledger::usual(10_000, false), RUNS),
        column(&ledger::seed(100_000, 500, false), 5),
    ];
    header(&["ms", "500", "10,000", "100,000", "MiB at 10,000"]);
    let names = round()
        .into_iter()
        .map(|(name, _)| name)
        .chain(["report summary", "report archive --all"]);
    for (index, name) in names.enumerate() {
        let times = columns.iter().map(|column| figure(column[index].0));
        row(&[format!("`{name}`")]
            .into_iter()
            .chain(times)
            .chain([figure(columns[1][index].1)])
            .collect::<Vec<_>>());
    }
}
