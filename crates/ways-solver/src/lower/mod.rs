//! Turns a network into variables and propagators, with as few of each as it can.
//!
//! Each node becomes a [`Sum`], which costs nothing until a propagator needs a variable for it. So `x + 3` and
//! `not b` are mere views, and whatever depends on one small variable alone, such as `x % 3 == 1`, is a list of
//! its values. A truth that must hold gets no variable either.

mod cliques;
mod coverings;
mod functions;
mod gaps;
mod lookups;
mod sums;
mod truths;

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use ways_network::{Graph, Id, Network, Node};

use self::coverings::Covering;
use self::gaps::Gap;
use self::sums::{Atom, Map, Sum};
use crate::graphs::Shape;
use crate::model::{Model, Outline, Posted};
use crate::propagators::{Propagator, Term};
use crate::state::State;
use crate::store::{Interrupt, Step, Store, Var};

/// Picks keep holes up to this size, as they often stand for the items of a long list.
const WIDEST_PICK_WITH_HOLES: u64 = 1 << 15;

/// With a variable for each part.
type LoweredGraph = (Arc<Shape>, Arc<[Var]>);

struct Lowering<'n> {
    network: &'n Network,
    store: Store,
    propagators: Vec<Posted>,
    outline: Outline,
    /// By node.
    forms: Vec<Sum>,
    /// By node: how many nodes, clues and results read it.
    readers: Vec<u32>,
    maps: Vec<Map>,
    /// How many values the maps hold between them.
    mapped_values: u64,
    sum_vars: HashMap<(Vec<Term>, i64), Var>,
    /// The propagators that count different values, each with its items.
    censuses: Vec<(usize, Vec<Var>)>,
    /// Variables that must differ, the lesser first.
    unequal_pairs: Vec<(Var, Var)>,
    coverings: Vec<Covering>,
    /// The propagators that say `x - y <= number`, and the variables that are `x - y + number`.
    limits: Vec<(usize, Gap)>,
    differences: Vec<(Var, Gap)>,
    graphs: HashMap<Arc<Graph>, LoweredGraph>,
    /// The propagators that others have made needless.
    replaced: HashSet<usize>,
    /// How many open questions compare each sum of several terms with a constant.
    comparisons: HashMap<&'n [(i64, Id)], u32>,
}

/// Fails with a conflict if it is plain that there is no solution.
pub fn lower(network: &Network, clues: &[Id], shown: &[Id]) -> Step<State> {
    let mut lowering = Lowering {
        network,
        store: Store::default(),
        propagators: Vec::new(),
        outline: Outline::default(),
        forms: vec![Sum::default(); network.ids().len()],
        readers: vec![0; network.ids().len()],
        maps: Vec::new(),
        mapped_values: 0,
        sum_vars: HashMap::new(),
        censuses: Vec::new(),
        unequal_pairs: Vec::new(),
        coverings: Vec::new(),
        limits: Vec::new(),
        differences: Vec::new(),
        graphs: HashMap::new(),
        replaced: HashSet::new(),
        comparisons: HashMap::new(),
    };
    let demands = lowering.read_backwards(clues, shown)?;
    lowering.add_picks()?;
    for id in network.ids() {
        if lowering.readers[id.0 as usize] > 0 {
            lowering.forms[id.0 as usize] = lowering.lower_node(id, demands[id.0 as usize])?;
        }
    }
    lowering.sharpen_censuses();
    lowering.merge_coverings()?;
    lowering.bound_differences()?;
    lowering.post_unequal_pairs();
    for &id in shown {
        let (var, sum) = (lowering.var(id), lowering.form(id));
        let terms = lowering.terms(&sum);
        lowering.outline.shown.push(var);
        lowering.outline.shown_sums.push((terms, sum.constant));
    }
    let Lowering { store, propagators, outline, replaced, .. } = lowering;
    let propagators = propagators
        .into_iter()
        .enumerate()
        .filter(|(index, _)| !replaced.contains(index))
        .map(|(_, propagator)| propagator)
        .collect();
    Ok(State::new(Model::new(&store, propagators, Arc::new(outline)), store))
}

/// Whether a node's truth follows from what its operands are required to be.
fn passes_on(node: &Node, demand: bool) -> bool {
    matches!((node, demand), (Node::Not(_), _) | (Node::All(_), true) | (Node::Any(_), false))
}

impl Lowering<'_> {
    /// Counts the readers of each node, and returns the value that each truth is required to have, if any.
    fn read_backwards(&mut self, clues: &[Id], shown: &[Id]) -> Step<Vec<Option<bool>>> {
        let mut demands = vec![None; self.readers.len()];
        let demand = |demands: &mut [Option<bool>], id: Id, value| {
            if demands[id.0 as usize].replace(value) == Some(!value) {
                Err(Interrupt::Conflict)
            } else {
                Ok(())
            }
        };
        clues.iter().try_for_each(|&id| demand(&mut demands, id, true))?;
        clues.iter().chain(shown).for_each(|id| self.readers[id.0 as usize] += 1);
        for id in self.network.ids().rev() {
            if self.readers[id.0 as usize] == 0 {
                continue;
            }
            let node = self.network.node(id);
            if let (Node::Compare(terms, ..), None) = (node, demands[id.0 as usize])
                && terms.len() > 1
            {
                *self.comparisons.entry(terms).or_default() += 1;
            }
            let passed = demands[id.0 as usize].filter(|&value| passes_on(node, value));
            for input in node.inputs() {
                self.readers[input.0 as usize] += 1;
                if let Some(value) = passed {
                    demand(&mut demands, input, value != matches!(node, Node::Not(_)))?;
                }
            }
        }
        Ok(demands)
    }

    fn add_picks(&mut self) -> Step {
        for id in self.network.ids() {
            let bounds = self.network.bounds(id);
            let options = match self.network.node(id) {
                Node::Pick => None,
                Node::PickAmong(options) => Some(options),
                _ => continue,
            };
            let indexed =
                options.filter(|options| !self.store.would_keep_holes(bounds.size(), options.len()));
            let (least, greatest) =
                indexed.map_or((bounds.least, bounds.greatest), |options| (0, options.len() as i64 - 1));
            let var = self.store.add_with_holes_up_to(WIDEST_PICK_WITH_HOLES, least, greatest);
            self.forms[id.0 as usize] = match (options, indexed) {
                (_, Some(options)) => self.add_map(var, 0, options.clone()),
                (Some(options), None) => {
                    let mut options = options.iter().peekable();
                    self.store.retain(var, |_, value| Ok(options.next_if_eq(&&value).is_some()))?;
                    Sum::of(Atom::Var(var))
                }
                (None, None) => Sum::of(Atom::Var(var)),
            };
            self.outline.picks.push(indexed.cloned());
        }
        Ok(())
    }

    fn lower_node(&mut self, id: Id, demand: Option<bool>) -> Step<Sum> {
        let node = self.network.node(id);
        if let Some(value) = demand.filter(|&value| passes_on(node, value)) {
            return Ok(Sum::constant(value.into()));
        }
        let form = match node {
            Node::Constant(value) => Sum::constant(*value),
            Node::Pick | Node::PickAmong(_) => self.form(id),
            Node::Linear(terms, constant) => self.combine(terms, *constant),
            Node::Not(truth) => self.combine(&[(-1, *truth)], 1),
            _ => match self.tabulate(node) {
                Some(form) => form,
                None if let Some(value) = demand.map(i64::from)
                    && self.require_lookup(node, value) =>
                {
                    Sum::constant(value)
                }
                None if node.is_truth() => self.lower_truth(node, demand)?,
                None => self.lower_function(id, node),
            },
        };
        let Some(value) = demand else { return Ok(form) };
        self.require_value(&form, value.into())?;
        Ok(Sum::constant(value.into()))
    }

    fn post(&mut self, propagator: impl Propagator + 'static, defines: Option<Var>) {
        self.post_shared(Arc::new(propagator), defines);
    }

    fn post_shared(&mut self, propagator: Arc<dyn Propagator>, defines: Option<Var>) {
        self.propagators.push(Posted::new(propagator, defines));
    }
}
