//! What stays the same while a problem is searched: its propagators, who watches what, and how to read a solution.
//!
//! The picks are the first variables. Every other variable is a constant, or has one propagator that defines it from
//! earlier variables and comes before all propagators that use it. So the picks decide everything.

use std::sync::{Arc, OnceLock};

use ways_network::Solution;

use crate::propagators::{Key, Propagator, Remainder, Term};
use crate::store::{Event, Store, Var};

/// A variable that depends on more picks than this is said to depend on too many to list.
const MOST_SOURCES: usize = 32;

#[derive(Clone)]
pub struct Posted {
    pub propagator: Arc<dyn Propagator>,
    /// Its variables that were open when the model was made, rising.
    pub scope: Vec<Var>,
    pub defines: Option<Var>,
    pub remainder: Remainder,
}

impl Posted {
    pub fn new(propagator: Arc<dyn Propagator>, defines: Option<Var>) -> Posted {
        let mut scope = propagator.scope();
        scope.sort_unstable();
        scope.dedup();
        Posted { scope, defines, remainder: propagator.remainder(), propagator }
    }

    pub fn write_remainder(&self, store: &Store, key: &mut Key) {
        match self.remainder {
            Remainder::Nothing => {}
            Remainder::Values => self.scope.iter().for_each(|&var| key.value_if_fixed(store, var)),
            Remainder::Summary => self.propagator.write_remainder(store, key),
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = Var> {
        self.scope.iter().copied().filter(|&var| Some(var) != self.defines)
    }
}

/// How the variables stand for the network's nodes.
#[derive(Clone, Default)]
pub struct Outline {
    /// For each pick, the values that its variable is an index into, unless it is the value itself.
    pub picks: Vec<Option<Arc<[i64]>>>,
    pub shown: Vec<Var>,
    /// Each shown variable as a sum of others and a constant.
    pub shown_sums: Vec<(Vec<Term>, i64)>,
    pub has_checks: bool,
    pub has_graph: bool,
}

impl Outline {
    pub fn solution(&self, value: impl Fn(Var) -> i64) -> Solution {
        let read = |(var, options): (Var, &Option<Arc<[i64]>>)| {
            options.as_ref().map_or(value(var), |options| options[value(var) as usize])
        };
        self.picks.iter().enumerate().map(read).collect()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Watcher {
    pub propagator: u32,
    pub is_costly: bool,
}

/// The picks that a propagator depends on.
pub struct Sources {
    pub picks: Vec<Var>,
    pub is_complete: bool,
}

pub struct Model {
    pub propagators: Vec<Posted>,
    pub outline: Arc<Outline>,
    /// For each variable, the propagator that defines it.
    pub definitions: Vec<Option<usize>>,
    /// The propagators that offer alternatives to branch on, each with the cell that counts them.
    pub coverings: Vec<(usize, usize)>,
    /// By variable, and then by the least event that wakes them.
    watchers: Vec<Watcher>,
    watcher_starts: Vec<u32>,
    sources: OnceLock<Vec<Sources>>,
}

impl Model {
    pub fn new(store: &Store, mut propagators: Vec<Posted>, outline: Arc<Outline>) -> Model {
        let mut definitions = vec![None; store.var_count()];
        let mut watcher_starts = vec![0; 3 * store.var_count() + 1];
        for (index, posted) in propagators.iter_mut().enumerate() {
            posted.scope.retain(|&var| !store.is_fixed(var));
            let event = posted.propagator.wakes_on() as usize;
            posted.scope.iter().for_each(|var| watcher_starts[3 * var + event] += 1);
            if let Some(var) = posted.defines {
                definitions[var] = Some(index);
            }
        }
        let mut total = 0;
        for start in &mut watcher_starts {
            total += *start;
            *start = total;
        }
        let mut watchers = vec![Watcher::default(); total as usize];
        for (index, posted) in propagators.iter().enumerate().rev() {
            let watcher = Watcher { propagator: index as u32, is_costly: posted.propagator.is_costly() };
            let event = posted.propagator.wakes_on() as usize;
            for var in &posted.scope {
                watcher_starts[3 * var + event] -= 1;
                watchers[watcher_starts[3 * var + event] as usize] = watcher;
            }
        }
        let cells = propagators.iter().map(|posted| posted.propagator.alternatives_cell()).enumerate();
        let coverings = cells.filter_map(|(index, cell)| Some((index, cell?))).collect();
        Model {
            propagators,
            outline,
            definitions,
            coverings,
            watchers,
            watcher_starts,
            sources: OnceLock::new(),
        }
    }

    #[inline]
    pub fn watchers(&self, var: Var, event: Event) -> &[Watcher] {
        let starts = &self.watcher_starts;
        &self.watchers[starts[3 * var] as usize..starts[3 * var + event as usize + 1] as usize]
    }

    pub fn propagators_of(&self, var: Var) -> impl ExactSizeIterator<Item = usize> {
        self.watchers(var, Event::Fixed).iter().map(|watcher| watcher.propagator as usize)
    }

    pub fn watcher_count(&self) -> usize {
        self.watchers.len()
    }

    pub fn is_pick(&self, var: Var) -> bool {
        var < self.outline.picks.len()
    }

    /// Leaves out the definitions of variables that nothing reads, shows or constrains.
    pub fn needed(store: &Store, propagators: Vec<Posted>, outline: &Outline) -> Vec<Posted> {
        let mut is_read = vec![false; store.var_count()];
        outline.shown.iter().for_each(|&var| is_read[var] = true);
        let is_needed = |posted: &Posted| {
            let is_needed = posted.defines.is_none_or(|var| is_read[var] || store.is_constrained(var));
            if is_needed {
                posted.scope.iter().for_each(|&var| is_read[var] = true);
            }
            is_needed
        };
        let mut needed: Vec<Posted> = propagators.into_iter().rev().filter(is_needed).collect();
        needed.reverse();
        needed
    }

    /// By propagator.
    pub fn sources(&self) -> &[Sources] {
        self.sources.get_or_init(|| {
            let mut all: Vec<Sources> = Vec::with_capacity(self.propagators.len());
            for posted in &self.propagators {
                let mut sources = Sources { picks: Vec::new(), is_complete: true };
                for var in posted.inputs() {
                    match self.definitions[var].map(|propagator| &all[propagator]) {
                        None => sources.picks.push(var),
                        Some(inner) => {
                            sources.is_complete &= inner.is_complete && inner.picks.len() <= MOST_SOURCES;
                            sources.picks.extend(inner.picks.iter().rev().take(MOST_SOURCES));
                        }
                    }
                }
                sources.picks.sort_unstable();
                sources.picks.dedup();
                all.push(sources);
            }
            all
        })
    }
}
