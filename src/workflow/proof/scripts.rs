//! The project's scripts that a command line executes, as far as its text tells.

use std::collections::BTreeSet;

/// Programs that run the rest of their line.
const WRAPPERS: [&str; 22] = [
    "env",
    "exec",
    "time",
    "timeout",
    "nice",
    "command",
    "xargs",
    "if",
    "then",
    "else",
    "do",
    "while",
    "until",
    "!",
    "{",
    "uv",
    "poetry",
    "pipenv",
    "run",
    "npx",
    "bundle",
    "cross-env",
];
const SHELLS: [&str; 7] = ["sh", "bash", "dash", "zsh", "ksh", "source", "."];
const INTERPRETERS: [&str; 10] = [
    "python", "node", "deno", "bun", "tsx", "ts-node", "ruby", "perl", "php", "pwsh",
];
const MOST_FILES_READ: usize = 50;

#[derive(Default)]
pub struct Executed {
    paths: BTreeSet<String>,
    /// The ends of paths whose start is a variable.
    endings: BTreeSet<String>,
    /// What has been looked into, which ends a loop of scripts.
    seen: BTreeSet<String>,
}

type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Executed {
    pub fn by(commands: &[&str], read: Read<'_>) -> Self {
        let mut executed = Self::default();
        for command in commands {
            executed.follow(command, "", read);
        }
        executed
    }

    pub fn has(&self, path: &str) -> bool {
        let is_ending = |ending: &String| std::path::Path::new(path).ends_with(ending);
        self.paths.contains(path) || self.endings.iter().any(is_ending)
    }

    fn follow(&mut self, script: &str, folder: &str, read: Read<'_>) {
        let mut folder = folder.to_owned();
        let script = script.replace("$(dirname \"$0\")", "$HERE");
        let script = script
            .replace("$(dirname $0)", "$HERE")
            .replace(['"', '\''], "");
        let lines = script
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        for simple in lines.flat_map(|line| line.split([';', '&', '|', '(', ')', '`'])) {
            let is_preamble = |word: &&str| {
                WRAPPERS.contains(word)
                    || word.contains('=')
                    || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            };
            let words = simple
                .split_whitespace()
                .map(|it| it.trim_start_matches(['@', '<']));
            let words: Vec<&str> = words
                .filter(|it| !it.is_empty())
                .skip_while(is_preamble)
                .collect();
            match words[..] {
                ["cd", to, ..] if !to.contains('$') => folder = join(&folder, to),
                [program, ref arguments @ ..] => self.program(program, arguments, &folder, read),
                [] => {}
            }
        }
    }

    fn program(&mut self, program: &str, arguments: &[&str], folder: &str, read: Read<'_>) {
        let name = program.rsplit('/').next().unwrap_or(program);
        let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let mut operands = arguments.iter().filter(|word| !word.starts_with('-'));
        let after = |flag: &str| Some(arguments.iter().position(|word| *word == flag)? + 1);
        if program.contains('/') {
            self.script(program, folder, read);
        }
        if SHELLS.contains(&name) {
            match (after("-c"), operands.next()) {
                (Some(start), _) => self.follow(&arguments[start..].join(" "), folder, read),
                (None, Some(script)) => self.script(script, folder, read),
                (None, None) => {}
            }
        } else if let Some(module) = after("-m").and_then(|at| arguments.get(at)) {
            let module = join(folder, &module.replace('.', "/"));
            self.paths
                .extend([format!("{module}.py"), format!("{module}/__main__.py")]);
        } else if INTERPRETERS.contains(&unversioned) && after("-c").or(after("-e")).is_none() {
            let loaded = ["-r", "--require", "--import"].map(|flag| arguments.get(after(flag)?));
            let loaded: Vec<_> = loaded.into_iter().flatten().collect();
            let main = operands.find(|word| **word != "run" && !loaded.contains(word));
            self.paths.extend(
                loaded
                    .into_iter()
                    .chain(main)
                    .map(|word| join(folder, word)),
            );
        } else if ["make", "just"].contains(&name) {
            for file in [
                "Makefile",
                "makefile",
                "GNUmakefile",
                "justfile",
                "Justfile",
            ] {
                self.script(file, folder, read);
            }
        } else if ["npm", "pnpm", "yarn"].contains(&name) {
            let script = operands.find(|word| !word.starts_with("run"));
            script.inspect(|script| self.package_script(script, folder, read));
        }
    }

    /// A file that is run, and whatever that runs if it is a shell script or a makefile.
    fn script(&mut self, word: &str, folder: &str, read: Read<'_>) {
        if let Some((_, ending)) = word.split_once('/').filter(|_| word.starts_with('$')) {
            self.endings.insert(join("", ending));
            return;
        }
        let path = join(folder, word);
        self.paths.insert(path.clone());
        let is_shell = |text: &String| {
            let first = text.lines().next().unwrap_or_default();
            !first.starts_with("#!") || first.contains("sh")
        };
        if self.is_new(&path)
            && let Some(text) = read(&path).filter(is_shell)
        {
            self.follow(&text, folder, read);
        }
    }

    fn package_script(&mut self, name: &str, folder: &str, read: Read<'_>) {
        let manifest = join(folder, "package.json");
        if !self.is_new(&format!("{manifest} {name}")) {
            return;
        }
        let text = read(&manifest).unwrap_or_default();
        let package: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        for stage in ["pre", "", "post"] {
            if let Some(line) = package["scripts"][format!("{stage}{name}")].as_str() {
                self.follow(line, folder, read);
            }
        }
    }

    fn is_new(&mut self, what: &str) -> bool {
        self.seen.len() < MOST_FILES_READ && self.seen.insert(what.into())
    }
}

fn join(folder: &str, path: &str) -> String {
    let mut names = vec![];
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => _ = names.pop(),
            name => names.push(name),
        }
    }
    names.join("/")
}
