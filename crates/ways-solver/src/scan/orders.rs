//! The orders of the picks that a scan tries.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use ways_network::Id;

use super::Task;
use super::equations::{Equation, route_by_equations};
use super::ground::Ground;
use super::idle::Idle;

/// A node that depends on more picks than this does not make them neighbours.
const MOST_NEIGHBOURS: usize = 8;

#[derive(Default, PartialEq)]
pub struct Route {
    pub picks: Vec<Id>,
    /// They follow from the clues, and end sooner than those.
    pub equations: Vec<Equation>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tactic {
    AsWritten,
    ByEquations,
    /// Picks that meet in a small expression stay close, as when two lists are zipped.
    ByNeighbours,
    AsForPropagators,
    /// Finishes one expression before it starts on the next.
    ByExpressions,
}

impl Tactic {
    /// Each with how many times narrower its cuts must be to be preferred.
    pub const ALL: [(Tactic, usize); 5] = [
        (Tactic::AsWritten, 2),
        (Tactic::ByEquations, 1),
        (Tactic::ByNeighbours, 6),
        (Tactic::AsForPropagators, 10),
        (Tactic::ByExpressions, 16),
    ];

    /// An order of the `staged` picks, which rise.
    pub fn route(self, ground: &Ground, task: &Task, idle: &Idle, staged: &[Id]) -> Option<Route> {
        let mut route = match self {
            Tactic::AsWritten => Route::default(),
            Tactic::ByEquations => route_by_equations(ground, &idle.clues)?,
            Tactic::ByNeighbours => {
                Route { picks: by_neighbours(ground, &idle.cone, staged), ..Route::default() }
            }
            Tactic::AsForPropagators => Route { picks: ground.hint.clone(), ..Route::default() },
            Tactic::ByExpressions => Route { picks: by_expressions(ground, task, idle), ..Route::default() },
        };
        let mut left: HashSet<Id> = staged.iter().copied().collect();
        route.picks.extend(staged);
        route.picks.retain(|pick| left.remove(pick));
        Some(route)
    }
}

/// Breadth first, as Cuthill and McKee narrow the band of a matrix.
fn by_neighbours(ground: &Ground, cone: &[Id], staged: &[Id]) -> Vec<Id> {
    let mut sources: HashMap<Id, Option<Vec<Id>>> = staged.iter().map(|&id| (id, Some(vec![id]))).collect();
    let mut neighbours = HashMap::<Id, Vec<(usize, Id)>>::new();
    for &id in cone.iter().filter(|id| staged.binary_search(id).is_err()) {
        let inputs = ground.network.node(id).inputs();
        let each: Option<Vec<&[Id]>> = inputs.iter().map(|input| sources[input].as_deref()).collect();
        let own = each.and_then(|each| {
            let mut own = each.concat();
            own.sort_unstable();
            own.dedup();
            (own.len() <= MOST_NEIGHBOURS).then_some(())?;
            for &pick in own.iter().filter(|_| each.iter().all(|part| part.len() < own.len())) {
                neighbours.entry(pick).or_default().extend(own.iter().map(|&other| (own.len(), other)));
            }
            Some(own)
        });
        sources.insert(id, own);
    }
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    for &first in staged {
        let mut waiting = VecDeque::from_iter(seen.insert(first).then_some(first));
        while let Some(pick) = waiting.pop_front() {
            order.push(pick);
            let mut near = neighbours.remove(&pick).unwrap_or_default();
            near.sort_unstable();
            waiting.extend(near.into_iter().map(|(_, other)| other).filter(|&other| seen.insert(other)));
        }
    }
    order
}

/// Depth first, and into the deepest input first, so that a chain is followed from its far end.
fn by_expressions(ground: &Ground, task: &Task, idle: &Idle) -> Vec<Id> {
    let mut depths = HashMap::<Id, usize>::new();
    for &id in &idle.cone {
        let deepest = ground.network.node(id).inputs().iter().map(|input| depths[input]).max();
        depths.insert(id, deepest.map_or(0, |depth| depth + 1));
    }
    let mut waiting: Vec<Id> = task.wanted().chain(idle.clues.iter().copied()).collect();
    waiting.reverse();
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    while let Some(id) = waiting.pop() {
        if seen.insert(id) {
            order.push(id);
            let mut inputs = ground.network.node(id).inputs();
            inputs.reverse();
            let deepest =
                inputs.iter().copied().max_by_key(|input| depths[input]).filter(|_| inputs.len() <= 3);
            waiting.extend(inputs.into_iter().chain(deepest));
        }
    }
    order
}
