//! `start`, `resolve` and `land` on 20,000 files, in turns with the git commands that do the same.

use crate::{
    ledger,
    measure::{Site, TEAMCTL, figure, header, median, row},
};
use std::time::Instant;

const FILES: usize = 20_000;
const ROUNDS: usize = 9;
const DEV: &str = "--as dev --agent w";
const STEPS: [&str; 3] = ["start", "resolve", "land"];

/// Milliseconds for each of `STEPS`.
type Round = [f64; 3];

fn source(number: usize) -> String {
    format!("src/m{}/f{number}.txt", number / 50)
}

fn project() -> Site {
    let site = Site::new(TEAMCTL);
    site.run("init");
    site.write(
        ".teamctl/config.toml",
        "[checks]\ntest = \"true\"\n[workspace]\ndir = \"../worktrees\"\n",
    );
    for number in 0..FILES {
        site.write(&source(number), &ledger::prose(number, 2_000));
    }
    site.git("add -A");
    site.git("commit -qm seed");
    site.git("repack -adq");
    site.git("worktree add -q --detach ../plain-checks");
    site
}

/// Changes three files and adds one.
fn edit(site: &Site, worktree: &str, name: &str) {
    for number in [0, FILES / 2, FILES - 1] {
        site.write(&format!("{worktree}/{}", source(number)), name);
    }
    site.write(&format!("{worktree}/src/{name}.txt"), name);
    site.settle();
}

fn time_git(site: &Site, lines: &[&str]) -> f64 {
    let started = Instant::now();
    for line in lines {
        let output = site.command("git", line).output().unwrap();
        assert!(output.status.success(), "git {line}: {output:?}");
    }
    started.elapsed().as_secs_f64() * 1e3
}

fn with_git(site: &Site, number: usize) -> Round {
    let name = format!("plain{number}");
    site.settle();
    let start = time_git(site, &["worktree add -b plain ../plain"]);
    edit(site, "../plain", &name);
    let resolve = time_git(site, &["-C ../plain add -A", "-C ../plain commit -m Work"]);
    site.write(&format!("notes/{name}.md"), "Done");
    site.settle();
    let land = time_git(
        site,
        &[
            "-C ../plain-checks checkout --force -B checked main",
            "-C ../plain-checks cherry-pick plain",
            "merge --ff-only --no-overwrite-ignore checked",
            "add notes",
            "commit -m Ledger",
            "worktree remove ../plain",
            "branch -D plain",
        ],
    );
    [start, resolve, land]
}

fn with_teamctl(site: &Site, number: usize) -> Round {
    let name = format!("w{number}");
    let worktree = format!("../worktrees/issue-{name}");
    site.run(&format!("report new Work --slug {name} --check @test"));
    site.settle();
    let start = site.time(&format!("start {name} {DEV}"));
    assert!(site.root.join(&worktree).join(source(0)).exists());
    edit(site, &worktree, &name);
    let resolve = site.time_in(
        &worktree,
        &format!("resolve {name}@2 --result Done --run-checks {DEV}"),
    );
    site.run(&format!("verify {name}@3 --pass --run-checks --as test"));
    site.settle();
    let land = site.time(&format!("land {name}"));
    assert!(site.root.join(format!("src/{name}.txt")).exists());
    assert!(!site.root.join(&worktree).exists());
    [start, resolve, land]
}

pub fn table() {
    let site = project();
    let (mut own, mut plain) = (vec![], vec![]);
    for number in 0..=ROUNDS {
        own.push(with_teamctl(&site, number));
        plain.push(with_git(&site, number));
    }
    header(&["ms", "teamctl", "git", "teamctl ÷ git"]);
    for (index, step) in STEPS.iter().enumerate() {
        // The first round makes the worktree for checks, which later ones reuse.
        let of = |rounds: &[Round]| median(rounds[1..].iter().map(|round| round[index]).collect());
        let (own, plain) = (of(&own), of(&plain));
        row(&[
            format!("`{step}`"),
            figure(own),
            figure(plain),
            format!("{:.2}", own / plain),
        ]);
    }
}
