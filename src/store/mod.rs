//! Files on disk: finding a ledger, reading it under a lock, and [`Transaction`], its only writer.

mod ancestry;
mod commit;
mod comparison;
mod copying;
pub mod disk;
pub mod heartbeats;
mod journal;
pub mod live;
pub mod lock;
pub mod lookup;
pub mod marks;
mod past;
mod queue;
mod recorder;
mod released;
mod replacement;
pub mod repository;
pub mod results;
pub mod root;
pub mod sessions;
mod sharing;
mod spare;
pub mod state;
mod survey;
mod surveyed;
pub mod transaction;
pub mod view;
pub mod watch;
pub mod workplace;

pub use commit::Filing;
pub use past::{SharedPast, Step};
pub use recorder::Shared;
pub use transaction::Transaction;
pub use view::{Scan, View};

use crate::{
    format::{layout, template::Template},
    git::head::Checkout,
    model::{Actor, Language, Result, Settings, Time, settings::SETTINGS_PATH},
};
use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

#[derive(Debug)]
pub struct Ledger {
    pub root: PathBuf,
    pub settings: Settings,
    /// The checkout that the files are in.
    pub checkout: Option<Checkout>,
    /// The checkout that the caller stands in.
    pub caller: Option<Checkout>,
    /// Whether the settings say more about sharing than the checked-out file does.
    pub has_recalled_sharing: bool,
    remarks: Mutex<Vec<String>>,
}

/// The settings as the file has them.
fn read_settings(root: &Path) -> Result<Settings> {
    disk::read_file(root, SETTINGS_PATH)?
        .map_or_else(|| Ok(Settings::default()), |text| Settings::parse(&text))
}

impl Ledger {
    pub fn at(root: &Path) -> Result<Self> {
        let mut settings = read_settings(root)?;
        let checkout = Checkout::containing(root);
        if let Some(checkout) = &checkout {
            spare::recover(checkout, root)?;
        }
        let has_recalled_sharing = checkout
            .as_ref()
            .is_some_and(|checkout| sharing::recall(root, checkout, &mut settings));
        Ok(Self {
            root: root.into(),
            settings,
            caller: checkout.clone(),
            checkout,
            has_recalled_sharing,
            remarks: Mutex::default(),
        })
    }

    /// A view for reading. It finishes first what a crash or an earlier release left, if it may write.
    pub fn read(&self) -> Result<View<'_>> {
        let view = View::shared(self)?;
        if !view.comparison.was_interrupted() && !released::is_waiting(&self.root) {
            return Ok(view);
        }
        drop(view);
        let nobody = Actor::new(None, None, None)?;
        let _ = Transaction::begin(self, &nobody, Time::default).and_then(Transaction::commit);
        View::shared(self)
    }

    pub fn remember_sharing(&self) {
        self.checkout
            .iter()
            .for_each(|checkout| sharing::remember(&self.root, checkout, &self.settings));
    }

    pub fn forget_sharing(&self) {
        sharing::forget(&self.root);
    }

    fn withdraw_remark(&self, remark: &str) {
        self.remarks
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|known| known != remark);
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
        let own = disk::read_file(
            &self.root,
            &format!("{}/{}", layout::TEMPLATES, template.file_name()),
        )?;
        Ok(own.unwrap_or_else(|| template.built_in(language).into()))
    }
}
