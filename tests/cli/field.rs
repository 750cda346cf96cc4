//! A real ledger of 400 files in three formats, named by FIELD_LEDGER.

use crate::support::*;

pub fn field_ledger() -> Team {
    let (team, source) = (
        Team::empty(),
        std::env::var("FIELD_LEDGER").expect("FIELD_LEDGER names the ledger's folder"),
    );
    team.sh(&format!(
        "cp -R {}/. . && chmod -R u+w .",
        shlex::try_quote(&source).unwrap()
    ));
    team
}

#[test]
#[ignore = "needs the field ledger"]
fn it_can_be_used_before_migration() {
    let team = field_ledger();
    let before = team.files();
    let briefing = team.ok("resume");
    assert!(briefing.len() <= 4_000);
    has(&briefing, "teamctl migrate");
    has(&briefing, "teamctl resume --as dev");
    let all = team.ids("report list --all");
    assert_eq!(all.len(), 388);
    all.iter()
        .for_each(|id| has(&team.ok(&format!("report show {id}")), "# "));
    assert!(team.rules("").len() <= 40);

    team.all("report new 新问题 --slug fresh\nreport claim fresh --as dev --agent w1");
    let after = team.files();
    for (path, bytes) in before.iter().filter(|(path, _)| *path != "ROSTER.md") {
        assert!(
            after[path] == *bytes || (path.ends_with("QUEUE.md") && after[path].starts_with(bytes)),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs the field ledger"]
fn migration_gets_it_to_green_with_every_body() {
    let team = field_ledger();
    let before = team.files();
    team.ok("migrate --timezone Asia/Shanghai");
    assert_eq!(team.json("validate")["errors"], 0);
    protocol::assert_sound(&team);
    let after = team.files();
    let everything: String = after
        .values()
        .map(|bytes| str::from_utf8(bytes).unwrap())
        .collect();
    for (path, bytes) in before
        .iter()
        .filter(|(path, _)| path.starts_with("agent-reports/"))
    {
        let text = str::from_utf8(bytes).unwrap();
        let body = text
            .strip_prefix("---\n")
            .and_then(|rest| rest.split_once("\n---\n"))
            .map_or(text, |(_, body)| body);
        assert!(everything.contains(body), "{path}");
    }
    team.ok("migrate");
    assert_eq!(team.files(), after);
}

#[test]
#[ignore = "needs the field ledger and sarif-tools"]
fn a_real_consumer_reads_its_sarif() {
    let team = field_ledger();
    team.write("../out.sarif", team.run("validate --format sarif").out);
    team.sh("sarif csv --output ../out.csv ../out.sarif");
    let rows = team.read("../out.csv");
    assert_eq!(rows.lines().skip(1).count(), team.rules("").len());
    has(&rows, "teamctl,error,queue-table,");
    has(&rows, "agent-reports/QUEUE.md,1");
}
