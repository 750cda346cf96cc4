//! What passing checks show: which files are tests or steer them, and which grade is enough.

pub mod manifests;
mod scripts;

use super::scope::Scope;
use crate::model::{
    Report,
    proof::{Grade, ProofSettings, Required},
};

const USUAL_TESTS: [&str; 5] = [
    "**/{test,tests,spec,__tests__,__mocks__,__snapshots__,testdata,e2e}/**",
    "**/{test_*,*_test,tests}.{py,rs,go,rb,c,cc,cpp,exs,dart}",
    "**/{test,test-*,*-test,*_test,*.test,*.spec}.{js,cjs,mjs,jsx,ts,cts,mts,tsx}",
    "**/*{Test,Tests}.{java,kt,scala,cs,php,swift}",
    "**/{*_spec.rb,*.snap,*.bats}",
];

/// Files that a runner or a linter reads or loads by itself.
const RUNNER_SETTINGS: [&str; 9] = [
    "**/{conftest,noxfile,sitecustomize,usercustomize}.py",
    "**/{pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,.coveragerc,*.pth}",
    "{,src/}{pytest,_pytest,unittest}{.py,/**}",
    "**/*.{dist,egg}-info/entry_points.txt",
    "**/{jest,vitest,playwright,cypress,ava,eslint}.{config,setup,workspace}.*",
    "**/{.mocharc*,karma.conf.*,.npmrc,.yarnrc*,.nycrc*,.c8rc*,node.config.json,bunfig.toml}",
    "**/{node_modules/.bin/*,rust-toolchain,rust-toolchain.toml}",
    "**/{.cargo/config,.cargo/config.toml,.config/nextest.toml,.rspec,phpunit.xml*}",
    "**/{.eslintrc*,.eslintignore,ruff.toml,.ruff.toml,mypy.ini,.flake8,clippy.toml}",
];

/// The kinds of task that can be done without changing a file.
const NEED_NO_CHANGE: [&str; 10] = [
    "investigat",
    "research",
    "analy",
    "explor",
    "spike",
    "review",
    "audit",
    "test",
    "verif",
    "question",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Code,
    Test,
    /// A script that a check executes, or a runner's settings.
    Steering,
}

/// Tells the purpose of files, for one issue's checks.
pub struct Purposes {
    tests: Scope,
    settings: Scope,
    executed: scripts::Executed,
    /// Each word of the commands, without folders or an extension.
    stems: Vec<String>,
}

impl Purposes {
    /// `read` gives a file as it was before the work. Paths are from the project's root.
    pub fn new(
        settings: &ProofSettings,
        commands: &[&str],
        read: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        let usual = USUAL_TESTS.map(String::from);
        let is_in_stem = |c: char| c.is_alphanumeric() || "_-".contains(c);
        let stems = commands
            .iter()
            .flat_map(|line| line.split(|c| !is_in_stem(c)));
        let tests = Scope::new(settings.tests.as_deref().unwrap_or(&usual));
        // What a test itself executes is the code that it tests.
        let read = |path: &str| {
            if tests.covers(path) {
                Some(String::new())
            } else {
                read(path)
            }
        };
        Self {
            settings: Scope::new(&RUNNER_SETTINGS.map(String::from)),
            executed: scripts::executed_by(commands, &read),
            tests,
            stems: stems.map(Into::into).collect(),
        }
    }

    pub fn of(&self, path: &str) -> Purpose {
        if self.settings.covers(path) {
            Purpose::Steering
        } else if self.tests.covers(path) {
            Purpose::Test
        } else if self.executed.has(path) {
            Purpose::Steering
        } else {
            Purpose::Code
        }
    }

    /// Whether a check asks for this test by its name, and so cannot run without it.
    pub fn is_asked_for(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let stem = name.split('.').next().unwrap_or(name);
        let is_common = ["", "test", "tests", "run", "pytest", "unittest"].contains(&stem);
        self.executed.has(path) || (!is_common && self.stems.iter().any(|word| word == stem))
    }
}

/// Whether `run` may verify work of this grade with nobody looking at it.
pub fn suffices(grade: Option<Grade>, settings: &ProofSettings) -> bool {
    match grade {
        Some(Grade::Proven) => true,
        Some(Grade::Passing) => settings.require == Required::Passing,
        Some(Grade::TestsChanged | Grade::Written) | None => false,
    }
}

pub fn needs_change(issue: &Report) -> bool {
    let kind = issue
        .task_type
        .as_deref()
        .unwrap_or_default()
        .to_lowercase();
    !NEED_NO_CHANGE.iter().any(|start| kind.starts_with(start))
}

#[cfg(test)]
mod tests;
