//! The project's scripts that a command line executes, as far as its text tells.

use crate::workflow::scope::Scope;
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
/// Programs that only read the files that they are given.
const READERS: &str =
    "grep egrep rg test [ [[ cat diff cmp wc head tail sed awk stat git shellcheck shfmt sha256sum";
const MAKEFILES: &str = "**/{Makefile,makefile,GNUmakefile,*.mk,justfile,Justfile}";
const MOST_FILES_READ: usize = 50;

/// Gives a file whose commands are to be followed.
pub type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The files that these commands execute.
pub fn executed_by(commands: &[&str], read: Read<'_>) -> Executed {
    let mut search = Search {
        read,
        paths: BTreeSet::new(),
        globs: vec![],
        seen: BTreeSet::new(),
    };
    commands
        .iter()
        .for_each(|command| search.follow(command, ""));
    search.globs.retain(|glob| Scope::check(glob).is_ok());
    Executed {
        paths: search.paths,
        globs: Scope::new(&search.globs),
    }
}

pub struct Executed {
    paths: BTreeSet<String>,
    globs: Scope,
}

impl Executed {
    pub fn has(&self, path: &str) -> bool {
        self.paths.contains(path) || self.globs.covers(path)
    }
}

struct Search<'a> {
    read: Read<'a>,
    paths: BTreeSet<String>,
    /// For files whose folder is not certain.
    globs: Vec<String>,
    /// What has been looked into, which ends a loop of scripts.
    seen: BTreeSet<String>,
}

impl Search<'_> {
    fn follow(&mut self, script: &str, folder: &str) {
        let mut folder = folder.to_owned();
        let script = script
            .replace(['"', '\''], "")
            .replace("$(dirname $0)", "$HERE");
        let lines = script
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        for simple in lines.flat_map(|line| line.split([';', '&', '|', '(', ')', '`'])) {
            let is_preamble = |word: &&str| {
                WRAPPERS.contains(word)
                    || word.contains('=')
                    || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                    || word.bytes().all(|byte| byte.is_ascii_uppercase())
            };
            let words = simple
                .split_whitespace()
                .map(|it| it.trim_start_matches(['@', '<']));
            let all: Vec<&str> = words.collect();
            let words: Vec<&str> = all.iter().copied().skip_while(is_preamble).collect();
            match words[..] {
                ["cd", to, ..] if !to.contains('$') => folder = join(&folder, to),
                [program, ..] if READERS.split(' ').any(|reader| reader == program) => continue,
                [program, ref arguments @ ..] => self.program(program, arguments, &folder),
                [] => {}
            }
            // A shell script reaches a shell in too many ways, such as a variable, a loop or `xargs`.
            let named = all.iter().filter_map(|word| word.rsplit('=').next());
            for name in named.filter(|name| name.ends_with(".sh") || name.ends_with(".bash")) {
                self.script(name, &folder);
            }
        }
    }

    fn program(&mut self, program: &str, arguments: &[&str], folder: &str) {
        let name = program.rsplit('/').next().unwrap_or(program);
        let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let value_of = |flag: &str| {
            let at = arguments.iter().position(|word| *word == flag)?;
            arguments.get(at + 1).copied()
        };
        let loaded = ["-r", "--require", "--import"].map(value_of);
        let values = ["-o", "-C", "-f", "-W", "-X"].map(value_of);
        let is_operand = |word: &&str| {
            !word.starts_with('-')
                && *word != "run"
                && !loaded.iter().chain(&values).any(|it| *it == Some(word))
        };
        let operand = arguments.iter().copied().find(is_operand);
        let inline = arguments
            .iter()
            .position(|word| ["-c", "-ec", "-e", "--check"].contains(word));
        if program.contains('/') {
            self.script(program, folder);
        }
        if SHELLS.contains(&name) {
            match (inline.filter(|at| arguments[*at].ends_with('c')), operand) {
                (Some(at), _) => self.follow(&arguments[at + 1..].join(" "), folder),
                (None, Some(script)) => self.script(script, folder),
                (None, None) => {}
            }
        } else if let Some(module) = value_of("-m") {
            let module = join(folder, &module.replace('.', "/"));
            self.paths
                .extend([format!("{module}.py"), format!("{module}/__main__.py")]);
        } else if INTERPRETERS.contains(&unversioned) && inline.is_none() {
            let scripts = loaded.into_iter().chain([operand]).flatten();
            self.paths.extend(scripts.map(|word| join(folder, word)));
        } else if ["make", "just"].contains(&name) {
            self.globs.push(MAKEFILES.into());
            let folder = join(folder, value_of("-C").unwrap_or_default());
            let usual = ["Makefile", "makefile", "GNUmakefile", "justfile"];
            for file in usual.into_iter().chain(value_of("-f")) {
                self.script(file, &folder);
            }
        } else if name == "include" {
            arguments.iter().for_each(|file| self.script(file, folder));
        } else if let ("npm" | "pnpm" | "yarn", Some(script)) = (name, operand) {
            self.package_script(script, folder);
        }
    }

    /// A file that is run, and whatever that runs if it is a shell script or a makefile.
    fn script(&mut self, word: &str, folder: &str) {
        let known = word
            .rsplit_once('$')
            .map(|(_, rest)| rest.split_once('/').unwrap_or_default().1);
        let ending = join("", known.unwrap_or(word));
        let path = join(folder, known.unwrap_or(word));
        let is_shell = |text: &String| {
            let first = text.lines().next().unwrap_or_default();
            !first.starts_with("#!") || first.contains("sh")
        };
        if ending.is_empty() || !self.is_new(&path) {
            return;
        }
        self.paths.insert(path.clone());
        match (self.read)(&path) {
            Some(text) if is_shell(&text) => {
                let own_folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
                let up = "../".repeat(folder.split_terminator('/').count());
                let here = format!("./{up}{own_folder}");
                self.follow(&text.replace("$(dirname \"$0\")", &here), folder);
            }
            None if ending.contains('.') => self
                .globs
                .push(format!("**/{}", ending.trim_start_matches("../"))),
            _ => {}
        }
    }

    fn package_script(&mut self, name: &str, folder: &str) {
        let manifest = join(folder, "package.json");
        if !self.is_new(&format!("{manifest} {name}")) {
            return;
        }
        let text = (self.read)(&manifest).unwrap_or_default();
        let package: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        for stage in ["pre", "", "post"] {
            if let Some(line) = package["scripts"][format!("{stage}{name}")].as_str() {
                self.follow(line, folder);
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
