//! File scopes: globs from the project root, compared with each other as well as with paths.
//!
//! `*`, `?` and `[…]` stay inside one folder, `**` crosses folders, and `{a,b}` chooses. A glob that
//! names a folder covers what is in it. One algorithm answers both "do these overlap" and "is this
//! file inside", so the two can never disagree; a glob library can do only the second.
//!
//! A glob that starts with `!` excludes, wherever it stands in the list.

use std::{collections::BTreeMap, ops::Bound};

const MAX_ALTERNATIVES: usize = 256;

/// Why a text is not a glob.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GlobFlaw {
    Outside,
    Unclosed(char),
    MoreAlternativesThan(usize),
}

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Char(char),
    Class {
        negated: bool,
        ranges: Vec<(char, char)>,
    },
    Star,
}

#[derive(Clone, Debug, PartialEq)]
enum Segment {
    AnyDepth,
    Name(Vec<Token>),
}

#[derive(Clone, Debug)]
struct Glob {
    /// The text before the first wildcard, which settles most comparisons.
    prefix: String,
    /// Text that each matching path has somewhere, which settles most of the rest.
    clue: String,
    segments: Vec<Segment>,
    /// A path stands for one file; a glob also for whatever is below what it matches.
    is_path: bool,
}

#[derive(Clone, Debug)]
pub struct Scope {
    included: Vec<Glob>,
    excluded: Vec<Glob>,
}

pub fn is_exclusion(glob: &str) -> bool {
    glob.starts_with('!')
}

/// Whether a scope names no files to change. It then holds none, and allows what it does not exclude.
pub fn is_open(globs: &[String]) -> bool {
    globs.iter().all(|glob| is_exclusion(glob))
}

impl Scope {
    /// A glob that cannot be understood is taken to match everything.
    pub fn new(globs: &[String]) -> Self {
        let everything = || {
            vec![Glob {
                prefix: String::new(),
                clue: String::new(),
                segments: vec![Segment::AnyDepth],
                is_path: false,
            }]
        };
        let read = |glob: &str| parse(glob).unwrap_or_else(|_| everything());
        let included = globs.iter().filter(|glob| !is_exclusion(glob));
        let excluded = globs.iter().filter_map(|glob| glob.strip_prefix('!'));
        Self {
            included: included.flat_map(|glob| read(glob)).collect(),
            excluded: excluded.flat_map(read).collect(),
        }
    }

    pub fn check(glob: &str) -> Result<(), GlobFlaw> {
        match glob.strip_prefix('!') {
            Some("") => Err(GlobFlaw::Outside),
            excluded => parse(excluded.unwrap_or(glob)).map(drop),
        }
    }

    /// Two globs that meet are kept apart only by an exclusion that takes in the whole of one.
    pub fn overlaps(&self, other: &Self) -> bool {
        let counts = |glob: &Glob| {
            let mut excluded = self.excluded.iter().chain(&other.excluded);
            !excluded.any(|exclusion| exclusion.contains(glob))
        };
        self.included.iter().any(|left| {
            let mut rights = other.included.iter();
            rights.any(|right| left.meets(right) && counts(left) && counts(right))
        })
    }

    pub fn covers(&self, path: &str) -> bool {
        any_matches(&self.included, path) && !self.excludes(path)
    }

    pub fn excludes(&self, path: &str) -> bool {
        any_matches(&self.excluded, path)
    }

    /// Whether its holder may change this file, other claims aside.
    pub fn allows(&self, path: &str) -> bool {
        (self.included.is_empty() || any_matches(&self.included, path)) && !self.excludes(path)
    }
}

fn any_matches(globs: &[Glob], path: &str) -> bool {
    let mut near = globs
        .iter()
        .filter(|glob| path.starts_with(&glob.prefix) && path.contains(&glob.clue))
        .peekable();
    near.peek().is_some() && {
        let path = Glob {
            is_path: true,
            ..literal(path)
        };
        near.any(|glob| glob.meets(&path))
    }
}

/// Many scopes, arranged so that a question looks only at those that start alike.
#[derive(Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    by_prefix: BTreeMap<String, Vec<usize>>,
}

impl Scopes {
    pub fn push(&mut self, scope: Scope) {
        scope.included.iter().for_each(|glob| {
            self.by_prefix
                .entry(glob.prefix.clone())
                .or_default()
                .push(self.scopes.len())
        });
        self.scopes.push(scope);
    }

    fn near<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = usize> {
        let shorter = prefix
            .char_indices()
            .filter_map(|(at, _)| self.by_prefix.get(&prefix[..at]));
        let longer = self
            .by_prefix
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        shorter
            .chain(
                longer
                    .take_while(move |(key, _)| key.starts_with(prefix))
                    .map(|(_, found)| found),
            )
            .flatten()
            .copied()
    }

    /// The positions of the scopes that overlap `other`, some perhaps more than once.
    pub fn overlapping<'a>(&'a self, other: &'a Scope) -> impl Iterator<Item = usize> {
        other
            .included
            .iter()
            .flat_map(|glob| self.near(&glob.prefix))
            .filter(|index| self.scopes[*index].overlaps(other))
    }

    pub fn covering<'a>(&'a self, path: &'a str) -> impl Iterator<Item = usize> {
        self.near(path)
            .filter(move |index| self.scopes[*index].covers(path))
    }
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split('/').filter(|name| !matches!(*name, "" | "."))
}

fn literal(text: &str) -> Glob {
    let segments = names(text)
        .map(|name| Segment::Name(name.chars().map(Token::Char).collect()))
        .collect();
    Glob {
        prefix: names(text).collect::<Vec<_>>().join("/"),
        clue: String::new(),
        segments,
        is_path: false,
    }
}

/// What follows a `[` is left out, since that may be a class or plain text.
fn longest_plain_part(glob: &str) -> &str {
    let before_class = glob.split('[').next().unwrap_or_default();
    let parts = names(before_class).flat_map(|name| name.split(['*', '?']));
    parts.max_by_key(|part| part.len()).unwrap_or_default()
}

fn parse(glob: &str) -> Result<Vec<Glob>, GlobFlaw> {
    let glob = glob.replace('\\', "/");
    if glob.starts_with(['/', '!']) || glob.split('/').any(|name| name == "..") {
        return Err(GlobFlaw::Outside);
    }
    let mut globs = Vec::new();
    for text in expand(&glob)? {
        let mut segments = names(&text).map(segment).collect::<Result<Vec<_>, _>>()?;
        if text.ends_with('/') || segments.is_empty() {
            segments.push(Segment::AnyDepth);
        }
        let mut prefix = names(&text).collect::<Vec<_>>().join("/");
        prefix.truncate(prefix.find(['*', '?', '[']).unwrap_or(prefix.len()));
        globs.push(Glob {
            prefix: prefix.trim_end_matches('/').into(),
            clue: longest_plain_part(&text).into(),
            segments,
            is_path: false,
        });
        // Web frameworks name folders `[id]`, so brackets may also be meant as they stand.
        if text.contains('[') {
            let segments = names(&text).map(|name| {
                if name.contains('[') {
                    Ok(Segment::Name(name.chars().map(Token::Char).collect()))
                } else {
                    segment(name)
                }
            });
            globs.push(Glob {
                segments: segments.collect::<Result<_, _>>()?,
                ..globs[globs.len() - 1].clone()
            });
        }
    }
    Ok(globs)
}

/// Spells out `{a,b}` choices, innermost first.
fn expand(glob: &str) -> Result<Vec<String>, GlobFlaw> {
    let mut waiting = vec![glob.to_owned()];
    let mut done = Vec::new();
    while let Some(text) = waiting.pop() {
        match text.rfind('{') {
            None => done.push(text),
            Some(open) => {
                let close = open + text[open..].find('}').ok_or(GlobFlaw::Unclosed('{'))?;
                waiting.extend(
                    text[open + 1..close]
                        .split(',')
                        .map(|choice| [&text[..open], choice, &text[close + 1..]].concat()),
                );
            }
        }
        if waiting.len() + done.len() > MAX_ALTERNATIVES {
            return Err(GlobFlaw::MoreAlternativesThan(MAX_ALTERNATIVES));
        }
    }
    Ok(done)
}

fn segment(name: &str) -> Result<Segment, GlobFlaw> {
    if name == "**" {
        return Ok(Segment::AnyDepth);
    }
    let mut tokens = Vec::with_capacity(name.len());
    let mut rest = name.chars();
    while let Some(c) = rest.next() {
        tokens.push(match c {
            '*' => Token::Star,
            '?' => Token::Class {
                negated: true,
                ranges: vec![],
            },
            '[' => {
                let (inside, after) = rest
                    .as_str()
                    .split_once(']')
                    .ok_or(GlobFlaw::Unclosed('['))?;
                rest = after.chars();
                class(inside)
            }
            c => Token::Char(c),
        });
    }
    Ok(Segment::Name(tokens))
}

fn class(inside: &str) -> Token {
    let members: Vec<char> = inside
        .strip_prefix(['!', '^'])
        .unwrap_or(inside)
        .chars()
        .collect();
    let mut ranges = Vec::new();
    let mut rest = &members[..];
    while let [low, '-', high, after @ ..] | [low @ high, after @ ..] = rest {
        ranges.push((*low, *high));
        rest = after;
    }
    Token::Class {
        negated: inside.starts_with(['!', '^']),
        ranges,
    }
}

impl Token {
    /// Whether some character matches both. With a negated class one nearly always does.
    fn meets(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Char(left), Self::Char(right)) => left == right,
            (Self::Char(c), Self::Class { negated, ranges })
            | (Self::Class { negated, ranges }, Self::Char(c)) => {
                ranges.iter().any(|(low, high)| (low..=high).contains(&c)) != *negated
            }
            (
                Self::Class {
                    negated: false,
                    ranges: left,
                },
                Self::Class {
                    negated: false,
                    ranges: right,
                },
            ) => left
                .iter()
                .any(|a| right.iter().any(|b| a.0 <= b.1 && b.0 <= a.1)),
            _ => true,
        }
    }
}

/// Walks two patterns together. `reached[i][j]` says that some text matches the first `i` items of
/// `left` and the first `j` of `right`; `accept` is asked about each pair that is reached.
fn walk<T>(
    left: &[T],
    right: &[T],
    repeats: impl Fn(&T) -> bool,
    meet: impl Fn(&T, &T) -> bool,
    accept: impl Fn(usize, usize, bool) -> bool,
) -> bool {
    let width = right.len() + 1;
    let mut reached = vec![false; (left.len() + 1) * width];
    reached[0] = true;
    for (i, j) in (0..=left.len()).flat_map(|i| (0..width).map(move |j| (i, j))) {
        if !reached[i * width + j] {
            continue;
        }
        let a = left.get(i);
        let b = right.get(j);
        if a.is_some_and(&repeats) || b.is_some_and(&repeats) {
            // A wildcard either ends here or swallows the other side's item.
            for (i, j) in [(i + 1, j), (i, j + 1)]
                .into_iter()
                .filter(|(i, j)| *i <= left.len() && *j < width)
            {
                reached[i * width + j] = true;
            }
        } else if a.zip(b).is_some_and(|(a, b)| meet(a, b)) {
            reached[(i + 1) * width + j + 1] = true;
            if accept(i + 1, j + 1, true) {
                return true;
            }
        }
        if accept(i, j, false) {
            return true;
        }
    }
    false
}

/// For each length: whether `outer` matches all that so many of the first items of `inner` match.
fn taken_in<T>(
    outer: &[T],
    inner: &[T],
    repeats: impl Fn(&T) -> bool,
    contains: impl Fn(&T, &T) -> bool,
) -> Vec<bool> {
    let mut reached = vec![false; inner.len() + 1];
    reached[0] = true;
    for item in outer {
        if repeats(item) {
            let first = reached.iter().position(|it| *it).unwrap_or(reached.len());
            reached[first..].fill(true);
        } else {
            let steps = inner.iter().zip(&reached);
            let steps = steps.map(|(next, is_reached)| *is_reached && contains(item, next));
            reached = [false].into_iter().chain(steps).collect();
        }
    }
    reached
}

impl Segment {
    fn contains(&self, other: &Self) -> bool {
        let (Self::Name(outer), Self::Name(inner)) = (self, other) else {
            return false;
        };
        let contains = |outer: &Token, inner: &Token| {
            outer == inner || (matches!(inner, Token::Char(_)) && outer.meets(inner))
        };
        taken_in(outer, inner, |token| *token == Token::Star, contains)[inner.len()]
    }
}

impl Glob {
    /// Whether it surely covers all that `other` does. What is below a match is covered too.
    fn contains(&self, other: &Self) -> bool {
        let repeats = |segment: &Segment| *segment == Segment::AnyDepth;
        taken_in(&self.segments, &other.segments, repeats, Segment::contains).contains(&true)
    }

    fn meets(&self, other: &Self) -> bool {
        if !self.prefix.starts_with(&other.prefix) && !other.prefix.starts_with(&self.prefix) {
            return false;
        }
        let names_meet = |left: &Segment, right: &Segment| match (left, right) {
            (Segment::Name(left), Segment::Name(right)) => walk(
                left,
                right,
                |token| *token == Token::Star,
                Token::meets,
                |i, j, _| (i, j) == (left.len(), right.len()),
            ),
            _ => true,
        };
        let left = self.segments.len();
        let right = other.segments.len();
        // A name with a dot is taken for a file, unless the other side goes through it by name.
        let is_folder =
            |glob: &Self, by_name: bool| !glob.is_path && (by_name || !glob.ends_with_extension());
        let accept = |i, j, by_name| {
            (i == left && (j == right || is_folder(self, by_name)))
                || (j == right && is_folder(other, by_name))
        };
        walk(
            &self.segments,
            &other.segments,
            |segment| *segment == Segment::AnyDepth,
            names_meet,
            accept,
        )
    }

    fn ends_with_extension(&self) -> bool {
        matches!(self.segments.last(), Some(Segment::Name(tokens)) if tokens[1..].contains(&Token::Char('.')))
    }
}

#[cfg(test)]
mod tests;
