//! Lays the propagators' automata side by side, so that all their nodes at one cut fit in a few words.

use std::sync::Arc;

use ways_network::Oracle;

use super::diagram::{Builder, DEAD, Layer};
use crate::order::Order;
use crate::state::State;
use crate::store::{Interrupt, Step, Var};

pub const MOST_WORDS: usize = 8;

/// Some bits of one word.
#[derive(Clone, Copy, Default)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    /// Before the shift.
    pub mask: u64,
}

/// How one propagator reads one variable.
pub struct Reading {
    pub from: Field,
    pub to: Field,
    pub edges: Vec<u32>,
    /// For each node, and each 64 values, the bits of those whose edges are not dead.
    pub alive: Vec<u64>,
}

/// One variable's turn.
pub struct Stage {
    pub var: Var,
    pub values: Arc<[i64]>,
    pub readings: Vec<Reading>,
    /// The bits that no reading replaces.
    pub kept: [u64; MOST_WORDS],
}

pub struct Plan {
    pub stages: Vec<Stage>,
    pub words: usize,
    pub bytes: usize,
}

/// A variable's values, and the layers that read it, each with its propagator.
type Column = (Arc<[i64]>, Vec<(usize, Layer)>);

pub struct Planner {
    /// With every propagator silenced.
    state: State,
    order: Arc<Order>,
    /// By rank.
    columns: Vec<Column>,
    built: usize,
    builder: Option<Builder>,
    bytes: usize,
}

/// Finds room for the numbers below `limit` among the bits that are not used.
fn allot(used: &mut [u64; MOST_WORDS], limit: usize) -> Step<Field> {
    if limit <= 1 {
        return Ok(Field::default());
    }
    let bits = (limit - 1).ilog2() + 1;
    let mask = (1 << bits) - 1;
    let mut places =
        (0..MOST_WORDS).flat_map(|word| (0..=64 - bits).map(move |shift| Field { word, shift, mask }));
    let field =
        places.find(|field| used[field.word] >> field.shift & mask == 0).ok_or(Interrupt::OutOfMemory)?;
    used[field.word] |= mask << field.shift;
    Ok(field)
}

impl Planner {
    /// The values of the held variables stay in the words to the end. Variables that neither a propagator reads nor
    /// `matters` names get no stage.
    pub fn new(mut state: State, order: Arc<Order>, matters: impl Fn(Var) -> bool, held: &[Var]) -> Planner {
        let propagators = state.model.propagators.len();
        (0..propagators).for_each(|propagator| state.silence(propagator));
        let column = |&var: &Var| {
            let is_read = state.model.propagators_of(var).len() > 0 || matters(var);
            let values: Arc<[i64]> = state.store.values(var).take_while(|_| is_read).collect();
            let holder =
                || (propagators, Layer { edges: (0..values.len() as u32).collect(), targets: values.len() });
            let layers = held.contains(&var).then(holder).into_iter().collect();
            (values, layers)
        };
        let columns = order.vars.iter().map(column).collect();
        Planner { state, order, columns, built: 0, builder: None, bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.builder.as_ref().map_or(0, |builder| builder.bytes)
    }

    pub fn run(&mut self, deadline: u64, oracle: &mut dyn Oracle) -> Step<Plan> {
        let model = self.state.model.clone();
        while let Some(posted) = model.propagators.get(self.built) {
            let mut ranks: Vec<usize> =
                posted.scope.iter().map(|&var| self.order.ranks[var] as usize).collect();
            ranks.sort_unstable();
            if !ranks.is_empty() {
                let columns = ranks.iter().map(|&rank| (self.order.vars[rank], self.columns[rank].0.clone()));
                let builder = self
                    .builder
                    .get_or_insert_with(|| Builder::new(&mut self.state, self.built, columns.collect()));
                for (rank, layer) in ranks.into_iter().zip(builder.run(&mut self.state, deadline, oracle)?) {
                    self.bytes += 100 + 8 * layer.edges.len();
                    self.columns[rank].1.push((self.built, layer));
                }
            }
            (self.built, self.builder) = (self.built + 1, None);
        }
        self.lay_out()
    }

    fn lay_out(&mut self) -> Step<Plan> {
        let (mut used, mut words, mut stages) = ([0; MOST_WORDS], 1, Vec::new());
        let mut fields = vec![Field::default(); self.built + 1];
        for (&var, (values, layers)) in self.order.vars.iter().zip(std::mem::take(&mut self.columns)) {
            // A held value has no field before its stage, and is never read after it.
            fields[self.built] = Field::default();
            for field in layers.iter().map(|&(propagator, _)| fields[propagator]) {
                used[field.word] &= !(field.mask << field.shift);
            }
            let (kept, mut readings) = (used, Vec::new());
            for (propagator, Layer { edges, targets }) in layers {
                let to = allot(&mut used, targets)?;
                words = words.max(to.word + 1);
                let bits =
                    |edges: &[u32]| edges.iter().rfold(0, |bits, &edge| bits << 1 | u64::from(edge != DEAD));
                let alive = edges.chunks(values.len()).flat_map(|row| row.chunks(64).map(bits)).collect();
                readings.push(Reading {
                    from: std::mem::replace(&mut fields[propagator], to),
                    to,
                    edges,
                    alive,
                });
            }
            if !values.is_empty() {
                stages.push(Stage { var, values, readings, kept });
            }
        }
        Ok(Plan { stages, words, bytes: self.bytes })
    }
}

impl AsMut<State> for Planner {
    fn as_mut(&mut self) -> &mut State {
        &mut self.state
    }
}
