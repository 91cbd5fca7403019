//! Every state of a game, whose turn it is there, and where each option leads.

use std::cmp::Ordering;

use hashbrown::HashMap;
use ways_compile::Span;
use ways_machine::folds::Manner;
use ways_math::components::Components;
use ways_math::{Natural, Rational};

use crate::numbers::{Amount, common_multiple};
use crate::worker::{Change, Packed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Chance,
    /// With the number of his side.
    Player(u32),
}

/// All the `decide`s that want the same.
pub struct Side {
    /// The number of the function of the result that it looks at. That of 0 is the result itself.
    pub payoff: usize,
    /// `Greater` if it wants more of it.
    pub likes: Ordering,
    /// One of its `decide`s.
    pub place: Option<Span>,
}

/// A state, or an outcome with the top bit set. The start is state 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target(u32);

impl Target {
    pub const OUTCOME: u32 = 1 << 31;
    /// These are the first two outcomes. The run fails a `require`, or goes round a loop that has no pick.
    pub const DROPPED: Target = Target(Target::OUTCOME);
    pub const ENDLESS: Target = Target(Target::OUTCOME + 1);

    pub fn of_state(state: usize) -> Target {
        Target(state as u32)
    }

    pub fn of_outcome(outcome: usize) -> Target {
        Target(outcome as u32 | Target::OUTCOME)
    }

    #[inline]
    pub fn state(self) -> Option<usize> {
        (self.0 & Target::OUTCOME == 0).then_some(self.0 as usize)
    }

    #[inline]
    pub fn outcome(self) -> Option<usize> {
        (self.0 & Target::OUTCOME != 0).then_some((self.0 ^ Target::OUTCOME) as usize)
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    pub to: Target,
    pub label: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Label {
    /// Its probability. All the steps of one state have the same whole.
    pub share: Natural,
    pub whole: Natural,
    /// A step to an outcome adds nothing: the outcome has the number.
    pub change: Change,
}

/// A result, as a walk's ending and its number.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub ending: Vec<u8>,
    pub total: Amount,
}

pub struct Arena {
    pub manner: Manner,
    /// What the running total is at the start, and what it is multiplied by in the end.
    pub start: Change,
    pub scale: Amount,
    pub turns: Vec<Turn>,
    /// Where the steps of each state start, and where those of the last end. There is one for each option.
    pub bounds: Vec<u32>,
    pub steps: Vec<Step>,
    pub labels: Vec<Label>,
    pub outcomes: Vec<Outcome>,
    pub sides: Vec<Side>,
    /// The packed functions behind the payoffs from 1 on.
    pub wants: Vec<Packed>,
    /// For each state, whether it is at or after a `decide`.
    pub is_in_play: Vec<bool>,
    /// For each state, whether the running total still counts there.
    pub carries: Vec<bool>,
    /// For the states at which the player does not see all, a number for what he sees and is offered.
    pub sights: HashMap<u32, u32>,
}

impl Arena {
    pub fn states(&self) -> usize {
        self.turns.len()
    }

    #[inline]
    pub fn steps_of(&self, state: usize) -> &[Step] {
        &self.steps[self.bounds[state] as usize..self.bounds[state + 1] as usize]
    }

    /// Each with the position of its option.
    #[inline]
    pub fn legal_steps(&self, state: usize) -> impl Iterator<Item = (usize, Step)> + Clone {
        self.steps_of(state).iter().copied().enumerate().filter(|(_, step)| step.to != Target::DROPPED)
    }

    pub fn next_states(&self, state: usize) -> impl Iterator<Item = usize> {
        self.steps_of(state).iter().filter_map(|step| step.to.state())
    }

    #[inline]
    pub fn label(&self, step: Step) -> &Label {
        &self.labels[step.label as usize]
    }

    #[inline]
    pub fn side(&self, state: usize) -> Option<&Side> {
        if let Turn::Player(side) = self.turns[state] { Some(&self.sides[side as usize]) } else { None }
    }

    /// What a step adds to the result.
    #[inline]
    pub fn gain(&self, step: Step) -> &Amount {
        static NOTHING: Amount = Amount::ZERO;
        if step.to.state().is_some_and(|to| self.carries[to]) {
            &self.label(step).change.by
        } else {
            &NOTHING
        }
    }

    /// Whether any run returns.
    pub fn has_result(&self) -> bool {
        Target::ENDLESS.outcome() < Some(self.outcomes.len() - 1)
    }

    pub fn components(&self) -> Components {
        Components::new(self.states(), |state| self.next_states(state))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.steps[..]) + 16 * self.states() + 256 * (self.labels.len() + self.outcomes.len())
    }

    /// The choices of a shortest run to a state. States are numbered breadth first, so its first step in is that run's.
    pub fn path_to(&self, mut state: usize) -> Vec<u64> {
        let mut found_by = vec![u32::MAX; state + 1];
        for (place, step) in self.steps.iter().enumerate().rev() {
            step.to.state().and_then(|to| found_by.get_mut(to)).into_iter().for_each(|it| *it = place as u32);
        }
        let mut choices = Vec::new();
        while state > 0 {
            let place = found_by[state];
            state = self.bounds.partition_point(|&first| first <= place) - 1;
            choices.push(u64::from(place - self.bounds[state]));
        }
        choices.extend(self.manner.as_choice());
        choices.reverse();
        choices
    }

    /// Works out where the running total counts, and gives a state at which players may need to know it. They need not
    /// if, wherever it counts, it does so in every run from there on, and all that they want is more or less of it.
    pub fn settle_totals(&mut self) -> Option<usize> {
        let keeps = |step: &Step| self.label(*step).change.keeps;
        let carries: Vec<bool> =
            (0..self.states()).map(|state| self.steps_of(state).iter().any(keeps)).collect();
        let is_kept = |(_, step): (usize, Step)| keeps(&step) && step.to.state().is_none_or(|to| carries[to]);
        let mut carriers = (0..self.states()).filter(|&state| self.is_in_play[state] && carries[state]);
        let misfit = carriers.find(|&state| !self.wants.is_empty() || !self.legal_steps(state).all(is_kept));
        self.carries = carries;
        if self.scale != Amount::Small(1) {
            for change in self.labels.iter_mut().map(|label| &mut label.change).chain([&mut self.start]) {
                change.by = (change.by.to_rational() * self.scale.to_rational()).into();
            }
        }
        misfit
    }

    /// Gives probabilities to the steps in and into these states, which are parts of a pick and only count its options.
    pub fn weigh_parts(&mut self, parts: &[usize]) {
        let places: HashMap<usize, usize> = parts.iter().copied().zip(0..).collect();
        let place_of = |step: &Step| places.get(&step.to.state()?).copied();
        let inner = |place: usize| self.steps_of(parts[place]).iter().filter_map(place_of);
        let mut masses = vec![Rational::ONE; parts.len()];
        let mass_through = |arena: &Arena, masses: &[Rational], step: &Step| {
            let Label { share, whole, .. } = arena.label(*step);
            let beyond = place_of(step).map_or(&Rational::ONE, |place| &masses[place]).clone();
            Rational::from_parts(share.clone().into(), whole.clone()) * beyond
        };
        for place in Components::new(parts.len(), inner).iter().map(|members| members[0] as usize) {
            let steps = self.steps_of(parts[place]).iter();
            masses[place] = steps.fold(Rational::ZERO, |sum, step| sum + mass_through(self, &masses, step));
        }
        let mut numbers = HashMap::new();
        for state in 0..self.states() {
            let (own, steps) = (places.get(&state).map(|&place| &masses[place]), self.steps_of(state));
            if own.is_none() && steps.iter().all(|step| place_of(step).is_none()) {
                continue;
            }
            let odds =
                steps.iter().map(|step| mass_through(self, &masses, step) / own.unwrap_or(&Rational::ONE));
            let odds: Vec<Rational> = odds.collect();
            let whole = odds.iter().map(Rational::denominator).fold(Natural::ONE, common_multiple);
            for (place, odds) in (self.bounds[state] as usize..).zip(odds) {
                let share = Natural::try_from((odds * &whole).into_parts().0).unwrap_or_default();
                let label = Label { share, whole: whole.clone(), ..self.label(self.steps[place]).clone() };
                self.steps[place].label = *numbers.entry(label).or_insert_with_key(|label| {
                    self.labels.push(label.clone());
                    self.labels.len() as u32 - 1
                });
            }
        }
    }
}
