//! A sum over all pairs of a row, such as its inversions, as a sum over its items.
//!
//! Each item meets all earlier ones, so a cut would hold them all. But it is enough to hold how many there are of each
//! kind. In a shuffle that goes by rank not even that is needed, since the rank says how many are less.

use std::collections::BTreeMap;

use ways_math::trial::{self, Threshold};

use super::circuit::Circuit;
use super::gates::{Gate, Wire};

/// An item must meet so many earlier ones somewhere. Fewer are a window, which is best held as it is.
const FEWEST_MET: Threshold<usize> = Threshold { usual: 8, on_trial: 2 };
const MOST_VALUES: u64 = 32;
const MOST_STEPS: usize = 6;
const GREATEST_TERM: i64 = 1 << 20;

/// A term that follows from two picks: its factor, its wire, and the stage of the earlier pick.
type Pair = (i64, Wire, usize);

impl Circuit<'_> {
    /// Terms with the same sum.
    pub(super) fn without_pairs(&mut self, terms: Vec<(i64, Wire)>) -> Vec<(i64, Wire)> {
        if terms.len() < FEWEST_MET.get().pow(2) / 2 {
            return terms;
        }
        let (mut by_later, mut others) = (BTreeMap::<usize, Vec<Pair>>::new(), Vec::new());
        for &(factor, wire) in &terms {
            let mut stages = Vec::new();
            match self.stages_behind(wire, MOST_STEPS, &mut stages).map(|()| &stages[..]) {
                Some(&[a, b]) => by_later.entry(a.max(b)).or_default().push((factor, wire, a.min(b))),
                _ => others.push((factor, wire)),
            }
        }
        if by_later.values().all(|pairs| pairs.len() < FEWEST_MET.get()) {
            return terms;
        }
        for (later, pairs) in by_later {
            let is_rank = self.timings[self.picks[later - 1]].is_rank;
            let fewer = if is_rank { self.by_rank(later, &pairs) } else { self.by_kinds(later, &pairs) };
            fewer.iter().for_each(|_| trial::reach("a sum over pairs"));
            others.extend(
                fewer.unwrap_or_else(|| pairs.iter().map(|&(factor, wire, _)| (factor, wire)).collect()),
            );
        }
        others
    }

    /// Gathers the stages of the picks that a wire follows from, if they are no more than two and a few steps away.
    fn stages_behind(&self, wire: Wire, steps: usize, stages: &mut Vec<usize>) -> Option<()> {
        match &self.gates[wire] {
            _ if self.bounds[wire].size() == 1 => {}
            Gate::Pick(_) if stages.contains(&self.timings[wire].stage) => {}
            Gate::Pick(_) => stages.push(self.timings[wire].stage),
            Gate::Check(..) => return None,
            gate => {
                let inputs = Some(gate.inputs()).filter(|inputs| steps > 0 && inputs.len() <= 3)?;
                inputs.into_iter().try_for_each(|input| self.stages_behind(input, steps - 1, stages))?;
            }
        }
        (stages.len() <= 2).then_some(())
    }

    /// The value of a term, with the one value for the earlier pick and the other for the later.
    fn term_with(&self, (factor, wire, stage): Pair, earlier: i64, later: i64) -> Option<i64> {
        let option = |own: usize| if own == stage { earlier } else { later };
        self.value_with(wire, &option, MOST_STEPS)?
            .checked_mul(factor)
            .filter(|term| term.abs() <= GREATEST_TERM)
    }

    /// If the item is compared in one way with each that has been dealt.
    fn by_rank(&mut self, later: usize, pairs: &[Pair]) -> Option<Vec<(i64, Wire)>> {
        let mut sums = BTreeMap::<usize, (i64, i64)>::new();
        for &pair in pairs {
            self.timings[self.picks[pair.2 - 1]].is_rank.then_some(())?;
            let sum = sums.entry(pair.2).or_default();
            *sum = (sum.0 + self.term_with(pair, 0, 1)?, sum.1 + self.term_with(pair, 1, 0)?);
        }
        let dealt = self.picks[..later - 1].iter().filter(|&&pick| self.timings[pick].is_rank).count();
        let &(if_less, if_greater) = sums.values().next()?;
        (sums.len() == dealt && sums.values().all(|&sum| sum == (if_less, if_greater))).then_some(())?;
        let (rank, constant) = (self.picks[later - 1], if_greater * dealt as i64);
        let sum = if if_less == if_greater {
            Gate::Constant(constant)
        } else {
            Gate::Sum([(if_less - if_greater, rank)].into(), constant)
        };
        Some(vec![(1, self.add(sum))])
    }

    /// For each way in which a term can depend on the later pick: that, times the number of terms that now do so.
    fn by_kinds(&mut self, later: usize, pairs: &[Pair]) -> Option<Vec<(i64, Wire)>> {
        let own = self.picks[later - 1];
        let options = Some(self.bounds[own]).filter(|bounds| bounds.size() <= MOST_VALUES)?;
        let mut kinds = BTreeMap::<Vec<i64>, Vec<(Wire, i64)>>::new();
        for &pair in pairs {
            let pick = self.picks[pair.2 - 1];
            let values = Some(self.bounds[pick])
                .filter(|it| it.size() <= MOST_VALUES && !self.timings[pick].is_rank)?;
            for value in values.least..=values.greatest {
                let row =
                    (options.least..=options.greatest).map(|option| self.term_with(pair, value, option));
                kinds.entry(row.collect::<Option<_>>()?).or_default().push((pick, value));
            }
        }
        kinds.retain(|row, _| row.iter().any(|&term| term != 0));
        (kinds.len() as u64 <= MOST_VALUES).then_some(())?;
        let position = self.add(Gate::Sum([(1, own)].into(), -options.least));
        let term = |(row, cases): (Vec<i64>, Vec<(Wire, i64)>)| {
            let cases = cases
                .into_iter()
                .map(|(pick, value)| (1, self.add(Gate::Within(pick, value, value))))
                .collect();
            let (count, row) =
                (self.sum(cases, 0), row.into_iter().map(|term| self.constant(term)).collect());
            let each = self.add(Gate::Element(position, row));
            (1, self.add(Gate::Times(count, each)))
        };
        Some(kinds.into_iter().map(term).collect())
    }
}
