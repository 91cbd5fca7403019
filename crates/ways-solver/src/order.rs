//! An order of the variables in which little must be remembered about the past to count the future.
//!
//! A grid of 5 by 40 cells is best crossed column by column, however it was written down. A few orders are
//! tried, and the one with the narrowest cuts wins. A defined variable always comes straight after its inputs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::Model;
use crate::state::State;
use crate::store::{Store, Var};

pub struct Order {
    /// The variables that are open and matter.
    pub vars: Vec<Var>,
    /// By variable: its place in the order.
    pub ranks: Vec<u32>,
    /// A guess at the number of different cuts, over all places.
    pub states: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Tactic {
    AsWritten,
    /// Column by column, if the picks were written as rows of this length.
    Transposed(usize),

    /// Goes on with the propagator that was begun first.
    OldestRule,
    /// Goes on with the propagator that is nearest to its end.
    ShortestRule,
}

struct Builder<'m> {
    model: &'m Model,
    tactic: Tactic,
    vars: Vec<Var>,
    is_placed: Vec<bool>,
    /// By propagator: how many of its variables are not placed, and when it was begun.
    propagators: Vec<(usize, Option<usize>)>,
    begun: BinaryHeap<Reverse<(usize, usize, usize)>>,
}

impl Builder<'_> {
    /// Places a pick, and all that it completes the inputs of.
    fn place(&mut self, pick: Var) {
        let mut ready = vec![pick];
        while let Some(var) = ready.pop() {
            self.is_placed[var] = true;
            self.vars.push(var);
            for propagator in self.model.propagators_of(var) {
                let (left, began) = &mut self.propagators[propagator];
                *left -= 1;
                let posted = &self.model.propagators[propagator];
                let output = posted
                    .defines
                    .filter(|&output| !self.is_placed[output] && posted.scope.last() == Some(&output));
                ready.extend(output.filter(|_| *left == 1));
                let is_new = began.is_none();
                let began = *began.get_or_insert(self.vars.len());
                match self.tactic {
                    Tactic::OldestRule if is_new => {
                        self.begun.push(Reverse((posted.scope.len() / 32, began, propagator)))
                    }
                    Tactic::ShortestRule => self.begun.push(Reverse((*left, began, propagator))),
                    _ => {}
                }
            }
        }
    }

    /// A pick that brings one of the begun propagators nearer to its end.
    fn wanted(&mut self, cursors: &mut [usize]) -> Option<Var> {
        loop {
            let Reverse((_, _, mut propagator)) = *self.begun.peek()?;
            loop {
                let scope = &self.model.propagators[propagator].scope;
                cursors[propagator] +=
                    scope[cursors[propagator]..].iter().take_while(|&&var| self.is_placed[var]).count();
                let Some(&var) = scope.get(cursors[propagator]) else { break };
                match self.model.definitions[var] {
                    None => return Some(var),
                    Some(definition) if definition == propagator => return Some(var),
                    Some(definition) => propagator = definition,
                }
            }
            self.begun.pop();
        }
    }
}

fn build(state: &State, tactic: Tactic, first: Option<Var>) -> Vec<Var> {
    let model = &*state.model;
    let propagators = model.propagators.iter().map(|posted| (posted.scope.len(), None)).collect();
    let is_placed = vec![false; state.store.var_count()];
    let mut builder =
        Builder { model, tactic, vars: Vec::new(), is_placed, propagators, begun: BinaryHeap::new() };
    let mut cursors = vec![0; model.propagators.len()];
    let mut picks: Vec<Var> = state.open_picks().collect();
    if let Tactic::Transposed(length) = tactic {
        picks.sort_by_key(|pick| pick % length);
    }
    for pick in first.into_iter().chain(picks) {
        let mut next = Some(pick).filter(|&pick| !builder.is_placed[pick]);
        while let Some(var) = next {
            builder.place(var);
            next = builder.wanted(&mut cursors);
        }
    }
    builder.vars
}

/// The most usual distance, above 1, between neighbours among the picks of a propagator.
fn row_length(model: &Model) -> Option<usize> {
    let mut counts = vec![0; model.outline.picks.len()];
    for sources in model.sources() {
        sources.picks.windows(2).for_each(|pair| counts[pair[1] - pair[0]] += 1);
    }
    (2..counts.len()).filter(|&length| counts[length] > 0).max_by_key(|&length| counts[length])
}

/// A propagator is remembered by its own summary where that is shorter than its variables' values.
fn count_states(model: &Model, store: &Store, vars: &[Var], ranks: &[u32]) -> f64 {
    let bits = |var: Var| (store.size(var) as f64).log2();
    let mut changes = vec![0.0; vars.len() + 1];
    let mut needed_until: Vec<u32> = ranks.to_vec();
    for posted in &model.propagators {
        let mut scope = posted.scope.clone();
        scope.sort_unstable_by_key(|&var| ranks[var]);
        let Some((&last, earlier)) = scope.split_last() else { continue };
        let (summary, all) =
            (f64::from(posted.propagator.remainder_bits(store)), earlier.iter().map(|&var| bits(var)).sum());
        if summary >= all {
            earlier.iter().for_each(|&var| needed_until[var] = needed_until[var].max(ranks[last]));
            continue;
        }
        let mut held = 0.0;
        for &var in earlier {
            let more = bits(var).min(summary - held);
            changes[ranks[var] as usize] += more;
            held += more;
        }
        changes[ranks[last] as usize] -= held;
    }
    // Values that are remembered side by side must also obey the propagators among them.
    for posted in &model.propagators {
        let from = posted.scope.iter().map(|&var| ranks[var]).max().unwrap_or(0) as usize;
        let until = posted.scope.iter().map(|&var| needed_until[var]).min().unwrap_or(0) as usize;
        if from < until {
            let saved = posted.defines.map_or_else(|| posted.propagator.tightness(store).into(), bits);
            changes[from] -= saved;
            changes[until] += saved;
        }
    }
    let (mut width, mut chosen, mut states) = (0.0, 0.0, 0.0);
    for (rank, &var) in vars.iter().enumerate() {
        changes[rank] += bits(var);
        changes[needed_until[var] as usize] -= bits(var);
        width += changes[rank];
        chosen += if model.is_pick(var) { bits(var) } else { 0.0 };
        states += width.min(chosen).clamp(0.0, 1000.0).exp2();
    }
    states
}

impl Order {
    /// The state must be a fresh start.
    pub fn new(state: &State) -> Order {
        let rate = |vars: Vec<Var>| {
            let mut ranks = vec![0; state.store.var_count()];
            vars.iter().enumerate().for_each(|(rank, &var)| ranks[var] = rank as u32);
            Order { states: count_states(&state.model, &state.store, &vars, &ranks), vars, ranks }
        };
        let mut best = rate(build(state, Tactic::AsWritten, None));
        let mut consider = |order: Order| {
            if order.states < 0.5 * best.states {
                best = order;
            }
        };
        if let Some(length) = row_length(&state.model) {
            consider(rate(build(state, Tactic::Transposed(length), None)));
        }
        for tactic in [Tactic::ShortestRule, Tactic::OldestRule] {
            // Where one order ends is far from the middle, and so a good place to start another.
            let mut first = None;
            for _ in 0..2 {
                let order = rate(build(state, tactic, first));
                first = order.vars.iter().copied().rfind(|&var| state.model.is_pick(var));
                consider(order);
            }
        }
        best
    }
}
