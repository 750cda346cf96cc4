//! `setup` merges into the user's files, and `--remove` gives them back.

use crate::support::*;
use serde_json::{Value, json};

fn parsed(team: &Team, path: &str) -> Value {
    serde_json::from_str(team.read(path).trim_start_matches('\u{feff}')).unwrap()
}

#[test]
fn both_hosts_get_their_documented_shapes_and_no_approval() {
    let team = Team::new();
    let before = team.files();
    has(&team.ok("setup codex claude --dry-run"), "+++ b/.mcp.json");
    assert_eq!(team.files(), before);
    has(&team.ok("setup codex claude"), "/hooks");
    let entry = json!([{ "hooks": [{ "type": "command", "command": "teamctl hook" }] }]);
    let hooks = json!({ "hooks": { "SessionStart": entry, "SubagentStart": entry,
        "PreToolUse": entry, "PostToolUse": entry, "Stop": entry, "SubagentStop": entry } });
    let mut claudes = hooks.clone();
    claudes["hooks"]["PostToolUseFailure"] = entry;
    assert_eq!(
        [
            parsed(&team, ".codex/hooks.json"),
            parsed(&team, ".claude/settings.json")
        ],
        [hooks, claudes]
    );
    assert_eq!(
        parsed(&team, ".mcp.json"),
        json!({ "mcpServers": { "teamctl": { "command": "teamctl", "args": ["mcp"] } } })
    );
    assert!(!team.exists("CLAUDE.md"));
    for skills in [".agents", ".claude"] {
        assert!(
            team.read(&format!("{skills}/skills/teamctl/SKILL.md"))
                .starts_with("---\nname: teamctl\ndescription: ")
        );
    }
    has(&team.ok("where"), "claude: hooks, mcp, skill");
    team.ok("setup codex claude --remove");
    assert_eq!(team.files(), before);
    assert!(!team.exists(".codex") && !team.exists(".claude"));
}

#[test]
fn existing_files_keep_their_content_and_form() {
    let json = [
        "",
        "{}",
        "{ }\n",
        "{\"a\":1.50,\"hooks\":{\"Stop\":[]},\"mcpServers\":{}}",
        "\u{feff}{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [{\"type\": \"command\", \"command\": \"make\"}]}\r\n\t\t]\r\n\t},\r\n\t\"名\": \"\\u4e2d\"\r\n}\r\n",
    ];
    for (json, text) in json
        .into_iter()
        .zip(["", "# ours", "# ours\n\n", "# ours\r\n", "\n"])
    {
        let team = Team::new();
        [".codex/hooks.json", ".claude/settings.json", ".mcp.json"]
            .iter()
            .for_each(|path| team.write(path, json));
        ["CLAUDE.md", ".codex/config.toml"]
            .iter()
            .for_each(|path| team.write(path, text));
        let before = team.files();
        team.ok("setup codex claude");
        let installed = team.files();
        assert_eq!(
            parsed(&team, ".codex/hooks.json")["hooks"]
                .as_object()
                .unwrap()
                .len(),
            6
        );
        has(&team.ok("setup claude codex"), "nothing to change");
        assert_eq!(team.files(), installed);
        team.all("setup codex --remove\nsetup claude --remove");
        assert_eq!(team.files(), before, "{json:?}");
    }
}

#[test]
fn what_the_user_changed_or_added_stays() {
    let team = Team::new();
    team.write("CLAUDE.md", "@AGENTS.md\n");
    team.ok("setup claude");
    team.edit(".mcp.json", "\n  }\n", ",\n    \"other\": {}\n  }\n");
    team.edit(".claude/skills/teamctl/SKILL.md", "# teamctl", "# Ours");
    team.all("setup claude\nsetup claude --remove");
    assert_eq!(
        team.read(".mcp.json"),
        "{\n  \"mcpServers\": {\n    \"other\": {}\n  }\n}\n"
    );
    assert_eq!(team.read("CLAUDE.md"), "@AGENTS.md\n");
    has(&team.read(".claude/skills/teamctl/SKILL.md"), "# Ours");
    team.write(".mcp.json", "{ // a comment\n}");
    has(&team.refused(2, "setup claude"), ".mcp.json");
}

#[test]
fn the_import_is_there_only_while_claude_code_would_not_read_agents_md_itself() {
    for own in ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"] {
        let team = Team::new();
        team.write(own, "Ours\n");
        team.ok("setup claude");
        has(&team.read("CLAUDE.md"), "\n@AGENTS.md\n");
    }
    let team = Team::new();
    team.write(
        "CLAUDE.md",
        "<!-- teamctl:begin -->\n@AGENTS.md\n<!-- teamctl:end -->\n",
    );
    team.ok("setup claude");
    assert!(!team.exists("CLAUDE.md"));
}

#[cfg(unix)]
#[test]
fn links_that_stay_in_the_project_are_followed() {
    for (file, link) in [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")] {
        let team = Team::empty();
        team.sh(&format!(
            "echo Ours > {file}; ln -s {file} {link}
             mkdir .claude; ln -s ../.agents/skills .claude/skills"
        ));
        team.all("init\nsetup claude codex\nsetup claude --remove");
        has(&team.read(file), "teamctl resume");
        has(&team.ok("where"), "codex: hooks, mcp, skill");
        team.ok("setup claude");
        lacks(&team.read(file), "@AGENTS.md");
        has(&team.ok("where"), "claude: hooks, mcp, skill");
        assert!(team.root.join(link).is_symlink());
    }
}

#[cfg(unix)]
#[test]
fn other_links_are_named_and_left_alone() {
    for target in [
        "../outside",
        ".git/config",
        "ROSTER.md",
        "AGENTS.md",
        "none/../../outside",
        ".env",
    ] {
        let team = Team::in_git();
        team.sh(&format!(
            "rm AGENTS.md; ln -s {target} AGENTS.md; ln -s {target} .mcp.json"
        ));
        let others = || team.sh("ls ..; cat .git/config ROSTER.md");
        let before = others();
        has(&team.run("init").err, "AGENTS.md is a symlink");
        has(&team.run("setup claude").err, "leads .mcp.json away");
        assert_eq!(others(), before, "{target}");
        assert!(!team.exists(".env"));
    }
}

#[test]
fn files_that_git_ignores_are_named_until_they_are_tracked() {
    let team = Team::empty();
    team.sh("git init -q; printf '.claude/\\nAGENTS.md\\n' > .gitignore");
    has(&team.run("init").err, "git add -f AGENTS.md\n");
    let command = "git add -f .claude/settings.json .claude/skills/teamctl/\n";
    has(&team.run("setup claude codex").err, command);
    team.sh(command);
    assert_eq!(team.run("setup claude codex").err, "");
}
