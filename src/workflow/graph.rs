//! Dependencies as a graph: the waves in which work can run, and the cycles that stop it.
//! Nothing here recurses, since a chain can be thousands deep.

use crate::model::{Report, ReportId};
use std::collections::HashMap;

/// For each node, the nodes that it waits for.
pub struct Graph(pub Vec<Vec<usize>>);

impl Graph {
    /// The dependencies of these issues on each other, by position.
    pub fn of<'a>(issues: impl Iterator<Item = &'a Report> + Clone) -> Self {
        let position: HashMap<&ReportId, usize> = issues
            .clone()
            .enumerate()
            .map(|(index, issue)| (&issue.id, index))
            .collect();
        Self(
            issues
                .map(|issue| {
                    issue
                        .depends_on
                        .iter()
                        .filter_map(|id| position.get(id).copied())
                        .collect()
                })
                .collect(),
        )
    }

    /// Each wave waits only for earlier ones. Nodes in or behind a cycle are in none.
    pub fn waves(&self) -> Vec<Vec<usize>> {
        let mut unmet: Vec<usize> = self.0.iter().map(Vec::len).collect();
        let mut dependents = vec![vec![]; self.0.len()];
        for (node, dependencies) in self.0.iter().enumerate() {
            dependencies
                .iter()
                .for_each(|dependency| dependents[*dependency].push(node));
        }
        let (mut waves, mut wave) = (
            vec![],
            (0..unmet.len())
                .filter(|node| unmet[*node] == 0)
                .collect::<Vec<_>>(),
        );
        while !wave.is_empty() {
            let mut next = vec![];
            for dependent in wave.iter().flat_map(|node| &dependents[*node]) {
                unmet[*dependent] -= 1;
                next.extend((unmet[*dependent] == 0).then_some(*dependent));
            }
            next.sort_unstable();
            waves.push(std::mem::replace(&mut wave, next));
        }
        waves
    }

    /// Cycles that share no node, each starting at its lowest.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let mut stuck = vec![true; self.0.len()];
        self.waves()
            .into_iter()
            .flatten()
            .for_each(|node| stuck[node] = false);
        let (mut seen, mut cycles) = (vec![false; self.0.len()], vec![]);
        for start in (0..self.0.len()).filter(|node| stuck[*node]) {
            // A stuck node always waits for another, so this walk ends where one has been before.
            let (mut path, mut node) = (vec![], start);
            while !std::mem::replace(&mut seen[node], true) {
                path.push(node);
                node = self.0[node]
                    .iter()
                    .copied()
                    .find(|next| stuck[*next])
                    .unwrap_or(node);
            }
            if let Some(entry) = path.iter().position(|visited| *visited == node) {
                let mut cycle = path.split_off(entry);
                let lowest = (0..cycle.len())
                    .min_by_key(|index| cycle[*index])
                    .unwrap_or(0);
                cycle.rotate_left(lowest);
                cycles.push(cycle);
            }
        }
        cycles
    }
}

/// `a → b → a`, shortened if the cycle is long.
pub fn describe<'a>(cycle: &[usize], name: impl Fn(usize) -> &'a str) -> String {
    let mut names: Vec<&str> = cycle.iter().take(6).map(|node| name(*node)).collect();
    names.extend((cycle.len() > 6).then_some("…"));
    names.push(names[0]);
    names.join(" → ")
}
