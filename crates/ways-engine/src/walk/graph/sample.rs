//! Draws ways exactly by their weight, however many there are.
//!
//! Each state knows the weight of all the ways to finish from it, and each step is taken in proportion to that.
//! The numbers are exact, so no way is favoured even by one part in 10^54.

use std::rc::Rc;

use hashbrown::HashMap;
use ways_machine::Halt;

use super::building::Extent;
use super::chain::Chain;
use super::{Edge, Graph};
use crate::numbers::{Dice, Weight, Wheel};
use crate::walk::Origin;
use crate::walk::summary::inside_call;
use crate::worker::{AttemptError, Goal, Summary, Worker};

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
            let lumped = graph.lumped(worker)?;
            let chain = Chain::of(lumped.as_ref().map_or(&graph, |lumped| &lumped.graph));
            let mut to_finish = chain.ok_or_else(|| worker.endless_ways())?.to_finish(worker, ending)?;
            if let Some(lumped) = &lumped {
                to_finish = lumped.states.iter().map(|&lump| to_finish[lump as usize].clone()).collect();
            }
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
    ) -> Result<Option<Vec<u64>>, AttemptError> {
        let mut choices = Vec::from_iter(self.whole.graph.manner.as_choice());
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
        summary: &Summary,
        outcome: u64,
    ) -> Result<Rc<Course>, AttemptError> {
        let name = (summary.call.clone(), outcome);
        if let Some(course) = self.courses.get(&name) {
            return Ok(course.clone());
        }
        if !self.graphs.contains_key(&summary.call) {
            worker.machine.restore(&origin.base);
            let explore = |worker: &mut Worker<'_>, inner: &Origin<'_>| {
                Graph::explore(worker, inner, Goal::Outcomes, Extent::All).map_err(|(error, _)| error)
            };
            self.graphs.insert(
                summary.call.clone(),
                Rc::new(inside_call(worker, origin.codec, &summary.call, explore)?),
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
