//! Keeps the readers of each row in step with it. Their states are numbered, and each step between two is made only once by a thread.
//!
//! So the readers become automata, and an append costs one lookup for each.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashMap;
use indexmap::IndexSet;
use ways_compile::Diagnostic;
use ways_compile::bytecode::{Code, Op, Program};
use ways_runtime::library::Native;
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{Kind, Lock, Value};

use super::forms::{Form, as_field, root};
use super::guesses::Guesses;
use super::memo::Transition;
use super::plan::{Place, context_of};
use super::reading::{Event, Written};
use super::regions::Region;
use crate::keys::stand_ins::{forgotten, total, total_offset};
use crate::keys::{Codec, Need, Policy, Purpose, Slot, Traits, Writer};
use crate::machine::general::Values;
use crate::{Machine, StepError};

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
    minds_copies: OnceLock<bool>,
    pub has_clues: bool,
    states: Mutex<IndexSet<Arc<[u8]>, foldhash::fast::FixedState>>,
    pub errors: Mutex<Vec<Diagnostic>>,
    bytes: AtomicUsize,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn own_codes(program: &Program) -> impl Iterator<Item = &Code> {
    program.codes.iter().filter(|code| code.module.is_some())
}

fn minds_copies(program: &Program) -> bool {
    let tells = |name: &str| matches!(name.rsplit('.').next(), Some("is_" | "is_not" | "deepcopy"));
    let is_teller = |value: Value| value.kind() == Kind::Native && tells(Native::of(value).name);
    let mut minds = program.attributes.iter().any(|attribute| tells(&attribute.name))
        || program.globals.iter().any(|global| tells(&global.name));
    for code in own_codes(program) {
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
            minds_copies: OnceLock::new(),
            has_clues: own_codes(program)
                .any(|code| code.ops.iter().any(|op| matches!(op, Op::Require { .. }))),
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

    pub fn state(&self, number: u32) -> Arc<[u8]> {
        locked(&self.states)[number as usize >> 1].clone()
    }

    pub fn error(&self, number: usize) -> Box<Diagnostic> {
        Box::new(locked(&self.errors)[number].clone())
    }
}

impl Machine<'_> {
    /// Roughly the memory that the readers' states take.
    pub fn bytes_of_readers(&self) -> usize {
        self.forgetting.folds.as_ref().map_or(0, |folds| folds.shared.bytes.load(Relaxed))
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
        if self.is_open(old) {
            return Err(self.needs(old, Need::All).into());
        }
        let mut fields = Values::from_slice(self.heap.payload(old));
        let (item, name) = self.lend(old, item)?;
        let total = std::mem::replace(&mut fields[root::TOTAL], Value::NONE);
        for index in root::STATES..fields.len() {
            let from = fields[index].as_size() as u32;
            let step = match self.folds().memo.step(from, name) {
                Some(step) => step,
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
            let minds_copies =
                || *self.folds().shared.minds_copies.get_or_init(|| minds_copies(self.program));
            if loose.iter().any(is_unfit) || !loose.is_empty() && minds_copies() {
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
        let known = self.folds().memo.packed.get_index_of(&bytes[..]);
        // Each `nan` equals only itself, and then only inside a container. So no item that holds one gets a number.
        if known.is_none()
            && self.heap.reachable(&[item], |_| true).into_iter().any(|it| self.heap.is_nan(it))
        {
            return Err(self.needs(root, Need::All).into());
        }
        let memo = &mut self.folds_mut().memo;
        let number = known.unwrap_or_else(|| memo.number_of(&bytes));
        memo.buffer = bytes;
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

    /// Whether a reader in this state has yet to come to its end.
    #[inline]
    pub(super) fn waits(&mut self, state: u32) -> bool {
        let (folds, index) = (self.folds_mut(), state as usize >> 1);
        folds.memo.waits.resize(folds.memo.waits.len().max(index + 1), None);
        *folds.memo.waits[index].get_or_insert_with(|| folds.shared.state(state)[0] == status::WAITS)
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
        self.folds_mut().memo.add_step(from, name, step);
        Ok(step)
    }

    fn no_step(&self, root: Value, state: u32) -> Transition {
        let carrier = Slot(self.heap.field(root, root::CARRIER).as_small().unwrap_or(0) as u64);
        Transition { to: state, keeps: true, by: Ok(Value::ZERO), carrier }
    }

    pub(super) fn transition(&mut self, (state, total): Written) -> Transition {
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
}
