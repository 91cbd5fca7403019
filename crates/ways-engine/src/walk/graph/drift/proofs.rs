//! Proves that all the states of a cone have the same future, but for a **gain** to the total with each step.
//!
//! The claim is assumed, and each option is taken for the whole cone at once. It must lead into a cone that is
//! claimed too, or else that one is claimed as well. If the claims run out, each holds: two of a cone's states then
//! stay in one cone, option after option, until they meet or end alike.

use hashbrown::{HashMap, HashSet};
use ways_machine::recipes::{MOST_DIRECTIONS, Point, Slope, Sloper};

use super::cones::{Cones, Direction, Lattice};

/// A sum of multiples of gains and of a constant, which has to be 0.
struct Balance {
    terms: Vec<(usize, i64)>,
    constant: i64,
}

struct Claim {
    tip: Point,
    directions: Vec<Direction>,
    gains: usize,
}

#[derive(Default)]
pub struct Proofs {
    pub proved: Cones,
    pub gains: Vec<Option<i64>>,
    /// For each pattern, the directions that have held somewhere, each with its rank. A proof leans only on lower
    /// ranks, as that of a set does on that of its games.
    known: HashMap<Box<[u8]>, Vec<(Direction, usize)>>,
    ranks: usize,
    refuted: HashSet<(Point, Direction)>,
    /// How many options have been tried, and after how many a proof is given up.
    pub runs: u64,
    pub most_runs: u64,
}

impl Proofs {
    /// Tries a direction for the first time.
    pub fn try_new(&mut self, sloper: &mut Sloper<'_, '_>, tip: &Point, direction: Direction) -> bool {
        self.ranks += 1;
        self.holds(sloper, tip, &direction, self.ranks)
    }

    /// Those of the known directions below a rank that hold from a state on.
    pub fn try_known(&mut self, sloper: &mut Sloper<'_, '_>, tip: &Point, below: usize) -> Vec<Direction> {
        let known = self.known.get(&tip.pattern).cloned().unwrap_or_default().into_iter();
        let holding =
            known.filter(|(direction, rank)| *rank < below && self.holds(sloper, tip, direction, *rank));
        holding.map(|(direction, _)| direction).collect()
    }

    fn holds(
        &mut self,
        sloper: &mut Sloper<'_, '_>,
        tip: &Point,
        direction: &Direction,
        rank: usize,
    ) -> bool {
        let attempt = (tip.clone(), direction.clone());
        if self.proved.holding(tip, std::slice::from_ref(direction)).is_some() {
            return true;
        } else if self.refuted.contains(&attempt) {
            return false;
        }
        let Some(claims) = self.prove(sloper, attempt.clone(), rank) else {
            self.refuted.extend((self.runs <= self.most_runs).then_some(attempt));
            return false;
        };
        for Claim { tip, directions, gains } in claims {
            self.proved.add(&tip, &directions, gains);
            let known = self.known.entry(tip.pattern).or_default();
            for direction in directions {
                if known.iter().all(|(other, _)| *other != direction) {
                    known.push((direction, rank));
                }
            }
        }
        true
    }

    fn claim(&mut self, assumed: &mut Cones, tip: Point, directions: Vec<Direction>) -> Option<Claim> {
        let gains = self.gains.len();
        self.gains.resize(gains + directions.len(), None);
        assumed.add(&tip, &directions, gains).map(|()| Claim { tip, directions, gains })
    }

    fn prove(
        &mut self,
        sloper: &mut Sloper<'_, '_>,
        (tip, direction): (Point, Direction),
        rank: usize,
    ) -> Option<Vec<Claim>> {
        let (mut assumed, mut balances, mut done) = (Cones::default(), Vec::new(), Vec::new());
        let mut waiting = vec![self.claim(&mut assumed, tip, vec![direction])?];
        while let Some(claim) = waiting.pop() {
            (self.runs <= self.most_runs).then_some(())?;
            for step in sloper.steps(&claim.tip.key()?, &slopes_of(&claim.directions), &mut self.runs)? {
                let mut onward = vec![Vec::new(); claim.directions.len()];
                if let Some((tip, slopes)) = step.to {
                    let turned = |at| slopes.iter().map(|slope| slope[at]).collect::<Direction>();
                    let turned: Vec<Direction> = (0..onward.len()).map(turned).collect();
                    if self.proved.holding(&tip, &turned).or(assumed.holding(&tip, &turned)).is_none() {
                        // Without the directions of inner loops, the claims would follow those for ever.
                        let inner = self.try_known(sloper, &tip, rank);
                        let directions = independent(turned.iter().cloned().chain(inner));
                        waiting.push(self.claim(&mut assumed, tip.clone(), directions)?);
                    }
                    let cover = self.proved.holding(&tip, &turned).or(assumed.holding(&tip, &turned))?;
                    for (terms, direction) in onward.iter_mut().zip(&turned) {
                        terms.extend((cover.cone.gains..).zip(cover.lattice.steps_for(direction)?));
                    }
                }
                for (at, mut terms) in onward.into_iter().enumerate() {
                    // A total that starts afresh takes the gain with it.
                    terms.extend(step.keeps.then_some((claim.gains + at, -1)));
                    balances.push(Balance { terms, constant: step.by[at] });
                }
            }
            done.push(claim);
        }
        let unknowns = done.iter().flat_map(|claim| claim.gains..claim.gains + claim.directions.len());
        self.settle(balances, unknowns).map(|()| done)
    }

    /// Finds gains with which all the balances hold. One that nothing fixes is 0.
    fn settle(&mut self, mut balances: Vec<Balance>, unknowns: impl Iterator<Item = usize>) -> Option<()> {
        for unknown in unknowns {
            while self.gains[unknown].is_none() {
                let (before, mut open) = (balances.len(), Vec::new());
                for balance in balances.into_iter().rev() {
                    open.extend((!self.apply(&balance)?).then_some(balance));
                }
                balances = open;
                if balances.len() == before {
                    self.gains[unknown] = Some(0);
                }
            }
        }
        balances.iter().all(|balance| self.apply(balance) == Some(true)).then_some(())
    }

    /// Says whether the balance now holds, which takes at most one gain that was open. `None` if it cannot.
    fn apply(&mut self, balance: &Balance) -> Option<bool> {
        let (mut sum, mut open) = (balance.constant, Vec::new());
        for &(gain, times) in balance.terms.iter().filter(|(_, times)| *times != 0) {
            match self.gains[gain] {
                Some(known) => sum = sum.checked_add(known.checked_mul(times)?)?,
                None => open.push((gain, times)),
            }
        }
        match open[..] {
            [] => (sum == 0).then_some(true),
            [(gain, times)] => {
                self.gains[gain] = Some(sum.checked_div(-times).filter(|_| sum % times == 0)?);
                Some(true)
            }
            _ => Some(false),
        }
    }
}

fn slopes_of(directions: &[Direction]) -> Vec<Slope> {
    let slope =
        |integer| std::array::from_fn(|at| directions.get(at).map_or(0, |it: &Direction| it[integer]));
    (0..directions[0].len()).map(slope).collect()
}

/// As many as make a lattice, the earlier ones first.
fn independent(directions: impl Iterator<Item = Direction>) -> Vec<Direction> {
    let mut kept = Vec::new();
    for direction in directions {
        kept.push(direction);
        if kept.len() > MOST_DIRECTIONS || Lattice::new(kept.clone()).is_none() {
            kept.pop();
        }
    }
    kept
}
