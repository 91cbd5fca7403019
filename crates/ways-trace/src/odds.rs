//! `chance` as unknowns: a pick as for `choose`, and a weight beside it.
//!
//! A way's probability is the product of its weights, over one denominator that all ways share. With
//! `chance("ab", [1, 2])` the weight is 1 or 2, and the denominator gains a 3. A run that does not get to that pick
//! has the weight 3 there. If the total is 2 in some runs and 3 in others, the denominator gains a 6, and the runs
//! get another weight of 3 or 2.

use std::collections::BTreeSet;

use ways_math::exact::{gcd, small_gcd};
use ways_math::{Integer, Natural, Rational};
use ways_network::{Id, Node};
use ways_runtime::iterate::{self, Options};
use ways_runtime::ops::{self, CompareOp};
use ways_runtime::{Kind, Value};

use super::choices::Decoding;
use super::ragged::Entry;
use super::terms::Term;
use super::{TraceError, Traced, Tracer};

/// A common denominator is kept as factors of this size, of which one pick may have so many.
const LARGEST_FACTOR: u64 = 1 << 48;
const MOST_FACTORS: usize = 8;
const MOST_TOTALS: u64 = 1 << 12;
/// How many nodes are looked through for the one that decides a total.
const MOST_STEPS_BACK: usize = 64;

const UNCLEAR: TraceError = TraceError::Hopeless("unknowns decide the odds here in too many ways");

/// A solution's probability is `above / below`, times the value of each weight.
pub struct Odds {
    /// Each is positive in every solution.
    pub weights: Vec<Id>,
    pub above: Natural,
    pub below: Natural,
}

type Picked = Option<(Value, Decoding)>;

impl Tracer<'_, '_, '_> {
    /// The option that is drawn. `None` if there is none in any of the current runs.
    pub(super) fn chance(&mut self, options: Value, weights: Value) -> Traced<Option<Value>> {
        if self.request.only_counts {
            return Err(TraceError::Hopeless("it uses `chance`, and the question is `count`"));
        }
        iterate::check_not_lazy(&[options, weights])?;
        self.count_pick()?;
        self.odds();
        self.mind_options(options)?;
        let has_required = self.has_required;
        let has_known_odds = match weights.some() {
            Some(weights) => self.is_known(weights),
            None => !options.is(Kind::Dict) || self.is_known(options),
        };
        let picked = match self.term(options) {
            Some(&Term::Range(start, stop, 1)) if weights.some().is_none() => {
                let total = self.sum([(Integer::ONE, stop), (Integer::NEG_ONE, start)]);
                self.divide_by(total)?;
                self.pick_in_range(options, [start, stop], 1)?
            }
            _ if has_known_odds && self.has_known_shape(options) => {
                self.draw_by_known_odds(options, weights)?
            }
            _ => self.draw_by_unknown_odds(options, weights)?,
        };
        // That an option must be there is no clue: it drops no run.
        self.has_required = has_required;
        self.note_pick(picked)
    }

    fn odds(&mut self) -> &mut Odds {
        self.odds.get_or_insert_with(|| Odds {
            weights: Vec::new(),
            above: Natural::ONE,
            below: Natural::ONE,
        })
    }

    /// Many draws before any clue earn the search a larger share of the race. Those of a loop that may be over
    /// by then do not count, nor those whose odds follow from earlier ones: they are what the walk is for.
    fn count_draws(&mut self, options: Option<u64>) {
        if !self.has_required && !self.cost.has_unsure_picks() {
            self.runs_before_first_clue *= options.map_or(f64::INFINITY, |options| options as f64);
        }
    }

    /// The current runs get the one weight, and all others the other.
    fn weigh(&mut self, weight: Value, elsewhere: &Natural) -> Traced<()> {
        let elsewhere = self.machine.heap.integer(elsewhere.as_ibig());
        let weight = self.here().and_then(|here| self.select(here, weight, elsewhere))?;
        let id = self.node(weight).map_err(|_| UNCLEAR)?;
        match self.network.fixed(id) {
            Some(weight) => self.odds().above *= weight.unsigned_abs(),
            None => self.odds().weights.push(id),
        }
        Ok(())
    }

    fn draw_by_known_odds(&mut self, options: Value, weights: Value) -> Traced<Picked> {
        self.claim(options)?;
        self.claim(weights)?;
        let (options, odds) = Options::with_odds(&mut self.machine.heap, options, weights)?;
        self.count_draws(options.total());
        let picked = self.pick_option(options)?;
        let common = odds.shares.iter().fold(odds.whole.clone(), |all, it| gcd(all.as_ibig(), it.as_ibig()));
        let (share, whole) = match &picked {
            _ if odds.shares.is_empty() => (Value::ONE, odds.whole),
            Some((_, Decoding::Item(slot))) => {
                let share = |at: Option<usize>| {
                    at.map_or(Value::ONE, |at| {
                        self.machine.heap.integer((&odds.shares[at] / &common).as_ibig())
                    })
                };
                let shares = slot.position_for_each(self.network.bounds(slot.id)).map(share).collect();
                (self.select_by(slot.id, shares)?, odds.whole / common)
            }
            _ => return Err(UNCLEAR),
        };
        self.weigh(share, &whole)?;
        self.odds().below *= whole;
        Ok(picked)
    }

    fn draw_by_unknown_odds(&mut self, options: Value, weights: Value) -> Traced<Picked> {
        let (mut entries, mut shares) = (self.weighed_entries(options, weights)?, Vec::new());
        self.make_whole(&mut entries)?;
        for entry in &mut entries {
            let is_negative = self.compare(CompareOp::Less, entry.value, Value::ZERO)?;
            self.all([entry.present, is_negative]).and_then(|fails| self.fails_if(fails))?;
            shares.push((Integer::ONE, self.select(entry.present, entry.value, Value::ZERO)?));
            let is_positive = self.compare(CompareOp::Greater, entry.value, Value::ZERO)?;
            entry.present = self.all([entry.present, is_positive])?;
        }
        let total = self.sum(shares);
        self.divide_by(total)?;
        let picked = self.pick_entry(&entries)?;
        if let Some((_, Decoding::Present(id, _))) = picked {
            let share = self.select_by(id, entries.iter().map(|entry| entry.value).collect())?;
            self.weigh(share, &Natural::ONE)?;
        }
        Ok(picked)
    }

    /// The options, each with its weight as its value.
    fn weighed_entries(&mut self, options: Value, weights: Value) -> Traced<Vec<Entry>> {
        let (options, weights) = match weights.some() {
            None if self.has_case(options, &|case| case.is(Kind::Dict)) => self.keys_and_values(options)?,
            None => (options, Value::NONE),
            Some(weights) => (self.listed(options)?, self.listed(weights)?),
        };
        let mut entries = self.items_of(options)?.ok_or(UNCLEAR)?;
        if weights == Value::NONE {
            entries.iter_mut().for_each(|entry| entry.value = Value::ONE);
            return Ok(entries);
        }
        let weights = self.items_of(weights)?.ok_or(UNCLEAR)?;
        if !entries.iter().map(|it| it.present).eq(weights.iter().map(|it| it.present)) {
            return Err(UNCLEAR);
        }
        entries.iter_mut().zip(weights).for_each(|(entry, weight)| entry.value = weight.item);
        Ok(entries)
    }

    /// Of a dict, or of one of several.
    fn keys_and_values(&mut self, dict: Value) -> Traced<(Value, Value)> {
        if let Some(among) = self.among(dict).cloned() {
            let cases = among.values.iter().map(|&case| self.keys_and_values(case));
            let (keys, values) = cases.collect::<Traced<(Vec<_>, Vec<_>)>>()?;
            return Ok((self.select_by(among.index, keys)?, self.select_by(among.index, values)?));
        } else if !dict.is(Kind::Dict) {
            return Err(UNCLEAR);
        }
        let (keys, mut values) = (self.items_of(dict)?.ok_or(UNCLEAR)?, Vec::new());
        for key in &keys {
            values.push(Entry::new(key.present, self.look_up(dict, key.item)?.1.ok_or(UNCLEAR)?));
        }
        Ok((self.container(Kind::Tuple, keys)?, self.container(Kind::Tuple, values)?))
    }

    /// Multiplies the weights by a common denominator, so that each is an integer.
    fn make_whole(&mut self, entries: &mut [Entry]) -> Traced<()> {
        let (mut unit, mut fractions) = (Natural::ONE, Vec::new());
        for entry in entries.iter_mut() {
            entry.value = self.as_integer(entry.value)?;
            let cases = match self.among(entry.value) {
                _ if self.is_integer(entry.value) => &[],
                Some(among) if among.is_plain => &among.values[..],
                None if self.is_known(entry.value) => std::slice::from_ref(&entry.value),
                _ => return Err(UNCLEAR),
            };
            let exact = cases.iter().map(|&case| ops::exact_number(&self.machine.heap, case));
            let exact: Vec<Rational> = exact.collect::<Result<_, _>>().map_err(|_| UNCLEAR)?;
            for below in exact.iter().map(Rational::denominator) {
                unit *= below / gcd(unit.as_ibig(), below.as_ibig());
            }
            fractions.push(exact);
        }
        for (entry, exact) in entries.iter_mut().zip(fractions) {
            let whole =
                |it: &Rational| self.machine.heap.integer(&(it.numerator() * (&unit / it.denominator())));
            let wholes: Vec<_> = exact.iter().map(whole).collect();
            entry.value = match (self.among(entry.value), &wholes[..]) {
                (_, []) => self.sum([(unit.clone().into(), entry.value)]),
                (Some(among), _) => self.select_by(among.index, wholes)?,
                (None, _) => wholes[0],
            };
        }
        Ok(())
    }

    /// Divides the probability of the current runs by an integer. It is an error unless that is positive.
    fn divide_by(&mut self, total: Value) -> Traced<()> {
        self.compare(CompareOp::LessOrEqual, total, Value::ZERO).and_then(|fails| self.fails_if(fails))?;
        let (source, totals) = self.node(total).and_then(|total| self.as_function(total))?;
        let totals: Vec<u64> = totals.into_iter().map(|total| total.max(1).unsigned_abs()).collect();
        let factors = common_multiple(&totals).ok_or(UNCLEAR)?;
        self.pay((totals.len() * factors.len()) as u64)?;
        let mut rests = totals;
        for factor in factors {
            let cancel = |rest: &mut u64| {
                let common = small_gcd(*rest, factor);
                *rest /= common;
                Value::small((factor / common) as i64)
            };
            let weight = self.select_by(source, rests.iter_mut().map(cancel).collect())?;
            self.weigh(weight, &factor.into())?;
            self.odds().below *= factor;
        }
        Ok(())
    }

    /// A node with few values that decides this one, and the value of this one for each.
    fn as_function(&mut self, id: Id) -> Traced<(Id, Vec<i64>)> {
        let (mut open, mut passed, mut best) = (BTreeSet::from([id]), Vec::new(), (id, 0));
        while let Some(newest) = open.pop_last().filter(|_| passed.len() < MOST_STEPS_BACK) {
            let node = self.network.node(newest);
            if matches!(node, Node::Pick | Node::PickAmong(_) | Node::Check(..)) {
                break;
            }
            passed.push(newest);
            for input in node.inputs() {
                match self.network.node(input) {
                    Node::Constant(_) => passed.push(input),
                    _ => drop(open.insert(input)),
                }
            }
            let size = |id: Id| self.network.bounds(id).size();
            if let Some(&only) = open.first().filter(|&&only| open.len() == 1 && size(only) < size(best.0)) {
                best = (only, passed.len());
            }
        }
        let (source, bounds) = (best.0, self.network.bounds(best.0));
        passed.truncate(best.1);
        passed.sort_unstable();
        self.scratch.resize(self.network.ids().len(), 0);
        let value_at = |at: i64| {
            self.scratch[source.0 as usize] = at;
            self.network.work_out(&passed, &mut self.scratch, |_, _| false);
            self.scratch[id.0 as usize]
        };
        let values = (bounds.least..=bounds.greatest).map(value_at);
        if bounds.size() <= MOST_TOTALS { Ok((source, values.collect())) } else { Err(UNCLEAR) }
    }
}

/// The least common multiple of positive numbers, as a product. `None` if it is too large.
fn common_multiple(numbers: &[u64]) -> Option<Vec<u64>> {
    let mut factors = Vec::<u64>::new();
    for &number in numbers {
        let missing = factors.iter().fold(number, |rest, &factor| rest / small_gcd(rest, factor));
        match factors.last_mut() {
            _ if missing == 1 => {}
            Some(last) if last.saturating_mul(missing) <= LARGEST_FACTOR => *last *= missing,
            _ => factors.push(missing),
        }
        (missing <= LARGEST_FACTOR && factors.len() <= MOST_FACTORS).then_some(())?;
    }
    Some(factors)
}
