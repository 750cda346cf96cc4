//! The text of `status` and `stop`.

use super::{Look, Present};
use crate::{
    commands::{status::Overview, stop::Stopped},
    store::live::Live,
    wording::{Suggestion, runner as say},
};

fn run_lines(run: &Live, look: &Look<'_>) -> Vec<String> {
    let now = look.context.now();
    let spent = say::spent(run.tokens, run.dollars);
    let calls = say::calls(run.calls as usize);
    let mut lines = vec![if run.is_watching {
        say::is_watching(now.since(run.since), run.merged, calls, spent)
    } else {
        say::is_running(now.since(run.since), run.merged, calls, spent)
    }];
    lines.extend(run.paused.iter().map(say::is_paused));
    for (id, agent) in &run.agents {
        let spent = say::spent(agent.tokens, agent.dollars);
        lines.push(format!(
            "- {id}: {} ({}, {spent})",
            agent.doing,
            now.since(agent.since)
        ));
        lines.extend(
            agent
                .activity
                .iter()
                .map(|activity| format!("  {activity}")),
        );
    }
    lines
}

impl Present for Overview {
    fn text(&self, look: &Look<'_>) -> String {
        let mut lines = self.run.as_ref().map_or(vec![], |run| run_lines(run, look));
        if !self.abandoned.is_empty() {
            lines.push(say::was_killed(
                self.abandoned.join(", "),
                Suggestion::to("run"),
            ));
        }
        lines.push(self.briefing.text(look));
        lines.join("\n")
    }
}

impl Present for Stopped {
    fn text(&self, _: &Look<'_>) -> String {
        let mut lines: Vec<String> = self.ended.iter().map(say::work_was_ended).collect();
        lines.extend(self.is_whole_run.then(say::run_has_stopped));
        lines.join("\n")
    }
}
