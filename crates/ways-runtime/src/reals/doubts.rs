//! What a region tells of the order of reals, and the cases to pick from where it does not.

use std::cmp::Ordering;

use ways_math::volumes::Polynomial;
use ways_math::{Integer, Rational};

use super::{Joint, exact, misuse, too_intricate};
use crate::library::{Arguments, Native, native};
use crate::open::Threshold;
use crate::{Fault, Heap, Outcome, Value};

pub(crate) const NATIVES: &[Native] = &[
    native("_draw_real", "", |heap, _| Ok(heap.draw_real())),
    native("_is_real", "value, /", |heap, args| Ok(Value::bool(heap.is_real(args[0])))),
    native("_is_formula", "value, /", |heap, args| Ok(Value::bool(heap.is_formula(args[0])))),
    native("_odds_of_cases", "sign, values, /", odds_of_cases),
    native("_take_case", "sign, values, case, odds, /", take_case),
];

/// A real that may have more whole parts than this is first narrowed to one of so many stretches.
const MOST_CASES: u16 = 512;

/// What an operation has to know first.
#[derive(Debug)]
pub struct Doubt {
    /// Of one real, its whole part. Of more values, which is the greatest or, with a `sign` of -1, the least.
    pub values: Vec<Value>,
    pub sign: i8,
}

fn doubt(values: &[Value], sign: i8) -> Fault {
    Fault::Undecided(Box::new(Doubt { values: values.to_vec(), sign }))
}

fn linear(form: Polynomial) -> Outcome<Polynomial> {
    if form.degree() > 1 {
        Err(Fault::inexact("comparing or rounding a product of random real numbers"))
    } else {
        Ok(form)
    }
}

impl Joint {
    fn order(&self, a: usize, b: usize) -> Outcome<Option<Ordering>> {
        let difference = linear(self.forms[a].clone().minus(&self.forms[b]))?;
        if let Some(constant) = difference.as_constant() {
            return Ok(Some(constant.cmp(&Rational::ZERO)));
        }
        let [least, greatest] = self.region.range(&difference, &mut 0);
        let is_above = (least >= Rational::ZERO).then_some(Ordering::Greater);
        Ok(is_above.or((greatest <= Rational::ZERO).then_some(Ordering::Less)))
    }

    /// The least and the greatest whole part that the first value can have.
    fn whole_parts(&self) -> Outcome<(Integer, Integer)> {
        let [least, greatest] = self.region.range(&linear(self.forms[0].clone())?, &mut 0);
        Ok((least.floor(), greatest.ceil() - Integer::ONE))
    }

    /// For each case of a doubt, the forms that are not negative in it. Which cases there are depends only on what the
    /// values can be, and not on how the region is written, so a run can be made again from its choices.
    fn cases(&self, sign: Value) -> Outcome<Vec<Vec<Polynomial>>> {
        if let [form] = &self.forms[..] {
            let (first, last) = self.whole_parts()?;
            let width = (&last - &first) / MOST_CASES + Integer::ONE;
            let starts = std::iter::successors(Some(first), |start| Some(start + &width));
            let between = |start: Integer| {
                let [end, start] = [&start + &width, start].map(|it| Polynomial::constant(it.into()));
                vec![form.clone().minus(&start), end.minus(form)]
            };
            return Ok(starts.take_while(|start| *start <= last).map(between).collect());
        }
        let (sign, mut rivals) = (Rational::from(sign.as_small().unwrap_or(1)), Vec::new());
        for form in self.forms.iter().map(|form| form.scaled(&sign)) {
            if !rivals.contains(&form) {
                rivals.push(form);
            }
        }
        let beats_all =
            |best: &Polynomial| rivals.iter().map(|other| linear(best.clone().minus(other))).collect();
        rivals.iter().map(beats_all).collect()
    }
}

/// The order of two numbers, of which one or both are reals. `None` if the other is NaN.
#[cold]
pub(crate) fn order(heap: &Heap, a: Value, b: Value) -> Outcome<Option<Ordering>> {
    let [x, y] = [a, b].map(|value| heap.as_float(value).filter(|x| !x.is_finite()));
    if x.is_some() || y.is_some() {
        return Ok(x.unwrap_or(0.0).partial_cmp(&y.unwrap_or(0.0)));
    }
    let order = match Threshold::of(heap, &[a, b])? {
        Some(threshold) => threshold.order(),
        None => Joint::of(heap, &[a, b])?.order(0, 1)?,
    };
    order.map(Some).ok_or_else(|| doubt(&[a, b], 1))
}

/// The first of the greatest, or with a `sign` of -1 the least. One pick settles that, where pairs would take many.
/// `None` unless they are finite numbers.
#[cold]
pub(crate) fn extreme(heap: &Heap, values: &[Value], sign: i8) -> Option<Outcome> {
    let joint = Joint::of(heap, values).ok()?;
    let holds_off = |best: usize, other: usize| {
        joint.order(best, other).map(|order| order.is_some_and(|order| order as i8 != -sign))
    };
    let find = || {
        'candidates: for (best, &value) in values.iter().enumerate() {
            for other in 0..values.len() {
                if !holds_off(best, other)? {
                    continue 'candidates;
                }
            }
            return Ok(value);
        }
        Err(doubt(values, sign))
    };
    Some(find())
}

#[cold]
pub(crate) fn floor(heap: &Heap, real: Value) -> Outcome<Integer> {
    let (first, last) = Joint::of(heap, &[real])?.whole_parts()?;
    if first == last { Ok(first) } else { Err(doubt(&[real], 1)) }
}

/// A tuple of probabilities.
fn odds_of_cases(heap: &mut Heap, args: Arguments) -> Outcome {
    if let Some(threshold) = Threshold::of(heap, heap.items(args[1]))? {
        return Ok(threshold.odds(heap));
    }
    let joint = Joint::of(heap, heap.items(args[1]))?;
    let (cases, mut left, mut work) = (joint.cases(args[0])?, Rational::ONE, 0);
    let mut odds = Vec::new();
    for case in &cases[..cases.len() - 1] {
        let probability = joint.region.probability(case, &mut work).map_err(too_intricate)?;
        odds.push(heap.fraction(&probability));
        left -= probability;
    }
    odds.push(heap.fraction(&left));
    heap.charge_for_volumes(work);
    Ok(heap.tuple(&odds))
}

fn take_case(heap: &mut Heap, args: Arguments) -> Outcome {
    if let Some(threshold) = Threshold::of(heap, heap.items(args[1]))? {
        return threshold.narrow(heap, args[2] == Value::ZERO).map(|()| Value::NONE);
    }
    let (mut joint, case, mut work) = (Joint::of(heap, heap.items(args[1]))?, heap.expect_index(args[2])?, 0);
    let conditions =
        joint.cases(args[0])?.into_iter().nth(case as usize).ok_or_else(|| misuse("this use of"))?;
    joint.region.narrow(&conditions, &exact(heap, heap.items(args[3])[case as usize])?, &mut work);
    heap.charge_for_volumes(work);
    joint.store(heap).map(|_| Value::NONE)
}
