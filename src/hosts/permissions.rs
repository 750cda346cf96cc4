//! The permission rules that let Claude Code run an issue's checks and read its logs.

use std::path::Path;

/// A rule's tool, and the command or path that it allows.
#[derive(PartialEq)]
pub struct Rule(&'static str, String);

impl Rule {
    /// Whether it can be an argument of `--allowedTools`, which ends a rule at the first `)`.
    pub fn fits_an_argument(&self) -> bool {
        !self.1.contains(['(', ')'])
    }

    pub fn text(&self) -> String {
        let escaped = self.1.replace('\\', r"\\");
        let escaped = escaped.replace('(', r"\(").replace(')', r"\)");
        format!("{}({escaped})", self.0)
    }
}

/// Claude Code judges each part of a pipeline or list by itself, unless a rule has the whole line.
/// A `*` in a rule matches any text and cannot be escaped, so a command with one gets no rule.
pub fn rules(checks: &[&str], logs: Option<&Path>) -> Vec<Rule> {
    let mut rules = vec![];
    for check in checks {
        for command in [check.trim()].into_iter().chain(parts(check)) {
            let rule = Rule("Bash", command.into());
            if !command.is_empty() && !command.contains('*') && !rules.contains(&rule) {
                rules.push(rule);
            }
        }
    }
    rules.extend(logs.map(|logs| Rule("Read", format!("/{}/**", logs.display()))));
    rules
}

/// The simple commands of a line, up to their redirections. None if it nests commands or text.
fn parts(line: &str) -> Vec<&str> {
    const NESTING: [&str; 6] = ["$(", "<(", ">(", "`", "<<", " #"];
    if NESTING.iter().any(|sign| line.contains(sign)) {
        return vec![];
    }
    let mut parts = vec![];
    // `None` from a redirection to the end of its command.
    let mut start = Some(0);
    let mut quote = None;
    let mut signs = line.char_indices();
    while let Some((at, sign)) = signs.next() {
        match (quote, sign) {
            (None | Some('"'), '\\') => drop(signs.next()),
            (Some(opening), _) if sign == opening => quote = None,
            (None, '\'' | '"') => quote = Some(sign),
            (None, '<' | '>') => {
                let command = start.take().map(|start| &line[start..at]);
                parts.extend(command.map(|it| it.strip_suffix(" 2").unwrap_or(it)));
            }
            (None, '&') if line[..at].ends_with(['<', '>']) => {}
            (None, '&' | '|' | ';' | '\n' | '(' | ')') => {
                parts.extend(start.replace(at + 1).map(|start| &line[start..at]));
            }
            _ => {}
        }
    }
    parts.extend(start.map(|start| &line[start..]));
    parts.into_iter().map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_is_allowed_whole_and_in_parts_but_never_by_a_wildcard() {
        for (check, expected) in [
            ("a && b", &["Bash(a && b)", "Bash(a)", "Bash(b)"][..]),
            ("a 2>&1 | b", &["Bash(a 2>&1 | b)", "Bash(a)", "Bash(b)"]),
            ("a 'b; c' \\; d", &[r"Bash(a 'b; c' \\; d)"]),
            ("a $(b; c)", &[r"Bash(a $\(b; c\))"]),
            ("rm -r * && make", &["Bash(make)"]),
        ] {
            let found: Vec<String> = rules(&[check], None).iter().map(Rule::text).collect();
            assert_eq!(found, expected);
        }
    }
}
