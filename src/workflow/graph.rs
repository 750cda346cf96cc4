//! Dependencies as a graph: the waves in which work can run, and the cycles that stop it.
//! Nothing here recurses, since a chain can be thousands deep.

use crate::model::{Report, ReportId};
use std::{collections::HashMap, hash::Hash};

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
        let mut waves = vec![];
        let mut wave = (0..unmet.len())
            .filter(|node| unmet[*node] == 0)
            .collect::<Vec<_>>();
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
        let mut is_used = vec![false; self.0.len()];
        let mut cycles = vec![];
        each_cycle(
            0..self.0.len(),
            |node| self.0[node].iter().copied(),
            |cycle| {
                if cycle.iter().any(|node| is_used[*node]) {
                    return;
                }
                cycle.iter().for_each(|node| is_used[*node] = true);
                let lowest = (0..cycle.len())
                    .min_by_key(|index| cycle[*index])
                    .unwrap_or(0);
                cycles.push([&cycle[lowest..], &cycle[..lowest]].concat());
            },
        );
        cycles
    }
}

/// Searches depth first, and reports each part of the path that an edge closes into a cycle. If
/// the first root is in any cycle, one that starts with it is reported.
pub fn each_cycle<Node: Copy + Eq + Hash, Edges: Iterator<Item = Node>>(
    roots: impl IntoIterator<Item = Node>,
    waits_for: impl Fn(Node) -> Edges,
    mut report: impl FnMut(&[Node]),
) {
    // For each node that was met, its place on the path, or none once the search has left it.
    let mut places: HashMap<Node, Option<usize>> = HashMap::new();
    let mut roots = roots.into_iter();
    let mut path = vec![];
    let mut edges: Vec<Edges> = vec![];
    loop {
        let next = edges
            .last_mut()
            .map_or_else(|| roots.next(), Iterator::next);
        let Some(node) = next else {
            let Some(left) = path.pop() else { return };
            edges.pop();
            places.insert(left, None);
            continue;
        };
        match places.get(&node) {
            Some(Some(place)) => report(&path[*place..]),
            Some(None) => {}
            None => {
                places.insert(node, Some(path.len()));
                path.push(node);
                edges.push(waits_for(node));
            }
        }
    }
}

/// `a → b → a`, shortened if the cycle is long.
pub fn describe<'a>(cycle: &[usize], name: impl Fn(usize) -> &'a str) -> String {
    let mut names: Vec<&str> = cycle.iter().take(6).map(|node| name(*node)).collect();
    names.extend((cycle.len() > 6).then_some("…"));
    names.push(names[0]);
    names.join(" → ")
}
