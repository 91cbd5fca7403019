//! One propagator as a layered automaton, which reads its variables in order and accepts just its solutions.
//!
//! A propagator that has an [`Automaton`] is unrolled layer by layer. Any other is searched alone, with its keys from
//! counting to tell which nodes are the same, and then nodes with the same edges are merged.

use std::sync::Arc;

use hashbrown::HashMap;
use ways_network::Oracle;

use crate::propagators::{Automaton, Key};
use crate::state::{Mark, State};
use crate::store::{Interrupt, Step, Store, Var};

pub const DEAD: u32 = u32::MAX;

/// For each node, and each value of one variable, the node of the next layer.
#[derive(Default)]
pub struct Layer {
    pub edges: Vec<u32>,
    /// How many nodes the next layer has.
    pub targets: usize,
}

/// The first layer has one node. A propagator without solutions has only dead edges there.
pub type Diagram = Vec<Layer>;

pub struct Builder {
    /// The propagator's variables in order, each with its values.
    columns: Vec<(Var, Arc<[i64]>)>,
    diagram: Diagram,
    pub bytes: usize,
    how: How,
}

enum How {
    Unrolling(Unrolling),
    Searching(Searching),
}

struct Unrolling {
    automaton: Box<dyn Automaton>,
    depth: usize,
    nodes: Vec<i64>,
    next_nodes: Vec<i64>,
    numbers: HashMap<i64, u32>,
}

struct Searching {
    propagator: usize,
    /// For each node on the way: its key, its edges so far, and the way back from the edge being followed.
    path: Vec<(Key, Vec<u32>, Option<Mark>)>,
    by_key: HashMap<Vec<u8>, u32>,
    by_edges: HashMap<(usize, Vec<u32>), u32>,
}

impl Builder {
    /// Every propagator of the state must be silenced.
    pub fn new(state: &mut State, propagator: usize, columns: Vec<(Var, Arc<[i64]>)>) -> Builder {
        let vars: Vec<Var> = columns.iter().map(|column| column.0).collect();
        let how = match state.model.propagators[propagator].propagator.automaton(&state.store, &vars) {
            Some(automaton) => {
                let (nodes, next_nodes) = (vec![automaton.start()], Vec::new());
                How::Unrolling(Unrolling { automaton, depth: 0, nodes, next_nodes, numbers: HashMap::new() })
            }
            None => {
                state.revive(propagator);
                let path = vec![Default::default()];
                How::Searching(Searching {
                    propagator,
                    path,
                    by_key: HashMap::new(),
                    by_edges: HashMap::new(),
                })
            }
        };
        state.store.ticks += 100 + 20 * vars.len() as u64;
        Builder { diagram: vars.iter().map(|_| Layer::default()).collect(), columns, bytes: 0, how }
    }

    pub fn run(&mut self, state: &mut State, deadline: u64, oracle: &mut dyn Oracle) -> Step<Diagram> {
        let Builder { columns, diagram, bytes, how } = self;
        match how {
            How::Unrolling(unrolling) => {
                unrolling.run(columns, diagram, bytes, &mut state.store, deadline)?
            }
            How::Searching(searching) => {
                while !searching.step(columns, diagram, bytes, state, deadline, oracle)? {}
                state.silence(searching.propagator);
            }
        }
        Ok(std::mem::take(diagram))
    }
}

impl Unrolling {
    fn run(
        &mut self,
        columns: &[(Var, Arc<[i64]>)],
        diagram: &mut Diagram,
        bytes: &mut usize,
        store: &mut Store,
        deadline: u64,
    ) -> Step {
        while let Some((_, values)) = columns.get(self.depth) {
            let (layer, is_last) = (&mut diagram[self.depth], self.depth + 1 == columns.len());
            for &node in &self.nodes[layer.edges.len() / values.len()..] {
                if store.ticks >= deadline {
                    return Err(Interrupt::OutOfWork);
                }
                let mut number = |next: i64| {
                    *self.numbers.entry(next).or_insert_with(|| {
                        self.next_nodes.push(next);
                        self.next_nodes.len() as u32 - 1
                    })
                };
                let follow = |&value| {
                    self.automaton
                        .read(node, self.depth, value)
                        .map_or(DEAD, |next| if is_last { 0 } else { number(next) })
                };
                layer.edges.extend(values.iter().map(follow));
                store.ticks += 5 + 3 * values.len() as u64;
                *bytes += 8 + 4 * values.len();
            }
            layer.targets = self.next_nodes.len();
            self.nodes = std::mem::take(&mut self.next_nodes);
            self.numbers.clear();
            self.depth += 1;
        }
        Ok(())
    }
}

impl Searching {
    /// Follows one edge or finishes one node, and returns whether that was the first node.
    fn step(
        &mut self,
        columns: &[(Var, Arc<[i64]>)],
        diagram: &mut Diagram,
        bytes: &mut usize,
        state: &mut State,
        deadline: u64,
        oracle: &mut dyn Oracle,
    ) -> Step<bool> {
        let depth = self.path.len() - 1;
        let ((var, values), (_, edges, mark)) = (&columns[depth], &mut self.path[depth]);
        let target = match values.get(edges.len()) {
            None => {
                let node = self.finish_node(diagram, bytes);
                if self.path.is_empty() {
                    return Ok(true);
                }
                node
            }
            Some(&value) if mark.is_none() && !state.store.contains(*var, value) => DEAD,
            Some(&value) => {
                if mark.is_none() {
                    *mark = Some(state.mark());
                    state.store.fix(*var, value)?;
                }
                match state.propagate(deadline, oracle) {
                    Err(Interrupt::Conflict) => DEAD,
                    Err(halt) => return Err(halt),
                    Ok(()) if depth + 1 == columns.len() => 0,
                    Ok(()) => {
                        let key = self.key(state, &columns[depth + 1..]);
                        let Some(&node) = self.by_key.get(&key.0) else {
                            self.path.push((key, Vec::new(), None));
                            return Ok(false);
                        };
                        node
                    }
                }
            }
        };
        if let Some((_, edges, mark)) = self.path.last_mut() {
            edges.push(target);
            mark.take().into_iter().for_each(|mark| state.undo(mark));
        }
        state.store.ticks += 3;
        Ok(false)
    }

    fn key(&self, state: &mut State, rest: &[(Var, Arc<[i64]>)]) -> Key {
        let (mut key, posted) = (Key::default(), &state.model.propagators[self.propagator]);
        let is_active = state.active().contains(self.propagator);
        key.unsigned(2 * rest.len() as u64 + u64::from(is_active));
        rest.iter().for_each(|(var, _)| key.domain(&state.store, *var));
        if is_active {
            posted.write_remainder(&state.store, &mut key);
        }
        state.store.ticks += 80 + 3 * posted.scope.len() as u64;
        key
    }

    fn finish_node(&mut self, diagram: &mut Diagram, bytes: &mut usize) -> u32 {
        let Some((key, edges, _)) = self.path.pop() else { return DEAD };
        let depth = self.path.len();
        *bytes += 100 + key.0.len() + 8 * edges.len();
        let node = if depth > 0 && edges.iter().all(|&edge| edge == DEAD) {
            DEAD
        } else {
            *self.by_edges.entry((depth, edges)).or_insert_with_key(|(_, edges)| {
                let node = diagram[depth].edges.len() / edges.len();
                diagram[depth].edges.extend(edges);
                diagram[..depth].iter_mut().rev().take(1).for_each(|before| before.targets = node + 1);

                node as u32
            })
        };
        self.by_key.insert(key.0, node);
        node
    }
}
