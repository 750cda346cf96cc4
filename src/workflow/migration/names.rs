//! Gives every file an id of its own, and finds the file that a link means.

use crate::{
    format::{
        layout,
        record::{Generation, Record, Unreadable},
    },
    model::{ReportId, Result},
    workflow::Refusal,
};
use foldhash::{HashMap, HashSet};

/// A file that a link can lead to.
pub struct Target {
    /// Where it was when it had the name.
    pub path: String,
    /// Its id after the migration.
    pub id: ReportId,
    pub is_active: bool,
}

/// What a link can mean.
pub enum Meaning<'a> {
    Nothing,
    One(&'a Target),
    /// Two or more files, the likeliest first.
    Several(Vec<&'a Target>),
}

#[derive(Default)]
pub struct Names {
    /// The files that have each name.
    present: HashMap<ReportId, Vec<Target>>,
    /// The files that lost each name in an earlier migration.
    former: HashMap<ReportId, Vec<Target>>,
}

impl Names {
    /// Schema 1 and unreadable files keep their ids. No file is renamed to a name that another has now.
    pub fn assign(records: &[Record], unreadable: &[Unreadable]) -> Result<Self> {
        let mut names = Self::default();
        let mut given = HashSet::default();
        let mut older = vec![];
        for record in records {
            if record.generation != Generation::Current {
                older.push(record);
            } else if given.insert(record.report.id.clone()) {
                names.add(record, record.report.id.clone());
            } else {
                return Err(Refusal::DuplicateId {
                    path: record.path.clone(),
                }
                .into());
            }
        }
        for file in unreadable {
            given.insert(file.id());
            let target = Target {
                path: file.path.clone(),
                id: file.id(),
                is_active: false,
            };
            names.present.entry(file.id()).or_default().push(target);
        }
        let file_names: HashSet<&ReportId> =
            records.iter().map(|record| &record.report.id).collect();
        // Work that is still going on gets the id without a number.
        older.sort_by_key(|record| (!record.report.is_active_issue(), &record.path));
        for record in older {
            let name = &record.report.id;
            let is_free =
                |id: &ReportId| !given.contains(id) && (id == name || !file_names.contains(id));
            let id = name.migrated(record.report.kind).first_free(is_free);
            given.insert(id.clone());
            names.add(record, id);
        }
        Ok(names)
    }

    fn add(&mut self, record: &Record, id: ReportId) {
        let report = &record.report;
        let target = |path: &str| Target {
            path: path.into(),
            id: id.clone(),
            is_active: report.is_active_issue(),
        };
        self.present
            .entry(report.id.clone())
            .or_default()
            .push(target(&record.path));
        if let Some(old_path) = &report.migrated_from {
            self.former
                .entry(ReportId::named_by(old_path))
                .or_default()
                .push(target(old_path));
        }
    }

    /// The id that a record which was given to [`Self::assign`] has after the migration.
    pub fn id_of(&self, record: &Record) -> &ReportId {
        let namesakes = &self.present[&record.report.id];
        &namesakes
            .iter()
            .find(|target| target.path == record.path)
            .expect("every record has an id")
            .id
    }

    /// Whether another file has the same name.
    pub fn is_shared(&self, record: &Record) -> bool {
        self.present[&record.report.id].len() > 1
    }

    /// Reads `link` as it is written in the file at `source`.
    pub fn meaning(&self, link: &str, source: &str) -> Meaning<'_> {
        let name = ReportId::named_by(link);
        let Some(namesakes) = self.present.get(&name).or_else(|| self.former.get(&name)) else {
            return Meaning::Nothing;
        };
        let mut targets = match &namesakes[..] {
            [only] => vec![only],
            several => narrow(several, link, source),
        };
        targets.sort_by_key(|target| {
            (
                target.path == source,
                target.id != name,
                !target.is_active,
                &target.path,
            )
        });
        match targets[..] {
            [only] => Meaning::One(only),
            _ => Meaning::Several(targets),
        }
    }
}

/// The files in the folder that `link` gives, or all of them if it gives none or none is there.
fn narrow<'a>(namesakes: &'a [Target], link: &str, source: &str) -> Vec<&'a Target> {
    let link = link.trim().replace('\\', "/");
    let Some((folder, _)) = link.rsplit_once('/') else {
        return namesakes.iter().collect();
    };
    let given = steps(folder);
    let from_source = format!("{}/{folder}", folder_of(source));
    let from_reports = format!("{}/{folder}", layout::REPORTS);
    let within = |is_meant: &dyn Fn(&[&str]) -> bool| -> Vec<&'a Target> {
        namesakes
            .iter()
            .filter(|target| is_meant(&steps(folder_of(&target.path))))
            .collect()
    };
    let readings = [
        within(&|place| given.ends_with(place)),
        within(&|place| place == steps(&from_source)),
        within(&|place| place == steps(&from_reports)),
        within(&|place| place.ends_with(&given)),
    ];
    readings
        .into_iter()
        .find(|targets| !targets.is_empty())
        .unwrap_or_else(|| namesakes.iter().collect())
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The names along a path, with `.` and `..` followed.
fn steps(path: &str) -> Vec<&str> {
    let mut steps = vec![];
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            name => steps.push(name),
        }
    }
    steps
}
