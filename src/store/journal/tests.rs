use super::*;

const BEFORE: [(&str, &str); 4] = [
    ("ROSTER.md", "old roster"),
    ("agent-reports/QUEUE.md", "old queue"),
    ("agent-reports/open/issue-a.md", "old a"),
    ("agent-reports/old.md", "gone"),
];
const AFTER: [(&str, &str); 4] = [
    ("ROSTER.md", "new roster"),
    ("agent-reports/QUEUE.md", "new queue"),
    ("agent-reports/resolved/issue-a.md", "new a"),
    ("agent-reports/resolved/solution-a.md", "new solution"),
];
/// Two for the move, and one for each other step.
const OPERATIONS: usize = 6;

fn files(root: &Path) -> BTreeMap<String, String> {
    let paths = disk::list(root, "agent-reports").unwrap().into_iter().chain(["ROSTER.md".to_owned()]);
    paths.map(|path| (path.clone(), fs::read_to_string(root.join(path)).unwrap())).collect()
}

fn owned(files: [(&str, &str); 4]) -> BTreeMap<String, String> {
    files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
}

/// A ledger whose writer died after `operations` renames or removals.
fn crashed_after(operations: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    BEFORE.iter().for_each(|(path, text)| disk::replace(folder.path(), path, text).unwrap());
    let side = |(path, text): (&str, &str)| Some((path.to_owned(), digest(text.as_bytes())));
    let steps = vec![
        Step { from: side(BEFORE[2]), to: side(AFTER[2]) },
        Step { from: None, to: side(AFTER[3]) },
        Step { from: side(BEFORE[3]), to: None },
        Step { from: side(BEFORE[0]), to: side(AFTER[0]) },
        Step { from: side(BEFORE[1]), to: side(AFTER[1]) },
    ];
    let journal =
        Journal::write(folder.path(), steps, |path| AFTER.iter().find(|(known, _)| *known == path).unwrap().1).unwrap();
    for _ in 0..operations {
        let index = (0..5).find(|index| journal.progress(*index).unwrap() != Progress::Done).unwrap();
        journal.advance(index, journal.progress(index).unwrap()).unwrap();
    }
    folder
}

#[test]
fn a_commit_interrupted_after_any_step_recovers_whole() {
    for operations in 0..=OPERATIONS {
        let folder = crashed_after(operations);
        let root = folder.path();
        assert_eq!(files(root).keys().filter(|path| path.ends_with("issue-a.md")).count(), 1);

        let mut seen = files(root);
        for (path, text) in Journal::load(root).unwrap().overlay().unwrap() {
            seen.remove(&path);
            seen.extend(text.map(|text| (path, text)));
        }
        assert_eq!(seen, owned(AFTER), "a reader's view after {operations}");

        assert_eq!(Journal::load(root).unwrap().recover().unwrap(), Vec::<String>::new());
        assert_eq!(files(root), owned(AFTER), "after {operations}");
        assert_eq!(disk::list(root, layout::STATE).unwrap(), [".teamctl/state/.gitignore"]);
    }
}

#[test]
fn recovery_overwrites_no_hand_edit() {
    for operations in 0..=OPERATIONS {
        for edited in files(crashed_after(operations).path()).into_keys() {
            let folder = crashed_after(operations);
            fs::write(folder.path().join(&edited), "by hand").unwrap();
            Journal::load(folder.path()).unwrap().recover().unwrap();
            let files = files(folder.path());
            assert_eq!(files[&edited], "by hand", "{edited} after {operations}");
            assert_eq!(files.keys().filter(|path| path.ends_with("issue-a.md")).count(), 1);
        }
    }
}

#[test]
fn a_journal_that_is_cut_short_or_forged_changes_nothing() {
    let forged = r#"[{"from":null,"to":["agent-reports/../escaped.md",1]}]"#;
    for journal in [r#"[{"from":["ROSTER.md",12"#, forged, r#"[{"from":null,"to":["src/main.rs",1]}]"#] {
        let folder = crashed_after(0);
        fs::write(state(folder.path(), JOURNAL), journal).unwrap();
        Journal::load(folder.path()).unwrap().recover().unwrap();
        assert_eq!(files(folder.path()), owned(BEFORE));
        assert!(
            !exists(folder.path()) && !folder.path().join("escaped.md").exists() && !folder.path().join("src").exists()
        );
    }
}
