//! The manual is true: its transcripts are replayed, and its generated pages match the code.
//! With TEAMCTL_BLESS set, both are rewritten instead.

use crate::support::*;
use std::{fs, path::Path};

fn assert_current(path: &str, wanted: &str) {
    let path = Path::new(PROJECT).join(path);
    if std::env::var_os("TEAMCTL_BLESS").is_some() {
        fs::write(&path, wanted).unwrap();
    }
    let found = fs::read_to_string(&path).unwrap();
    let diff = similar::TextDiff::from_lines(&*found, wanted)
        .unified_diff()
        .to_string();
    assert!(
        found == wanted,
        "{} is stale; run `TEAMCTL_BLESS=1 cargo test docs`\n{diff}",
        path.display()
    );
}

#[test]
fn generated_files_match_the_code() {
    assert_current("docs/commands.md", &teamctl::cli::reference());
    assert_current("docs/rules.md", &teamctl::render::findings::reference());
    for (name, schema) in teamctl::cli::schemas::all() {
        assert_current(
            &format!("schema/{name}.json"),
            &format!("{:#}\n", schema.as_value()),
        );
    }
}

/// The page with the output of each `$` line in its `console` blocks, run in one scratch folder.
fn replayed(page: &str) -> String {
    let (team, mut result, mut in_console) = (Team::empty(), String::new(), false);
    team.sh(&format!("cp -R '{PROJECT}/examples' ."));
    for line in page.lines() {
        in_console = line == "```console" || (in_console && line != "```");
        if !in_console || line == "```console" || line.starts_with("$ ") {
            result += &format!("{line}\n");
        }
        if let Some(command) = line.strip_prefix("$ ").filter(|_| in_console) {
            result += &team.sh(&format!("exec 2>&1; {command} || echo \"(exit $?)\""));
        }
    }
    result
}

#[test]
fn transcripts_show_what_the_commands_print() {
    let pages = fs::read_dir(format!("{PROJECT}/docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    for path in pages
        .chain(["README.md".into()])
        .filter(|path| path.ends_with(".md"))
    {
        let page = fs::read_to_string(Path::new(PROJECT).join(&path)).unwrap();
        if page.contains("```console") {
            assert_current(&path, &replayed(&page));
        }
    }
}

#[test]
fn the_example_in_each_help_text_parses() {
    let page = teamctl::cli::reference();
    let examples: Vec<&str> = page
        .lines()
        .filter(|line| line.starts_with("    teamctl ") && !line.contains("&&"))
        .collect();
    assert!(examples.len() > 40);
    for example in examples {
        teamctl::cli::command()
            .try_get_matches_from(shlex::split(example).unwrap())
            .unwrap_or_else(|error| panic!("{example}: {error}"));
    }
}

#[test]
fn the_walk_through_ends_archived_and_valid() {
    let output = Team::empty().sh(&format!(
        "TEAMCTL='{BINARY}' sh '{PROJECT}/examples/handoff.sh'"
    ));
    has(&output, "archived issue-");
    has(&output, "ok: 3 reports");
}
