//! The least or the greatest total at each state of a graph with loops, and a run that has it.
//!
//! The states are taken one component at a time, in order. Within one, Dijkstra's algorithm serves if no step
//! gains anything, and Bellman and Ford's if some do. A loop that gains leaves the total without a bound.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use ways_machine::Halt;
use ways_math::components::Components;

use super::{Edge, Graph, NEVER, Node};
use crate::numbers::Amount;
use crate::worker::{Change, Worker};

/// An edge, with the state that it comes from.
pub type Step<'g> = (usize, &'g Edge);

pub struct Paths<'g> {
    graph: &'g Graph,
    /// Whether totals are negated here, so that the best is always the least.
    is_negated: bool,
    /// For each state, whether its total can still count at a goal.
    matters: Vec<bool>,
    totals: Vec<Option<Amount>>,
    last_steps: Vec<Option<Step<'g>>>,
    /// The totals then mean nothing.
    pub are_unbounded: bool,
}

impl<'g> Paths<'g> {
    pub fn find(worker: &Worker<'_>, graph: &'g Graph, start: &Change, greatest: bool) -> Result<Self, Halt> {
        Paths::towards(worker, graph, start, greatest, |node| node.ending().is_some())
    }

    pub fn towards(
        worker: &Worker<'_>,
        graph: &'g Graph,
        start: &Change,
        greatest: bool,
        is_goal: impl Fn(Node) -> bool,
    ) -> Result<Self, Halt> {
        let distances = graph.distances(&is_goal, |_, edge| graph.change(edge).keeps);
        let matters =
            (0..graph.states()).map(|state| distances[state] != NEVER || is_goal(Node::of_state(state)));
        let mut paths = Paths {
            graph,
            is_negated: greatest,
            matters: matters.collect(),
            totals: vec![None; graph.states()],
            last_steps: vec![None; graph.states()],
            are_unbounded: false,
        };
        paths.totals[0] = Some(paths.signed(&start.by));
        for step in graph.all_edges().filter(|(_, edge)| !graph.change(edge).keeps) {
            paths.improve(step);
        }
        let components = Components::new(graph.states(), |state| paths.onward(state).map(|(_, to)| to));
        let mut steps_taken = vec![0; graph.states()];
        for members in components.iter().rev() {
            let states = || members.iter().map(|&member| member as usize);
            let is_inside = |to: usize| components.are_together(members[0] as usize, to);
            let inner = states().flat_map(|state| paths.onward(state)).filter(|&(_, to)| is_inside(to));
            let signs = inner.map(|(edge, _)| paths.signed(&graph.change(edge).by).cmp(&Amount::ZERO));
            match signs
                .fold((false, false), |(gains, loses), sign| (gains || sign.is_lt(), loses || sign.is_gt()))
            {
                (false, _) => paths.dijkstra(states(), is_inside),
                (true, false) => paths.are_unbounded = true,
                (true, true) => paths.bellman_ford(worker, members, is_inside, &mut steps_taken)?,
            }
            if paths.are_unbounded {
                break;
            }
        }
        Ok(paths)
    }

    fn signed(&self, amount: &Amount) -> Amount {
        if self.is_negated { amount.negated() } else { amount.clone() }
    }

    /// The edges that carry a state's total on to another state where it matters.
    fn onward(&self, state: usize) -> impl Iterator<Item = (&'g Edge, usize)> {
        let keeping = self.graph.edges_of(state).iter().filter(|edge| self.graph.change(edge).keeps);
        keeping.filter_map(|edge| Some((edge, edge.to.state().filter(|&to| self.matters[to])?)))
    }

    fn total_after(&self, (from, edge): Step<'_>) -> Option<Amount> {
        let change = self.graph.change(edge);
        let before = if change.keeps { self.totals[from].as_ref()? } else { &Amount::ZERO };
        Some(before.plus(&self.signed(&change.by)))
    }

    /// Takes a step, and gives the state and its new total if that is better than the one it had.
    fn improve(&mut self, step: Step<'g>) -> Option<(Amount, usize)> {
        let to = step.1.to.state().filter(|&to| self.matters[to])?;
        let total =
            self.total_after(step).filter(|total| self.totals[to].as_ref().is_none_or(|old| total < old))?;
        (self.totals[to], self.last_steps[to]) = (Some(total.clone()), Some(step));
        Some((total, to))
    }

    fn dijkstra(&mut self, states: impl Iterator<Item = usize>, is_inside: impl Fn(usize) -> bool) {
        let mut queue: BinaryHeap<_> =
            states.filter_map(|state| Some(Reverse((self.totals[state].clone()?, state)))).collect();
        while let Some(Reverse((total, from))) = queue.pop() {
            if self.totals[from] == Some(total) {
                let improved = self.graph.edges_of(from).iter().filter_map(|edge| self.improve((from, edge)));
                queue.extend(improved.filter(|&(_, to)| is_inside(to)).map(Reverse));
            }
        }
    }

    /// A best path with as many steps as there are states has gone round a loop, and gained by it.
    fn bellman_ford(
        &mut self,
        worker: &Worker<'_>,
        members: &[u32],
        is_inside: impl Fn(usize) -> bool,
        steps_taken: &mut [usize],
    ) -> Result<(), Halt> {
        let entries =
            members.iter().filter_map(|&state| Some((self.totals[state as usize].clone()?, state as usize)));
        let mut queue: VecDeque<_> = entries.collect();
        while let Some((total, from)) = queue.pop_front() {
            worker.machine.check_wanted()?;
            if self.totals[from] != Some(total) {
                continue;
            }
            for edge in self.graph.edges_of(from) {
                let Some((total, to)) = self.improve((from, edge)).filter(|&(_, to)| is_inside(to)) else {
                    continue;
                };
                steps_taken[to] = steps_taken[from] + 1;
                if steps_taken[to] >= members.len() {
                    self.are_unbounded = true;
                    return Ok(());
                }
                queue.push_back((total, to));
            }
        }
        Ok(())
    }

    pub fn into_totals(self) -> Vec<Option<Amount>> {
        self.totals.iter().map(|total| total.as_ref().map(|total| self.signed(total))).collect()
    }

    /// For each ending, its best total and the last step of a way that has it.
    pub fn endings(&self) -> Vec<Option<(Amount, Step<'g>)>> {
        let mut best: Vec<Option<(Amount, Step<'g>)>> = vec![None; self.graph.endings.len()];
        for step in self.graph.all_edges() {
            if let Some(ending) = step.1.to.ending()
                && let Some(total) = self.total_after(step)
                && best[ending].as_ref().is_none_or(|(old, _)| total < *old)
            {
                best[ending] = Some((total, step));
            }
        }
        best.into_iter().map(|best| best.map(|(total, step)| (self.signed(&total), step))).collect()
    }

    /// The choices of a best run that ends with this step. Up to where its total starts afresh, any run will do.
    pub fn choices(&self, last: Step<'g>) -> Vec<u64> {
        let before =
            |&(from, edge): &Step<'g>| self.last_steps[from].filter(|_| self.graph.change(edge).keeps);
        let steps: Vec<_> = std::iter::successors(Some(last), before).collect();
        let mut choices = self.graph.path_to(steps[steps.len() - 1].0);
        choices.extend(steps.iter().rev().map(|(_, edge)| edge.choice));
        choices
    }
}
