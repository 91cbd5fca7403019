//! Runs one option of one state with marks, and adds what happens to a recipe.

use hashbrown::HashSet;
use ways_compile::bytecode::Op;
use ways_runtime::{Kind, Value};

use super::marks::{Hole, KeyPattern, ValueIndex, fill, mark, place_of, replace_integers};
use super::recipe::{Arrival, End, Recipe};
use super::rules::MarkedRun;
use crate::keys::{Codec, Shift};
use crate::machine::{Checkpoint, Machine, Stop};

const MOST_OPTIONS: u64 = 1 << 12;
/// A run that takes more instructions than this from one pick to the next is left to the interpreter.
const MOST_STEPS: usize = 1 << 13;

/// A state to experiment on.
pub(super) struct Recorder<'b, 'p> {
    pub machine: &'b mut Machine<'p>,
    pub codec: &'b Codec,
    pub base: &'b Checkpoint,
    pub key: &'b [u8],
}

impl Recorder<'_, '_> {
    /// Reads the state afresh, with each of its integers replaced. `None` unless it stops at a pick.
    fn read(&mut self, mut with: impl FnMut(Value) -> Value) -> Option<()> {
        let machine = &mut *self.machine;
        machine.clear_to(self.base);
        let stop = self.codec.read_state(machine, self.key).ok()?;
        let first = machine.frames[machine.root].base as usize;
        for index in (first..machine.stack.len()).filter(|index| !self.codec.is_constant(index - first)) {
            machine.stack[index] = replace_integers(&mut machine.heap, machine.stack[index], 0, &mut with);
        }
        (stop.is_none() && matches!(machine.frame().op(), Op::Pick { .. })).then_some(())
    }

    fn read_marked(&mut self, places: &[Option<ValueIndex>]) -> Option<()> {
        let mut places = places.iter();
        self.read(|integer| places.next().copied().flatten().map_or(integer, mark))
    }

    fn write(&mut self) -> Option<(Vec<u8>, Shift)> {
        let mut key = Vec::new();
        self.codec.write_state(self.machine, &mut key).ok().map(|shift| (key, shift))
    }

    /// Finds the holes of the key. The integers that settle the options or their odds are none of them.
    pub fn shape(&mut self) -> Option<KeyPattern> {
        let mut integers = Vec::new();
        let is_pick = self.read(|integer| {
            integers.push(integer.bits() as i64 >> 1);
            mark(integers.len() as ValueIndex - 1)
        });
        if is_pick.is_none() {
            return Some(KeyPattern::new(self.key, Vec::new(), Vec::new()));
        }
        let (frame, heap, mut operands) = (self.machine.frame(), &self.machine.heap, Vec::new());
        frame.op().reads(frame.code, |operand| operands.push(operand.read(self.machine.registers())));
        // The items of a list are handed out unseen.
        let seen = &operands[usize::from(heap.storage(operands[0]).is_some())..];
        let inside = heap
            .reachable(seen, |object| !heap.is_fixed(object))
            .into_iter()
            .flat_map(|object| heap.children(object));
        let settling: HashSet<ValueIndex> = inside.chain(seen).filter_map(|&value| place_of(value)).collect();

        let (mut values, mut places) = (Vec::new(), Vec::new());
        for (number, integer) in (0..).zip(integers) {
            places.push((!settling.contains(&number)).then_some(values.len() as ValueIndex));
            values.extend((!settling.contains(&number)).then_some(integer));
        }
        self.read_marked(&places)?;
        let (key, holes) = fill(&self.write()?.0, &values)?;
        let filled: HashSet<ValueIndex> = holes.iter().map(|hole| hole.place).collect();
        (key == self.key && holes.len() == values.len() && filled.len() == values.len()).then_some(())?;

        let mut shape = KeyPattern::new(self.key, holes, places);
        if let Some(offer) = self.stop_at_pick().and_then(|()| self.machine.offer().ok().flatten()) {
            shape.options =
                offer.options.total().filter(|&total| total <= MOST_OPTIONS).map(|total| total as usize);
            shape.odds = offer.odds;
        }
        Some(shape)
    }

    /// Makes the checks of the pick, which lead elsewhere if its options are forgotten or not listed yet.
    fn stop_at_pick(&mut self) -> Option<()> {
        matches!(self.machine.single_step(), Ok(Some(Stop::Pick))).then_some(())
    }

    fn take_option(&mut self, option: usize) -> Option<()> {
        let mut offer = self.stop_at_pick().and_then(|()| self.machine.offer().ok().flatten())?;
        offer.options.skip(option as u64);
        offer.options.next(&mut self.machine.heap).map(|option| self.machine.deliver(option))
    }

    /// The next key and the change to the total, as the interpreter has them. `Some(None)` is a drop.
    fn plain_run(&mut self, option: usize) -> Option<Option<(Vec<u8>, bool, i64)>> {
        self.read(|integer| integer).and_then(|()| self.take_option(option))?;
        match self.machine.run().ok()? {
            Stop::Dropped => Some(None),
            Stop::Pick | Stop::Call => {
                let (key, shift) = self.write()?;
                Some(Some((key, shift.keeps, shift.by.as_small()?)))
            }
            Stop::Finished(_) | Stop::Ask => None,
        }
    }

    /// Gives roughly the bytes that the recipe grew by.
    pub fn record(&mut self, shape: &KeyPattern, recipe: &mut Recipe, option: usize) -> usize {
        let expected = self.plain_run(option);
        let mut run = MarkedRun::new(recipe);
        let end = self.marked_run(shape, &mut run, option, expected).unwrap_or(End::Unknown);
        let events = run.events;
        recipe.add(option, &events, end);
        128 + 48 * events.len() + 4 * self.key.len()
    }

    fn marked_run(
        &mut self,
        shape: &KeyPattern,
        run: &mut MarkedRun<'_>,
        option: usize,
        expected: Option<Option<(Vec<u8>, bool, i64)>>,
    ) -> Option<End> {
        self.read_marked(&shape.places).and_then(|()| self.take_option(option))?;
        let mut steps = (0..MOST_STEPS).map(|_| run.step(self.machine));
        let (key, keeps, by) = match (steps.find(|step| !matches!(step, Some(None)))???, expected?) {
            (Stop::Dropped, None) => return Some(End::Dropped),
            (Stop::Pick | Stop::Call, Some(expected)) => expected,
            _ => return None,
        };
        let (marked, shift) = self.write()?;
        let (filled, holes) = fill(&marked, &run.recipe.values)?;
        let place = run.place(Some(shift.by).filter(|by| !by.is(Kind::Fraction))?)?;
        let is_same = filled == key && shift.keeps == keeps && run.recipe.values[place as usize] == by;
        is_same.then(|| End::Arrived(arrival(shape, key, holes, keeps, place)))
    }
}

/// Most of a key usually stays as it was, and is then copied rather than written.
fn arrival(shape: &KeyPattern, key: Vec<u8>, mut holes: Vec<Hole>, keeps: bool, by: ValueIndex) -> Arrival {
    if key.len() == shape.mask.len() {
        let mut is_written = vec![false; key.len()];
        holes.iter().for_each(|hole| is_written[hole.offset as usize..][..hole.width as usize].fill(true));
        let differs = |&offset: &usize| shape.mask[offset] != u8::MAX || shape.pattern[offset] != key[offset];
        let patches = (0..key.len()).filter(|&offset| !is_written[offset]).filter(differs);
        let patches: Vec<_> = patches.map(|offset| (offset, key[offset])).collect();
        if patches.len() <= holes.len() {
            holes.retain(|hole| !shape.holes.contains(hole));
            return Arrival { fresh: None, patches, holes, keeps, by };
        }
    }
    Arrival { fresh: Some(key.into()), patches: Vec::new(), holes, keeps, by }
}
