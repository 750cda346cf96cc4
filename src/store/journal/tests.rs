use super::*;
use crate::format::layout;

const A: &str = "agent-reports/open/issue-a.md";

fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    state::make_private_folder(folder.path(), layout::STATE).unwrap();
    folder
}

fn commit(root: &Path, files: &[(&str, &str)]) {
    let mut journal = Journal::open(root).unwrap();
    if journal.needs_compacting() {
        journal = journal.compact().unwrap();
    }
    let mut appender = Appender::open(&journal, drop).unwrap();
    for (path, text) in files {
        let entry = Entry {
            path: path.to_string(),
            digest: digest(path, text.as_bytes()),
            ..Entry::default()
        };
        appender
            .add(entry, text, latest(&journal, layout::key(path)).as_deref())
            .unwrap();
    }
    appender
        .commit(
            root,
            Commit {
                actor: None,
                filed: Some(Default::default()),
            },
        )
        .unwrap();
}

fn latest(journal: &Journal, key: &str) -> Option<String> {
    journal
        .file(&journal.past(key).next()?)
        .map(|(_, text)| text)
}

fn state_of(root: &Path) -> [Option<String>; 2] {
    let journal = Journal::open(root).unwrap();
    ["issue-a", layout::ROSTER].map(|key| latest(&journal, key))
}

fn both(a: &str, roster: &str) -> [Option<String>; 2] {
    [Some(a.into()), Some(roster.into())]
}

#[test]
fn a_commit_that_is_cut_or_changed_at_any_byte_counts_not_at_all() {
    let folder = scratch();
    let root = folder.path();
    let path = state::path(root, state::JOURNAL);
    commit(root, &[(A, "one"), (layout::ROSTER, "一")]);
    let first = fs::read(&path).unwrap().len();
    commit(root, &[(A, "two"), (layout::ROSTER, "二")]);
    let whole = fs::read(&path).unwrap();
    assert_eq!(state_of(root), both("two", "二"));
    for at in first..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        for bytes in [&whole[..at], &changed] {
            fs::write(&path, bytes).unwrap();
            assert_eq!(state_of(root), both("one", "一"), "at byte {at}");
        }
    }
    commit(root, &[(A, "three")]);
    assert_eq!(state_of(root), both("three", "一"));
}

#[test]
fn an_index_that_is_lost_torn_or_of_another_journal_is_not_believed() {
    let folder = scratch();
    let other = scratch();
    commit(folder.path(), &[(A, "one"), (layout::ROSTER, "roster")]);
    commit(other.path(), &[(layout::ROSTER, "other")]);
    let whole = state::read(folder.path(), state::INDEX).unwrap();
    for bytes in [
        &[][..],
        &whole[..whole.len() - 1],
        &state::read(other.path(), state::INDEX).unwrap(),
    ] {
        state::hint(folder.path(), state::INDEX, bytes);
        assert_eq!(state_of(folder.path()), both("one", "roster"));
    }
}

#[test]
fn an_index_from_before_a_cut_is_not_believed_once_the_journal_has_grown_again() {
    let folder = scratch();
    let root = folder.path();
    let path = state::path(root, state::JOURNAL);
    commit(root, &[(A, "one"), (layout::ROSTER, "roster")]);
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() - 1]).unwrap();
    let long = "two ".repeat(200);
    commit(root, &[(layout::ROSTER, &long), (A, "two")]);
    assert_eq!(state_of(root), both("two", &long));
}

#[test]
fn compaction_keeps_what_follows_a_damaged_record() {
    let folder = scratch();
    let root = folder.path();
    let path = state::path(root, state::JOURNAL);
    commit(root, &[(A, "one"), (layout::ROSTER, "first")]);
    commit(root, &[(A, "two"), (layout::ROSTER, "second")]);
    let damaged = fs::read_to_string(&path).unwrap().replace("first", "f1rst");
    fs::write(&path, damaged).unwrap();
    let journal = Journal::open(root).unwrap().compact().unwrap();
    assert_eq!(journal.progress().filed, journal.progress().length);
    assert_eq!(state_of(root), both("two", "second"));
}

#[test]
fn an_entry_for_a_file_outside_the_ledger_ends_the_reading() {
    for path in ["src/main.rs", "agent-reports/../escaped.md", "/etc/x.md"] {
        let folder = scratch();
        commit(folder.path(), &[(A, "one"), (layout::ROSTER, "roster")]);
        commit(folder.path(), &[(A, "forged"), (path, "forged")]);
        assert_eq!(state_of(folder.path()), both("one", "roster"));
    }
}

#[test]
fn patches_and_compaction_keep_the_newest_text_within_the_bound() {
    let folder = scratch();
    let root = folder.path();
    commit(root, &[(A, "untouched")]);
    let mut roster = String::new();
    for round in 0..150 {
        // Every tenth text shares nothing with the one before.
        roster = format!("{0}{round}{0}", (round / 10).to_string().repeat(400_000));
        commit(root, &[(layout::ROSTER, &roster)]);
        assert!(Journal::open(root).unwrap().progress().length < 24 << 20);
    }
    assert!(Journal::open(root).unwrap().progress().compacted > 0);
    assert_eq!(state_of(root), both("untouched", &roster));
}
