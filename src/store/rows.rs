//! The queue's rows, without reading every active report for each write.
//!
//! A git-ignored file remembers each row under a fingerprint of its report: path, inode, size and
//! change time, which no edit can keep. Every write still looks at every active file, and reads those
//! whose fingerprint it does not know. The file can be deleted at any time, and reads never use it.

use super::{View, disk, journal::digest};
use crate::{
    format::{layout, queue::Row},
    model::{ReportId, Result, Status},
};
use foldhash::HashMap;
use std::io::Write;

/// Saving costs about as much as reading this many reports.
const WORTH_SAVING: usize = 16;

pub struct Rows {
    /// With the fingerprint under which each may be remembered.
    found: Vec<(Option<u64>, Row)>,
    /// The paths of the files that have no row because they cannot be read.
    unreadable: Vec<String>,
    is_worth_saving: bool,
}

fn path() -> String {
    format!("{}/rows", layout::STATE)
}

impl Rows {
    pub fn read(view: &View<'_>) -> Result<Self> {
        let mut reader = disk::Reader::new(&view.ledger.root);
        let saved = disk::read_file(&view.ledger.root, &path()).ok().flatten().unwrap_or_default();
        // The first line vouches for the rest, and for the program and the roles that made them.
        let saved =
            saved.split_once('\n').filter(|(first, rest)| *first == seal(view, rest)).map_or("", |(_, rest)| rest);
        let known: HashMap<u64, &str> = saved
            .lines()
            .filter_map(|line| Some((u64::from_str_radix(line.get(..16)?, 16).ok()?, &line[16..])))
            .collect();
        let (mut found, mut unknown) = (Vec::with_capacity(known.len() + WORTH_SAVING), HashMap::default());
        for path in view.reports_in(&[Status::Open, Status::Assigned])? {
            let fingerprint = reader.fingerprint(&path);
            match fingerprint.and_then(|fingerprint| Row::unpack(&path, known.get(&fingerprint)?)) {
                Some(row) => found.push((fingerprint, row)),
                None => drop(unknown.insert(path, fingerprint)),
            }
        }
        let scan = view.scan(&unknown.keys().cloned().collect::<Vec<_>>(), |record, _| {
            Some((unknown[&record.path], Row::of(&record)?))
        });
        let is_worth_saving =
            scan.items.iter().filter(|(fingerprint, _)| fingerprint.is_some()).count() >= WORTH_SAVING;
        found.extend(scan.items);
        Ok(Self { found, unreadable: scan.unreadable.into_iter().map(|file| file.path).collect(), is_worth_saving })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Row> {
        self.found.iter().map(|(_, row)| row)
    }

    pub fn unreadable(&self, is_kept: impl Fn(&str) -> bool) -> Vec<ReportId> {
        self.unreadable.iter().filter(|path| is_kept(path)).map(|path| ReportId::named_by(path)).collect()
    }

    /// Neither synced nor able to fail a write: a file that is lost or torn only costs time.
    pub fn save(&self, view: &View<'_>) {
        if self.is_worth_saving && disk::make_ignored_folder(&view.ledger.root, layout::STATE).is_ok() {
            let lines: String = self
                .found
                .iter()
                .filter_map(|(fingerprint, row)| Some(format!("{:016x}{}\n", (*fingerprint)?, row.pack())))
                .collect();
            let file = disk::options().write(true).create(true).truncate(true).open(view.ledger.root.join(path()));
            let _ = file.and_then(|mut file| file.write_all(format!("{}\n{lines}", seal(view, &lines)).as_bytes()));
        }
    }
}

fn seal(view: &View<'_>, lines: &str) -> String {
    let maker = format!("{} {:?}", env!("CARGO_PKG_VERSION"), view.ledger.settings.roles);
    format!("{:016x}{:016x}", digest(maker.as_bytes()), digest(lines.as_bytes()))
}
