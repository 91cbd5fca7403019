//! `truth == (a*x + b*y + ... == c)`, or the same with `<=`.
//!
//! Each term can stray from its best case only by the slack that the others leave.

use std::sync::Arc;

use ways_network::{Oracle, Relation};

use super::congruence::keep_congruent;
use super::triple::Triple;
use super::{Automaton, Equation, Key, Kind, Propagator, Remainder, Status, factors_in_order, gcd};
use crate::store::{Event, Step, Store, Var};

pub type Term = (i64, Var);

pub struct Linear {
    /// No variable comes twice, and no factor is 0. The largest factors come first.
    terms: Vec<Term>,
    relation: Relation,
    constant: i64,
    truth: Var,
    wakes_on: Event,
}

#[derive(Default)]
struct Survey {
    least: i64,
    greatest: i64,
    /// The most by which one term can vary.
    widest: i64,
    open: usize,
    last_open: [Term; 2],
    /// What the open terms must add up to.
    rest: i64,
}

/// The fastest propagator for the comparison.
pub fn linear(
    store: &Store,
    terms: Vec<Term>,
    relation: Relation,
    constant: i64,
    truth: Var,
) -> Arc<dyn Propagator> {
    let linear = Linear::new(store, terms, relation, constant, truth);
    let (vars, constant) = match linear.terms[..] {
        _ if relation != Relation::Equal || store.value(truth) != Some(1) => return Arc::new(linear),
        [(1, x), (1, y), (-1, z)] => ([x, y, z], constant),
        [(1, z), (-1, x), (-1, y)] => ([x, y, z], -constant),
        _ => return Arc::new(linear),
    };
    Arc::new(Triple { vars, constant, linear })
}

impl Linear {
    fn new(store: &Store, mut terms: Vec<Term>, relation: Relation, constant: i64, truth: Var) -> Linear {
        terms.sort_by_key(|&(factor, _)| (-factor.abs(), -factor));
        let wakes_on = match (relation, store.value(truth)) {
            (Relation::Equal, Some(0)) => Event::Fixed,
            (Relation::Equal, _) if terms.len() <= 2 => Event::Shrank,
            _ => Event::EndMoved,
        };
        Linear { terms, relation, constant, truth, wakes_on }
    }

    #[inline]
    fn survey(&self, store: &Store) -> Survey {
        let mut survey = Survey { rest: self.constant, ..Survey::default() };
        for &(factor, var) in &self.terms {
            let (a, b) = (factor * store.least(var), factor * store.greatest(var));
            survey.least += a.min(b);
            survey.greatest += a.max(b);
            if a == b {
                survey.rest -= a;
            } else {
                survey.widest = survey.widest.max((b - a).abs());
                survey.last_open = [(factor, var), survey.last_open[0]];
                survey.open += 1;
            }
        }
        survey
    }

    /// Whether the comparison holds, if that is already certain.
    #[inline]
    fn verdict(&self, store: &Store, survey: &Survey) -> Option<bool> {
        let (factor, var) = survey.last_open[0];
        match self.relation {
            _ if survey.least > self.constant => Some(false),
            Relation::AtMost => (survey.greatest <= self.constant).then_some(true),
            Relation::Equal if survey.greatest < self.constant => Some(false),
            Relation::Equal => match survey.open {
                0 => Some(true),
                1 if survey.rest % factor != 0 || !store.contains(var, survey.rest / factor) => Some(false),
                2 if self.terms.len() == 2 => partners(store, survey.last_open, survey.rest)
                    .filter(|windows| windows[0].1 == 0)
                    .map(|_| false),
                _ => None,
            },
        }
    }

    /// Lets no term be more than `rise` above its least value, or more than `fall` below its greatest.
    fn tighten(&self, store: &mut Store, rise: i64, fall: i64) -> Step {
        store.ticks += self.terms.len() as u64;
        for &(factor, var) in &self.terms {
            let (least, greatest) = store.ends(var);
            if factor.abs() * (greatest - least) > rise.min(fall) {
                let (up, down) = if factor > 0 { (rise, fall) } else { (fall, rise) };
                let steps = |slack| if factor.abs() == 1 { slack } else { slack / factor.abs() };
                store.keep_within(
                    var,
                    greatest.saturating_sub(steps(down)),
                    least.saturating_add(steps(up)),
                )?;
            }
        }
        Ok(())
    }

    /// In `10*x + 5*y + z == 37`, the last term must make up for what is no multiple of 5.
    fn match_residues(&self, store: &mut Store, survey: &Survey) -> Step {
        let mut common = 0;
        for &(factor, _) in self.terms.iter().filter(|term| !store.is_fixed(term.1)).take(survey.open - 1) {
            common = gcd(factor, common);
            if common == 1 {
                return Ok(());
            }
        }
        keep_congruent(store, survey.last_open[0], -survey.rest, common).map(drop)
    }
}

/// For two terms with factors of 1 or -1 and few values: the start of a window on each, and the bits of the
/// values that have a partner, as each window sees them.
fn partners(store: &Store, [(a, x), (b, y)]: [Term; 2], rest: i64) -> Option<[(i64, u64); 2]> {
    let (least, greatest) = store.ends(x);
    if a.abs() != 1 || b.abs() != 1 || greatest - least >= 64 {
        return None;
    }
    let partner = (rest - a * least) * b;
    let from = if a == b { partner - 63 } else { partner };
    let align = |bits: u64| if a == b { bits.reverse_bits() } else { bits };
    let both = store.window(x, least) & align(store.window(y, from));
    Some([(least, both), (from, align(both))])
}

/// With two terms left, as in `x + y == 10`, a hole in one makes a hole in the other.
fn match_holes(store: &mut Store, terms: [Term; 2], rest: i64) -> Step {
    let Some(windows) = partners(store, terms, rest) else { return Ok(()) };
    terms.iter().zip(windows).try_for_each(|(term, (from, kept))| store.remove_window(term.1, from, !kept))
}

impl Propagator for Linear {
    fn scope(&self) -> Vec<Var> {
        self.terms.iter().map(|&(_, var)| var).chain([self.truth]).collect()
    }

    fn wakes_on(&self) -> Event {
        self.wakes_on
    }

    fn is_costly(&self) -> bool {
        self.terms.len() > 16
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let survey = self.survey(store);
        if let Some(holds) = self.verdict(store, &survey) {
            store.fix(self.truth, holds.into())?;
            return Ok(Status::Satisfied);
        }
        let (rise, fall) = (self.constant - survey.least, survey.greatest - self.constant);
        let (factor, var) = survey.last_open[0];
        let (rise, fall) = match (self.relation, store.value(self.truth)) {
            (_, None) => return Ok(Status::Settled),
            (Relation::Equal, Some(0)) => {
                let is_gone = survey.open == 1 && store.remove(var, survey.rest / factor)?;
                return Ok(if is_gone { Status::Satisfied } else { Status::Settled });
            }
            (Relation::Equal, _) if survey.open == 1 => {
                return store.fix(var, survey.rest / factor).map(|()| Status::Satisfied);
            }
            (Relation::Equal, _) => (rise, fall),
            (Relation::AtMost, Some(0)) => (i64::MAX, fall - 1),
            (Relation::AtMost, _) => (rise, i64::MAX),
        };
        if survey.widest > rise.min(fall) {
            self.tighten(store, rise, fall)?;
        }
        if self.relation == Relation::Equal && survey.open == 2 {
            match_holes(store, survey.last_open, survey.rest)?;
        }
        if self.relation == Relation::Equal && survey.last_open[1].0.abs() > 1 && store.changes.is_empty() {
            self.match_residues(store, &survey)?;
        }
        Ok(if store.changes.is_empty() { Status::Settled } else { Status::Unsettled })
    }

    fn remainder(&self) -> Remainder {
        Remainder::Summary
    }

    fn write_remainder(&self, store: &Store, key: &mut Key) {
        key.signed(self.terms.iter().map(|&(factor, var)| factor * store.value(var).unwrap_or(0)).sum());
        key.value_if_fixed(store, self.truth);
    }

    fn describe(&self, store: &Store) -> Option<(Kind, i64)> {
        let kind = match (self.relation, store.value(self.truth)?) {
            (Relation::Equal, 1) => Kind::SumIs,
            (Relation::Equal, _) => Kind::SumIsNot,
            (Relation::AtMost, 1) => Kind::SumAtMost,
            (Relation::AtMost, _) => Kind::SumAbove,
        };
        Some((kind, self.survey(store).rest))
    }

    fn roles(&self) -> Vec<Term> {
        self.terms.clone()
    }

    fn equation(&self, store: &Store) -> Option<Equation> {
        let holds = self.relation == Relation::Equal && store.value(self.truth) == Some(1);
        holds.then(|| Equation { terms: self.terms.clone(), constant: -self.constant, modulus: 0 })
    }

    fn automaton(&self, store: &Store, vars: &[Var]) -> Option<Box<dyn Automaton>> {
        let rest = self.survey(store).rest;
        let (sign, start) = match (self.relation, store.value(self.truth)?) {
            (_, 1) => (1, rest),
            (Relation::AtMost, _) => (-1, -rest - 1),
            (Relation::Equal, _) => return None,
        };
        let (mut steps, mut later) = (Vec::new(), (0, 0));
        for (factor, &var) in factors_in_order(&self.terms, vars).into_iter().zip(vars).rev() {
            steps.push((sign * factor, later));
            let (a, b) = (sign * factor * store.least(var), sign * factor * store.greatest(var));
            later = (later.0 + a.min(b), later.1 + a.max(b));
        }
        steps.reverse();
        Some(Box::new(Allowance { start, steps, relation: self.relation }))
    }

    fn remainder_bits(&self, store: &Store) -> f32 {
        let survey = self.survey(store);
        let slack = (self.constant - survey.least).abs().min((survey.greatest - self.constant).abs());
        (slack as f32 + 2.0).log2()
    }
}

/// Remembers what the later terms must add up to, or may at most.
struct Allowance {
    start: i64,
    /// Each factor, and the least and the greatest sum of the terms after it.
    steps: Vec<(i64, (i64, i64))>,
    relation: Relation,
}

impl Automaton for Allowance {
    fn start(&self) -> i64 {
        self.start
    }

    fn read(&self, allowance: i64, position: usize, value: i64) -> Option<i64> {
        let (factor, (least, greatest)) = self.steps[position];
        let rest = allowance - factor * value;
        (rest >= least && (rest <= greatest || self.relation == Relation::AtMost)).then(|| rest.min(greatest))
    }
}
