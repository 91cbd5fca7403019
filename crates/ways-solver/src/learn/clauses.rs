//! The SAT solver, and gates on its literals. What is known for good is folded into them.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use hashbrown::HashMap;

const TICKS_PER_CONFLICT: u64 = 1500;
/// The solver's own limit starts afresh with each turn, and suits only a large formula.
const LEAST_LEARNT_KEPT: i32 = 8000;

/// Counts the work of one turn, and ends it.
#[derive(Clone, Default)]
pub struct Meter {
    pub ticks: Arc<AtomicU64>,
    pub deadline: u64,
}

impl Meter {
    pub fn add(&self, ticks: u64) {
        self.ticks.store(self.ticks.load(Relaxed) + ticks, Relaxed);
    }
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.add(TICKS_PER_CONFLICT + 100 * clause.len() as u64);
    }

    fn stop(&self) -> bool {
        self.ticks.load(Relaxed) >= self.deadline
    }
}

pub struct Clauses {
    pub sat: Solver<Meter>,
    pub always: Lit,
    conjunctions: HashMap<Vec<Lit>, Lit>,
    /// How many literals the clauses have between them.
    pub size: u64,
}

pub fn truth_of(value: lbool) -> Option<bool> {
    (value != lbool::UNDEF).then(|| value == lbool::TRUE)
}

impl Clauses {
    pub fn new(meter: Meter) -> Clauses {
        let mut sat =
            Solver::new(SolverOpts { min_learnts_lim: LEAST_LEARNT_KEPT, ..SolverOpts::default() }, meter);
        let always = Lit::new(sat.new_var_default(), true);
        sat.add_clause_reuse(&mut vec![always]);
        Clauses { sat, always, conjunctions: HashMap::new(), size: 0 }
    }

    pub fn constant(&self, holds: bool) -> Lit {
        self.always ^ !holds
    }

    pub fn fresh(&mut self) -> Lit {
        self.size += 4;
        Lit::new(self.sat.new_var_default(), true)
    }

    pub fn known(&self, lit: Lit) -> Option<bool> {
        truth_of(self.sat.value_lvl_0(lit))
    }

    fn folded(&self, lit: Lit) -> Lit {
        self.known(lit).map_or(lit, |holds| self.constant(holds))
    }

    /// One of them must hold.
    pub fn add(&mut self, clause: &[Lit]) {
        if !clause.iter().any(|&lit| self.known(lit) == Some(true)) {
            self.size += clause.len() as u64;
            self.sat.add_clause_reuse(&mut clause.to_vec());
        }
    }

    pub fn all(&mut self, mut lits: Vec<Lit>) -> Lit {
        lits.retain(|&lit| self.known(lit) != Some(true));
        lits.sort_unstable();
        lits.dedup();
        if lits.iter().any(|&lit| self.known(lit).is_some())
            || lits.windows(2).any(|pair| pair[0] == !pair[1])
        {
            return !self.always;
        } else if lits.len() <= 1 {
            return lits.pop().unwrap_or(self.always);
        } else if let Some(&known) = self.conjunctions.get(&lits) {
            return known;
        }
        let gate = self.fresh();
        lits.iter().for_each(|&lit| self.add(&[!gate, lit]));
        self.add(&Vec::from_iter(lits.iter().map(|&lit| !lit).chain([gate])));
        self.conjunctions.insert(lits, gate);
        gate
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(lits.into_iter().map(|lit| !lit).collect())
    }

    /// The second of the pair whose first holds, which is so for exactly one.
    pub fn select(&mut self, mut cases: Vec<(Lit, Lit)>) -> Lit {
        cases.retain(|case| self.known(case.0) != Some(false));
        cases.iter_mut().for_each(|case| case.1 = self.folded(case.1));
        let never = !self.always;
        match cases[..] {
            [] => return never,
            [(_, first), ref others @ ..] if others.iter().all(|case| case.1 == first) => return first,
            [(test, then), (_, other)] | [(_, other), (test, then)] if other == never => {
                return self.all(vec![test, then]);
            }
            [(test, then), (_, other)] | [(_, other), (test, then)] if other == self.always => {
                return self.any([!test, then]);
            }
            _ => {}
        }
        let gate = self.fresh();
        for is_negated in [false, true] {
            cases.iter().for_each(|&(test, then)| self.add(&[!test, !then ^ is_negated, gate ^ is_negated]));
            let supports = cases
                .iter()
                .map(|&(test, then)| if then ^ is_negated == self.always { test } else { then ^ is_negated });
            self.add(&Vec::from_iter(supports.chain([!gate ^ is_negated])));
        }
        gate
    }

    pub fn at_most_one(&mut self, lits: &[Lit]) {
        let mut earlier = Vec::new();
        for &lit in lits {
            if earlier.len() > 4 {
                earlier = vec![self.any(earlier)];
            }
            earlier.iter().for_each(|&other| self.add(&[!other, !lit]));
            earlier.push(lit);
        }
    }
}
