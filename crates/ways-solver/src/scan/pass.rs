//! A scan in one order of the picks, and the way back from its end to a solution.

use hashbrown::HashTable;
use ways_math::Natural;
use ways_math::trial::Threshold;
use ways_network::{Oracle, Solution};

use super::Recall;
use super::gates::Gate;
use super::ground::Ground;
use super::idle::{Digits, Idle};
use super::measures::{Edge, Measure};
use super::plan::{Plan, Stage};
use super::stepping::{Lot, Stepper};
use crate::bundles::Bundles;
use crate::frontier::hash;
use crate::race::Turn;
use crate::store::Step;
use crate::threads::NoChecks;

/// How many ticks pass between looks at the other orders and at the memory.
const BATCH: Threshold<u64> = Threshold { usual: 20_000, on_trial: 20 };
const NO_LINK: u32 = u32::MAX;

/// An edge into a cut.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    lot: u32,
}

/// The different cuts after some stage.
struct Front<M> {
    cuts: Vec<u64>,
    measures: Vec<M>,
    table: HashTable<u32>,
}

/// What is remembered of one stage.
struct Layer<M> {
    lots: Vec<Lot>,
    /// One for each cut after it or, if all ways are recalled, for each edge.
    links: Vec<Link>,
    /// If all ways are recalled: the last link into each cut, and for each link the one before it and its ways.
    last_links: Vec<u32>,
    edges: Vec<(u32, Natural)>,
    parents: Vec<M>,
}

/// For each stage, a lot and which of the ways of that edge is meant.
pub type Path = Vec<(u32, Digits)>;

pub struct Pass<M> {
    plan: Plan,
    recall: Recall,
    before: Front<M>,
    after: Front<M>,
    /// The last is that of the present stage.
    layers: Vec<Layer<M>>,
    /// How many stages are done, and how many cuts and edges of the next.
    stage: usize,
    parent: usize,
    edges: usize,
    /// Of the cuts before, if they are not taken in order.
    bundles: Option<Bundles>,
    layer_bytes: usize,
    /// By how many bits merging has made the front narrower than it would be.
    pub merged_bits: f64,
}

impl<M: Measure> Front<M> {
    fn with_room(room: usize) -> Front<M> {
        let (cuts, measures) = (Vec::with_capacity(room), Vec::with_capacity(room));
        Front { cuts, measures, table: HashTable::with_capacity(room) }
    }

    fn bytes(&self) -> usize {
        let each = size_of::<M>() + self.measures.last().map_or(0, |last| last.bits().saturating_sub(64) / 7);
        8 * self.cuts.capacity() + each * self.measures.capacity() + 6 * self.table.capacity()
    }

    /// Gives the cut's place, and whether this is the way to remember.
    #[inline]
    fn add(&mut self, cut: &[u64], measure: &M, edge: &Edge) -> (usize, bool) {
        let (cuts, code) = (&self.cuts, hash(cut));
        let at = |index: &u32| &cuts[*index as usize * cut.len()..][..cut.len()];
        if let Some(&index) = self.table.find(code, |index| at(index).iter().zip(cut).all(|(a, b)| a == b)) {
            return (index as usize, self.measures[index as usize].absorb(measure, edge));
        }
        self.table.insert_unique(code, self.measures.len() as u32, |index| hash(at(index)));
        self.cuts.extend(cut);
        self.measures.push(measure.along(edge));
        (self.measures.len() - 1, true)
    }
}

impl<M> Layer<M> {
    fn new(lots: Vec<Lot>) -> Layer<M> {
        Layer { lots, links: Vec::new(), last_links: Vec::new(), edges: Vec::new(), parents: Vec::new() }
    }

    fn bytes(&self) -> usize {
        let values = self.lots.len() * self.lots.first().map_or(0, |lot| 80 + 8 * lot.values.len());
        values + 8 * self.links.capacity() + 4 * self.last_links.capacity() + 32 * self.edges.capacity()
    }

    #[inline]
    fn note(&mut self, recall: Recall, (cut, is_best): (usize, bool), link: Link, edge: &Edge) {
        match recall {
            Recall::OneWay if cut == self.links.len() => self.links.push(link),
            Recall::OneWay if is_best => self.links[cut] = link,
            Recall::OneWay | Recall::Nothing => {}
            Recall::AllWays => {
                self.last_links.resize(self.last_links.len().max(cut + 1), NO_LINK);
                let earlier = std::mem::replace(&mut self.last_links[cut], self.links.len() as u32);
                self.links.push(link);
                self.edges.push((earlier, edge.times.clone()));
            }
        }
    }
}

/// What the cuts of one stage are extended by.
struct Extender<'e, M> {
    stage: &'e Stage,
    lots: &'e [Lot],
    before: &'e Front<M>,
    recall: Recall,
}

impl<M: Measure> Extender<'_, M> {
    /// Takes cuts until the stepper has spent so many ticks, and gives the number of edges that it has followed.
    fn extend(
        &self,
        parents: &mut dyn Iterator<Item = usize>,
        stepper: &mut Stepper,
        (after, layer): (&mut Front<M>, &mut Layer<M>),
        ticks: u64,
    ) -> Step<usize> {
        let (stage, words) = (self.stage, self.stage.kept.len());
        let (mut next, mut edge, mut edges) = (vec![0; words], Edge::default(), 0);
        let lookup = 8 + words + after.measures.len().min(1 << 21) / (1 << 16);
        while stepper.ticks < ticks
            && let Some(parent) = parents.next()
        {
            let (cut, measure) =
                (&self.before.cuts[parent * words..][..words], &self.before.measures[parent]);
            let per_edge = (lookup + measure.bits() / 128) as u64;
            stepper.enter(stage, cut);
            for (number, lot) in (0..).zip(self.lots) {
                if stepper.follow(stage, cut, lot, &mut next, &mut edge)? {
                    let link = Link { parent: parent as u32, lot: number };
                    layer.note(self.recall, after.add(&next, measure, &edge), link, &edge);
                    edges += 1;
                    stepper.ticks += per_edge;
                }
            }
        }
        Ok(edges)
    }

    /// Checks are left to one oracle, and the links of all ways could not just be strung together.
    fn bundles(&self, memory: usize) -> Option<Bundles> {
        let has_check = self.stage.operations.iter().any(|it| matches!(it.gate, Gate::Check(..)));
        let is_fit = !has_check && !matches!(self.recall, Recall::AllWays);
        is_fit.then(|| Bundles::of(&self.before.cuts, &self.stage.kept, self.lots.len(), memory))?
    }
}

impl<M: Measure> Pass<M> {
    pub fn new(plan: Plan, recall: Recall) -> Pass<M> {
        let front = |ways: usize| Front {
            cuts: vec![0; ways * plan.words],
            measures: vec![M::start(); ways],
            table: HashTable::new(),
        };
        let (before, after) = (front(usize::from(!plan.stages.is_empty())), front(0));
        let (layers, layer_bytes) = (Vec::new(), 100 * plan.values.len());
        Pass {
            plan,
            recall,
            before,
            after,
            layers,
            stage: 0,
            parent: 0,
            edges: 0,
            bundles: None,
            layer_bytes,
            merged_bits: 0.0,
        }
    }

    pub fn width(&self) -> usize {
        self.before.measures.len().max(self.after.measures.len())
    }

    pub fn bytes(&self) -> usize {
        let present = self.layers.get(self.stage).map_or(0, Layer::bytes);
        self.layer_bytes + 2 * present + self.before.bytes() + 2 * self.after.bytes()
    }

    pub fn is_over(&self) -> bool {
        self.stage == self.plan.stages.len() || self.before.measures.is_empty()
    }

    /// Extends a batch of cuts. It must not be over.
    pub fn advance(&mut self, ground: &Ground, turn: &mut Turn) -> Step {
        let (stage, is_new) = (&self.plan.stages[self.stage], self.layers.len() == self.stage);
        let mut stepper = Stepper { ground, values: &mut self.plan.values, oracle: turn.oracle, ticks: 10 };
        if is_new {
            self.layers.push(Layer::new(stepper.lots(stage)?));
        }
        let (layer, after) = (&mut self.layers[self.stage], &mut self.after);
        let lots = std::mem::take(&mut layer.lots);
        let extender = Extender { stage, lots: &lots, before: &self.before, recall: self.recall };
        if is_new {
            self.bundles = extender.bundles(ground.memory);
        }
        let is_done = if let Some(bundles) = &mut self.bundles {
            turn.spent += stepper.ticks;
            let made = bundles.advance(turn, |parents| {
                let (mut own, mut layer) = (Front::with_room(2 * parents.len()), Layer::new(Vec::new()));
                let values = &mut self.plan.values.clone();
                let mut stepper = Stepper { ground, values, oracle: &mut NoChecks, ticks: 10 };
                let parents = &mut parents.iter().map(|&parent| parent as usize);
                let edges = extender.extend(parents, &mut stepper, (&mut own, &mut layer), u64::MAX);
                ((own, layer.links, edges), stepper.ticks)
            });
            for (mut own, mut links, edges) in made {
                after.cuts.append(&mut own.cuts);
                after.measures.append(&mut own.measures);
                layer.links.append(&mut links);
                self.edges += edges?;
            }
            bundles.is_done()
        } else {
            let mut parents = self.parent..self.before.measures.len();
            self.edges += extender.extend(&mut parents, &mut stepper, (after, layer), BATCH.get())?;
            (turn.spent, self.parent) = (turn.spent + stepper.ticks, parents.start);
            parents.is_empty()
        };
        layer.lots = lots;
        if is_done {
            self.finish_stage();
        }
        Ok(())
    }

    fn finish_stage(&mut self) {
        let layer = &mut self.layers[self.stage];
        match self.recall {
            Recall::Nothing => layer.lots = Vec::new(),
            Recall::OneWay => {}
            Recall::AllWays => {
                self.layer_bytes += self.before.bytes();
                layer.parents = std::mem::take(&mut self.before.measures);
            }
        }
        self.layer_bytes += layer.bytes();
        self.merged_bits += (self.edges.max(1) as f64 / self.after.measures.len().max(1) as f64).log2();
        std::mem::swap(&mut self.before, &mut self.after);
        self.after.cuts.clear();
        self.after.measures.clear();
        self.after.table.clear();
        (self.stage, self.parent, self.edges) = (self.stage + 1, 0, 0);
    }

    /// At the end: one for each combination of held values that has a solution.
    pub fn measures(&self) -> &[M] {
        &self.before.measures
    }

    pub fn held_values(&self, ending: usize) -> Vec<i64> {
        let (plan, cut) = (&self.plan, &self.before.cuts[ending * self.plan.words..]);
        plan.held.iter().map(|(wire, field)| field.map_or(plan.values[*wire], |it| it.read(cut))).collect()
    }

    /// If one way is recalled: that to an ending.
    pub fn path_to(&self, mut cut: usize) -> Path {
        let back = |layer: &Layer<M>| {
            let link = layer.links[cut];
            cut = link.parent as usize;
            (link.lot, Digits::default())
        };
        let mut path: Path = self.layers.iter().rev().map(back).collect();
        path.reverse();
        path
    }

    /// The value of each pick that a path settles. Those of a shuffle that goes by rank are their ranks.
    pub fn values_along(
        &mut self,
        ground: &Ground,
        idle: &Idle,
        path: Path,
        oracle: &mut dyn Oracle,
    ) -> Step<Solution> {
        let mut solution: Solution =
            ground.picks.iter().map(|&pick| ground.bounds_left(pick).least).collect();
        let (mut cut, mut next, mut by_rank) =
            (vec![0; self.plan.words], vec![0; self.plan.words], Vec::new());
        let mut stepper = Stepper { ground, values: &mut self.plan.values, oracle, ticks: 0 };
        for ((stage, layer), (lot, mut digits)) in self.plan.stages.iter().zip(&self.layers).zip(path) {
            let lot = &layer.lots[lot as usize];
            stepper.enter(stage, &cut);
            stepper.follow(stage, &cut, lot, &mut next, &mut Edge::default())?;
            std::mem::swap(&mut cut, &mut next);
            let value = lot.values[digits.take(lot.values.len() as u64) as usize];
            match stage.pick {
                Some((pick, _)) if stage.ranks.is_some() => by_rank.insert(value as usize, pick),
                Some((pick, _)) => solution[ground.place(pick)] = value,
                None => {}
            }
            for &(count, place) in &stage.limits {
                let (limited, position) = (&idle.limited[place], digits.take(stepper.values[count] as u64));
                solution[ground.place(limited.pick)] = limited.value_at(ground, position);
            }
        }
        (0..).zip(by_rank).for_each(|(rank, pick)| solution[ground.place(pick)] = rank);
        Ok(solution)
    }
}

impl Pass<Natural> {
    /// If all ways are recalled, and nothing is held: another path for each number below the count.
    pub fn path_of_rank(&self, mut rank: Natural) -> Path {
        let (mut path, mut cut) = (Vec::new(), 0);
        for layer in self.layers.iter().rev() {
            let mut at = layer.last_links[cut] as usize;
            loop {
                let (link, (earlier, times)) = (layer.links[at], &layer.edges[at]);
                let ways = &layer.parents[link.parent as usize] * times;
                if rank < ways {
                    let mut digits = Digits(rank);
                    path.push((link.lot, Digits(digits.take_big(times))));
                    (rank, cut) = (digits.0, link.parent as usize);
                    break;
                }
                (rank, at) = (rank - ways, *earlier as usize);
            }
        }
        path.reverse();
        path
    }
}
