//! From the words that were typed to the words that clap reads: one spelling of each command and flag,
//! the files of `-file` twins read, and everything positional after `--`.

use super::{
    call::Globals,
    input, prose, synonyms,
    table::{COMMANDS, Spec},
    usage,
};
use crate::{
    model::{Code, Result, limits},
    wording::cli as say,
};
use clap::{Arg, Args, Command};
use std::{
    collections::VecDeque,
    ffi::{OsStr, OsString},
};

/// The name in a word that is typed as a flag, with any value after `=`. Text such as `- item`, `-5` or
/// `--force is broken` is no flag.
fn as_flag(word: &OsStr) -> Option<(&str, Option<&str>)> {
    let word = word.to_str()?;
    // Chinese keyboards and word processors put their own dashes.
    let dashes = ["--", "-", "——", "—", "–", "－－", "－"];
    let flag = dashes.iter().find_map(|dash| word.strip_prefix(dash))?;
    let (name, value) = flag
        .split_once('=')
        .map_or((flag, None), |(name, value)| (name, Some(value)));
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_name.then_some((name, value))
}

/// The command that is meant, if the words name one, and the words for clap.
pub fn arrange(typed: Vec<OsString>) -> Result<(Option<&'static Spec>, Vec<OsString>)> {
    let mut rest = VecDeque::from(typed);
    let mut line = Line {
        command: Globals::augment_args(Command::new("")),
        verb: "",
        flags: vec![],
        unnamed: vec![],
        named: vec![],
        has_read_stdin: false,
    };
    let mut path: Vec<String> = vec![];
    let mut spec = None;
    while let Some(word) = rest.pop_front() {
        if word == "--" {
            line.unnamed.extend(rest.drain(..));
        } else if let Some((name, value)) = as_flag(&word) {
            line.take_flag(&word, name, value, &mut rest)?;
        } else if spec.is_some() {
            line.unnamed.push(word);
        } else if word == "help" {
            line.flags.push("--help".into());
        } else {
            path.push(word.to_string_lossy().into_owned());
            let Some((found, implied)) = command_named(&path)? else {
                continue;
            };
            implied
                .iter()
                .rev()
                .for_each(|flag| rest.push_front(flag.into()));
            line.command = Globals::augment_args(found.bare());
            line.verb = found.verb();
            spec = Some(found);
        }
    }
    let group = path
        .first()
        .map(|noun| if noun == "seat" { "seat" } else { "report" });
    let name = spec.map(|spec| spec.name).or(group).unwrap_or_default();
    let words = ["teamctl"]
        .into_iter()
        .chain(name.split_whitespace())
        .map(OsString::from);
    Ok((spec, words.chain(line.finish()).collect()))
}

/// The command that these words name, with the flags that they imply. A noun alone names none yet.
fn command_named(path: &[String]) -> Result<Option<(&'static Spec, &'static [&'static str])>> {
    let verb = path.last().map_or("", String::as_str);
    let names = match path {
        [noun] if noun == "seat" || synonyms::NOUNS.contains(&verb) => return Ok(None),
        [noun, _] if noun == "seat" => vec![format!("seat {verb}")],
        [_] => vec![verb.to_owned(), format!("report {verb}")],
        _ => vec![format!("report {verb}"), verb.to_owned()],
    };
    if let Some(spec) = names.iter().find_map(|name| Spec::named(name)) {
        return Ok(Some((spec, &[])));
    }
    if let Some((name, implied)) = synonyms::verb(verb).filter(|_| path[0] != "seat") {
        return Ok(Spec::named(name).map(|spec| (spec, implied)));
    }
    Err(usage::no_command(
        &path.join(" "),
        synonyms::instead_of_verb(verb)
            .map(|command| command.to_string())
            .or_else(|| nearest(verb)),
    ))
}

/// The command that `verb` may be a slip for. `run` starts agents, so nobody is sent there by a guess.
fn nearest(verb: &str) -> Option<String> {
    let distances = COMMANDS
        .iter()
        .filter(|spec| spec.name != "run")
        .map(|spec| (strsim::osa_distance(verb, spec.verb()), spec.name));
    let (distance, name) = distances.min_by_key(|(distance, _)| *distance)?;
    (distance <= verb.len() / 4 + 1).then(|| format!("teamctl {name}"))
}

struct Line {
    /// The arguments that are known so far.
    command: Command,
    verb: &'static str,
    flags: Vec<OsString>,
    unnamed: Vec<OsString>,
    /// Positional values that were given as flags, each with its place.
    named: Vec<(usize, OsString)>,
    has_read_stdin: bool,
}

impl Line {
    /// The argument that a flag means, and whether its value names a file to read.
    fn argument(&self, name: &str) -> Option<(Arg, bool)> {
        let own = |name: &str| {
            self.command
                .get_arguments()
                .find(|arg| {
                    prose::name(arg) == name
                        || arg
                            .get_short()
                            .is_some_and(|short| name.chars().eq([short]))
                })
                .cloned()
        };
        let twin = |name: &str| own(name).filter(prose::is_prose).map(|arg| (arg, true));
        let exact = |name: &str| {
            own(name)
                .map(|arg| (arg, false))
                .or_else(|| twin(name.strip_suffix(prose::TWIN)?))
        };
        let name = name.replace('_', "-");
        exact(&name)
            .or_else(|| synonyms::flag(&name).iter().find_map(|name| exact(name)))
            .or_else(|| {
                synonyms::flag(name.strip_suffix(prose::TWIN)?)
                    .iter()
                    .find_map(|name| twin(name))
            })
    }

    fn take_flag(
        &mut self,
        word: &OsStr,
        name: &str,
        value: Option<&str>,
        rest: &mut VecDeque<OsString>,
    ) -> Result<()> {
        let given = value
            .or(rest.front().and_then(|word| word.to_str()))
            .unwrap_or_default();
        if synonyms::is_foreign(name, given) {
            return Code::Usage.fail(say::no_labels(), say::repeat_without(word.display()));
        }
        let Some((arg, is_twin)) = self.argument(name) else {
            if let Some(command) =
                synonyms::instead_of_edit(name, given).filter(|_| self.verb == "edit")
            {
                return Code::Usage
                    .fail(say::edit_cannot(word.display()), say::use_command(command));
            }
            // clap would read `-hotfix` as `-h` and more, and print help as if all were well.
            if !word.as_encoded_bytes().starts_with(b"--") && word != "-h" && word != "-V" {
                return Code::Usage.fail(say::no_option(word.display()), say::see_help());
            }
            // clap prints help for it, or refuses it and names a near one.
            self.flags.push(word.into());
            return Ok(());
        };
        // After a flag that needs a value, `--retries=3 hangs` is a sentence.
        let is_sentence = |name: &str, value: Option<&str>| {
            value.is_some_and(|value| value.contains(' ')) && self.argument(name).is_none()
        };
        let is_flag =
            |next: &&OsString| as_flag(next).is_some_and(|(name, value)| !is_sentence(name, value));
        let next_flag = rest
            .front()
            .filter(|next| is_flag(next) && !arg.is_allow_hyphen_values_set());
        let mut value = match (value, next_flag) {
            (Some(value), _) => Some(OsString::from(value)),
            _ if !arg.get_action().takes_values() => None,
            // An unset shell variable makes the next flag the text.
            (None, Some(next)) if prose::is_prose(&arg) => {
                return Code::Usage.fail(
                    say::no_text_before(word.display(), next.display()),
                    say::give_text_or_join(prose::name(&arg)),
                );
            }
            (None, Some(_)) => None,
            (None, None) => rest.pop_front(),
        };
        if let Some(path) = value.as_mut().filter(|_| is_twin) {
            *path = self.read(path)?.into();
        }
        let place = self
            .command
            .get_positionals()
            .position(|other| *other == arg);
        match (place, value) {
            (Some(place), Some(value)) => self.named.push((place, value)),
            (None, Some(value)) => self.flags.push(OsString::from_iter([
                OsString::from(format!("--{}=", prose::name(&arg))),
                value,
            ])),
            (_, None) => self.flags.push(format!("--{}", prose::name(&arg)).into()),
        }
        Ok(())
    }

    fn read(&mut self, path: &OsStr) -> Result<String> {
        if path == input::STDIN && std::mem::replace(&mut self.has_read_stdin, true) {
            return Code::Usage.fail(say::stdin_once(), say::other_text_in_file());
        }
        let text = input::read(path.as_ref(), limits::REPORT_BYTES)?;
        Ok(text.trim_end_matches('\n').to_owned())
    }

    fn finish(mut self) -> Vec<OsString> {
        self.named.sort_by_key(|(place, _)| *place);
        for (place, value) in self.named {
            // Text must not slide into the place of an id that is missing; clap then asks for that.
            if place <= self.unnamed.len() {
                self.unnamed.insert(place, value);
            }
        }
        if !self.unnamed.is_empty() {
            self.flags.push("--".into());
        }
        [self.flags, self.unnamed].concat()
    }
}
