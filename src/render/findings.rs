//! Findings as lines, as GitHub annotations and as SARIF, and the rules as prose.

use super::{Look, Present};
use crate::{
    check::{Finding, RULES, Rule, fix_command},
    commands::validate::Validation,
    import::migrate::Migrated,
    model::{Code, Result},
    wording::{
        Suggestion, check as say,
        model::{errors, reports, with_hint},
    },
};
use serde_json::{Value, json};

impl Validation {
    pub fn tally(&self) -> String {
        let fixable = self
            .findings
            .iter()
            .filter(|finding| finding.fixable)
            .count();
        let mut tally = if self.findings.is_empty() {
            say::all_ok(reports(self.reports))
        } else {
            say::tally(
                errors(self.errors),
                say::warnings(self.warnings),
                reports(self.reports),
            )
        };
        if fixable > 0 {
            tally = say::with_fixable(tally, fixable, fix_command());
        }
        if !self.fixed.is_empty() {
            tally = say::after_fixing(self.fixed.len(), tally);
        }
        tally
    }
}

impl Present for Validation {
    fn text(&self, look: &Look<'_>) -> String {
        let line = |Finding {
                        rule,
                        severity,
                        path,
                        line,
                        message,
                        hint,
                        fixable,
                        ..
                    }: &Finding| {
            let advice = if *fixable { &say::fixable() } else { hint };
            format!(
                "{}:{line}: {severity}[{rule}]: {message} ({advice})",
                look.context.shown(path)
            )
            .replace('\n', "\\n")
        };
        self.findings
            .iter()
            .map(line)
            .chain([self.tally()])
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.ok)
    }
}

impl Present for Migrated {
    fn text(&self, _: &Look<'_>) -> String {
        let counts = [
            (self.upgraded, say::upgraded(reports(self.upgraded))),
            (self.unverified, say::unverified(reports(self.unverified))),
            (self.mended, say::mended(say::current_reports(self.mended))),
            (
                self.moved.len(),
                say::moved(say::other_files(self.moved.len())),
            ),
            (self.fixed, say::fixed(say::findings(self.fixed))),
        ];
        let mut lines: Vec<String> = counts
            .into_iter()
            .filter_map(|(count, line)| (count > 0).then_some(line))
            .collect();
        lines.extend(self.summary.iter().map(say::old_queue_kept));
        lines.extend(
            self.judgements
                .iter()
                .map(|judgement| say::review(&judgement.report, &judgement.message)),
        );
        if lines.is_empty() {
            say::nothing_to_migrate()
        } else {
            lines.push(say::next(Suggestion::to("validate")));
            lines.join("\n")
        }
    }
}

/// Workflow commands. `prefix` leads from the top of the repository to the ledger's root.
pub fn github(validation: &Validation, prefix: &str) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let line = |Finding {
                    rule,
                    severity,
                    path,
                    line,
                    message,
                    hint,
                    ..
                }: &Finding| {
        format!(
            "::{severity} file={},line={line},title={rule}::{}",
            property(&format!("{prefix}{path}")),
            data(&format!("{message}\n{hint}"))
        )
    };
    validation
        .findings
        .iter()
        .map(line)
        .chain([validation.tally()])
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn sarif(validation: &Validation, prefix: &str) -> Value {
    let rule = |rule: &Rule| {
        json!({
            "id": rule.name,
            "shortDescription": { "text": rule.summary },
            "help": { "text": rule.remedy },
            "defaultConfiguration": { "level": rule.severity },
        })
    };
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            char::from(byte).into()
        } else {
            format!("%{byte:02X}")
        }
    };
    let result = |finding: &Finding| {
        let uri: String = format!("{prefix}{}", finding.path)
            .bytes()
            .map(encode)
            .collect();
        json!({
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": { "text": with_hint(&finding.message, &finding.hint) },
            "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": finding.line } } }],
        })
    };
    let driver = json!({ "name": "teamctl", "version": env!("CARGO_PKG_VERSION"), "rules": RULES.iter().map(rule).collect::<Vec<_>>() });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": validation.findings.iter().map(result).collect::<Vec<_>>() }],
    })
}

pub fn rule(name: &str) -> Result<&'static Rule> {
    RULES
        .iter()
        .find(|rule| crate::model::words::alike(rule.name, name))
        .ok_or_else(|| {
            let names: Vec<&str> = RULES.iter().map(|rule| rule.name).collect();
            Code::BadInput.error(
                say::no_such_rule(name),
                say::the_rules_are(names.join(", ")),
            )
        })
}

pub fn explain(rule: &Rule) -> String {
    say::explanation(rule.name, rule.severity, &rule.summary, &rule.remedy)
}

/// The page docs/rules.md.
pub fn reference() -> String {
    let row = |rule: &Rule| {
        format!(
            "| `{}` | {} | {} | {} |\n",
            rule.name, rule.severity, rule.summary, rule.remedy
        )
    };
    format!(
        "# Validation rules\n\nGenerated from the rule table. `teamctl validate --explain RULE` prints one row. Errors fail\n\
         `validate`; warnings fail it only with `--strict`.\n\n| Rule | Severity | Meaning | Fix |\n|---|---|---|---|\n{}",
        RULES.iter().map(row).collect::<String>()
    )
}
