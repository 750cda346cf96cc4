//! What the commands print, in both languages. `INSTA_UPDATE=always cargo test snapshots` rewrites
//! the files in snapshots/.

use crate::support::*;

const FILED: &str = r#"
    new "Export drops commas" --slug commas --priority high --accept "A comma survives" --scope "src/export/**" --suggest dev --as test"#;

const REJECTED: &str = r#"
    claim --next --as dev --agent dev-1
    note commas "Only in one locale" --as test
    block commas@3 --reason "Two formats fit" --ask "CSV or TSV?" --as dev --agent dev-1
    unblock commas@4 --answer CSV --as main
    resolve commas@5 --result "Fields are quoted" --evidence "Exported 40 orders" --as dev --agent dev-1
    verify commas@6 --fail --evidence "A line break splits the row" --as test"#;

/// In a new ledger of each language, runs `before` and records what each line of `script` prints.
fn assert_transcripts(name: &str, before: &[&str], script: &[&str]) {
    for language in ["en", "zh"] {
        let team = Team::empty();
        team.ok(&format!("init --lang {language}"));
        team.all(&before.concat());
        let mut transcript = String::new();
        for line in script.concat().trim().lines().map(str::trim) {
            let ran = team.run(line);
            transcript += &format!("$ teamctl {line}\n{}", ran.out);
            for line in ran.err.lines() {
                transcript += &format!("stderr: {line}\n");
            }
            if ran.code != 0 {
                transcript += &format!("(exit {})\n", ran.code);
            }
            transcript.push('\n');
        }
        let transcript = transcript.replace(team.root.to_str().unwrap(), "ROOT");
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(format!("{name}-{language}"), transcript);
        });
    }
}

#[test]
fn the_round_of_one_issue() {
    let rest = r#"
        list
        resolve commas@7 --result "Line breaks too" --evidence "Exported 41 orders" --as dev --agent dev-1
        verify commas@8 --pass --evidence "Opened it in a spreadsheet" --as test
        show commas
        summary "Export fixes" --archive
        log
        stats
        validate"#;
    assert_transcripts("round", &[], &[FILED, REJECTED, rest]);
}

#[test]
fn refusals() {
    let script = r#"
        claim commas --as dev --agent dev-2
        claim --next --as design
        show comas
        resolve commas@1 --result Done --evidence Tried --as dev --agent dev-1
        resolve commas@2 --result Done --as dev --agent dev-1
        resolve commas@2 --result Done --evidence TEXT --as dev --agent dev-1
        verify commas@2 --pass --evidence Tried --as test
        archive commas
        assign commas --to nobody
        new Another --priority soon
        new Another --prioritty high
        block commas@2
        clam commas"#;
    let claimed = "\nclaim commas --as dev --agent dev-1";
    assert_transcripts("refusals", &[FILED, claimed], &[script]);
}

#[test]
fn resume() {
    let script = r#"
        resume
        new "Pick a file name" --slug name
        claim name --as design
        block name@2 --reason "Two names fit" --ask "orders or export?" --as design
        resume --as dev --agent dev-1
        resume --as test
        resume"#;
    assert_transcripts("resume", &[FILED, REJECTED], &[script]);
}

#[test]
fn brief() {
    assert_transcripts("brief", &[FILED, REJECTED], &["brief commas"]);
}

#[test]
fn help() {
    assert_transcripts("help", &[], &["claim --help"]);
}
