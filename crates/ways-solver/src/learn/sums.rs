//! A sum as a chain of partial sums, each with rungs of its own. Sums that start alike share them.

use batsat::Lit;
use hashbrown::HashMap;
use ways_math::trial::Threshold;
use ways_network::Id;

use super::encoding::Encoder;
use crate::store::Step;

/// The most clauses, about, that one comparison may take.
const MOST_CLAUSES: Threshold<u64> = Threshold { usual: 1 << 18, on_trial: 100 };

/// An earlier partial sum, if there is one, and a term more.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Partial {
    before: Option<usize>,
    factor: i64,
    id: Id,
}

#[derive(Default)]
pub struct Partials {
    /// Each with its least and its greatest value.
    all: Vec<(Partial, i64, i64)>,
    numbers: HashMap<Partial, usize>,
    rungs: HashMap<(usize, i64), Lit>,
}

impl Encoder {
    fn term_at_least(&mut self, (factor, id): (i64, Id), least: i64) -> Step<Lit> {
        match factor > 0 {
            true => self.at_least(id, (least + factor - 1).div_euclid(factor)),
            false => self.at_least(id, (-least).div_euclid(-factor) + 1).map(|is_above| !is_above),
        }
    }

    /// `None` if it would take too many clauses.
    pub fn sum_at_least(&mut self, terms: &[(i64, Id)], least: i64) -> Step<Option<Lit>> {
        if let [term] = *terms {
            return self.term_at_least(term, least).map(Some);
        }
        let (mut terms, mut chain, mut sizes) = (terms.to_vec(), Vec::new(), Vec::new());
        terms.sort_by_key(|term| term.0.abs());
        for (factor, id) in terms {
            let Some(values) = self.values(id)? else { return Ok(None) };
            let (before, ends) =
                (chain.last().copied(), [values[0], values[values.len() - 1]].map(|it| factor * it));
            let (low, high) =
                before.map_or((0, 0), |it: usize| (self.partials.all[it].1, self.partials.all[it].2));
            let (partial, all) = (Partial { before, factor, id }, &mut self.partials.all);
            chain.push(*self.partials.numbers.entry(partial).or_insert_with(|| {
                all.push((partial, low + ends[0].min(ends[1]), high + ends[0].max(ends[1])));
                all.len() - 1
            }));
            sizes.push(values.len() as u64);
        }
        let Some(&(_, low, high)) = chain.last().map(|&whole| &self.partials.all[whole]) else {
            return Ok(None);
        };
        let (mut paths, mut clauses, slack) =
            (1_u64, 0_u64, least.abs_diff(low).min(least.abs_diff(high)) + 1);
        for (&partial, size) in chain.iter().zip(sizes).rev() {
            let (_, own_low, own_high) = self.partials.all[partial];
            let (own, rest) = (own_high.abs_diff(own_low), high.abs_diff(low) - own_high.abs_diff(own_low));
            clauses = clauses.saturating_add(paths.min(own.min(rest) + 1).min(slack).saturating_mul(size));
            paths = paths.saturating_mul(size);
        }
        self.clauses.size += chain.len() as u64;
        (clauses <= MOST_CLAUSES.get())
            .then(|| self.partial_at_least(chain[chain.len() - 1], least))
            .transpose()
    }

    fn partial_at_least(&mut self, number: usize, least: i64) -> Step<Lit> {
        let (Partial { before, factor, id }, low, high) = self.partials.all[number];
        if least <= low || least > high {
            return Ok(self.clauses.constant(least <= low));
        } else if let Some(&known) = self.partials.rungs.get(&(number, least)) {
            return Ok(known);
        }
        let Some(before) = before else { return self.term_at_least((factor, id), least) };
        let mut amounts =
            Vec::from_iter(self.values(id)?.iter().flat_map(|it| it.iter()).map(|it| factor * it));
        amounts.sort_unstable();
        // If the term has reached the first of a step, the second decides.
        let mut steps = Vec::<(Lit, Lit)>::new();
        for amount in amounts {
            let is_reached = self.term_at_least((factor, id), amount)?;
            match self.clauses.known(is_reached) {
                Some(false) => break,
                Some(true) => steps.clear(),
                None => {}
            }
            steps.push((is_reached, self.clauses.constant(false)));
            let last = steps.len() - 1;
            steps[last].1 = self.nested(|this| this.partial_at_least(before, least - amount))?;
            steps.dedup_by_key(|step| step.1);
        }
        let rung = self.monotone(&steps);
        self.partials.rungs.insert((number, least), rung);
        Ok(rung)
    }

    /// Whether both of some step hold. The firsts get stronger from one that always holds, and the seconds weaker.
    fn monotone(&mut self, steps: &[(Lit, Lit)]) -> Lit {
        let clauses = &mut self.clauses;
        match *steps {
            [] => return !clauses.always,
            [(_, only)] => return only,
            [(_, without), (test, with)] if clauses.known(without) == Some(false) => {
                return clauses.all(vec![test, with]);
            }
            [(_, without), (test, with)] if clauses.known(with) == Some(true) => {
                return clauses.any([test, without]);
            }
            _ => {}
        }
        let gate = clauses.fresh();
        for (place, &(is_reached, is_enough)) in steps.iter().enumerate() {
            clauses.add(&[!is_reached, !is_enough, gate]);
            clauses.add(&[steps.get(place + 1).map_or(!clauses.always, |next| next.0), is_enough, !gate]);
        }
        gate
    }

    pub fn sum_equals(&mut self, terms: &[(i64, Id)], sum: i64) -> Step<Option<Lit>> {
        match *terms {
            [(factor, _)] if sum % factor != 0 => return Ok(Some(!self.clauses.always)),
            [(factor, id)] => return self.equals(id, sum / factor).map(Some),
            [a, b] if let Some(lit) = self.pair_equals([a, b], sum)? => return Ok(Some(lit)),
            _ => {}
        }
        let sides = self.sum_at_least(terms, sum)?.zip(self.sum_at_least(terms, sum + 1)?);
        Ok(sides.map(|(reaches, passes)| self.clauses.all(vec![reaches, !passes])))
    }

    /// Value by value, so that a gap in one term's values makes one in the other's.
    fn pair_equals(&mut self, mut terms: [(i64, Id); 2], sum: i64) -> Step<Option<Lit>> {
        let values = [self.values(terms[0].1)?, self.values(terms[1].1)?];
        let Some((fewer, values)) =
            values.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?))).min_by_key(|it| it.1.len())
        else {
            return Ok(None);
        };
        terms.swap(0, fewer);
        let ([(factor, id), other], mut cases) = (terms, Vec::new());
        for &value in values.iter() {
            let is_this = self.equals(id, value)?;
            if self.clauses.known(is_this) != Some(false) {
                cases.extend(self.sum_equals(&[other], sum - factor * value)?.map(|fits| (is_this, fits)));
            }
        }
        let gate = self.clauses.select(cases.clone());
        cases.into_iter().for_each(|(is_this, fits)| self.clauses.add(&[!gate, !fits, is_this]));
        Ok(Some(gate))
    }
}
