//! The shape of `src/`: which module may use which. Code under `#[cfg(test)]` is left out.

use crate::support::PROJECT;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};
use syn::{
    UseTree,
    buffer::{Cursor, TokenBuffer},
    visit::{self, Visit},
};

/// The last of the layers that touch no files, clock or environment.
const LAST_PURE: &str = "check";

/// Every path that a crate names. Modules are spelled from the root, as `crate::format::queue`.
#[derive(Default)]
struct Source {
    /// The text of each file, by its module.
    files: BTreeMap<String, String>,
    /// In the order of their declarations.
    modules: Vec<String>,
    /// A module, and a path as it is written there. A method is written `.name`.
    paths: BTreeSet<(String, String)>,
    /// A module, a name that `use` binds there (`*` for a glob), and the path as it is written.
    imports: Vec<(String, String, String)>,
    current: String,
}

fn parent(module: &str) -> &str {
    module.rsplit_once("::").map_or("", |(parent, _)| parent)
}

fn join(start: &str, rest: &str) -> String {
    format!("{start}::{rest}").trim_matches(':').into()
}

fn within(path: &str, module: &str) -> bool {
    path == module || path.starts_with(&format!("{module}::"))
}

impl Source {
    fn parse(files: BTreeMap<String, String>) -> Self {
        let mut source = Self {
            files,
            current: "crate".into(),
            ..Self::default()
        };
        source.read_current_file();
        source
    }

    fn of_teamctl() -> Self {
        let mut files = BTreeMap::new();
        let mut waiting = vec![format!("{PROJECT}/src")];
        while let Some(path) = waiting.pop() {
            if let Ok(entries) = fs::read_dir(&path) {
                waiting.extend(entries.map(|entry| entry.unwrap().path().display().to_string()));
            } else if let Some(stem) = path.strip_suffix(".rs") {
                let module = stem.replace(&format!("{PROJECT}/src"), "crate");
                let module = module.trim_end_matches("/mod").trim_end_matches("/lib");
                let text = fs::read_to_string(&path).unwrap();
                files.insert(module.replace('/', "::"), text);
            }
        }
        Self::parse(files)
    }

    fn read_current_file(&mut self) {
        let file = syn::parse_file(&self.files[&self.current]).unwrap();
        self.visit_file(&file);
    }

    fn record(&mut self, path: &str) {
        self.paths.insert((self.current.clone(), path.into()));
    }

    fn import(&mut self, prefix: &str, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(path) => {
                return self.import(&join(prefix, &path.ident.to_string()), &path.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.import(prefix, it));
            }
            UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
            UseTree::Glob(_) => ("self".into(), Some("*".into())),
        };
        let path = join(prefix, &last).trim_end_matches("::self").to_owned();
        let name = name.unwrap_or_else(|| path.rsplit("::").next().unwrap().into());
        self.record(&path);
        self.imports.push((self.current.clone(), name, path));
    }

    /// Finds the paths among tokens that syn does not parse: those of macros and attributes.
    fn scan(&mut self, prefix: &str, mut cursor: Cursor) {
        while let Some((token, mut rest)) = cursor.token_tree() {
            let token = token.to_string();
            if let Some((inside, ..)) = cursor.any_group() {
                self.scan(prefix, inside);
            } else if cursor.ident().is_some() {
                rest = self.scan_path(&join(prefix, &token), rest);
            } else if let (".", Some((method, _))) = (&*token, rest.ident()) {
                self.record(&format!(".{method}"));
            } else if token.contains("::") {
                // serde and schemars take paths as strings.
                let quoted = token.trim_matches('"');
                if syn::parse_str::<syn::Path>(quoted).is_ok() {
                    self.record(quoted);
                }
            }
            cursor = rest;
        }
    }

    /// Reads on from the start of a path, and gives what follows its end.
    fn scan_path<'a>(&mut self, start: &str, cursor: Cursor<'a>) -> Cursor<'a> {
        let colon = |at: Cursor<'a>| at.punct().filter(|(mark, _)| mark.as_char() == ':');
        if let Some((_, next)) = colon(cursor).and_then(|(_, next)| colon(next)) {
            if let Some((name, rest)) = next.ident() {
                return self.scan_path(&join(start, &name.to_string()), rest);
            }
            if let Some((inside, _, _, rest)) = next.any_group() {
                self.scan(start, inside);
                return rest;
            }
        }
        if start.contains("::") {
            self.record(start);
        }
        cursor
    }

    /// What `name` stands for in `module`, if it is a module or is imported.
    fn lookup(&self, module: &str, name: &str) -> Option<String> {
        let child = join(module, name);
        if self.modules.contains(&child) {
            return Some(child);
        }
        let mut imports = self.imports.iter().filter(|import| import.0 == module);
        let named = |(_, bound, path): &&(_, String, String)| {
            bound == name && path.split("::").next() != Some(name)
        };
        if let Some((_, _, path)) = imports.clone().find(named) {
            return Some(self.resolve(module, path));
        }
        imports.find_map(|(_, bound, path)| {
            let is_ours = within(path, "super") || within(path, "crate");
            if bound == "*" && is_ours {
                self.lookup(&self.resolve(module, path), name)
            } else {
                None
            }
        })
    }

    /// Where a path leads, through imports and re-exports.
    fn resolve(&self, module: &str, path: &str) -> String {
        let mut place = String::new();
        for name in path.split("::") {
            let scope = if place.is_empty() { module } else { &place };
            place = match name {
                "crate" => name.into(),
                "self" => scope.into(),
                "super" => parent(scope).into(),
                _ => self.lookup(scope, name).unwrap_or(join(&place, name)),
            };
        }
        place
    }

    /// Each module with each thing that it uses.
    fn uses(&self) -> BTreeSet<(&str, String)> {
        self.paths
            .iter()
            .map(|(module, path)| (&**module, self.resolve(module, path)))
            .collect()
    }

    /// The position in lib.rs of the top-level module that holds `path`.
    fn layer(&self, path: &str) -> Option<usize> {
        let is_top = |module: &&String| parent(module) == "crate";
        let mut layers = self.modules.iter().filter(is_top);
        layers.position(|layer| within(path, layer))
    }

    /// Each use of one module by its sibling that lies on a cycle. A folder counts as one
    /// module. Its `mod.rs` is the parent of the files beside it, and not their sibling.
    fn cycles(&self) -> Vec<String> {
        let mut edges = BTreeMap::<(&str, &str), BTreeSet<String>>::new();
        for (user, used) in self.uses() {
            for from in self.modules.iter().filter(|from| within(user, from)) {
                let is_used_sibling =
                    |to: &&String| *to != from && parent(to) == parent(from) && within(&used, to);
                if let Some(to) = self.modules.iter().find(is_used_sibling) {
                    let item = used[to.len()..].trim_start_matches(':');
                    let item = item.split("::").next().unwrap();
                    edges.entry((from, to)).or_default().insert(item.into());
                }
            }
        }
        let leads = |start: &str, goal: &str| {
            let mut seen = BTreeSet::new();
            let mut waiting = vec![start];
            while let Some(module) = waiting.pop() {
                let next = edges.keys().filter(|(from, _)| *from == module);
                waiting.extend(next.map(|(_, to)| *to).filter(|to| seen.insert(*to)));
            }
            seen.contains(goal)
        };
        let on_cycles = edges.iter().filter(|((from, to), _)| leads(to, from));
        on_cycles
            .map(|((from, to), items)| format!("{from} uses {to} {items:?}"))
            .collect()
    }
}

impl Visit<'_> for Source {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let for_tests = |attribute: &syn::Attribute| {
            let condition = attribute.parse_args::<syn::Ident>();
            attribute.path().is_ident("cfg") && condition.is_ok_and(|name| name == "test")
        };
        if item.attrs.iter().any(for_tests) {
            return;
        }
        self.current = join(&self.current, &item.ident.to_string());
        self.modules.push(self.current.clone());
        match item.content {
            Some(_) => visit::visit_item_mod(self, item),
            None => self.read_current_file(),
        }
        self.current = parent(&self.current).into();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import("", &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|name| name.ident.to_string());
        if names.len() > 1 {
            self.record(&names.collect::<Vec<_>>().join("::"));
        }
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.record(&format!(".{}", call.method));
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.scan("", TokenBuffer::new2(call.tokens.clone()).begin());
        visit::visit_macro(self, call);
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.scan("", TokenBuffer::new2(list.tokens.clone()).begin());
    }

    /// `pub(in crate::store)` uses nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn touches_the_world(path: &str) -> bool {
    let modules = "std::fs std::env std::process std::net std::os std::io::stdin std::io::stdout \
                   std::io::stderr tempfile getrandom notify rustix";
    let endings = "::now ::system .elapsed .exists .try_exists .is_file .is_dir .is_symlink \
                   .metadata .canonicalize .read_dir .read_link";
    let mut modules = modules.split_whitespace();
    let mut endings = endings.split_whitespace();
    modules.any(|module| within(path, module)) || endings.any(|ending| path.ends_with(ending))
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<String> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn modules_use_only_those_above_them_in_lib_rs() {
    let source = Source::of_teamctl();
    let uses = source.uses();
    assert!(uses.contains(&("crate::workflow", "crate::model::actor::Actor".into())));
    let upward = uses
        .iter()
        .filter(|(user, used)| source.layer(used) > source.layer(user));
    assert_none(upward.map(|(user, used)| format!("{user} uses {used}")));
}

#[test]
fn the_pure_layers_touch_no_files_clock_or_environment() {
    let source = Source::of_teamctl();
    let last = source.layer(&join("crate", LAST_PURE)).unwrap();
    let mut uses = source.uses();
    uses.retain(|(user, used)| source.layer(user) <= Some(last) && touches_the_world(used));
    assert_none(
        uses.iter()
            .map(|(user, used)| format!("{user} uses {used}")),
    );
}

#[test]
fn no_modules_use_each_other() {
    assert_none(Source::of_teamctl().cycles());
}

/// A crate with `code` in `a::one`.
fn sample(code: &str) -> Source {
    let root = "mod a { mod one; mod two { use super::one::Back; } pub use two::Shown; }
                mod b { mod deep {} }";
    let files = [("crate", root), ("crate::a::one", code)];
    Source::parse(files.map(|(name, text)| (name.into(), text.into())).into())
}

#[test]
fn every_form_of_import_is_seen() {
    for (code, wanted) in [
        ("use crate::b::X;", "crate::b::X"),
        (
            "use crate::{b::{deep::{X, Y}}};",
            "crate::b::deep::X crate::b::deep::Y",
        ),
        (
            "use crate::b::{self as c}; type T = c::X;",
            "crate::b crate::b::X",
        ),
        ("pub use crate::b::*;", "crate::b"),
        ("use super::two::X;", "crate::a::two::X"),
        ("use super::super::b::X;", "crate::b::X"),
        ("use super::Shown;", "crate::a::two::Shown"),
        (
            "use super::*; type T = two::X;",
            "crate::a crate::a::two::X",
        ),
        ("fn f() { use crate::b::X; }", "crate::b::X"),
        ("fn f() { crate::b::g(); }", "crate::b::g"),
        ("fn f(x: Vec<crate::b::X>) {}", "crate::b::X"),
        ("impl crate::b::X for Y {}", "crate::b::X"),
        ("fn f() { let crate::b::X(_) = y; }", "crate::b::X"),
        ("crate::b::m!();", "crate::b::m"),
        ("m!(Y { y: [crate::b::g::<u8>()] });", "crate::b::g"),
        ("m!(use crate::{b::X, b::{Y}};);", "crate::b::X crate::b::Y"),
        ("macro_rules! m { () => { $crate::b::X } }", "crate::b::X"),
        ("#[arg(parser = crate::b::g)] struct S;", "crate::b::g"),
        ("#[serde(with = \"crate::b\")] struct S;", "crate::b"),
        (
            "use std::{fs as disk}; m!(disk::read(p));",
            "std::fs std::fs::read",
        ),
        ("fn f() { p.exists(); m!(p.is_dir()) }", ".exists .is_dir"),
        ("/// crate::b::X\npub(in crate::a) struct S;", ""),
        ("#[cfg(test)] mod tests { use crate::b::X; }", ""),
    ] {
        let source = sample(code);
        let uses = source.uses().into_iter();
        let found: Vec<String> = uses
            .filter(|(user, _)| within(user, "crate::a::one"))
            .map(|(_, used)| used)
            .collect();
        assert_eq!(found.join(" "), wanted, "{code}");
    }
}

#[test]
fn a_cycle_is_seen_through_a_re_export() {
    assert_none(sample("use crate::b::X;").cycles());
    assert_eq!(
        sample("use super::Shown;").cycles(),
        [
            r#"crate::a::one uses crate::a::two {"Shown"}"#,
            r#"crate::a::two uses crate::a::one {"Back"}"#
        ]
    );
}
