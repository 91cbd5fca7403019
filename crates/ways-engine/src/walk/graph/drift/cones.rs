//! Sets of states that start at one and reach out for ever along a few directions, and how to find the one around a state.

use hashbrown::HashMap;
use ways_machine::recipes::Point;

/// What one step adds to each integer of a state.
pub type Direction = Vec<i64>;

/// Independent directions, in an order in which each moves an integer that no later one does.
#[derive(PartialEq)]
pub struct Lattice {
    pub directions: Vec<Direction>,
    /// A direction's position, and that integer's.
    pivots: Vec<(usize, usize)>,
}

impl Lattice {
    /// `None` if there is no such order.
    pub fn new(directions: Vec<Direction>) -> Option<Lattice> {
        let (mut left, mut pivots) = (Vec::from_iter(0..directions.len()), Vec::new());
        while let Some(&first) = left.first() {
            let (direction, integer) = (0..directions[first].len()).find_map(|integer| {
                let mut moving = left.iter().filter(|&&direction| directions[direction][integer] != 0);
                moving.next().filter(|_| moving.next().is_none()).map(|&direction| (direction, integer))
            })?;
            left.retain(|&other| other != direction);
            pivots.push((direction, integer));
        }
        Some(Lattice { directions, pivots })
    }

    /// What is left when whole steps are taken off, and how many in each direction.
    fn split(&self, integers: &[i64]) -> Option<(Vec<i64>, Vec<i64>)> {
        let (mut rest, mut steps) = (integers.to_vec(), vec![0; self.directions.len()]);
        for &(direction, integer) in &self.pivots {
            steps[direction] = rest[integer].checked_div_euclid(self.directions[direction][integer])?;
            for (left, by) in rest.iter_mut().zip(&self.directions[direction]) {
                *left = left.checked_sub(by.checked_mul(steps[direction])?)?;
            }
        }
        Some((rest, steps))
    }

    /// The steps, none of them backwards, that make up another direction.
    pub fn steps_for(&self, direction: &[i64]) -> Option<Vec<i64>> {
        let (rest, steps) = self.split(direction)?;
        (rest.iter().all(|&left| left == 0) && steps.iter().all(|&count| count >= 0)).then_some(steps)
    }
}

pub struct Cone {
    /// The integers of its first state, and the steps from 0 to there.
    pub tip: Vec<i64>,
    steps: Vec<i64>,
    /// The number of its first direction's gain. The others follow.
    pub gains: usize,
}

/// A cone around a state.
pub struct Cover<'c> {
    pub cone: &'c Cone,
    pub lattice: &'c Lattice,
    /// From the tip to the state.
    pub steps: Vec<i64>,
}

/// The cones with one lattice, by what their steps leave over.
type Family = (Lattice, HashMap<Vec<i64>, Vec<Cone>>);

/// By the pattern of their states.
#[derive(Default)]
pub struct Cones(HashMap<Box<[u8]>, Vec<Family>>);

impl Cones {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, tip: &Point, directions: &[Direction], gains: usize) -> Option<()> {
        let families = self.0.entry(tip.pattern.clone()).or_default();
        if families.iter().all(|(lattice, _)| lattice.directions != directions) {
            families.push((Lattice::new(directions.to_vec())?, HashMap::new()));
        }
        let (lattice, cones) = families.iter_mut().find(|(lattice, _)| lattice.directions == directions)?;
        let (rest, steps) = lattice.split(&tip.integers)?;
        let cones = cones.entry(rest).or_default();
        // A proof that is bound to fail claims ever larger cones, which would make each look-up longer.
        cones.retain(|cone| cone.steps.iter().zip(&steps).any(|(own, new)| own < new));
        cones.push(Cone { tip: tip.integers.clone(), steps, gains });
        Some(())
    }

    /// The first cone that holds the state and is wanted.
    pub fn around(&self, point: &Point, is_wanted: impl Fn(&Cover<'_>) -> bool) -> Option<Cover<'_>> {
        self.0.get(&point.pattern)?.iter().find_map(|(lattice, cones)| {
            let (rest, steps) = lattice.split(&point.integers)?;
            cones.get(&rest)?.iter().find_map(|cone| {
                let beyond = |(own, tip): (&i64, &i64)| own.checked_sub(*tip).filter(|&count| count >= 0);
                let steps = steps.iter().zip(&cone.steps).map(beyond).collect::<Option<_>>()?;
                Some(Cover { cone, lattice, steps }).filter(&is_wanted)
            })
        })
    }

    /// A cone that holds all of another.
    pub fn holding(&self, tip: &Point, directions: &[Direction]) -> Option<Cover<'_>> {
        self.around(tip, |cover| {
            directions.iter().all(|direction| cover.lattice.steps_for(direction).is_some())
        })
    }
}
