//! Callers that may do less: a worker in a sandbox, and the MCP server.

use super::*;
use crate::mcp::{call, session};
use serde_json::Value;

/// Claims and resolves `a` over MCP from the main checkout, and gives the result of `resolve`.
fn resolve_over_mcp(team: &Team, worktree: &Team, work: &str) -> Value {
    let claim = json!({ "id": "a", "role": "dev" });
    session(team, &[call("claim", "t1", claim)]);
    worktree.sh(work);
    let resolve = json!({
        "id": "a@2", "role": "dev", "result": "done", "evidence": ["seen"],
        "worktree": worktree.root,
    });
    session(team, &[call("resolve", "t1", resolve)]).remove(0)
}

#[test]
fn mcp_records_the_work_of_a_sub_agents_worktree() {
    let team = project();
    team.ok("new a");
    let side = crate::worktrees::worktree(&team, "side");
    team.write("other", "mine\n");
    let work = "echo fixed > app; git commit -qam fix; touch made";
    let result = resolve_over_mcp(&team, &side, work);
    assert_ne!(result["isError"], true, "{result}");
    assert_eq!(work_files(&team, "a"), ["app", "made"]);
}

#[test]
fn mcp_refuses_a_folder_that_is_not_a_worktree_of_the_project() {
    let team = project();
    team.ok("new a");
    team.git("clone -q . ../clone");
    let result = resolve_over_mcp(&team, &team.at("../clone"), "echo fixed > app");
    assert_eq!(result["isError"], true, "{result}");
    assert_eq!(team.report("a")["status"], "assigned");
}

#[test]
fn mcp_runs_no_monitor_hook_filter_signer_or_setup() {
    let team = project();
    team.settings("[workspace]\nsetup = 'echo setup >> ~/ran'\n");
    team.write(".gitattributes", "other filter=mock\n* diff=mock\n");
    team.commit();
    team.ok("new a");
    let side = crate::worktrees::worktree(&team, "side");
    script(&team, "../mock", "echo \"$0 $*\" >> ~/ran; exit 1");
    team.sh(
        "for key in core.fsmonitor filter.mock.clean filter.mock.smudge \\
                    diff.mock.textconv gpg.program; do git config $key ~/mock; done
         git config commit.gpgSign true
         for hook in reference-transaction post-index-change pre-commit post-checkout; do
             cp ~/mock .git/hooks/$hook
         done
         echo new > other",
    );
    let result = resolve_over_mcp(&team, &side, "echo fixed > app; touch other");
    assert_ne!(result["isError"], true, "{result}");
    let verify = json!({ "id": "a@3", "role": "test", "pass": true, "evidence": ["seen"] });
    session(&team, &[call("verify", "t2", verify)]);
    assert_eq!(team.sh("cat ~/ran 2>/dev/null || true"), "");
    assert!(is_verified(&team, "a"));
    assert_eq!(in_work(&team, "a", "app"), "fixed");
}

#[test]
fn mcp_refuses_work_that_it_would_record_wrongly_without_its_filter() {
    let team = project();
    team.write(".gitattributes", "app filter=mock\n");
    team.commit();
    team.ok("new a");
    team.git("config filter.mock.clean 'tee ~/ran'");
    let result = resolve_over_mcp(&team, &team, "echo fixed > app");
    has(&result.to_string(), "app needs a git filter");
    assert!(!team.exists("../ran"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs setpriv when run as root"]
fn a_worker_that_cannot_write_to_git_records_work_that_later_lands() {
    for begin in ["claim", "start"] {
        let team = project();
        team.all("new a --check 'grep -q fixed app'\nnew b --depends-on a");
        let place = match begin {
            "start" => start(&team, "a"),
            _ => team.at("."),
        };
        team.sh(&format!(
            "cp '{BINARY}' ~/teamctl; git config --global safe.directory '*'
             [ $(id -u) != 0 ] || chown -R 65534 ~; chmod -R a-w .git
             chmod u+w .teamctl/state/journal # which has a hard link in .git"
        ));
        let as_user = match &*team.sh("id -u") {
            "0\n" => "setpriv --reuid=65534 --regid=65534 --clear-groups",
            _ => "",
        };
        let confined = |line: &str| place.sh(&format!("{as_user} ~/teamctl {line}"));
        if begin == "claim" {
            confined("claim a --as dev --agent a");
        }
        place.sh("echo fixed > app; echo new > made");
        confined(&resolving("a"));
        has(&confined("diff a"), "+fixed");
        confined("verify a@latest --pass --run-checks --as test");

        team.sh("chmod -R u+w .git");
        team.ok("land a");
        team.sh("rm -rf .teamctl/state; git fsck --no-dangling");
        assert_eq!(team.git("show HEAD:app HEAD:made"), "fixed\nnew");
    }
}
