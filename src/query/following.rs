//! Reading an issue's logs as they grow, from its latest call on.

use crate::{format::layout, model::ReportId};
use std::{
    collections::HashMap,
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Of a log that is already long, only so much is shown.
const FIRST_BYTES: u64 = 64 << 10;

pub struct Logs {
    folder: PathBuf,
    since: Option<SystemTime>,
    /// How far each file has been read.
    read: HashMap<String, u64>,
}

/// Whether more may come, so that a line without its end is left for later.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    Ongoing,
    Over,
}

impl Logs {
    pub fn of(root: &Path, id: &ReportId) -> Self {
        let mut logs = Self {
            folder: root.join(layout::RUNS).join(&**id),
            since: None,
            read: HashMap::new(),
        };
        let files = logs.files();
        let brief = files.iter().rfind(|(_, name)| name.ends_with("brief.md"));
        logs.since = brief.or(files.last()).map(|(time, _)| *time);
        logs
    }

    /// The oldest first.
    fn files(&self) -> Vec<(SystemTime, String)> {
        let dated = |entry: fs::DirEntry| {
            let found = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((
                found.modified().ok()?,
                entry.file_name().into_string().ok()?,
            ))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.filter_map(dated).collect();
        files.sort();
        files
    }

    /// Each file's name, with what it has gained since the last look.
    pub fn news(&mut self, growth: Growth) -> Vec<(String, String)> {
        let mut news = vec![];
        for (time, name) in self.files() {
            let is_output = ["output.txt", "errors.txt", ".log"]
                .iter()
                .any(|it| name.ends_with(it));
            if is_output && Some(time) >= self.since {
                let text = self.rest_of(&name, growth).unwrap_or_default();
                news.extend((!text.is_empty()).then_some((name, text)));
            }
        }
        news
    }

    fn rest_of(&mut self, name: &str, growth: Growth) -> std::io::Result<String> {
        let mut file = File::open(self.folder.join(name))?;
        let length = file.metadata()?.len();
        let known = self.read.get(name).copied().filter(|read| *read <= length);
        let start = known.unwrap_or(length.saturating_sub(FIRST_BYTES));
        let mut bytes = vec![];
        file.seek(SeekFrom::Start(start))?;
        file.read_to_end(&mut bytes)?;
        if growth == Growth::Ongoing {
            bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
        }
        self.read.insert(name.into(), start + bytes.len() as u64);
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
