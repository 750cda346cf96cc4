//! Generated ledgers: teamctl writes one report of each kind, and the rest are copies of those.

use crate::measure::{Site, TEAMCTL};

pub const NEEDLE: &str = "zeppelin";

/// About `bytes` of English and Chinese that differ with `number`. One text in a hundred has the needle.
pub fn prose(number: usize, bytes: usize) -> String {
    const WORDS: [&str; 12] = [
        "export",
        "orders",
        "导出订单",
        "fails",
        "when",
        "`session`",
        "登录状态",
        "cache",
        "is",
        "stale",
        "after",
        "重试",
    ];
    let mut text = String::from(if number % 100 == 7 { NEEDLE } else { "The" });
    let mut state = number as u64 + 1;
    while text.len() < bytes {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        text.extend([
            if state >> 59 == 0 { ".\n\n" } else { " " },
            WORDS[(state >> 33) as usize % WORDS.len()],
        ]);
    }
    text
}

pub fn title(number: usize) -> String {
    format!("Export 导出 fails for order {number}")
}

/// `reports` files of about 3.5 KB. Of the `active` issues one in five is claimed, and each has a
/// scope; the rest are verified issues and their solutions. Active issues are `issue-n0` upward.
pub fn seed(reports: usize, active: usize, archived: bool) -> Site {
    seed_with(reports, active, archived, "")
}

/// The same, with further flags for each `report new`.
pub fn seed_with(reports: usize, active: usize, archived: bool, flags: &str) -> Site {
    let site = Site::new(TEAMCTL);
    site.run("init");
    for kind in ["open", "held", "done"] {
        site.run(&format!("report new HEADLINE --slug seed-{kind} --body PROSE --file src/main.rs --scope src/seed-{kind}/** --accept 'It exports' {flags} --as test"));
    }
    site.run("report claim seed-held --as dev --agent holder");
    site.run("report claim seed-done --as dev --agent holder");
    site.run("report resolve seed-done@2 --result Fixed --cause PROSE --evidence 'cargo test: 12 passed' --changed src/main.rs --as dev --agent holder");
    site.run("report verify seed-done@3 --pass --evidence 'Exported 40 orders' --as test");
    let paths = [
        "open/issue-seed-open",
        "assigned/issue-seed-held",
        "resolved/issue-seed-done",
        "resolved/solution-seed-done",
    ];
    let models = paths
        .map(|path| format!("agent-reports/{path}.md"))
        .map(|path| (site.take(&path), path));
    std::fs::remove_dir_all(site.root.join(".teamctl/state")).unwrap();
    for file in 0..reports {
        let (model, number) = if file < active {
            (usize::from(file % 5 == 4), file)
        } else {
            (2 + (file - active) % 2, active + (file - active) / 2)
        };
        let (text, path) = &models[model];
        let named = |text: &str| {
            ["open", "held", "done"]
                .iter()
                .fold(text.to_owned(), |text, kind| {
                    text.replace(&format!("seed-{kind}"), &format!("n{number}"))
                })
        };
        let text = if file + 1 == reports && model == 2 {
            text.replace("solution_report: solution-seed-done\n", "")
        } else {
            text.clone()
        };
        site.write(
            &named(path),
            &named(&text)
                .replace("HEADLINE", &title(number))
                .replace("PROSE", &prose(file, 3_500 - text.len())),
        );
    }
    site.write(
        "ROSTER.md",
        &site
            .take("ROSTER.md")
            .replace("seed-done", "n0")
            .replace("seed-held", "n0"),
    );
    site.run("validate --fix");
    if archived {
        site.run("report archive --all");
    }
    site.run("validate --strict");
    site.git("add -A");
    site.git("commit -qm seed");
    site.settle();
    site
}

pub fn usual(reports: usize, archived: bool) -> Site {
    seed(reports, reports / 20, archived)
}
