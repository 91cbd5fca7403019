//! Draws ways exactly by their weight, however many there are.
//!
//! Each state knows the weight of all the ways to finish from it, and each step is taken in proportion to that.
//! The numbers are exact, so no way is favoured even by one part in 10^54.

use std::rc::Rc;

use hashbrown::HashMap;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use ways_machine::Halt;
use ways_math::ops::BitTest;
use ways_math::{Natural, Rational};

use super::chain::Chain;
use super::graph::Edge;
use super::{Extent, Graph, Origin};
use crate::ending::Goal;
use crate::weight::{Weight, common_multiple};
use crate::worker::{Quit, Worker};

/// A seeded source of exact random choices.
#[derive(Clone)]
pub struct Dice(Pcg64);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Pcg64::seed_from_u64(seed))
    }

    /// A number below `bound`, which must not be 0. Too large a draw is thrown away, which keeps it even.
    pub fn below(&mut self, bound: &Natural) -> Natural {
        let bits = bound.bit_len();
        loop {
            let words: Vec<u64> = (0..bits.div_ceil(64)).map(|_| self.0.next_u64()).collect();
            let drawn = Natural::from_words(&words) >> (64 * words.len() - bits);
            if drawn < *bound {
                return drawn;
            }
        }
    }

    /// An even draw among the multiples of `1 / grain` that are below `total`, itself such a multiple.
    pub fn point_below(&mut self, total: &Rational, grain: &Natural) -> Rational {
        let steps = Natural::try_from((total * grain).into_parts().0).unwrap_or_default();
        Rational::from_parts(self.below(&steps).into(), grain.clone())
    }
}

/// Weights laid end to end, to draw from many times.
pub struct Wheel {
    ends: Vec<Rational>,
    grain: Natural,
}

impl Wheel {
    pub fn new(weights: impl Iterator<Item = Weight>) -> Wheel {
        let mut wheel = Wheel { ends: Vec::new(), grain: Natural::ONE };
        for weight in weights.map(|weight| weight.to_rational()) {
            wheel.grain = common_multiple(wheel.grain, weight.denominator());
            wheel.ends.push(wheel.ends.last().map_or_else(|| weight.clone(), |end| end + &weight));
        }
        wheel
    }

    /// The position of a weight. `None` if they add up to 0.
    pub fn spin(&self, dice: &mut Dice) -> Option<usize> {
        let point = dice.point_below(self.ends.last().filter(|total| !total.is_zero())?, &self.grain);
        Some(self.ends.partition_point(|end| *end <= point))
    }
}

/// A graph, and the weight of the ways from each of its states to the endings that are wanted.
struct Course {
    graph: Rc<Graph>,
    /// The one ending that is wanted, or `None` for all.
    ending: Option<usize>,
    to_finish: Vec<Weight>,
    has_loops: bool,
}

impl Course {
    fn new(worker: &mut Worker<'_>, graph: Rc<Graph>, ending: Option<usize>) -> Result<Course, Halt> {
        let Some(order) = graph.in_order() else {
            let to_finish =
                Chain::of(&graph).ok_or_else(|| worker.endless_ways())?.to_finish(worker, ending)?;
            return Ok(Course { graph, ending, to_finish, has_loops: true });
        };
        let to_finish = vec![Weight::default(); graph.states()];
        let mut course = Course { graph, ending, to_finish, has_loops: false };
        for state in order.into_iter().rev() {
            let mut sum = Weight::default();
            course.graph.edges_of(state).iter().for_each(|edge| sum.add(&course.weight_through(edge)));
            course.to_finish[state] = sum;
        }
        Ok(course)
    }

    fn weight_through(&self, edge: &Edge) -> Weight {
        let mut weight = Weight::default();
        match edge.to.state() {
            Some(to) => weight.add_times(&self.to_finish[to], self.graph.factor(edge)),
            None if self.ending.is_none() || self.ending == edge.to.ending() => {
                weight.add_times(&Weight::ONE, self.graph.factor(edge))
            }
            None => {}
        }
        weight
    }
}

pub struct Sampler {
    whole: Rc<Course>,
    /// The graphs of the summarised calls that draws have entered, and their courses to each outcome.
    graphs: HashMap<Box<[u8]>, Rc<Graph>>,
    courses: HashMap<(Box<[u8]>, u64), Rc<Course>>,
    /// The wheels of the states with many edges or in loops, by the address of their course.
    wheels: HashMap<(*const Course, usize), Wheel>,
}

impl Sampler {
    const MANY_EDGES: usize = 64;

    pub fn new(worker: &mut Worker<'_>, graph: Graph) -> Result<Sampler, Halt> {
        let (graphs, courses, wheels) = Default::default();
        Ok(Sampler { whole: Rc::new(Course::new(worker, Rc::new(graph), None)?), graphs, courses, wheels })
    }

    /// The choices of one way, or `None` if there is none.
    pub fn draw(
        &mut self,
        worker: &mut Worker<'_>,
        origin: &Origin<'_>,
        dice: &mut Dice,
    ) -> Result<Option<Vec<u64>>, Quit> {
        let mut choices = Vec::new();
        // The runs under way: the whole one, and the calls inside it.
        let mut stack = vec![(self.whole.clone(), 0)];
        while let Some((course, state)) = stack.pop() {
            worker.machine.check_wanted()?;
            if size_of_val(&choices[..]) > worker.memory / 4 {
                return Err(worker.machine.halt(ways_runtime::Fault::TooLarge).into());
            }
            let edges = course.graph.edges_of(state);
            let wheel = || Wheel::new(edges.iter().map(|edge| course.weight_through(edge)));
            let spun = match edges.len() < Sampler::MANY_EDGES && !course.has_loops {
                true => wheel().spin(dice),
                false => self.wheels.entry((Rc::as_ptr(&course), state)).or_insert_with(wheel).spin(dice),
            };
            let Some(edge) = spun.map(|place| edges[place]) else { return Ok(None) };
            stack.extend(edge.to.state().map(|to| (course.clone(), to)));
            match course.graph.calls.get(&state) {
                Some(summary) => stack.push((self.course_of(worker, origin, summary, edge.choice)?, 0)),
                None => choices.extend(edge.is_pick().then_some(edge.choice)),
            }
        }
        Ok(Some(choices))
    }

    fn course_of(
        &mut self,
        worker: &mut Worker<'_>,
        origin: &Origin<'_>,
        summary: &super::Summary,
        outcome: u64,
    ) -> Result<Rc<Course>, Quit> {
        let name = (summary.call.clone(), outcome);
        if let Some(course) = self.courses.get(&name) {
            return Ok(course.clone());
        }
        if !self.graphs.contains_key(&summary.call) {
            worker.machine.restore(&origin.base);
            let explore = |worker: &mut Worker<'_>, inner: &Origin<'_>| {
                Graph::explore(worker, inner, Goal::Outcomes, Extent::All).map_err(|(quit, _)| quit)
            };
            self.graphs.insert(
                summary.call.clone(),
                Rc::new(worker.inside_call(origin.codec, &summary.call, explore)?),
            );
        }
        let graph = self.graphs[&summary.call].clone();
        let ending = graph
            .endings
            .find(&summary.outcomes[outcome as usize].0)
            .expect("a call has the outcomes of its summary");
        let course = Rc::new(Course::new(worker, graph, Some(ending))?);
        self.courses.insert(name, course.clone());
        Ok(course)
    }
}
