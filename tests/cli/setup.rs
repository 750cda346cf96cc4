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
    assert!(
        team.read("CLAUDE.md")
            .lines()
            .any(|line| line == "@AGENTS.md")
    );
    for skills in [".agents", ".claude"] {
        assert!(
            team.read(&format!("{skills}/skills/teamctl/SKILL.md"))
                .starts_with("---\nname: teamctl\ndescription: ")
        );
    }
    has(&team.ok("where"), "claude: hooks, import, mcp, skill");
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
