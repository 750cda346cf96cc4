//! Second opinions on the files: the protocol's line reader, a real YAML reader, and the schemas.

use super::{PROJECT, Team};
use gray_matter::{Matter, engine::YAML};
use serde_json::Value;
use std::{collections::BTreeMap, sync::LazyLock};
use teamctl::{
    format::record::Record,
    model::{ReportId, Settings},
};

#[track_caller]
pub fn assert_fits(schema: &str, value: &Value) {
    static SCHEMAS: LazyLock<BTreeMap<&str, jsonschema::Validator>> = LazyLock::new(|| {
        let load = |name| {
            let text = std::fs::read_to_string(format!("{PROJECT}/schema/{name}.json")).unwrap();
            (
                name,
                jsonschema::validator_for(&serde_json::from_str(&text).unwrap()).unwrap(),
            )
        };
        ["output", "report", "roster", "plan"].map(load).into()
    });
    if let Err(error) = SCHEMAS[schema].validate(value) {
        panic!("schema/{schema}.json: {error}, in {value}");
    }
}

fn key_and_value(line: &str) -> (&str, &str) {
    let (key, value) = line
        .split_once(':')
        .unwrap_or_else(|| panic!("not `key: value`: {line:?}"));
    assert!(
        !key.is_empty()
            && key
                .bytes()
                .all(|byte| byte == b'_' || byte.is_ascii_lowercase()),
        "bad key: {line:?}"
    );
    (key, value.trim())
}

/// Front matter as a reader that knows only `key: value`, `key:` and `  - item` sees it.
pub fn read_by_lines(text: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut lines = text.lines();
    assert_eq!(lines.next(), Some("---"));
    let (mut values, mut list) = (BTreeMap::<&str, Vec<&str>>::new(), None);
    for line in lines.take_while(|line| *line != "---") {
        if let Some(item) = line.strip_prefix("  - ") {
            values
                .get_mut(list.expect("an item follows a bare key"))
                .unwrap()
                .push(item);
            continue;
        }
        let (key, value) = key_and_value(line);
        list = value.is_empty().then_some(key);
        assert!(
            values
                .insert(
                    key,
                    [value]
                        .into_iter()
                        .filter(|value| !["", "[]"].contains(value))
                        .collect()
                )
                .is_none()
        );
    }
    values
}

fn yaml(front_matter: &str) -> Value {
    Matter::<YAML>::new()
        .parse::<Value>(front_matter)
        .unwrap()
        .data
        .unwrap()
}

/// Everything that the protocol's own validator asks of the files' shape.
pub fn assert_sound(team: &Team) {
    let files = team.files();
    let settings = files
        .get(".teamctl/config.toml")
        .and_then(|text| Settings::parse(str::from_utf8(text).unwrap()).ok());
    let mut active = vec![];
    for (path, bytes) in files
        .iter()
        .filter(|(path, _)| path.starts_with("agent-reports/") && path.ends_with(".md"))
    {
        if path == "agent-reports/QUEUE.md" {
            continue;
        }
        let text = str::from_utf8(bytes).unwrap();
        let (lines, mut real) = (read_by_lines(text), yaml(text));
        assert_fits("report", &real);
        // A link may be written as a path, or left empty.
        if let Some(Value::String(link)) = real
            .as_object_mut()
            .unwrap()
            .remove("solution_report")
            .filter(|link| link != "")
        {
            real["solution_report"] = ReportId::named_by(&link).to_string().into();
        }
        let ours = Record::parse(path, text, &settings.clone().unwrap_or_default().roles)
            .unwrap()
            .values();
        assert_eq!(
            real,
            Value::Object(ours),
            "a YAML reader disagrees about {path}"
        );
        for key in [
            "schema_version",
            "report_id",
            "report_type",
            "status",
            "owner",
            "created_by",
            "priority",
            "version",
            "created_at",
            "updated_at",
            "verification_status",
        ] {
            assert_eq!(
                lines[key],
                [real[key].to_string().trim_matches('"')],
                "{key} of {path} is not bare"
            );
        }
        assert!(
            path.ends_with(&format!("/{}.md", lines["report_id"][0])) && text.contains("\n# "),
            "{path}"
        );
        assert!(
            lines["verification_status"] != ["passed"]
                || !lines["verification_evidence"].is_empty(),
            "{path}"
        );
        if ["open", "assigned", "blocked"].contains(&lines["status"][0]) {
            active.push([
                lines["report_id"][0],
                lines["status"][0],
                lines["version"][0],
            ]);
        }
    }

    let queue = team.read("agent-reports/QUEUE.md");
    let cells = |line| {
        str::split(line, '|')
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
            .collect::<Vec<_>>()
    };
    let rows: Vec<Vec<&str>> = queue
        .lines()
        .filter(|line| line.starts_with('|'))
        .map(cells)
        .collect();
    assert!(
        rows.iter().all(|row| row.len() == 8) && rows[0][0] == "report_id",
        "{queue}"
    );
    let mut listed: Vec<[&str; 3]> = rows[2..]
        .iter()
        .map(|row| [row[0], row[1], row[6]])
        .collect();
    listed.sort_unstable();
    active.sort_unstable();
    assert_eq!(listed, active);

    let roster = team.read("ROSTER.md");
    let block = roster
        .split_once("```yaml\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0;
    assert!(
        block.starts_with("schema_version: 1\nroles:\n  - role: "),
        "{block}"
    );
    block.lines().skip(2).for_each(|line| {
        _ = key_and_value(
            line.strip_prefix("  - ")
                .or(line.strip_prefix("    "))
                .unwrap(),
        )
    });
    assert_fits("roster", &yaml(&format!("---\n{block}---\n")));
}
