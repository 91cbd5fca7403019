//! One step of a scan: from a cut and a value of the next pick to the next cut.

use hashbrown::HashMap;
use ways_math::{Integer, Natural};
use ways_network::Oracle;

use super::gates::Gate;
use super::ground::Ground;
use super::measures::Edge;
use super::plan::{Operation, Stage};
use crate::store::{Interrupt, Step};

/// The values of a pick that nothing after them can tell apart.
pub struct Lot {
    pub values: Vec<i64>,
    exports: Box<[i64]>,
}

/// The value of each wire, while a step is made.
pub struct Stepper<'s> {
    pub ground: &'s Ground,
    pub values: &'s mut [i64],
    pub oracle: &'s mut dyn Oracle,
    pub ticks: u64,
}

impl Stepper<'_> {
    /// Says whether every test holds.
    #[inline]
    fn carry_out(&mut self, operations: &[Operation]) -> Step<bool> {
        for Operation { wire, gate, need } in operations {
            self.ticks += 2;
            let value = match (gate.evaluate(&self.ground.network, |wire| self.values[wire]), gate) {
                (Some(value), _) => value,
                (None, Gate::Check(number, wires)) => {
                    // The other methods may never have to ask about these values, so only the scan gives up.
                    let checked = Gate::check(*number, wires, self.values, self.oracle);
                    let (value, ticks) = checked.ok_or(Interrupt::OutOfMemory)?;
                    self.ticks += ticks;
                    value
                }
                (None, _) => self.values[*wire],
            };
            if value < need.allowed.least || value > need.allowed.greatest {
                return Ok(false);
            }
            self.values[*wire] = value.max(need.kept.least).min(need.kept.greatest);
        }
        Ok(true)
    }

    pub fn lots(&mut self, stage: &Stage) -> Step<Vec<Lot>> {
        let options: Vec<i64> = match (stage.pick, stage.ranks) {
            (_, Some(ranks)) => (0..ranks).collect(),
            (Some((pick, _)), None) => self.ground.values_left(pick).collect(),
            (None, None) => vec![0],
        };
        let (mut lots, mut places) = (Vec::<Lot>::new(), HashMap::<Box<[i64]>, usize>::new());
        let own = stage.local.first().filter(|first| matches!(first.gate, Gate::Pick(_)));
        for option in options {
            own.into_iter().for_each(|own| self.values[own.wire] = option);
            self.ticks += 30;
            if self.carry_out(&stage.local)? {
                let exports = stage.exports.iter().map(|&wire| self.values[wire]).collect();
                let place = *places.entry(exports).or_insert_with_key(|exports| {
                    lots.push(Lot { values: Vec::new(), exports: exports.clone() });
                    lots.len() - 1
                });
                lots[place].values.push(option);
            }
        }
        // If only one value is kept, no cut holds it, and later stages find it here.
        own.into_iter().for_each(|own| self.values[own.wire] = own.need.kept.least);
        Ok(lots)
    }

    /// Call this before following any edge from the cut.
    #[inline]
    pub fn enter(&mut self, stage: &Stage, cut: &[u64]) {
        stage.reads.iter().for_each(|field| self.values[field.wire] = field.read(cut));
        self.ticks += 2 + stage.reads.len() as u64;
    }

    /// Writes the next cut and the edge to it, and says whether there is one.
    #[inline]
    pub fn follow(
        &mut self,
        stage: &Stage,
        cut: &[u64],
        lot: &Lot,
        next: &mut [u64],
        edge: &mut Edge,
    ) -> Step<bool> {
        stage.exports.iter().zip(&lot.exports).for_each(|(&wire, &value)| self.values[wire] = value);
        for field in &stage.bumped {
            let (old, new) = (field.read(cut), stage.pick.map_or(0, |pick| self.values[pick.1]));
            self.values[field.wire] = old + i64::from(old >= new);
        }
        self.ticks += 1 + stage.exports.len() as u64 / 2;
        if !self.carry_out(&stage.operations)? {
            return Ok(false);
        }
        next.iter_mut().zip(cut.iter().zip(&stage.kept)).for_each(|(next, (old, kept))| *next = old & kept);
        stage.writes.iter().for_each(|field| field.write(next, self.values[field.wire]));
        edge.times = Natural::from(lot.values.len());
        stage.limits.iter().for_each(|limit| edge.times *= self.values[limit.0] as u64);
        if !stage.gains.is_empty() {
            edge.gain = stage.gains.iter().map(|(factor, wire)| factor * self.values[*wire]).sum::<Integer>();
        }
        self.ticks += (stage.writes.len() + 5 * stage.gains.len()) as u64;
        Ok(true)
    }
}
