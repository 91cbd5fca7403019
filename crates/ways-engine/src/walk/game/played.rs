//! A game under best play, as the graph of a puzzle of chance. This is all that the other questions see of it.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use ways_compile::bytecode::PickKind;
use ways_machine::{Checkpoint, Halt};
use ways_math::Rational;

use super::arena::{Label, Outcome, Step, Target};
use super::fraction::Value;
use super::{Game, Play, rules};
use crate::answers::{Endless, Odds};
use crate::numbers::{Amount, Weight};
use crate::walk::graph::{Edge, Graph, Node};
use crate::walk::measures::{Measure, Moment};
use crate::worker::{Change, Goal, Worker};

/// After so many pairs of a state and a total, a result stays without a witness. No game has an infinite one.
const MOST_MET_FOR_WITNESSES: usize = 1 << 22;

/// A state, and for a player who does not see all, the sequel in whose course play has reached it.
pub type Position = (usize, usize);

impl Game {
    /// The option that the player takes, and the sequel after it.
    pub(super) fn choice(&self, (state, sequel): Position) -> (usize, usize) {
        match &self.play {
            Play::Open(values) => (values.choices[state] as usize, 0),
            Play::Hidden(beliefs) => beliefs.choice(beliefs.at(&self.arena, sequel, state)),
        }
    }

    pub fn graph(&self, worker: &mut Worker<'_>, start: &Checkpoint, goal: Goal) -> Result<Graph, Halt> {
        Ok(self.unfold(worker, start, goal, |_| None)?.0)
    }

    /// The graph, breadth first, and the position of each of its states. Where `cut` gives a state a change, play ends
    /// there with that.
    pub(super) fn unfold(
        &self,
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        goal: Goal,
        mut cut: impl FnMut(usize) -> Option<Change>,
    ) -> Result<(Graph, Vec<Position>), Halt> {
        let arena = &self.arena;
        let mut graph = Graph { kind: PickKind::Chance, manner: arena.manner, ..Graph::default() };
        let (mut positions, mut numbers) = (vec![(0, 0)], HashMap::<Position, usize>::from([((0, 0), 0)]));
        // For a label and an outcome: the graph's label and ending.
        let mut translated: HashMap<(u32, Option<usize>), (u32, Option<Node>)> = HashMap::new();
        while let Some(&(state, mut sequel)) = positions.get(graph.states()) {
            worker.check_room(arena.bytes() + 64 * positions.len() + size_of_val(&graph.edges[..]))?;
            let (first_edge, mut options) = (graph.edges.len() as u32, 0..arena.steps_of(state).len());
            if let Some(change) = cut(state) {
                let (to, label) = (Node::of_ending(graph.endings.place(&[]).0), graph.labels.len() as u32);
                graph.labels.push((None, change));
                graph.edges.push(Edge { choice: 0, to, label });
                options = 0..0;
            } else if arena.side(state).is_some() {
                (options.start, sequel) = self.choice((state, sequel));
                options.end = options.start + 1;
            }
            for (option, step) in options.map(|option| (option, arena.steps_of(state)[option])) {
                if step.to == Target::DROPPED || step.to == Target::ENDLESS {
                    continue;
                }
                let name = (step.label, step.to.outcome());
                if !translated.contains_key(&name) {
                    translated.insert(name, self.translate(worker, start, goal, step, &mut graph)?);
                }
                let (label, ending) = translated[&name];
                let to = ending.unwrap_or_else(|| {
                    let position = (step.to.state().unwrap_or_default(), sequel);
                    Node::of_state(*numbers.entry(position).or_insert_with(|| {
                        positions.push(position);
                        positions.len() - 1
                    }))
                });
                graph.edges.push(Edge { choice: option as u64, to, label });
            }
            graph.spans.push(first_edge..graph.edges.len() as u32);
        }
        worker.machine.restore(start);
        Ok((graph, positions))
    }

    fn translate(
        &self,
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        goal: Goal,
        step: Step,
        graph: &mut Graph,
    ) -> Result<(u32, Option<Node>), Halt> {
        let Label { share, whole, mut change } = self.arena.label(step).clone();
        let mut node = None;
        if let Some(Outcome { ending, total }) =
            step.to.outcome().map(|outcome| &self.arena.outcomes[outcome])
        {
            worker.machine.clear_to(start);
            let mut key = Vec::new();
            if change.keeps && goal != Goal::Exist {
                (key, change.by) = (ending.clone(), total.clone());
            } else {
                let result = worker.value_of(ending, total)?;
                change = worker.ending(goal, result, &mut key)?;
            }
            node = Some(Node::of_ending(graph.endings.place(&key).0));
        }
        graph.labels.push((Some(Weight::ratio(share, whole)), change));
        Ok((graph.labels.len() as u32 - 1, node))
    }

    /// The choices of a shortest game with each of these canonical results.
    pub fn ways_to(
        &self,
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        mut missing: HashSet<Vec<u8>>,
    ) -> Result<Vec<Vec<u64>>, Halt> {
        let (graph, mut ways) = (self.graph(worker, start, Goal::Results)?, Vec::new());
        // Each state with each total that it is met with, and the step that first led there.
        let mut met = vec![(Node::of_state(0), self.start().by.clone(), 0, 0)];
        let (mut seen, mut next) = (BTreeSet::new(), 0);
        while let Some((node, total, ..)) = met.get(next).cloned()
            && !missing.is_empty()
            && met.len() < MOST_MET_FOR_WITNESSES.min(worker.memory >> 10)
        {
            for edge in node.state().map_or(&[][..], |state| graph.edges_of(state)) {
                let total = graph.change(edge).apply(&total);
                met.extend(seen.insert((edge.to, total.clone())).then_some((
                    edge.to,
                    total,
                    next,
                    edge.choice,
                )));
            }
            if let Some(ending) = node.ending() {
                worker.machine.restore(start);
                let result = worker.value_of(graph.endings.key(ending), &total)?;
                if missing.remove(&worker.canonical(result, Vec::new())?) {
                    let places = std::iter::successors(Some(next), |&place| Some(met[place].2));
                    let back = places.take_while(|&place| place > 0).map(|place| met[place].3);
                    let mut choices: Vec<u64> = back.chain(graph.manner.as_choice()).collect();
                    choices.reverse();
                    ways.push(choices);
                }
            }
            next += 1;
        }
        Ok(ways)
    }

    /// Unlike a puzzle of chance, it counts the play that never ends.
    pub fn mean(&self, worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Odds<Option<Rational>>, Halt> {
        let (arena, mut signs) = (&self.arena, Vec::new());
        let graph = match &self.play {
            // The players' values are known, so only the chance before the first decision is left.
            Play::Open(values) => {
                let cut = |state: usize| {
                    let here = arena.is_in_play[state].then(|| Target::of_state(state))?;
                    signs.extend(values.may_not_end(here).then(|| values.of(0, here).infinity()));
                    let by =
                        Value::finite(values.of(0, here)).map_or(Amount::ZERO, |it| it.to_rational().into());
                    Some(Change { keeps: arena.carries[state], by })
                };
                self.unfold(worker, start, Goal::Numbers, cut)?.0
            }
            Play::Hidden(_) => self.graph(worker, start, Goal::Numbers)?,
        };
        let mut all = Moment::default();
        let endings = graph.measure::<Moment>(worker, &arena.start)?;
        endings.table.values().iter().for_each(|moment| all.add_along(moment, None, &Change::NONE));
        let (value, survival) =
            all.totals().pop().map(|(mean, it)| (mean.to_rational(), it.to_rational())).unzip();
        let endless = match [Ordering::Less, Ordering::Greater].map(|sign| signs.contains(&sign)) {
            [true, true] => return Err(rules::opposite_infinities(&arena.sides)),
            [true, _] => Some(Endless::Falls),
            [_, true] => Some(Endless::Rises),
            _ => signs.first().map(|_| Endless::IsWorthNothing),
        };
        let is_bounded = endless.is_none_or(|endless| endless == Endless::IsWorthNothing);
        Ok(Odds { answer: value.filter(|_| is_bounded), survival, endless })
    }
}
