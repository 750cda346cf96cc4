//! The hosts of tests/node, with a scratch home and all their traffic on the scripted model.

use super::model::Model;
use crate::support::*;
use serde_json::json;
use std::{env::consts, path::Path, process::Command};

const SWITCHED_ON: [&str; 9] = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
    "OPENCODE_DISABLE_AUTOUPDATE",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS",
    "OPENCODE_DISABLE_LSP_DOWNLOAD",
    "OPENCODE_DISABLE_MODELS_FETCH",
];

/// Runs a command line in the project, with the hosts first on its search path.
pub fn run_with_hosts(team: &Team, model: &Model, line: &str) -> Ran {
    Ran::from(with_hosts(team, model, line).output().unwrap())
}

pub fn with_hosts(team: &Team, model: &Model, line: &str) -> Command {
    let home = team.scratch.path();
    if !home.join("bin").exists() {
        link_programs(team);
        write_settings(team, model);
    }
    let url = format!("http://{}", model.address);
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": { "baseURL": format!("{url}/v1"), "apiKey": "none" },
        "models": { "model": {} },
    });
    let opencode =
        json!({ "share": "disabled", "model": "mock/model", "provider": { "mock": provider } });
    let path = format!("{}/bin:{}", home.display(), std::env::var("PATH").unwrap());
    let mut command = team.program("timeout");
    command
        .arg("120")
        .args(shlex::split(line).unwrap())
        .env("PATH", path)
        .env("SHELL", "/bin/bash")
        .env("TMPDIR", home.join("tmp"))
        .env("CLAUDE_CONFIG_DIR", home.join(".claude"))
        .env("ANTHROPIC_BASE_URL", &url)
        .env("ANTHROPIC_API_KEY", "none")
        .env("GOOGLE_GEMINI_BASE_URL", &url)
        .env("GEMINI_API_KEY", "none")
        .env("OPENCODE_CONFIG_CONTENT", opencode.to_string())
        .env("npm_config_offline", "true")
        .envs(SWITCHED_ON.map(|name| (name, "1")));
    command
}

/// A missing one fails the test, so that no other copy on the search path can stand in.
fn link_programs(team: &Team) {
    let system = consts::OS.replace("macos", "darwin");
    let processor = consts::ARCH.replace("x86_64", "x64");
    let platform = format!("{system}-{}", processor.replace("aarch64", "arm64"));
    let packages = Path::new(PROJECT).join("tests/node/node_modules");
    let bin = team.scratch.path().join("bin");
    std::fs::create_dir(&bin).unwrap();
    for program in [
        &format!("@anthropic-ai/claude-code-{platform}/claude"),
        &format!("opencode-{platform}/bin/opencode"),
        ".bin/codex",
        ".bin/gemini",
        BINARY,
    ] {
        let program = packages.join(program);
        assert!(program.exists(), "{program:?} is not installed");
        std::os::unix::fs::symlink(&program, bin.join(program.file_name().unwrap())).unwrap();
    }
}

fn write_settings(team: &Team, model: &Model) {
    let write = |path: &str, text: String| {
        team.write(team.scratch.path().join(path).to_str().unwrap(), text);
    };
    let root = json!(team.root);
    let codex = include_str!("codex.toml").replace("ADDRESS", &model.address.to_string());
    let trust = format!("[projects.{root}]\ntrust_level = \"trusted\"\n");
    write(".codex/config.toml", codex + &trust);
    let gemini = json!({
        "security": { "auth": { "selectedType": "gemini-api-key" } },
        "privacy": { "usageStatisticsEnabled": false },
        "telemetry": { "enabled": false },
        "general": { "enableAutoUpdate": false },
    });
    write(".gemini/settings.json", gemini.to_string());
    write("tmp/.keep", String::new());
}
