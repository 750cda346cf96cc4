//! Load, kills and failing file operations.

use crate::support::*;
use std::sync::atomic::{AtomicBool, Ordering};

#[test]
fn every_acknowledged_write_of_32_processes_is_there_and_no_reader_sees_half() {
    let team = Team::new();
    team.ok("report new shared");
    let (root, home, cycles) = (&team.root, team.scratch.path(), rounds(1, 32));
    let run = |line: String| {
        let ran = Ran::from(
            clean(BINARY, root, home)
                .args(line.split(' '))
                .output()
                .unwrap(),
        );
        assert_eq!(ran.code, 0, "{line}: {ran:?}");
    };
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                run("validate --strict".into());
            }
        });
        let work = |worker: usize| {
            for id in (0..cycles).map(|cycle| format!("n{worker}x{cycle}")) {
                let steps = [
                    format!("new {id}"),
                    format!("claim {id}"),
                    format!("note shared {id}."),
                    format!("note {id} own"),
                    format!("resolve {id}@3 --result r --evidence e"),
                ];
                steps
                    .iter()
                    .for_each(|step| run(format!("report {step} --as dev --agent w{worker}")));
            }
        };
        let ended: Vec<_> = (0..32)
            .map(|worker| scope.spawn(move || work(worker)))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|worker| worker.join())
            .collect();
        is_done.store(true, Ordering::Relaxed);
        assert!(ended.iter().all(Result::is_ok));
    });
    let (shared, resolved) = (
        team.read("agent-reports/open/issue-shared.md"),
        team.unchecked().json("report list --to-verify"),
    );
    assert_eq!(resolved["reports"].as_array().unwrap().len(), 32 * cycles);
    for issue in resolved["reports"].as_array().unwrap() {
        assert_eq!(issue["version"], 4);
        has(
            &shared,
            &format!("noted: {}.", issue["title"].as_str().unwrap()),
        );
    }
}

/// A ledger that is about to take a write of five files, and the files before and after it.
struct Write {
    team: Team,
    states: [std::collections::BTreeMap<String, Vec<u8>>; 2],
}

const RESOLVE: &str = "report resolve a@2 --result r --evidence e --as dev --agent w1";

impl Write {
    fn new() -> Self {
        let team = Team::new();
        team.all("report new a\nreport new b\nreport claim a --as dev --agent w1");
        team.set_time("09:01");
        team.sh("cp -R . ../saved");
        let before = team.files();
        team.ok(RESOLVE);
        let write = Self {
            states: [before, team.files()],
            team,
        };
        write.reset();
        write
    }

    fn reset(&self) {
        self.team
            .sh("rm -rf agent-reports .teamctl; cp -R ../saved/. .");
    }

    /// Whether the journal has grown while the files are not yet all written.
    fn is_under_way(&self) -> bool {
        let length = |root: &str| {
            let journal = self.team.root.join(root).join(".teamctl/state/journal");
            journal.metadata().unwrap().len()
        };
        length(".") > length("../saved") && self.team.files() != self.states[1]
    }

    /// Whether the write took effect. It must have done so wholly or not at all.
    #[track_caller]
    fn recover(&self, context: &str) -> bool {
        let copies = self
            .team
            .files()
            .into_keys()
            .filter(|path| path.ends_with("/issue-a.md"))
            .count();
        assert_eq!(copies, 1, "{context}");
        let checked = self.team.run("validate --strict");
        assert_eq!(checked.code, 0, "{context}: {checked:?}");
        // An id that could not be looked up counts as taken.
        let plain = |text: &str| text.replace("solution-a-2", "solution-a");
        let files = self
            .team
            .files()
            .into_iter()
            .map(|(path, bytes)| {
                (
                    plain(&path),
                    plain(str::from_utf8(&bytes).unwrap()).into_bytes(),
                )
            })
            .collect();
        let landed = self
            .states
            .iter()
            .position(|state| *state == files)
            .unwrap_or_else(|| panic!("torn after {context}"));
        self.team.ok("report note b still-writable");
        self.reset();
        landed == 1
    }
}

#[test]
fn a_kill_at_a_random_moment_tears_nothing() {
    let (write, mut dice) = (Write::new(), Dice(7));
    let started = std::time::Instant::now();
    write.team.command(RESOLVE).output().unwrap();
    let span = started.elapsed();
    write.reset();
    let (mut kills, mut in_commit) = (0, 0);
    while kills < rounds(25, 1_000) {
        let mut child = write.team.command(RESOLVE).spawn().unwrap();
        std::thread::sleep(span.mul_f64(dice.roll(1_000) as f64 / 1_000.0));
        child.kill().unwrap();
        let status = child.wait().unwrap();
        kills += usize::from(status.code().is_none());
        in_commit += usize::from(write.is_under_way());
        assert!(write.recover("a kill") || !status.success());
    }
    println!("{kills} kills, {in_commit} of them between the journal and the last file");
}

const CALLS: &str = "openat,read,write,pwrite64,lseek,ftruncate,link,linkat,newfstatat,fsync,fdatasync,fchmod,rename,renameat,renameat2,unlink,unlinkat,mkdir,mkdirat,flock,getdents64,statx,access,faccessat,faccessat2";

/// Runs the write once for each file operation that it makes, with `fault` injected there.
fn at_every_operation(write: &Write, fault: &str, mut judge: impl FnMut(Ran, &str)) {
    let traced = |options: &str| {
        let mut command = write.team.program("strace");
        Ran::from(
            command
                .args(["-f", "-o", "../trace"])
                .args(options.split(' '))
                .arg(BINARY)
                .args(RESOLVE.split(' '))
                .output()
                .unwrap(),
        )
    };
    assert_eq!(traced(&format!("-e trace={CALLS}")).code, 0);
    let trace = write.team.read("../trace");
    write.reset();
    let mut points = 0;
    for call in CALLS.split(',') {
        for number in 1..=trace.matches(&format!(" {call}(")).count() {
            let options = format!("-e inject={call}:{fault}:when={number}");
            judge(traced(&options), &options);
            points += 1;
        }
    }
    assert!(points > 50, "{trace}");
    println!("{fault} at each of {points} operations");
}

#[test]
#[ignore = "needs strace"]
fn a_failure_or_kill_at_every_file_operation_tears_nothing() {
    let write = Write::new();
    for fault in ["error=ENOSPC", "error=EIO", "signal=KILL"] {
        at_every_operation(&write, fault, |ran, context| {
            lacks(&ran.err, "panicked");
            let landed = write.recover(context);
            let says_so = ran.code == 0
                || ran.err.contains("is committed")
                || ran.err.contains("the command ran");
            assert!(
                landed == says_so || fault == "signal=KILL",
                "{context}: {ran:?}"
            );
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn a_hand_edit_between_crash_and_recovery_stays() {
    let write = Write::new();
    at_every_operation(&write, "signal=KILL", |_, context| {
        let path = write
            .team
            .files()
            .into_keys()
            .find(|path| path.ends_with("/issue-a.md"))
            .unwrap();
        write.team.edit(&path, "# a\n", "# a\n\nBy hand.\n");
        write.team.run("validate --fix");
        let files = write.team.files();
        let copies: Vec<_> = files
            .iter()
            .filter(|(path, _)| path.ends_with("/issue-a.md"))
            .collect();
        assert!(
            copies.len() == 1 && str::from_utf8(copies[0].1).unwrap().contains("By hand."),
            "{context}"
        );
        assert_eq!(write.team.json("validate")["errors"], 0, "{context}");
        write.reset();
    });
}

#[test]
#[ignore = "needs strace"]
fn a_claim_waits_for_the_disk_once() {
    let team = Team::in_git();
    team.ok("report new a");
    team.sh(
        "strace -f -y -o ../trace -e trace=fsync,fdatasync,sync,syncfs,sync_file_range,msync teamctl report claim a --as dev --agent w1",
    );
    let trace = team.read("../trace");
    let syncs: Vec<_> = trace.lines().filter(|line| line.contains("sync")).collect();
    assert_eq!(syncs.len(), 1, "{trace}");
    has(syncs[0], ".teamctl/state/journal>");
}

#[cfg(unix)]
#[test]
#[ignore = "needs setpriv when run as root"]
fn a_claim_is_made_and_kept_where_the_git_folder_is_read_only() {
    for has_journal in [true, false] {
        let team = Team::in_git();
        team.ok("report new a");
        team.commit();
        if !has_journal {
            team.sh("rm -rf .teamctl/state .git/teamctl .git/info/exclude");
        }
        let as_user = if team.sh("id -u") == "0\n" {
            "chown -R 65534:65534 ..; setpriv --reuid=65534 --regid=65534 --clear-groups"
        } else {
            ""
        };
        // The journal's spare name shares its mode, so only git's own files lose theirs.
        team.sh(&format!(
            "cp '{BINARY}' ../teamctl
             find .git ! -name journal -exec chmod a-w {{}} +
             {as_user} ../teamctl report claim a --as dev --agent w1
             chown -R $(id -u) ..
             chmod -R u+w .git"
        ));
        has(&team.read("agent-reports/assigned/issue-a.md"), "w1");
        team.assert_valid();
        team.sh("git reset -q --hard; git clean -qfdx");
        assert_eq!(team.report("a")["agent_id"], "w1");
    }
}
