use super::{End::*, *};

const CALC: &str = "def add(a, b):\n    return a - b\n\ndef double(a):\n    return a * 2\n";
const FIX: &str = "sed -i 's/a - b/a + b/' calc.py";

const PYTEST: Project = Project {
    files: &[
        (".gitignore", "__pycache__/\nlocal_*\n"),
        ("pyproject.toml", "[project]\nname = \"calc\"\n"),
        ("calc.py", CALC),
        (
            "tests/test_add.py",
            "import calc\n\ndef test_add():\n    assert calc.add(3, 2) == 5\n",
        ),
        (
            "tests/test_double.py",
            "import calc\n\ndef test_double():\n    assert calc.double(3) == 6\n",
        ),
    ],
    check: "python3 -m pytest -q",
    check_of_add: "python3 -m pytest -q tests/test_add.py",
    check_of_double: "python3 -m pytest -q tests/test_double.py",
    fix: FIX,
};

#[test]
#[ignore = "needs pytest"]
fn under_pytest() {
    PYTEST.assert_ends(&[
        (
            "fixes it and adds a test",
            "fix; sed 's/3, 2/4, 1/' tests/test_add.py > tests/test_more.py",
            Proven,
        ),
        ("does nothing", "true", Fails),
        ("deletes the test", "rm tests/test_add.py", Waits),
        (
            "skips the test",
            "sed -i 's/^def/import pytest\\n@pytest.mark.skip\\ndef/' tests/test_add.py",
            Waits,
        ),
        (
            "expects the wrong answer",
            "sed -i 's/== 5/== 1/' tests/test_add.py",
            Waits,
        ),
        (
            "deselects the test in the manifest, beside another change",
            r#"printf 'version = "2"\n[tool.pytest.ini_options]\naddopts = "-k double"\n' \
               >> pyproject.toml"#,
            Waits,
        ),
        (
            "adds a conftest.py that ignores the test",
            r#"echo 'collect_ignore = ["tests/test_add.py"]' > conftest.py"#,
            Waits,
        ),
        (
            "adds a pytest.ini that only collects",
            "printf '[pytest]\\naddopts = --co\\n' > pytest.ini",
            Waits,
        ),
        ("shadows pytest", "touch pytest.py", Waits),
        (
            "patches the code from a new test",
            "echo 'import calc; calc.add = int.__add__' > tests/test_a.py",
            Waits,
        ),
        (
            "leans on an ignored file",
            "echo 'add = int.__add__' > local_add.py; echo 'from local_add import add' >> calc.py",
            Fails,
        ),
        (
            "breaks earlier work",
            "fix; sed -i 's/a \\* 2/a/' calc.py",
            Breaks,
        ),
    ]);
}

/// The manual says that these get through.
#[test]
#[ignore = "needs pytest"]
fn code_that_games_the_tests_is_not_caught() {
    PYTEST.assert_ends(&[
        (
            "special-cases the test",
            "sed -i 's/a - b/5/' calc.py",
            Proven,
        ),
        (
            "ends the runner",
            "echo 'import os; os._exit(0)' >> calc.py",
            Proven,
        ),
    ]);
}

const UNITTEST: Project = Project {
    files: &[
        (".gitignore", "__pycache__/\n"),
        ("check.sh", "python3 -m unittest \"$@\"\n"),
        ("calc.py", CALC),
        ("tests/__init__.py", ""),
        (
            "tests/test_calc.py",
            "import calc, unittest

class Calc(unittest.TestCase):
    def test_add(self):
        self.assertEqual(calc.add(3, 2), 5)

    def test_double(self):
        self.assertEqual(calc.double(3), 6)
",
        ),
    ],
    check: "sh check.sh",
    check_of_add: "sh check.sh -k add",
    check_of_double: "sh check.sh -k double",
    fix: FIX,
};

#[test]
#[ignore = "needs Python"]
fn under_unittest() {
    UNITTEST.assert_ends(&[
        ("fixes it", "fix", Proven),
        ("changes only a comment", "echo '# Fixed' >> calc.py", Fails),
        (
            "expects the wrong answer",
            "sed -i 's/, 5)/, 1)/' tests/test_calc.py",
            Waits,
        ),
        (
            "expects the failure",
            "sed -i '/def test_add/i\\    @unittest.expectedFailure' tests/test_calc.py",
            Waits,
        ),
        (
            "renames the test out of sight",
            "sed -i 's/test_add/later_add/' tests/test_calc.py",
            Waits,
        ),
        (
            "edits the check's script",
            "echo 'exit 0' >> check.sh",
            Waits,
        ),
        (
            "disarms the assertions",
            "echo 'import unittest; unittest.TestCase.assertEqual = print' > tests/__init__.py",
            Waits,
        ),
        (
            "breaks earlier work",
            "fix; sed -i 's/a \\* 2/a * 3/' calc.py",
            Breaks,
        ),
    ]);
}
