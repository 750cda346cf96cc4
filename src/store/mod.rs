//! Files on disk: finding a ledger, reading it under a lock, and [`Transaction`], its only writer.

pub mod beats;
pub mod claims;
pub mod disk;
mod journal;
pub mod lock;
pub mod lookup;
mod parallel;
mod prepared;
pub mod root;
mod rows;
pub mod transaction;
pub mod view;
pub mod watch;

pub use transaction::Transaction;
pub use view::{Scan, View};

use crate::{
    format::{layout, template::Template},
    model::{Language, Result, Settings, settings::SETTINGS_PATH},
};
use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

#[derive(Debug)]
pub struct Ledger {
    pub root: PathBuf,
    pub settings: Settings,
    remarks: Mutex<Vec<String>>,
}

impl Ledger {
    pub fn at(root: &Path) -> Result<Self> {
        let settings = disk::read_file(root, SETTINGS_PATH)?
            .map_or_else(|| Ok(Settings::default()), |text| Settings::parse(&text))?;
        Ok(Self { root: root.into(), settings, remarks: Mutex::default() })
    }

    /// Notes something that the caller should hear of although the command goes on.
    pub fn remark(&self, remark: String) {
        let mut remarks = self.remarks.lock().unwrap_or_else(PoisonError::into_inner);
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    pub fn take_remarks(&self) -> Vec<String> {
        std::mem::take(&mut self.remarks.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The project's override of a template, or else the built-in one.
    pub fn template(&self, template: Template) -> Result<String> {
        self.template_in(template, self.settings.language)
    }

    pub fn template_in(&self, template: Template, language: Language) -> Result<String> {
        let own = disk::read_file(&self.root, &format!("{}/{}", layout::TEMPLATES, template.file_name()))?;
        Ok(own.unwrap_or_else(|| template.built_in(language).into()))
    }
}
