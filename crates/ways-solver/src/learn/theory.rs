//! Tells the SAT solver what follows about graphs whenever its own clauses have had their say, and later why.

use std::ops::Range;
use std::sync::Arc;

use batsat::{Lit, Theory, TheoryArg};
use ways_math::trial;

use super::clauses::{Meter, truth_of};
use crate::graphs::{Deduction, Fact, Knowledge, Part, Quantity, Reasoner, Shape};

const TICKS_PER_LITERAL: u64 = 16;

/// Literals that say that a quantity is at least something, rising.
type Ladder = Vec<(i64, Lit)>;

struct Graph {
    source: Arc<ways_network::Graph>,
    shape: Shape,
    parts: Vec<Lit>,
    /// For the count, then for each size, and then for whether each vertex leads.
    ladders: Vec<Ladder>,
    has_members: bool,
    /// Its own rule, and by vertex that of the region which has it as its root.
    rule: usize,
    rooted: Vec<Option<usize>>,
}

impl Graph {
    fn place(&self, quantity: Quantity) -> usize {
        match quantity {
            Quantity::Count => 0,
            Quantity::Size(vertex) => 1 + vertex,
            Quantity::Leads(vertex) => 1 + self.shape.vertices + vertex,
        }
    }
}

/// About a whole graph, or about the region of one root.
struct Rule {
    graph: usize,
    /// By vertex, for a region: whether it is in it.
    members: Vec<Lit>,
    /// The root, or else a vertex that has been there for long.
    anchor: Part,
    is_due: bool,
}

/// A literal wakes a rule, unless one of two others is false.
#[derive(Clone, Copy)]
struct Watch {
    rule: usize,
    needs: [Lit; 2],
}

pub struct Graphs {
    graphs: Vec<Graph>,
    rules: Vec<Rule>,
    due: Vec<usize>,
    /// By literal.
    watches: Vec<Vec<Watch>>,
    /// How much of the solver's trail has been read.
    read: usize,
    reasons: Vec<Lit>,
    /// By variable: where its reasons are.
    explained: Vec<Range<u32>>,
    /// For each level: how much had been read, and how many reasons there were.
    levels: Vec<(usize, usize)>,
    always: Lit,
    meter: Meter,
}

fn value_of(solver: &TheoryArg, lit: Lit) -> Option<bool> {
    truth_of(solver.value(lit.var())).map(|value| value == lit.sign())
}

/// What one rule knows.
struct View<'v, 's> {
    graph: &'v Graph,
    members: &'v [Lit],
    solver: &'v TheoryArg<'s>,
    always: Lit,
}

impl View<'_, '_> {
    #[inline]
    fn lit(&self, part: Part) -> Lit {
        *self.members.get(part).unwrap_or(&self.graph.parts[part])
    }

    /// Its rungs, and its greatest value whatever those say.
    fn ladder(&self, quantity: Quantity) -> (&[(i64, Lit)], i64) {
        match quantity {
            Quantity::Count if !self.members.is_empty() => (&[], 1),
            _ => (&self.graph.ladders[self.graph.place(quantity)], self.graph.shape.vertices as i64),
        }
    }

    /// The strongest literal that follows from the fact, or else the weakest from which it follows.
    fn literal(&self, fact: Fact, is_reason: bool) -> Lit {
        let (quantity, least, holds) = match fact {
            Fact::Is(part, is_there) => return self.lit(part) ^ !is_there,
            Fact::AtLeast(quantity, least) => (quantity, least, true),
            Fact::AtMost(quantity, most) => (quantity, most + 1, false),
        };
        let (rungs, greatest) = self.ladder(quantity);
        let rung = match holds == is_reason {
            _ if least <= 0 || least > greatest => self.always ^ (least > 0),
            true => {
                rungs.get(rungs.partition_point(|rung| rung.0 < least)).map_or(!self.always, |rung| rung.1)
            }
            false => rungs[..rungs.partition_point(|rung| rung.0 <= least)]
                .last()
                .map_or(self.always, |rung| rung.1),
        };
        rung ^ !holds
    }
}

impl Knowledge for View<'_, '_> {
    #[inline]
    fn part(&self, part: Part) -> Option<bool> {
        value_of(self.solver, self.lit(part))
    }

    fn bounds(&self, quantity: Quantity) -> (i64, i64) {
        let (rungs, greatest) = self.ladder(quantity);
        let (reached, rest) =
            rungs.split_at(rungs.partition_point(|rung| value_of(self.solver, rung.1) == Some(true)));
        let failed = rest.get(rest.partition_point(|rung| value_of(self.solver, rung.1).is_none()));
        (reached.last().map_or(0, |rung| rung.0), failed.map_or(greatest, |rung| rung.0 - 1))
    }

    #[inline]
    fn is_news(&self, fact: Fact) -> bool {
        value_of(self.solver, self.literal(fact, false)) != Some(true)
    }
}

impl Graphs {
    pub fn new(always: Lit, meter: Meter) -> Graphs {
        let (graphs, rules, due, watches, reasons, explained, levels) = Default::default();
        Graphs { graphs, rules, due, watches, read: 0, reasons, explained, levels, always, meter }
    }

    pub fn find(&self, source: &Arc<ways_network::Graph>) -> Option<usize> {
        self.graphs.iter().rposition(|graph| graph.source == *source)
    }

    pub fn parts(&self, graph: usize) -> &[Lit] {
        &self.graphs[graph].parts
    }

    pub fn members(&self, graph: usize, root: Part) -> Option<&[Lit]> {
        self.graphs[graph].rooted[root].map(|rule| &self.rules[rule].members[..])
    }

    fn wake(&mut self, rule: usize) {
        if !std::mem::replace(&mut self.rules[rule].is_due, true) {
            self.due.push(rule);
        }
    }

    fn watch(&mut self, lit: Lit, watch: Watch) {
        self.watches.resize(self.watches.len().max(lit.idx() as usize + 1), Vec::new());
        self.watches[lit.idx() as usize].push(watch);
    }

    fn watch_both_ways(&mut self, lits: impl IntoIterator<Item = Lit>, rule: usize) {
        let watch = Watch { rule, needs: [self.always; 2] };
        lits.into_iter().flat_map(|lit| [lit, !lit]).for_each(|lit| self.watch(lit, watch));
        self.wake(rule);
    }

    pub fn add(&mut self, source: Arc<ways_network::Graph>, shape: Shape, parts: Vec<Lit>) -> usize {
        let (graph, rule) = (self.graphs.len(), self.rules.len());
        self.rules.push(Rule { graph, members: Vec::new(), anchor: 0, is_due: false });
        self.watch_both_ways(parts.iter().copied(), rule);
        let (ladders, rooted) = (vec![Vec::new(); 1 + 2 * shape.vertices], vec![None; shape.vertices]);
        self.graphs.push(Graph { source, shape, parts, ladders, has_members: false, rule, rooted });
        graph
    }

    /// Clauses must keep it in order with the other rungs.
    pub fn add_rung(&mut self, graph: usize, quantity: Quantity, least: i64, rung: Lit) {
        let graph = &mut self.graphs[graph];
        let place = graph.place(quantity);
        let ladder = &mut graph.ladders[place];
        ladder.insert(ladder.partition_point(|other| other.0 < least), (least, rung));
        graph.has_members |= quantity != Quantity::Count;
        let rooted = if let Quantity::Size(vertex) = quantity { graph.rooted[vertex] } else { None };
        [graph.rule].into_iter().chain(rooted).for_each(|rule| self.watch_both_ways([rung], rule));
    }

    pub fn add_root(&mut self, graph: usize, root: Part, members: Vec<Lit>) {
        let (rule, own) = (self.rules.len(), &mut self.graphs[graph]);
        own.rooted[root] = Some(rule);
        let rungs = own.ladders[own.place(Quantity::Size(root))].iter().map(|rung| rung.1);
        let watched = Vec::from_iter(members.iter().copied().chain(rungs));
        let edges = own.parts[own.shape.vertices..].iter().zip(&own.shape.ends);
        let edges = Vec::from_iter(edges.map(|(&edge, ends)| (edge, ends.map(|end| members[end as usize]))));
        self.rules.push(Rule { graph, members, anchor: root, is_due: false });
        edges.into_iter().for_each(|(edge, needs)| self.watch(!edge, Watch { rule, needs }));
        self.watch_both_ways(watched, rule);
    }

    /// What the rule finds: literals, each list with its reasons.
    fn consult(&mut self, rule: usize, solver: &TheoryArg) -> Vec<[Vec<Lit>; 2]> {
        let Rule { graph, members, anchor, .. } = &mut self.rules[rule];
        let view = View { graph: &self.graphs[*graph], members, solver, always: self.always };
        let mut reasoner = Reasoner::new(&view.graph.shape, &view);
        if members.is_empty() {
            if !view.ladder(Quantity::Count).0.is_empty() {
                *anchor = reasoner.connect(*anchor);
            }
            reasoner.take_census(view.graph.has_members);
        } else {
            reasoner.connect(*anchor);
            if reasoner.found.is_empty() && !view.ladder(Quantity::Size(*anchor)).0.is_empty() {
                reasoner.reach_from(*anchor);
            }
        }
        self.meter.add(reasoner.ticks);
        let in_literals = |Deduction { then, because }: Deduction| {
            [(then, false), (because, true)].map(|(facts, is_reason)| {
                let mut lits = Vec::from_iter(facts.into_iter().map(|fact| view.literal(fact, is_reason)));
                lits.sort_unstable();
                lits.dedup();
                lits
            })
        };
        reasoner.found.into_iter().map(in_literals).collect()
    }

    fn tell(&mut self, solver: &mut TheoryArg, then: &[Lit], because: &[Lit]) {
        trial::check(
            || because.iter().all(|&lit| value_of(solver, lit) == Some(true)),
            "a reason is not true",
        );
        let place = self.reasons.len() as u32..(self.reasons.len() + because.len()) as u32;
        self.reasons.extend(because);
        for &lit in then {
            match value_of(solver, lit) {
                Some(true) => {}
                // The solver takes a conflict of one literal for news, even if its opposite is known for good.
                Some(false) => {
                    let clause = because.iter().map(|&reason| !reason).chain([lit, !self.always]);
                    return solver.raise_conflict(&Vec::from_iter(clause), false);
                }
                None if solver.propagate(lit) => {
                    let var = lit.var().idx() as usize;
                    self.explained.resize(self.explained.len().max(var + 1), 0..0);
                    self.explained[var] = place.clone();
                }
                None => return,
            }
        }
    }
}

impl Theory for Graphs {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        let known = solver.model().len();
        self.meter.add(TICKS_PER_LITERAL * (known - self.read) as u64);
        for lit in &solver.model()[std::mem::replace(&mut self.read, known)..] {
            for place in 0..self.watches.get(lit.idx() as usize).map_or(0, Vec::len) {
                let Watch { rule, needs } = self.watches[lit.idx() as usize][place];
                if !self.rules[rule].is_due && needs.iter().all(|&lit| value_of(solver, lit) != Some(false)) {
                    self.wake(rule);
                }
            }
        }
        while solver.is_ok() && solver.model().len() == known {
            let Some(rule) = self.due.pop() else { return };
            self.rules[rule].is_due = false;
            for [then, because] in self.consult(rule, solver) {
                self.tell(solver, &then, &because);
            }
        }
    }

    /// Every literal has had its partial check.
    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels.push((self.read, self.reasons.len()));
    }

    fn pop_levels(&mut self, count: usize) {
        let (read, reasons) = self.levels[self.levels.len() - count];
        self.levels.truncate(self.levels.len() - count);
        self.reasons.truncate(reasons);
        self.read = read;
        // All rules had had their say when the level began.
        self.due.drain(..).for_each(|rule| self.rules[rule].is_due = false);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, lit: Lit) -> &[Lit] {
        let place = &self.explained[lit.var().idx() as usize];
        &self.reasons[place.start as usize..place.end as usize]
    }
}
