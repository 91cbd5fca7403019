//! Runs the readers of a row. Their states are numbered, and each step between two is made only once by a thread.
//!
//! So the readers become automata, and an append costs one lookup for each.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
use indexmap::IndexSet;
use ways_compile::Diagnostic;
use ways_compile::bytecode::{CodeId, Op, Pc, Program, Reg};
use ways_runtime::library::Native;
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{Kind, Lock, Value};

use super::forms::{Form, as_field, root};
use super::guesses::Guesses;
use super::places::Within;
use super::plan::{Amendment, Place, context_of};
use super::regions::Region;
use crate::keys::format::put_number;
use crate::keys::stand_ins::{forgotten, total, total_offset};
use crate::keys::{Codec, Lesson, Need, Policy, Purpose, Reader, Slot, Traits, Writer};
use crate::machine::general::Values;
use crate::machine::{Frame, Run, Seal};
use crate::{Halt, Machine, StepError, Stop};

/// The work that a reader may do for one item. One that needs more may never end.
const MOST_WORK: u64 = 1 << 16;
/// How deeply the rows that readers make may nest.
const DEEPEST: usize = 8;
/// A reader's first steps are all watched for rows of its own, and then one in so many.
const WATCHED: usize = 64;
const MOST_ERRORS: usize = 256;

/// The first byte of a state.
pub(super) mod status {
    pub const WAITS: u8 = 0;
    /// It has left its region, or returned from its function. The outcome follows.
    pub const LEFT: u8 = 1;
    pub const RETURNED: u8 = 2;
    pub const DROPPED: u8 = 3;
    /// It raised an error, whose number follows.
    pub const FAILED: u8 = 4;
    /// It did something that no reader may.
    pub const STUCK: u8 = 5;
}

/// What the threads of one walk have in common.
pub(super) struct Shared {
    pub codec: Codec,
    /// For each family, the site and the input of each reader.
    pub readers: Vec<Vec<(usize, usize)>>,
    pub sites: HashMap<Place, usize>,
    /// For each site, where its readers start among those of its family.
    pub first_readers: Vec<usize>,
    pub guesses: Guesses,
    whole_call: Region,
    /// Whether the puzzle could tell an item from a copy of it.
    minds_copies: bool,
    states: Mutex<IndexSet<Arc<[u8]>, foldhash::fast::FixedState>>,
    errors: Mutex<Vec<Box<Diagnostic>>>,
    bytes: AtomicUsize,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn minds_copies(program: &Program) -> bool {
    let tells = |name: &str| matches!(name.rsplit('.').next(), Some("is_" | "is_not" | "deepcopy"));
    let is_teller = |value: Value| value.kind() == Kind::Native && tells(Native::of(value).name);
    let mut minds = program.attributes.iter().any(|(name, _)| tells(name))
        || program.globals.iter().any(|global| tells(&global.name));
    for code in program.codes.iter().filter(|code| code.module.is_some()) {
        for &op in &code.ops {
            op.reads(code, |operand| minds |= operand.constant().is_some_and(is_teller));
            minds |= matches!(op, Op::Is { a, b, .. } if a.reg().is_some() && b.reg().is_some());
            minds |= matches!(op, Op::Const { value, .. } if is_teller(value));
        }
    }
    minds
}

impl Shared {
    pub fn new(program: &Program, policy: &Policy) -> Shared {
        let plan = &policy.plan;
        let (mut readers, mut first_readers) = (vec![Vec::new(); plan.families.len()], Vec::new());
        for (index, site) in plan.sites.iter().enumerate() {
            let count = if plan.guessed == Some(index) { 1 } else { site.inputs.len() };
            first_readers.push(readers[site.place.family].len());
            readers[site.place.family].extend((0..count).map(|input| (index, input)));
        }
        let (guesses, states, errors, bytes) = Default::default();
        Shared {
            codec: Codec::without_pins(program, policy.clone()),
            readers,
            sites: plan.sites.iter().map(|site| site.place.clone()).zip(0..).collect(),
            first_readers,
            guesses,
            whole_call: Region::whole_call(),
            minds_copies: minds_copies(program),
            states,
            errors,
            bytes,
        }
    }

    pub fn region(&self, site: usize) -> &Region {
        self.codec.policy.plan.sites[site].regions.first().unwrap_or(&self.whole_call)
    }

    pub fn within(&self, site: usize) -> (crate::keys::Context, &Region) {
        (context_of(site), self.region(site))
    }

    fn number(&self, state: &[u8], has_total: bool) -> u32 {
        let mut states = locked(&self.states);
        let index = states.get_index_of(state).unwrap_or_else(|| states.insert_full(state.into()).0);
        // Most of it is the memory of the step that led here.
        self.bytes.fetch_add(state.len() / 2 + 64, Relaxed);
        (index as u32) << 1 | u32::from(has_total)
    }

    fn state(&self, number: u32) -> Arc<[u8]> {
        locked(&self.states)[number as usize >> 1].clone()
    }

    pub fn error(&self, number: usize) -> Box<Diagnostic> {
        locked(&self.errors)[number].clone()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub site: usize,
    depth: usize,
}

/// One step of a reader.
#[derive(Clone, Copy)]
struct Transition {
    to: u32,
    /// What happens to the total, if the new state has one. `by` is a number if it is small.
    keeps: bool,
    by: Result<Value, u32>,
    carrier: Slot,
}

#[derive(Clone, Default)]
pub(super) struct Memo {
    /// By the state and the item.
    steps: HashMap<(u32, u64), Transition>,
    /// By the state: the one after the row's end.
    endings: HashMap<u32, Arc<[u8]>>,
    /// The items that are no single word, and the amounts.
    packed: IndexSet<Box<[u8]>, foldhash::fast::FixedState>,
    /// By the site and the number of its input.
    starts: HashMap<(usize, usize), Transition>,
    pub buffer: Vec<u8>,
/// The places that read by position outside any loop that could be a reader.
pub loopless: hashbrown::HashSet<Place>,
}

impl Memo {
    /// A row that a reader makes starts with the readers of the strand, so even the steps may depend on that.
    pub fn forget_strand(&mut self, is_in_a_reader: bool) {
        self.starts.clear();
        if is_in_a_reader {
            self.steps.clear();
            self.endings.clear();
        }
    }

    fn number_of(&mut self, packed: &[u8]) -> usize {
        self.packed.get_index_of(packed).unwrap_or_else(|| self.packed.insert_full(packed.into()).0)
    }
}

#[derive(Clone, Copy)]
enum Event {
    Start,
    Item(Value),
    End,
}

/// How a reader's run stopped.
enum Pause {
    Waits,
    Left,
    Returned(Value),
    Dropped,
    Stuck,
}

/// A reader's new state, and the slot and the change of its total.
type Written = (Vec<u8>, Option<(Slot, bool, Result<Value, u32>)>);

impl<'p> Machine<'p> {
    #[inline]
    pub(crate) fn is_reading(&self) -> bool {
        self.forgetting.folds.as_ref().is_some_and(|folds| folds.reading.is_some())
    }

    /// Roughly the memory that the readers' states take.
    pub fn bytes_of_readers(&self) -> usize {
        self.forgetting.folds.as_ref().map_or(0, |folds| folds.shared.bytes.load(Relaxed))
    }

    /// Whether skipping these instructions, to go on at `join`, would pass over code that is not the reader's to run.
    pub(crate) fn leaves_reader(&self, join: Option<Pc>, pcs: &[Pc]) -> bool {
        let Some(Reading { site, .. }) = self.forgetting.folds.as_ref().and_then(|folds| folds.reading)
        else {
            return false;
        };
        let region = self.folds().shared.region(site);
        self.frames.len() == self.root + 1
            && region.is_loop()
            && (join.is_none() || !pcs.iter().all(|pc| region.pcs.contains(pc)))
    }

    /// A reader's first frame has two more registers than its code: its feed, and a bundle of what it shares with its asker.
    pub(super) fn held_for_asker(&self) -> [Value; 2] {
        let first = self.frames[self.root];
        [0, 1].map(|extra| self.stack[first.base as usize + first.code.registers + extra])
    }

    /// A root with no items.
    pub(super) fn new_root(&mut self, origin: Slot) -> Result<Value, StepError> {
        let shared = self.folds().shared.clone();
        let plan = &shared.codec.policy.plan;
        let family = plan.family_of(origin);
        let mut fields =
            Values::from_slice(&[as_field(origin), Value::size(family), Value::NONE, Value::NONE]);
        for &(site, number) in &shared.readers[family] {
            let known = self.folds().memo.starts.get(&(site, number)).copied();
            let start = known.map_or_else(
                || match self.guessed_input(site) {
                    Some(None) => Ok(self.transition((vec![status::STUCK], None))),
                    Some(Some(input)) => {
                        self.read(site, &input, Event::Start).map(|written| self.transition(written))
                    }
                    None => self
                        .read(site, &plan.sites[site].inputs[number], Event::Start)
                        .map(|written| self.transition(written)),
                },
                Ok,
            )?;
            self.folds_mut().memo.starts.insert((site, number), start);
            fields.push(Value::size(start.to as usize));
            self.shift_total(&mut fields, Value::NONE, start)?;
        }
        Ok(Form::Root.make(&mut self.heap, &fields))
    }

    /// The root with one more item.
    #[inline]
    pub(super) fn extended(&mut self, old: Value, item: Value) -> Result<Value, StepError> {
        self.told(old, item, |_, _| true)
    }

    /// The root of a partition, after a sign that only the readers for partitions get.
    pub(super) fn with_gap(&mut self, old: Value, sign: Value) -> Result<Value, StepError> {
        let family = self.heap.field(old, root::FAMILY).as_size();
        self.told(old, sign, |machine, reader| {
            let site = &machine.policy().plan.sites[machine.folds().shared.readers[family][reader].0];
            site.is_call && machine.program.code(site.place.frames[1].0).name == "_has_no_repeat"
        })
    }

    #[inline]
    fn told(
        &mut self,
        old: Value,
        item: Value,
        hears: impl Fn(&Self, usize) -> bool,
    ) -> Result<Value, StepError> {
        let mut fields = Values::from_slice(self.heap.payload(old));
        let (item, name) = self.lend(old, item)?;
        let total = std::mem::replace(&mut fields[root::TOTAL], Value::NONE);
        for index in root::STATES..fields.len() {
            let from = fields[index].as_size() as u32;
            let step = match self.folds().memo.steps.get(&(from, name)) {
                _ if !hears(self, index - root::STATES) => self.no_step(old, from),
                Some(&step) => step,
                None => self.new_step(old, index - root::STATES, (item, name))?,
            };
            fields[index] = Value::size(step.to as usize);
            self.shift_total(&mut fields, total, step)?;
        }
        Ok(Form::Root.make(&mut self.heap, &fields))
    }

    /// Freezes an item, since readers get copies of it. Gives it, and a word that names it.
    #[inline]
    fn lend(&mut self, root: Value, item: Value) -> Result<(Value, u64), StepError> {
        if item.kind() == Kind::Unknown {
            let shared = forgotten(self.origin(item), false);
            return Ok((shared, shared.bits()));
        } else if !item.is_object() {
            return Ok((item, item.bits()));
        }
        let traits = self.traits(self.needed(item)?);
        let is_mutable = traits.has(Traits::MUTABLE | Traits::ACTIVE);
        if is_mutable {
            let heap = &mut self.heap;
            let loose = heap.reachable(&[item], |object| !heap.is_fixed(object));
            let is_unfit = |&object: &Value| {
                crate::keys::format::has_identity(object.kind())
                    && !matches!(object.kind(), Kind::List | Kind::Set | Kind::Dict | Kind::Buffer)
            };
            if loose.iter().any(is_unfit) || !loose.is_empty() && self.folds().shared.minds_copies {
                return Err(self.needs(root, Need::All).into());
            }
            loose
                .into_iter()
                .filter(|object| object.kind().is_mutable())
                .for_each(|object| self.heap.lock(object, Lock::Frozen));
        }
        let mut bytes = std::mem::take(&mut self.folds_mut().memo.buffer);
        bytes.clear();
        Writer::new(self, None, Purpose::Input, self.heap.floor(), &mut bytes).value(item, 0)?;
        let memo = &mut self.folds_mut().memo;
        let known = memo.packed.len();
        let number = memo.number_of(&bytes);
        memo.buffer = bytes;
        // Each `nan` equals only itself, and then only inside a container.
        if number == known
            && self.heap.reachable(&[item], |_| true).into_iter().any(|it| self.heap.is_nan(it))
        {
            return Err(self.needs(root, Need::All).into());
        }
        Ok((item, (number as u64) << 3))
    }

    #[inline]
    fn shift_total(&mut self, fields: &mut [Value], old: Value, step: Transition) -> Result<(), StepError> {
        if step.to & 1 == 0 {
            return Ok(());
        } else if fields[root::TOTAL] != Value::NONE {
            return Err(self.needs_slot(step.carrier, Need::All).into());
        }
        let by = match step.by {
            Ok(small) => small,
            Err(number) => {
                let bytes = self.folds().memo.packed[number as usize].clone();
                self.unpack(&bytes)?
            }
        };
        fields[root::TOTAL] = match old.kind() {
            _ if !step.keeps => by,
            Kind::Total if by == Value::ZERO => old,
            Kind::Total => {
                let offset = total_offset(&self.heap, old);
                let offset = ops::binary(&mut self.heap, BinaryOp::Add, offset, by)?;
                total(&mut self.heap, step.carrier, offset)
            }
            _ => ops::binary(&mut self.heap, BinaryOp::Add, old, by)?,
        };
        fields[root::CARRIER] = as_field(step.carrier);
        Ok(())
    }

    /// The site of one of a root's readers, the number of its state, and that state.
    fn reader_of(&self, root: Value, reader: usize) -> (usize, u32, Arc<[u8]>) {
        let (shared, number) =
            (&self.folds().shared, self.heap.field(root, root::STATES + reader).as_size() as u32);
        (
            shared.readers[self.heap.field(root, root::FAMILY).as_size()][reader].0,
            number,
            shared.state(number),
        )
    }

    #[cold]
    fn new_step(
        &mut self,
        root: Value,
        reader: usize,
        (item, name): (Value, u64),
    ) -> Result<Transition, StepError> {
        let (site, from, state) = self.reader_of(root, reader);
        let step = if state[0] == status::WAITS {
            self.read(site, &state[2..], Event::Item(item)).map(|written| self.transition(written))?
        } else {
            self.no_step(root, from)
        };
        self.folds_mut().memo.steps.insert((from, name), step);
        Ok(step)
    }

    fn no_step(&self, root: Value, state: u32) -> Transition {
        let carrier = Slot(self.heap.field(root, root::CARRIER).as_small().unwrap_or(0) as u64);
        Transition { to: state, keeps: true, by: Ok(Value::ZERO), carrier }
    }

    fn transition(&mut self, (state, total): Written) -> Transition {
        let (carrier, keeps, by) = total.unwrap_or((Slot(0), false, Ok(Value::ZERO)));
        Transition { to: self.folds().shared.number(&state, total.is_some()), keeps, by, carrier }
    }

    /// The state of one of a root's readers once it is told that the row has ended.
    #[inline]
    pub(super) fn ending_of(&mut self, root: Value, reader: usize) -> Result<Arc<[u8]>, StepError> {
        let number = self.heap.field(root, root::STATES + reader).as_size() as u32;
        if let Some(known) = self.folds().memo.endings.get(&number) {
            return Ok(known.clone());
        }
        let (site, _, mut state) = self.reader_of(root, reader);
        if state[0] == status::WAITS {
            state = self.read(site, &state[2..], Event::End)?.0.into();
        }
        self.folds_mut().memo.endings.insert(number, state.clone());
        Ok(state)
    }

    /// Runs a reader in place of the present run, until it waits or ends.
    fn read(&mut self, site: usize, state: &[u8], event: Event) -> Result<Written, StepError> {
        let (shared, outer) = (self.folds().shared.clone(), self.folds().reading);
        let depth = outer.map_or(0, |outer| outer.depth + 1);
        let family = shared.codec.policy.plan.families[shared.codec.policy.plan.sites[site].place.family];
        let (checkpoint, work, since) = (self.save(), self.work, self.loop_watch.since);
        self.clear_to(&checkpoint);
        self.run = Run { flags: Run::ENTANGLED, ..Run::NEW };
        self.folds_mut().reading = Some(Reading { site, depth });
        let written = self.enter_reader(&shared, site, state, event).and_then(|()| {
            let pause = if depth < DEEPEST {
                self.run_reader(site, shared.region(site), work + MOST_WORK)?
            } else {
                Pause::Stuck
            };
            self.write_reader(&shared, site, pause)
        });
        let written = written.map_err(|error| self.settle(error));
        self.folds_mut().reading = outer;
        self.restore(&checkpoint);
        self.release(&checkpoint);
        self.loop_watch.since = since + (self.work - work);
        match written {
            Err(Halt::Lesson(lesson)) if matches!(*lesson, Lesson::Needs { slot, .. } if slot == family) => {
                Ok((vec![status::STUCK], None))
            }
            // The run may never ask, so that must not end it now.
            Err(Halt::Error(error)) => {
                let (mut errors, mut state) = (locked(&shared.errors), vec![status::FAILED]);
                let place = |error: &Diagnostic| error.labels.first().map(|label| label.span.clone());
                let known = errors.iter().position(|it| {
                    (it.name, &it.message, place(it)) == (error.name, &error.message, place(&error))
                });
                if known.is_none() && errors.len() == MOST_ERRORS {
                    return Ok((vec![status::STUCK], None));
                }
                put_number(&mut state, known.unwrap_or(errors.len()) as u64);
                errors.extend(known.is_none().then_some(error));
                Ok((state, None))
            }
            Err(Halt::Limit(_)) if self.work <= self.most_work => {
                self.check_wanted().map(|()| (vec![status::STUCK], None)).map_err(Into::into)
            }
            written => Ok(written?),
        }
    }

    fn enter_reader(
        &mut self,
        shared: &Shared,
        site: usize,
        state: &[u8],
        event: Event,
    ) -> Result<(), StepError> {
        let new_feed = matches!(event, Event::Start).then(|| self.new_feed(site)).transpose()?;
        self.caches.catch_up(&mut self.heap);
        let mut reader = Reader::new(self.program, &mut self.heap, state);
        (reader.policy, reader.context) = (Some(&shared.codec.policy), context_of(site));
        reader.row = new_feed.unwrap_or(Value::NONE);
        let held = [reader.value()?, reader.value()?];
        while !reader.bytes.is_empty() {
            let (code, pc, base) =
                (self.program.code(reader.number() as CodeId), reader.number() as Pc, self.stack.len());
            self.stack.resize(base + code.registers, Value::UNBOUND);
            for _ in 0..reader.number() {
                let reg = reader.number();
                self.stack[base + reg] =
                    reader.slot(Slot::register(code, pc, reg as Reg).within(reader.context))?;
            }
            if self.frames.len() == self.root {
                self.stack.extend([new_feed.unwrap_or(held[0]), held[1]]);
            }
            self.frames.push(Frame { pc, ..Frame::above(&self.frames[self.root..], code, base, Seal::Open) });
        }
        match (event, new_feed) {
            (Event::Item(item), _) => self.feed(held[0], Some(item)),
            (_, Some(feed)) => {
                self.open_feed(feed, held[0]);
                Ok(())
            }
            _ => self.feed(held[0], None),
        }
    }

    fn run_reader(&mut self, site: usize, region: &Region, most_work: u64) -> Result<Pause, StepError> {
        loop {
            let is_first = self.frames.len() == self.root + 1;
            let step = if is_first && region.is_loop() {
                if !region.pcs.contains(&self.frame().pc) {
                    return Ok(Pause::Left);
                }
                self.counted_step()
            } else {
                self.execute_to_control()
            };
            match step.or_else(|error| self.recover(error))? {
                // Each of its other steps might take as long.
_ if self.work > most_work => return Err(Amendment::Retreat(site).into()),
_ if self.owes_cleanups() || self.run.symmetry != Value::NONE => {
                    return Ok(Pause::Stuck);
                }
                None | Some(Stop::Call) => {}
                Some(Stop::Finished(result)) => return Ok(Pause::Returned(result)),
                Some(Stop::Dropped) => return Ok(Pause::Dropped),
                Some(Stop::Ask) if !matches!(self.frame().op(), Op::Intrinsic { .. }) => {
                    return Ok(Pause::Waits);
                }
                Some(Stop::Ask | Stop::Pick) => return Ok(Pause::Stuck),
            }
        }
    }

    fn write_reader(&mut self, shared: &Shared, site: usize, pause: Pause) -> Result<Written, StepError> {
        let ([feed, bundle], region) = (self.held_for_asker(), shared.region(site));
        let mut out = Vec::new();
        let outputs: Values = match pause {
            Pause::Waits => return self.write_waiting(shared, Some(shared.within(site))),
            Pause::Dropped => return Ok((vec![status::DROPPED], None)),
            Pause::Stuck => return Ok((vec![status::STUCK], None)),
            Pause::Returned(result) => {
                out.push(status::RETURNED);
                [result].into_iter().collect()
            }
            Pause::Left => {
                out.push(status::LEFT);
                put_number(&mut out, self.frame().pc.into());
                let given_back = |reg: usize| {
                    Some(self.registers()[reg])
                        .filter(|&it| region.writes.contains(reg) || self.form(it) != Some(Form::Blank))
                };
                region
                    .outputs(self.frame().code, self.frame().pc)
                    .map(|reg| given_back(reg).unwrap_or(Value::NONE))
                    .collect()
            }
        };
        let mut writer = Writer::new(self, None, Purpose::Outcome, self.heap.floor(), &mut out);
        writer.row = feed;
        [bundle].iter().chain(&outputs).try_for_each(|&value| writer.value(value, 0))?;
        let total = writer.total.map(|slot| (slot, true, Ok(Value::ZERO)));
        Ok((out, total))
    }

    fn write_waiting(&mut self, shared: &Shared, within: Within<'_>) -> Result<Written, StepError> {
        let (policy, (context, region)) = (&shared.codec.policy, within.expect("it is a reader"));
        self.trim_feed();
        let made = self.folds().memo.steps.len();
        if made < 4 * WATCHED || made.is_multiple_of(WATCHED) {
            self.watch_rows(policy, within)?;
        }
        // Two sites may run the same code, but they keep different things.
        let mut out = vec![status::WAITS, context];
        let mut writer = Writer::new(self, Some(&shared.codec), Purpose::State, self.heap.floor(), &mut out);
        writer.context = context;
        self.held_for_asker().into_iter().try_for_each(|value| writer.value(value, 0))?;
        self.write_reader_frames(&mut writer, self.root, region)?;
        if writer.has_unconverted {
            self.convert(policy, within)?;
            return self.write_waiting(shared, within);
        }
        writer.find_aliases()?;
        let (carrier, shift) = (writer.total, writer.shift);
        let by = if shift.by.is_small() {
            Ok(shift.by)
        } else {
            let mut packed = Vec::new();
            self.pack(shift.by, &mut packed)?;
            Err(self.folds_mut().memo.number_of(&packed) as u32)
        };
        Ok((out, carrier.map(|slot| (slot, shift.keeps, by))))
    }

    pub(super) fn write_reader_frames(
        &self,
        writer: &mut Writer<'_, 'p>,
        first: usize,
        region: &Region,
    ) -> Result<(), StepError> {
        for (index, frame) in self.frames.iter().enumerate().skip(first) {
            let live = self.live_registers(index, (index == first && region.is_loop()).then_some(region));
            let registers = &self.stack[frame.base as usize..];
            // What a loop was given and never changes cannot keep its states apart.
            let is_constant = |reg: usize| {
                index == first
                    && region.is_loop()
                    && !region.writes.contains(reg)
                    && !registers[reg].is_object()
                    && !registers[reg].is_stand_in()
            };
            writer.frame(
                frame.code,
                frame.pc,
                &live
                    .map(|reg| (reg, registers[reg], is_constant(reg)))
                    .collect::<smallvec::SmallVec<[_; 16]>>(),
            )?;
        }
        Ok(())
    }
}
