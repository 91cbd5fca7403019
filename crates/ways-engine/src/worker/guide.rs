//! Tells plain runs which options lead to a way, so that they never enter a dead end.
//!
//! Where ways can go round a loop, the first option might lead round it for ever. The runs are then made in
//! rounds: first the shortest ways, then those with one more pick, and so on.

use crate::numbers::Weight;
use ways_machine::folds::Manner;

const NOWHERE: u32 = u32::MAX;

#[derive(Default)]
pub struct Guide {
    /// For each state, where its steps end.
    ends: Vec<usize>,
    /// The options worth taking, in order, each with the state that it leads to.
    steps: Vec<(u64, u32)>,
    /// How much the ways weigh, if that is known.
    pub ways: Option<Weight>,
    rounds: Option<Rounds>,
    /// How the runs that it leads have to make their huge picks.
    pub manner: Manner,
}

struct Rounds {
    /// For each state, the fewest picks from it to a way.
    distances: Vec<u32>,
    /// How many picks the ways of this round have.
    length: usize,
    /// The last way that was handed over before the rounds began.
    passed: Option<Vec<u64>>,
}

impl Guide {
    pub fn to_one(choices: &[u64], manner: Manner) -> Guide {
        let steps = choices.iter().copied().zip(1..).collect();
        Guide { ends: (1..=choices.len()).collect(), steps, manner, ..Guide::default() }
    }

    /// Adds the next state: the options worth taking, in order, each with the state that it leads to, if any.
    pub fn add_state(&mut self, steps: impl Iterator<Item = (u64, Option<usize>)>) {
        self.steps.extend(steps.map(|(choice, to)| (choice, to.map_or(NOWHERE, |to| to as u32))));
        self.ends.push(self.steps.len());
    }

    /// `distances` are the fewest picks from each state to a way.
    pub fn go_by_rounds(&mut self, distances: Vec<u32>) {
        self.rounds = Some(Rounds { length: distances[0] as usize, distances, passed: None });
    }

    /// Whether it leads to infinitely many ways.
    pub fn is_endless(&self) -> bool {
        self.rounds.is_some()
    }

    /// Goes on to the next round, if there is one.
    pub fn lengthen(&mut self) -> bool {
        self.rounds.as_mut().map(|rounds| rounds.length += 1).is_some()
    }

    /// Leaves out of the rounds the first few ways in the order of their choices, which plain runs have made.
    pub fn pass_over(&mut self, mut ways: u64) {
        let (mut path, mut from) = (Vec::new(), (0, 0));
        while ways > 0 {
            match self.steps_from(from.0, from.1).first() {
                Some(&(choice, NOWHERE)) if ways == 1 => {
                    if let Some(rounds) = &mut self.rounds {
                        rounds.passed =
                            Some(path.iter().map(|&(_, choice)| choice).chain([choice]).collect());
                    }
                    return;
                }
                Some(&(choice, NOWHERE)) => (ways, from.1) = (ways - 1, choice + 1),
                Some(&(choice, to)) => path.push((std::mem::replace(&mut from, (to, 0)).0, choice)),
                None => {
                    let Some((state, choice)) = path.pop() else { return };
                    from = (state, choice + 1);
                }
            }
        }
    }

    #[inline]
    pub fn passes_over(&self, choices: impl FnOnce() -> Vec<u64>) -> bool {
        self.rounds
            .as_ref()
            .and_then(|rounds| rounds.passed.as_ref())
            .is_some_and(|passed| choices() <= *passed)
    }

    /// The steps from a state whose option is not before `option`.
    #[inline]
    fn steps_from(&self, state: u32, option: u64) -> &[(u64, u32)] {
        let Some(&end) = self.ends.get(state as usize) else { return &[] };
        let steps = &self.steps[state.checked_sub(1).map_or(0, |before| self.ends[before as usize])..end];
        &steps[steps.partition_point(|&(choice, _)| choice < option)..]
    }

    /// The next option worth taking, for a run that has made `picks`.
    #[inline]
    pub fn useful_option(&self, state: u32, from: u64, picks: usize) -> Option<u64> {
        let is_in_round = |to: u32| {
            self.rounds.as_ref().is_none_or(|rounds| match rounds.distances.get(to as usize) {
                Some(&distance) => picks + 1 + distance as usize <= rounds.length,
                None => picks + 1 == rounds.length,
            })
        };
        self.steps_from(state, from).iter().find(|&&(_, to)| is_in_round(to)).map(|&(choice, _)| choice)
    }

    /// The state that an option leads to. After a useless one, no option is useful.
    #[inline]
    pub fn after(&self, state: u32, option: u64) -> u32 {
        let step = self.steps_from(state, option).first();
        step.filter(|&&(choice, _)| choice == option).map_or(NOWHERE, |&(_, to)| to)
    }
}
