//! Whose fault a failure is: the work's, or that of something that no worker can mend.

use super::{Job, Setback};
use crate::{
    model::{Code, Error, Result},
    runner::Stop,
    wording::runner as say,
    workspace::scratch::Scratch,
};

impl Job<'_> {
    /// Why the run cannot go on, if the set-up or a check fails in the same way without the work.
    fn fault_of_the_base(&self, error: &Error) -> Result<Option<String>> {
        let integration = &self.run.integration;
        let scratch = Scratch::open(&self.acting(&self.task.role), integration.repository())?;
        let tip = integration.tip()?;
        match scratch.go_to(&tip, self.id()) {
            Err(error) if error.code == Code::SetupFailed => {
                return Ok(Some(say::setup_is_broken(
                    error.finding.unwrap_or_default(),
                )));
            }
            prepared => prepared?,
        }
        let Some(command) = &error.unstartable else {
            return Ok(None);
        };
        let run = scratch.try_one(&tip, self.id(), command)?;
        let finding = error.finding.as_deref().unwrap_or_default();
        Ok(run.could_not_start().then(|| say::check_is_broken(finding)))
    }

    /// For a set-up that failed or a check that could not start.
    pub(super) fn blame(&self, error: Error) -> Setback {
        match self.fault_of_the_base(&error) {
            Ok(Some(why)) => {
                self.run.stop(Stop::Failed(why.clone()));
                Setback::Stopped(why)
            }
            Ok(None) => Setback::Failed(error.finding.unwrap_or(error.message)),
            Err(other) => Setback::Stopped(other.message),
        }
    }
}
