use super::{Purpose::*, *};

#[test]
fn files_are_told_by_their_names_and_by_what_the_check_executes() {
    let read = |path: &str| {
        Some(
            match path {
                "check.sh" => "#!/bin/sh\n# sh old.sh\n. ./lib.sh\n\"$(dirname \"$0\")/more.sh\"",
                "web/package.json" => r#"{"scripts": {"pretest": "node gen.js", "test": "jest"}}"#,
                "ci/outer.sh" => "cd \"$(dirname \"$0\")\"\nsh inner",
                "tests/add.sh" => "sh add.sh",
                "Makefile" => "check:\n\t@python3 tools/lint.py src/app.py",
                _ => return None,
            }
            .to_owned(),
        )
    };
    let cases = [
        ("true", "src/app.py", Code),
        ("true", "src/contest.py", Code),
        ("true", "tests/data/a.json", Test),
        ("true", "web/a.test.tsx", Test),
        ("true", "pkg/a_test.go", Test),
        ("true", "tests/conftest.py", Steering),
        ("true", "pytest.py", Steering),
        ("true", "web/jest.config.js", Steering),
        ("true", ".cargo/config.toml", Steering),
        ("true", "node_modules/.bin/node", Steering),
        ("grep -q fixed app", "app", Code),
        ("test -f ./run.sh", "run.sh", Code),
        ("A=1 timeout 5 ./run.sh", "run.sh", Steering),
        ("sh -c 'bash -e run.sh'", "run.sh", Steering),
        ("sh check.sh", "lib.sh", Steering),
        ("sh check.sh", "ci/more.sh", Steering),
        ("sh check.sh", "old.sh", Code),
        ("cd web && npm test", "web/gen.js", Steering),
        ("node -r ./hook.js main.js data.js", "hook.js", Steering),
        ("node -r ./hook.js main.js data.js", "main.js", Steering),
        ("node -r ./hook.js main.js data.js", "data.js", Code),
        (
            ".venv/bin/python -m tools.check",
            "tools/check.py",
            Steering,
        ),
        ("bash -o pipefail check.sh", "lib.sh", Steering),
        ("timeout -s KILL 60 sh check", "check", Steering),
        ("sh ci/outer.sh", "ci/inner", Steering),
        ("for f in ci/*.sh; do sh $f; done", "ci/step.sh", Steering),
        ("ls ci/*.sh | xargs -n1 sh", "ci/step.sh", Steering),
        ("RUN=ci/unit.sh; sh $RUN", "ci/unit.sh", Steering),
        ("make -C ci test", "ci/Makefile", Steering),
        ("make check", "mk/rules.mk", Steering),
        ("shellcheck app.sh", "app.sh", Code),
        ("node --check calc.js", "calc.js", Code),
        ("sh tests/add.sh", "add.sh", Code),
        ("make check", "Makefile", Steering),
        ("make check", "tools/lint.py", Steering),
        ("make check", "src/app.py", Code),
    ];
    for (command, path, expected) in cases {
        let purposes = Purposes::new(&ProofSettings::default(), &[command], &read);
        assert_eq!(purposes.of(path), expected, "{path} under {command}");
    }
}

#[test]
fn a_manifest_gets_its_old_settings_back_and_keeps_the_rest() {
    let mix = manifests::mix;
    let old = "[project]\ndependencies = []\n";
    let more = "[project]\ndependencies = [\"six\"]\n";
    let off = "[tool.pytest.ini_options]\naddopts = \"--co\"\n";
    assert_eq!(mix("pyproject.toml", old, more), None);
    let mixed = mix("pyproject.toml", old, &format!("{more}{off}")).unwrap();
    assert_eq!(
        (&*mixed.with_old_settings, mixed.has_other_changes),
        (more, true)
    );
    assert!(
        !mix("pyproject.toml", old, &format!("{old}{off}"))
            .unwrap()
            .has_other_changes
    );

    let package = |test: &str| format!(r#"{{"scripts": {{"test": "{test}"}}}}"#);
    let mixed = mix("a/package.json", &package("jest"), &package("true")).unwrap();
    assert!(mixed.with_old_settings.contains("jest") && !mixed.has_other_changes);
    let mixed = mix("setup.cfg", "[a]\n", "[tool:pytest]\nx=1\n[b]\n").unwrap();
    assert_eq!(mixed.with_old_settings, "[b]\n");
}
