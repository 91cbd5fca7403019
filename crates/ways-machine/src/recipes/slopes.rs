//! Takes a state's options once for a whole cone of states: those whose integers lie further along some directions.
//!
//! At deuce the score 4-4 stands for 5-5, 6-6 and so on. Each score has a **slope** of 1, their difference has 0, and
//! `max(a, b) < 4` is false and stays so, as its left side only rises. The run is a marked one, as for a recipe, and
//! its events show whether every state of the cone goes the same way.
//!
//! An integer with a slope may only be added, scaled, divided evenly and compared. Anything else is a failure.

use ways_compile::bytecode::{Op, PickKind};
use ways_runtime::ops::BinaryOp;
use ways_runtime::{Kind, Value};

use super::containers::counter_of;
use super::marks::{Hole, ValueIndex, fill, mark, place_of, replace_integers};
use super::recipe::{Event, Recipe};
use super::rules::MarkedRun;
use crate::keys::{Codec, Demand, Policy};
use crate::machine::{Checkpoint, Machine, Stop};

pub const MOST_DIRECTIONS: usize = 4;
const MOST_OPTIONS: u64 = 1 << 12;
const MOST_STEPS: usize = 1 << 13;

/// How much an integer grows with one step in each direction.
pub type Slope = [i64; MOST_DIRECTIONS];
const FLAT: Slope = [0; MOST_DIRECTIONS];

/// A key, taken apart into its integers and all the rest.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Point {
    pub pattern: Box<[u8]>,
    pub integers: Vec<i64>,
}

impl Point {
    pub fn key(&self) -> Option<Vec<u8>> {
        fill(&self.pattern, &self.integers).map(|(key, _)| key)
    }
}

/// What an option that is not dropped does to all the states of a cone.
pub struct SlopedStep {
    /// Whether the running total still counts, and the slope of what is added to it. In a walk without a total, an
    /// integer result is taken to be added to one.
    pub keeps: bool,
    pub by: Slope,
    /// The next state and the slopes of its integers. `None` if the run ends, or all the states come to the same one.
    pub to: Option<(Point, Vec<Slope>)>,
}

impl Policy {
    /// Whether a key's integers are all there is to its numbers. Readers of a folded row would not know a mark.
    pub fn allows_slopes(&self) -> bool {
        !self.manner().is_in_parts()
            && self.needs.iter().all(|(slot, (need, _))| slot.context() == 0 && !need.converts())
    }

    pub fn has_total(&self) -> bool {
        self.needs.values().any(|(need, _)| need.carries_total())
    }
}

/// Experiments on the states of one walk. Each leaves the machine in any state.
pub struct Sloper<'s, 'p> {
    pub machine: &'s mut Machine<'p>,
    pub codec: &'s Codec,
    pub base: &'s Checkpoint,
}

/// Where an option leads, with the key and whether the total is kept if that is a state.
#[derive(PartialEq)]
enum Outcome {
    Dropped,
    Finished,
    Arrived(Vec<u8>, bool),
}

impl Sloper<'_, '_> {
    /// `None` unless the state is at a plain pick.
    fn read(&mut self, key: &[u8], mut with: impl FnMut(Value) -> Value) -> Option<()> {
        let machine = &mut *self.machine;
        machine.clear_to(self.base);
        let stop = self.codec.read_state(machine, key).ok()?;
        let first = machine.frames[machine.root].base as usize;
        for index in (first..machine.stack.len()).filter(|index| !self.codec.is_constant(index - first)) {
            let value = machine.stack[index];
            machine.stack[index] = replace_integers(&mut machine.heap, value, 0, &mut with);
            if let Some((next, _)) = counter_of(&machine.heap, value).filter(|(next, _)| next.is_small()) {
                machine.heap.set_field(value, 0, with(next));
            }
        }
        let is_plain = |kind| matches!(kind, PickKind::Choose | PickKind::Chance | PickKind::Part);
        (stop.is_none() && matches!(machine.frame().op(), Op::Pick { kind, .. } if is_plain(kind)))
            .then_some(())
    }

    /// Gives the integers that the marks stand for.
    fn read_marked(&mut self, key: &[u8]) -> Option<Vec<i64>> {
        let mut integers = Vec::new();
        self.read(key, |integer| {
            integers.extend(integer.as_small());
            mark(integers.len() as ValueIndex - 1)
        })?;
        Some(integers)
    }

    pub fn point(&mut self, key: &[u8]) -> Option<Point> {
        self.point_and_holes(key).map(|(point, _)| point)
    }

    fn point_and_holes(&mut self, key: &[u8]) -> Option<(Point, Vec<Hole>)> {
        let (integers, mut pattern) = (self.read_marked(key)?, Vec::new());
        self.codec.write_state(self.machine, &mut pattern).ok()?;
        let (filled, holes) = fill(&pattern, &integers)?;
        (filled == key && holes.len() == integers.len())
            .then(|| (Point { pattern: pattern.into(), integers }, holes))
    }

    /// The steps of the cone that starts at `key`. `None` unless all its states have the same options, and go the
    /// same way after each. `runs` counts the options that were tried.
    pub fn steps(&mut self, key: &[u8], slopes: &[Slope], runs: &mut u64) -> Option<Vec<SlopedStep>> {
        let mut steps = Vec::new();
        for option in 0..MOST_OPTIONS {
            let integers = self.read_marked(key)?;
            let mut recipe = Recipe::new(integers.len(), 0);
            recipe.values = integers;
            let mut run = MarkedRun::new(&mut recipe);
            // The options and their odds have to be the same throughout.
            run.pin_operands(self.machine, |_| true);
            if !self.take(option)? {
                return Some(steps);
            }
            *runs += 1;
            let (outcome, step) = self.marked_run(&mut run, slopes)?;
            (self.plain_run(key, option)? == outcome).then_some(())?;
            steps.extend(step);
        }
        None
    }

    /// Says whether there is such an option.
    fn take(&mut self, option: u64) -> Option<bool> {
        matches!(self.machine.single_step(), Ok(Some(Stop::Pick))).then_some(())?;
        let mut options = self.machine.offer().ok()??.options;
        if option == options.total().filter(|&total| total < MOST_OPTIONS)? {
            return Some(false);
        }
        options.skip(option);
        options.next(&mut self.machine.heap).map(|option| self.machine.deliver(option)).map(|()| true)
    }

    fn plain_run(&mut self, key: &[u8], option: u64) -> Option<Outcome> {
        self.read(key, |integer| integer).and_then(|()| self.take(option))?;
        match self.machine.run().ok()? {
            Stop::Dropped => Some(Outcome::Dropped),
            Stop::Finished(_) => Some(Outcome::Finished),
            Stop::Pick | Stop::Call => {
                let mut key = Vec::new();
                let shift = self.codec.write_state(self.machine, &mut key).ok()?;
                Some(Outcome::Arrived(key, shift.keeps))
            }
            _ => None,
        }
    }

    fn marked_run(
        &mut self,
        run: &mut MarkedRun<'_>,
        slopes: &[Slope],
    ) -> Option<(Outcome, Option<SlopedStep>)> {
        let mut instructions = (0..MOST_STEPS).map(|_| run.step_with_containers(self.machine));
        let stop = instructions.find(|step| !matches!(step, Some(None)))???;
        let has_total = self.codec.policy().has_total();
        match stop {
            Stop::Dropped => slopes_after(run, slopes).map(|_| (Outcome::Dropped, None)),
            Stop::Finished(result) => {
                let (keeps, by) = match (self.codec.policy().demand(), self.machine.as_total(result)) {
                    (Demand::Nothing, _) => (true, Value::ZERO),
                    (Demand::Whole, Some(shift)) => (true, shift.by),
                    (Demand::Whole, _) if place_of(result).is_some() => (!has_total, result),
                    _ if result.is_stand_in() && !result.is(Kind::Folded) => return None,
                    _ => {
                        run.pin(&mut self.machine.heap, result);
                        (true, Value::ZERO)
                    }
                };
                let by = slope_of(&slopes_after(run, slopes)?, by);
                Some((Outcome::Finished, Some(SlopedStep { keeps, by, to: None })))
            }
            Stop::Pick | Stop::Call => {
                let (slopes, mut marked) = (slopes_after(run, slopes)?, Vec::new());
                let shift = self.codec.write_state(self.machine, &mut marked).ok()?;
                let (key, mut holes) = fill(&marked, &run.recipe.values)?;
                holes.retain(|hole| slopes[hole.place as usize] != FLAT);
                let to = if holes.is_empty() { None } else { Some(self.cone_at(&key, &holes, &slopes)?) };
                let step =
                    SlopedStep { keeps: shift.keeps || !has_total, by: slope_of(&slopes, shift.by), to };
                Some((Outcome::Arrived(key, shift.keeps), Some(step)))
            }
            _ => None,
        }
    }

    /// `None` if an integer with a slope has gone where marks cannot follow it, such as into a generator.
    fn cone_at(&mut self, key: &[u8], sloped: &[Hole], slopes: &[Slope]) -> Option<(Point, Vec<Slope>)> {
        let (point, holes) = self.point_and_holes(key)?;
        let mut next = vec![FLAT; point.integers.len()];
        for hole in sloped {
            let same = holes.iter().find(|other| other.offset == hole.offset)?;
            next[same.place as usize] = slopes[hole.place as usize];
        }
        Some((point, next))
    }
}

fn slope_of(slopes: &[Slope], number: Value) -> Slope {
    place_of(number).map_or(FLAT, |place| slopes[place as usize])
}

fn each(slope: impl Fn(usize) -> Option<i64>) -> Option<Slope> {
    let mut all = FLAT;
    for (direction, one) in all.iter_mut().enumerate() {
        *one = slope(direction)?;
    }
    Some(all)
}

/// The slopes of all that a run has computed. `None` if it would go another way somewhere in the cone.
fn slopes_after(run: &MarkedRun<'_>, given: &[Slope]) -> Option<Vec<Slope>> {
    let (values, mut slopes) = (&run.recipe.values, given.to_vec());
    slopes.resize(values.len(), FLAT);
    for &event in &run.events {
        let of = |place: ValueIndex| (values[place as usize], slopes[place as usize]);
        let holds = match event {
            Event::Computed { op, dst, a, b } => {
                slopes[dst as usize] = computed(op, of(a), of(b))?;
                true
            }
            Event::Less { a, b, outcome } => {
                of(a).1.iter().zip(of(b).1).all(|(&a, b)| if outcome { a <= b } else { a >= b })
            }
            // Equal ones must stay together, and others must not draw nearer.
            Event::Equal { a, b, .. } => {
                let order = of(a).0.cmp(&of(b).0);
                of(a).1.iter().zip(of(b).1).all(|(&a, b)| a == b || a.cmp(&b) == order)
            }
            Event::Pinned { place, .. } => of(place).1 == FLAT,
        };
        holds.then_some(())?;
    }
    Some(slopes)
}

/// The slope of `a op b`, if that changes evenly.
fn computed(op: BinaryOp, (a, of_a): (i64, Slope), (b, of_b): (i64, Slope)) -> Option<Slope> {
    let times = |slope: Slope, factor: i64| each(|at| slope[at].checked_mul(factor));
    let over = |divisor: i64| each(|at| (divisor > 0 && of_a[at] % divisor == 0).then(|| of_a[at] / divisor));
    let power_of_two = |bits: i64| (0..62).contains(&bits).then(|| 1 << bits);
    match op {
        _ if of_a == FLAT && of_b == FLAT => Some(FLAT),
        BinaryOp::Add => each(|at| of_a[at].checked_add(of_b[at])),
        BinaryOp::Subtract => each(|at| of_a[at].checked_sub(of_b[at])),
        BinaryOp::Multiply if of_a == FLAT => times(of_b, a),
        _ if of_b != FLAT => None,
        BinaryOp::Multiply => times(of_a, b),
        BinaryOp::FloorDivide => over(b),
        BinaryOp::Modulo => over(b).map(|_| FLAT),
        BinaryOp::ShiftLeft => times(of_a, power_of_two(b)?),
        BinaryOp::ShiftRight => over(power_of_two(b)?),
        BinaryOp::And => over(power_of_two(i64::from(i64::BITS - b.leading_zeros()))?).map(|_| FLAT),
        _ => None,
    }
}
