//! A write changes its own row of the queue, and drops nothing that someone typed.

use crate::support::*;

const QUEUE: &str = "agent-reports/QUEUE.md";
const TYPED_ROW: &str = "| issue-rotate | open | high | Main Thread | rotate the key | - | - | - |";

fn team() -> Team {
    let team = Team::new();
    team.all("report new a\nreport new b");
    team
}

fn row(team: &Team, id: &str) -> String {
    team.read(QUEUE)
        .lines()
        .find(|line| line.starts_with(&format!("| {id} |")))
        .unwrap_or_default()
        .into()
}

#[test]
fn a_write_leaves_every_other_line_as_it_is() {
    let team = team();
    team.write(
        QUEUE,
        team.read(QUEUE).replace("| b |", "|  ask Bob  |") + TYPED_ROW + "\n\nProse.\n",
    );
    let before = team.read(QUEUE);
    let old = row(&team, "issue-a");
    team.ok("report claim a --as dev");
    assert_eq!(
        team.read(QUEUE),
        before.replace(&old, &row(&team, "issue-a"))
    );
    has(
        &row(&team, "issue-a"),
        "| assigned | medium | Development Agent | a | agent-reports/assigned/issue-a.md | 2 |",
    );
    assert_eq!(team.rules(""), ["queue-cell", "queue-row"]);
}

#[test]
fn a_cell_typed_into_the_own_row_stays_and_outlives_the_row() {
    let team = team();
    team.edit(
        QUEUE,
        "| medium | Main Thread | a |",
        "| critical | Main Thread | 先问 Bob |",
    );
    team.all("report note a n\nreport note a n");
    has(
        &row(&team, "issue-a"),
        "| critical | Main Thread | 先问 Bob | agent-reports/open/issue-a.md | 3 |",
    );
    team.ok("report drop a@3 --reason r");
    has(
        &team.read(QUEUE),
        "\n\n> | issue-a | open | critical | Main Thread | 先问 Bob |",
    );
    team.assert_valid();
}

#[test]
fn a_report_edited_by_hand_leaves_no_cell_that_looks_typed() {
    let team = team();
    team.edit("agent-reports/open/issue-b.md", "# b\n", "# c\n");
    team.edit(
        "agent-reports/open/issue-b.md",
        "priority: medium",
        "priority: high",
    );
    team.ok("report note b n");
    assert!(team.read(QUEUE).find("| issue-b |") < team.read(QUEUE).find("| issue-a |"));
    lacks(&team.read(QUEUE), ">");
    team.assert_valid();
}

#[test]
fn an_added_column_is_kept_by_writes_and_quoted_by_a_fix() {
    let team = team();
    team.edit(QUEUE, "| updated_at |", "| updated_at | ours |");
    team.edit(QUEUE, "Z |\n", "Z | keep me |\n");
    team.all("report note a n\nreport new c");
    has(
        &row(&team, "issue-a"),
        "| 2 | 2027-01-02T09:00:00Z | keep me |",
    );
    assert!(row(&team, "issue-c").ends_with("Z | - |"));
    assert_eq!(team.rules(""), ["queue-table"]);
    team.ok("validate --fix");
    has(&team.read(QUEUE), "Z | keep me |");
    protocol::assert_sound(&team);
}

#[test]
fn a_fix_and_a_merge_move_typed_rows_below_the_table() {
    let team = team();
    team.git("init -q");
    team.commit();
    team.sh("git clone -q . ../other");
    let other = team.at("../other");
    other.write(QUEUE, other.read(QUEUE) + TYPED_ROW + "\n");
    other.edit(QUEUE, "| Main Thread | a |", "| Bob, after Friday | a |");
    other.ok("report edit b@1 --title Theirs");
    other.commit();
    team.ok("report note b n");
    team.commit();
    team.sh("! git pull -q --no-rebase ../other main; teamctl merge");
    assert_eq!(
        team.read(QUEUE)
            .lines()
            .filter(|line| line.starts_with('>') && !line.contains("Bob"))
            .collect::<Vec<_>>(),
        [format!("> {TYPED_ROW}")]
    );
    other.ok("validate --fix");
    for clone in [team, other] {
        has(&clone.read(QUEUE), &format!("> {TYPED_ROW}"));
        has(&clone.read(QUEUE), "Bob, after Friday");
        clone.assert_valid();
    }
}
