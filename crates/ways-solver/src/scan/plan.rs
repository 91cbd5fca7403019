//! What a scan does at each pick, and where in a cut each wire is kept until its last reader has come.

use hashbrown::HashMap;
use ways_math::Integer;
use ways_network::{Bounds, Id, Relation};

use super::Task;
use super::circuit::Circuit;
use super::gates::{Gate, Wire, only};
use super::ground::Ground;
use super::idle::Idle;
use super::needs::{ANYTHING, Need, needs};
use super::orders::Route;
use super::regions::Regions;

const MOST_WORDS: usize = 64;

/// Where a cut keeps a wire.
#[derive(Clone, Copy)]
pub struct Field {
    pub wire: Wire,
    word: usize,
    shift: u32,
    /// Before the shift.
    mask: u64,
    least: i64,
}

impl Field {
    #[inline]
    pub fn read(&self, cut: &[u64]) -> i64 {
        self.least + (cut[self.word] >> self.shift & self.mask) as i64
    }

    /// Its bits must be clear.
    #[inline]
    pub fn write(&self, cut: &mut [u64], value: i64) {
        cut[self.word] |= ((value - self.least) as u64) << self.shift;
    }

    fn clear(&self, cut: &mut [u64]) {
        cut[self.word] &= !(self.mask << self.shift);
    }

    /// Takes the first bits that are not used.
    fn allot(used: &mut Vec<u64>, wire: Wire, kept: Bounds) -> Field {
        let bits = (kept.size() - 1).ilog2() + 1;
        let mask = u64::MAX >> (64 - bits);
        let room = |(word, &used): (usize, &u64)| {
            let mut shifts = (0..=64 - bits).take_while(|_| used.count_zeros() >= bits);
            shifts.find(|shift| used >> shift & mask == 0).map(|shift| (word, shift))
        };
        let (word, shift) = used.iter().enumerate().find_map(room).unwrap_or((used.len(), 0));
        used.resize(used.len().max(word + 1), 0);
        used[word] |= mask << shift;
        Field { wire, word, shift, mask, least: kept.least }
    }
}

pub struct Operation {
    pub wire: Wire,
    pub gate: Gate,
    pub need: Need,
}

#[derive(Default)]
pub struct Stage {
    pub pick: Option<(Id, Wire)>,
    /// If the pick is a rank: how many there are to choose from.
    pub ranks: Option<i64>,
    /// What follows from the pick alone, and the wires among those that anything else reads.
    pub local: Vec<Operation>,
    pub exports: Vec<Wire>,
    pub reads: Vec<Field>,
    /// The ranks that go up by one if the pick is not above them.
    pub bumped: Vec<Field>,
    pub operations: Vec<Operation>,
    /// The number of values of each limited pick, with its place among those.
    pub limits: Vec<(Wire, usize)>,
    pub gains: Vec<(Integer, Wire)>,
    /// The bits of a cut that stay as they are.
    pub kept: Vec<u64>,
    pub writes: Vec<Field>,
}

#[derive(Default)]
pub struct Plan {
    /// There are none if there is plainly no solution.
    pub stages: Vec<Stage>,
    pub words: usize,
    /// A value for each wire, which is right for those that are never worked out.
    pub values: Vec<i64>,
    /// Each held wire, and its field in the last cuts unless it has only one value.
    pub held: Vec<(Wire, Option<Field>)>,
}

impl Plan {
    /// `None` if a cut would be too long.
    pub fn new(ground: &Ground, task: &Task, idle: &Idle, route: &Route) -> Option<Plan> {
        let (mut circuit, ranked) = (Circuit::new(ground), idle.ranked());
        for pick in &route.picks {
            circuit.add_pick(*pick, ranked.binary_search(pick).ok().map(|_| ranked.len()));
        }
        let mut regions =
            if ground.has_graph { Regions::find(&ground.network, task, idle)? } else { Regions::default() };
        for &id in &idle.cone {
            if !regions.skipped.contains(&id) {
                match regions.wire(&mut circuit, id)? {
                    Some(wire) => circuit.name(id, wire),
                    None => circuit.add_node(id)?,
                }
            }
        }
        let mut truths = circuit.wires(&idle.clues);
        for shuffle in idle.shuffles.iter().filter(|shuffle| !shuffle.goes_by_rank) {
            truths.push(circuit.all_different(&shuffle.read)?);
        }
        truths
            .extend(route.equations.iter().map(|(terms, sum)| circuit.compare(terms, Relation::Equal, *sum)));
        let mut demands: Vec<_> = truths.into_iter().map(|truth| (truth, only(1))).collect();
        demands.append(&mut circuit.implied);

        let mut stages: Vec<_> = (0..=route.picks.len()).map(|_| Stage::default()).collect();
        let held = circuit.wires(&task.held);
        let mut exact = held.clone();
        for (place, limited) in idle.limited.iter().enumerate() {
            let room = circuit.linear(&limited.terms, limited.constant);
            let all = circuit.constant(ground.count_of(limited.pick) as i64);
            let count = circuit.add(Gate::Least([room, all].into()));
            demands.push((count, Bounds { least: 1, ..ANYTHING }));
            stages[circuit.timings[count].stage].limits.push((count, place));
            exact.push(count);
        }
        for (factor, id) in &task.gains {
            let wire = circuit.wire(*id);
            stages[circuit.timings[wire].stage].gains.push((factor.clone(), wire));
            exact.push(wire);
        }
        match needs(&circuit, &demands, &exact) {
            Some(needs) => Plan::lay_out(circuit, &needs, stages, &held),
            None => Some(Plan { words: 1, ..Plan::default() }),
        }
    }

    fn lay_out(circuit: Circuit, needs: &[Need], mut stages: Vec<Stage>, held: &[Wire]) -> Option<Plan> {
        let Circuit { gates, timings, picks, .. } = circuit;
        let mut last_read = vec![0; gates.len()];
        let mut ranks = 0;
        for (stage, wire) in stages[1..].iter_mut().zip(picks) {
            ranks += i64::from(timings[wire].is_rank);
            stage.ranks = timings[wire].is_rank.then_some(ranks);
            stage.pick = if let Gate::Pick(id) = gates[wire] { Some((id, wire)) } else { None };
        }
        for (wire, gate) in gates.into_iter().enumerate().filter(|&(wire, _)| needs[wire].is_worked_out) {
            let (number, stage) = (timings[wire].stage, &mut stages[timings[wire].stage]);
            gate.inputs().into_iter().for_each(|input| last_read[input] = last_read[input].max(number));
            let list = if timings[wire].is_local { &mut stage.local } else { &mut stage.operations };
            list.push(Operation { wire, gate, need: needs[wire] });
        }
        held.iter().for_each(|&wire| last_read[wire] = usize::MAX);

        let (mut used, mut fields, mut live_ranks) =
            (vec![0], HashMap::<Wire, Field>::new(), Vec::<Field>::new());
        for (number, stage) in stages.iter_mut().enumerate() {
            let is_kept = |wire: &Wire| needs[*wire].is_read() && last_read[*wire] > number;
            let born = stage.local.iter().chain(&stage.operations).map(|operation| operation.wire);
            let born: Vec<Wire> = born.filter(is_kept).collect();
            let mut read: Vec<Wire> = stage.operations.iter().flat_map(|it| it.gate.inputs()).collect();
            read.extend(stage.limits.iter().map(|it| it.0).chain(stage.gains.iter().map(|it| it.1)));
            read.extend(stage.pick.filter(|_| stage.ranks.is_some()).map(|pick| pick.1));
            read.extend(&born);
            read.sort_unstable();
            read.dedup();
            read.retain(|&wire| needs[wire].is_read());
            let is_export = |wire: &&Wire| timings[**wire].stage == number && timings[**wire].is_local;
            stage.exports = read.iter().filter(is_export).copied().collect();
            stage.reads = read.iter().filter_map(|wire| fields.get(wire).copied()).collect();
            stage.bumped = live_ranks.iter().filter(|_| stage.ranks.is_some()).copied().collect();

            stage.reads.iter().filter(|field| !is_kept(&field.wire)).for_each(|field| field.clear(&mut used));
            live_ranks.retain(|field| is_kept(&field.wire));
            stage.kept = used.clone();
            stage.writes = stage.bumped.iter().filter(|field| is_kept(&field.wire)).copied().collect();
            stage.writes.iter().for_each(|field| field.clear(&mut stage.kept));
            for wire in born {
                let field = Field::allot(&mut used, wire, needs[wire].kept);
                fields.insert(wire, field);
                live_ranks.extend(timings[wire].is_rank.then_some(field));
                stage.writes.push(field);
                (used.len() <= MOST_WORDS).then_some(())?;
            }
        }
        stages.iter_mut().for_each(|stage| stage.kept.resize(used.len(), 0));
        Some(Plan {
            stages,
            words: used.len(),
            values: needs.iter().map(|need| need.kept.least).collect(),
            held: held.iter().map(|wire| (*wire, fields.get(wire).copied())).collect(),
        })
    }
}
