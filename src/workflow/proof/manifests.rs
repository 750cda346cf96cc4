//! A manifest holds a test runner's settings among other things, such as dependencies. These tell the
//! two apart.

use serde_json::Value;

const PACKAGE: &[&str] = &[
    "scripts",
    "jest",
    "mocha",
    "ava",
    "c8",
    "nyc",
    "eslintConfig",
    "workspaces",
];
const PYPROJECT: &[&str] = &[
    "tool.pytest",
    "tool.coverage",
    "tool.tox",
    "tool.hatch.envs",
    "tool.ruff",
    "tool.mypy",
    "project.entry-points.pytest11",
];
const CARGO: &[&str] = &[
    "test",
    "package.autotests",
    "lib.test",
    "lib.doctest",
    "lib.harness",
    "profile.test",
    "lints",
    "workspace.members",
    "workspace.default-members",
    "workspace.exclude",
];
const SETUP: &[&str] = &[
    "[tool:pytest]",
    "[pytest]",
    "[coverage:",
    "[flake8]",
    "[mypy",
];

#[derive(Debug, PartialEq)]
pub struct Mixed {
    /// The new manifest, with the runner's settings as they were.
    pub with_old_settings: String,
    /// Whether anything but those settings has changed.
    pub has_other_changes: bool,
}

pub fn is_manifest(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    ["package.json", "pyproject.toml", "Cargo.toml", "setup.cfg"].contains(&name)
}

/// `None` if the runner's settings are the same. A manifest that is absent is empty.
pub fn mix(path: &str, old: &str, new: &str) -> Option<Mixed> {
    let json = |text: &str| serde_json::from_str(text.trim_start_matches('\u{feff}')).ok();
    let toml = |text: &str| toml::from_str(text).ok();
    let as_toml = |value: &Value| toml::to_string(value).unwrap_or_default();
    match path.rsplit('/').next()? {
        "package.json" => mix_values(json(old), json(new), PACKAGE, &|it| format!("{it:#}")),
        "pyproject.toml" => mix_values(toml(old), toml(new), PYPROJECT, &as_toml),
        "Cargo.toml" => mix_values(toml(old), toml(new), CARGO, &as_toml),
        _ => mix_sections(old, new),
    }
}

fn mix_values(
    old: Option<Value>,
    new: Option<Value>,
    keys: &[&str],
    write: &dyn Fn(&Value) -> String,
) -> Option<Mixed> {
    let [old, new] = [old, new].map(|it| it.unwrap_or_else(|| serde_json::json!({})));
    let mut mixed = new.clone();
    for key in keys {
        let names: Vec<&str> = key.split('.').collect();
        let before = names.iter().try_fold(&old, |value, name| value.get(name));
        put(&mut mixed, &names, before);
    }
    (mixed != new).then(|| Mixed {
        with_old_settings: write(&mixed),
        has_other_changes: mixed != old,
    })
}

/// Sets or removes the value at a path of names, and with it any table that this leaves empty.
fn put(table: &mut Value, names: &[&str], value: Option<&Value>) {
    let (Some(table), [name, rest @ ..]) = (table.as_object_mut(), names) else {
        return;
    };
    match (rest, value) {
        ([], Some(value)) => _ = table.insert((*name).into(), value.clone()),
        ([], None) => _ = table.remove(*name),
        (_, None) if !table.contains_key(*name) => {}
        _ => {
            let inner = table.entry(*name).or_insert(serde_json::json!({}));
            let was_empty = *inner == serde_json::json!({});
            put(inner, rest, value);
            if !was_empty && *inner == serde_json::json!({}) {
                table.remove(*name);
            }
        }
    }
}

fn mix_sections(old: &str, new: &str) -> Option<Mixed> {
    let divide = |text: &str| {
        let mut parts = [String::new(), String::new()];
        let mut is_setting = false;
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if line.starts_with('[') {
                is_setting = SETUP.iter().any(|start| line.starts_with(start));
            }
            parts[usize::from(is_setting)].extend([line, "\n"]);
        }
        parts
    };
    let [[old_rest, old_settings], [new_rest, new_settings]] = [old, new].map(divide);
    (old_settings != new_settings).then(|| Mixed {
        has_other_changes: old_rest != new_rest,
        with_old_settings: new_rest + &old_settings,
    })
}
