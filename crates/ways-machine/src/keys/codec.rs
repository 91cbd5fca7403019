//! Whole runs, calls and results as keys, under one [`Policy`].

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use ways_runtime::objects::DictFlavour;

use ways_compile::bytecode::{Code, CodeId, Op, Pc, Program, Reg, Role};
use ways_runtime::{Kind, Value};

use super::Slot;
use super::format::{put_number, take_byte};
use super::harm::Traits;
use super::pins;
use super::policy::{Lesson, Need, Policy, Variable};
use super::reader::Reader;
use super::stand_ins::{Forgetting, forgotten, is_own};
use super::writer::{Purpose, Writer};
use crate::machine::{Frame, Halt, Machine, Run, Scope, Seal, StepError};

/// What happened to the running total since the run was read from a key.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    /// Whether the total so far still counts. If not, it starts again from `by`.
    pub keeps: bool,
    /// An integer or a fraction.
    pub by: Value,
}

impl Shift {
    pub const RESET: Shift = Shift { keeps: false, by: Value::ZERO };
}

/// The registers that a key holds for a frame that is paused at one instruction.
type Layout = Box<[(Reg, Need, Slot)]>;

/// An instruction, and two bits: the frame waits for a call, and the frame is the question's first.
type Site = usize;
const WAITS: Site = 1;
const IS_FIRST: Site = 2;

/// Writes and reads the keys of one walk. Threads share it.
pub struct Codec {
    pub(crate) policy: Policy,
    /// The question's first frame, and its floor.
    root: usize,
    floor: usize,
    /// The registers of the first frame that no run changes, which keys leave out. The others are unbound.
    constants: Vec<Value>,
    cell_needs: Vec<Need>,
    /// By code, and then by site.
    layouts: Vec<OnceLock<Box<[OnceLock<Layout>]>>>,
    /// What to close the table of the pinned `@cache` functions with.
    caches: usize,
    /// A bit for each slot that was kept though nothing has asked for it, since it holds code. Slots share bits.
    pub(super) kept_unasked: AtomicU64,
}

impl Codec {
    /// Prepares a run that has stopped at its first pick. An undo must follow [`Codec::finish`].
    pub fn new(machine: &mut Machine<'_>, policy: Policy) -> Codec {
        if policy.has_folds() {
            machine.load_late_prelude();
        }
        machine.forgetting = Forgetting::under(machine.program, &policy);
        machine.run.manner = policy.manner();
        machine.forgetting.decks = Some(machine.decks_among(&policy.changing));
        let constants = pins::pin(machine, &policy.changing);
        Codec {
            root: machine.root,
            floor: machine.heap.floor(),
            constants,
            caches: machine.caches.open(machine.heap.top()),
            ..Codec::without_pins(machine.program, policy)
        }
    }

    /// One that takes nothing for constant, and so suits any run. It needs no [`Codec::finish`].
    pub(crate) fn without_pins(program: &Program, policy: Policy) -> Codec {
        let cells = 0..program.cells.len() as u32;
        Codec {
            root: usize::MAX,
            floor: 0,
            constants: Vec::new(),
            cell_needs: cells.map(|variable| policy.need(Slot::cell(variable))).collect(),
            layouts: program.codes.iter().map(|_| OnceLock::new()).collect(),
            caches: 0,
            kept_unasked: AtomicU64::new(0),
            policy,
        }
    }

    /// Puts the machine back to plain runs.
    pub fn finish(self, machine: &mut Machine<'_>) -> Policy {
        machine.forgetting = Forgetting::default();
        machine.caches.close(self.caches, &mut machine.heap);
        self.policy
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Whether keys leave this register of the question's first frame out, because no run changes it.
    pub(crate) fn is_constant(&self, reg: usize) -> bool {
        self.constants.get(reg).is_some_and(|&value| value != Value::UNBOUND)
    }

    #[inline]
    pub(super) fn cell_need(&self, variable: u32) -> Need {
        self.cell_needs[variable as usize]
    }

    #[inline]
    fn layout(&self, code: &Code, site: Site) -> &Layout {
        let sites = self.layouts[code.id as usize]
            .get_or_init(|| (0..4 * code.ops.len()).map(|_| OnceLock::new()).collect());
        sites[site].get_or_init(|| {
            let (flow, pc) = (code.flow(), (site >> 2) as Pc);
            let live =
                if site & WAITS == 0 { flow.live_before(pc).clone() } else { flow.live_across(code, pc) };
            let varying =
                live.ones().filter(|&reg| site & IS_FIRST == 0 || self.constants[reg] == Value::UNBOUND);
            let slots = varying.map(|reg| (reg as Reg, Slot::register(code, pc, reg as Reg)));
            slots.map(|(reg, slot)| (reg, self.policy.need(slot), slot)).collect()
        })
    }

    /// Appends the key of a run that has stopped at a pick or at a summarised call.
    #[inline]
    pub fn write_state(&self, machine: &mut Machine<'_>, out: &mut Vec<u8>) -> Result<Shift, Halt> {
        if machine.frames.len() > machine.root + 1 {
            self.check_recursion(machine)?;
            if machine.frames.len() > machine.root + 2 {
                self.fold_callers(machine).map_err(|fault| machine.halt(fault))?;
            }
        }
        if machine.has_tokens() {
            self.guess_bags(machine).map_err(|_| machine.not_alike())?;
        }
        if machine.heap.dice.is_imported {
            self.write_with_draws(machine, out)
        } else {
            self.write_run(machine, out)
        }
    }

    #[inline(never)]
    fn guess_bags(&self, machine: &mut Machine<'_>) -> ways_runtime::Outcome<()> {
        for index in machine.root..machine.frames.len() {
            let Frame { code, pc, base, .. } = machine.frames[index];
            for &(reg, need, slot) in self.layout(code, self.site_of(machine, index, Purpose::State)) {
                let (value, slot, need) = match machine.stack[base as usize + usize::from(reg)] {
                    cell if cell.is(Kind::Cell) => {
                        let variable = machine.heap.detail(cell);
                        (machine.heap.field(cell, 0), Slot::cell(variable), self.cell_need(variable))
                    }
                    value => (value, slot, need),
                };
                let is_looped_over = || {
                    code.ops.iter().any(
                        |op| matches!(*op, Op::ForNext { state, body, .. } if state == reg && body <= pc),
                    )
                };
                let fields = if value.is(Kind::Instance) { machine.heap.field_variables(value) } else { &[] };
                let fields = Vec::from_iter((1..).zip(fields).map(|(position, variable)| {
                    let variable = variable.as_size() as u32;
                    (
                        machine.heap.field(value, position),
                        Slot::cell(variable),
                        need.min(self.cell_need(variable)),
                    )
                }));
                for (value, slot, need) in fields.into_iter().chain([(value, slot, need)]) {
                    let may_be_bag = value.is(Kind::List)
                        || value.is(Kind::Dict) && machine.heap.dict_flavour(value) != DictFlavour::Ordered;
                    if need == Need::All && may_be_bag && !is_looped_over() {
                        machine.guess_bag(value, slot);
                        machine.guess_thin(value)?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn site_of(&self, machine: &Machine<'_>, index: usize, purpose: Purpose) -> Site {
        // After a drain the instruction runs again, so it needs its operands.
        let waits = machine.frames.get(index + 1).is_some_and(|callee| callee.code.role != Role::Drain);
        let is_first = index == self.root && purpose == Purpose::State;
        (machine.frames[index].pc as Site) << 2
            | if waits { WAITS } else { 0 }
            | if is_first { IS_FIRST } else { 0 }
    }

    /// Appends the key of a run, with its frames as they are.
    #[inline]
    pub(super) fn write_run(&self, machine: &mut Machine<'_>, out: &mut Vec<u8>) -> Result<Shift, Halt> {
        let (start, has_tokens) = (out.len(), machine.has_tokens());
        if has_tokens {
            machine.clear_marks();
        }
        let written = self.write_frames(machine, machine.root, Purpose::State, machine.heap.floor(), out);
        match written {
            Ok(Some(shift)) if has_tokens => {
                machine.make_canonical(out, start);
                Ok(shift)
            }
            Ok(Some(shift)) => Ok(shift),
            Ok(None) => self.convert_and_write(machine, out),
            Err(error) => Err(machine.settle(error)),
        }
    }

    #[cold]
    fn convert_and_write(&self, machine: &mut Machine<'_>, out: &mut Vec<u8>) -> Result<Shift, Halt> {
        machine.convert(&self.policy, None).map_err(|error| machine.settle(error))?;
        self.write_run(machine, out)
    }

    fn check_recursion(&self, machine: &Machine<'_>) -> Result<(), Halt> {
        let frames = &machine.frames[machine.root..];
        let is_candidate = |code: &Code| {
            code.role == Role::Function && code.module.is_some() && self.policy.could_summarise(code.id)
        };
        // Recursion shows among the newest frames as soon as it starts.
        for (index, frame) in
            frames.iter().enumerate().rev().take(4).filter(|(_, frame)| is_candidate(frame.code))
        {
            if frames[..index].iter().any(|caller| caller.code.id == frame.code.id) {
                return Err(Lesson::Recursive(frame.code.id).into());
            }
        }
        Ok(())
    }

    /// `None`, with nothing written, if some value has yet to be folded.
    #[inline]
    fn write_frames(
        &self,
        machine: &Machine<'_>,
        first: usize,
        purpose: Purpose,
        floor: usize,
        out: &mut Vec<u8>,
    ) -> Result<Option<Shift>, StepError> {
        let flags = out.len();
        let mut writer = Writer::new(machine, Some(self), purpose, floor, out);
        if purpose == Purpose::Call {
            writer.out.push(machine.run.flags & !Run::HAS_SYMMETRY | Run::ENTANGLED);
        } else {
            writer.out.push(machine.run.flags);
            if machine.run.flags & Run::HAS_SYMMETRY != 0 {
                writer.value(machine.run.symmetry, 0)?;
            }
        }
        for (index, frame) in machine.frames.iter().enumerate().skip(first) {
            let site = self.site_of(machine, index, purpose);
            put_number(writer.out, frame.code.id.into());
            put_number(writer.out, site as u64);
            let registers = &machine.stack[frame.base as usize..];
            for &(reg, need, slot) in self.layout(frame.code, site) {
                writer.slot(registers[usize::from(reg)], slot, need, 0)?;
            }
        }
        if writer.has_unconverted {
            writer.out.truncate(flags);
            return Ok(None);
        } else if writer.find_aliases()? {
            writer.out[flags] |= Run::ENTANGLED;
        }
        Ok(Some(writer.shift))
    }

    /// Pushes the frames of a key. A stop at a call is given, since running would not make it again.
    #[inline]
    pub fn read_state(&self, machine: &mut Machine<'_>, key: &[u8]) -> Result<Option<crate::Stop>, Halt> {
        self.read_state_with(machine, key, Value::NONE)
    }

    /// The same, with an integer in place of the running total, unless that is `None`.
    #[inline]
    pub fn read_state_with(
        &self,
        machine: &mut Machine<'_>,
        key: &[u8],
        total: Value,
    ) -> Result<Option<crate::Stop>, Halt> {
        machine.caches.catch_up(&mut machine.heap);
        let read = machine.read_decks(key).and_then(|key| self.read_frames(machine, key, total));
        read.map_err(|fault| machine.halt(fault))?;
        let frame = machine.frame();
        let is_call = frame.pc == 0
            && machine.frames.len() > machine.root + 1
            && self.policy.summarised.contains(frame.code.id as usize);
        Ok((is_call && !frame.is_guarded()).then_some(crate::Stop::Call))
    }

    #[inline]
    fn read_frames(
        &self,
        machine: &mut Machine<'_>,
        mut key: &[u8],
        total: Value,
    ) -> ways_runtime::Outcome<()> {
        let flags = take_byte(&mut key);
        let mut reader = Reader::new(machine.program, &mut machine.heap, key);
        (reader.policy, reader.total) = (Some(&self.policy), total);
        let symmetry = if flags & Run::HAS_SYMMETRY == 0 { Value::NONE } else { reader.value()? };
        machine.run = Run { flags, symmetry, manner: self.policy.manner(), ..Run::NEW };
        while !reader.bytes.is_empty() {
            let (code, site, base) =
                (machine.program.code(reader.number() as CodeId), reader.number(), machine.stack.len());
            machine.frames.push(Frame {
                pc: (site >> 2) as Pc,
                ..Frame::above(&machine.frames, code, base, Seal::Open)
            });
            match site & IS_FIRST {
                0 => machine.stack.resize(base + code.registers, Value::UNBOUND),
                _ => machine.stack.extend_from_slice(&self.constants),
            }
            for &(reg, _, slot) in self.layout(code, site) {
                machine.stack[base + usize::from(reg)] = reader.slot(slot)?;
            }
        }
        if machine.owes_cleanups() {
            machine.find_waiting();
        }
        Ok(())
    }

    /// Appends the key of the call at which the run has stopped, and gives the function's code.
    pub fn write_call(&self, machine: &mut Machine<'_>, out: &mut Vec<u8>) -> Result<CodeId, Halt> {
        machine.check_no_deck_is_left_out()?;
        let written = self.write_frames(machine, machine.frames.len() - 1, Purpose::Call, self.floor, out);
        written.map(|_| machine.frame().code.id).map_err(|error| machine.settle(error))
    }

    /// Makes a call from its key as a run of its own, which cannot change its arguments. The caller's heap
    /// holds a copy of them until its next undo.
    pub fn enter_call(&self, machine: &mut Machine<'_>, key: &[u8]) -> Result<Scope, Halt> {
        let (root, caller) = (machine.frames.len(), machine.run);
        self.read_frames(machine, key, Value::NONE).map_err(|fault| machine.halt(fault))?;
        let callee = std::mem::replace(&mut machine.run, caller);
        let scope = machine.enter_at(root, None);
        machine.run = callee;
        machine.forgetting.enter_summary();
        Ok(scope)
    }

    /// Appends what a summarised call's caller needs of its result.
    pub fn write_outcome(
        &self,
        machine: &mut Machine<'_>,
        result: Value,
        out: &mut Vec<u8>,
    ) -> Result<(), Halt> {
        let (code, heap) = (machine.frames[machine.root].code.id, &machine.heap);
        let traits = if result.is_stand_in() { Traits::NONE } else { machine.traits(result) };
        let is_callers = |object: Value| {
            let is_copy =
                object.is_in_run_space() && object.address() >= self.floor && heap.is_outside(object);
            is_copy
                && super::format::has_identity(object.kind())
                && !heap.has_lock(object, ways_runtime::Lock::Pinned)
        };
        let is_shared = traits.has(Traits::FROZEN | Traits::ACTIVE | Traits::PINNED);
        if machine.run.symmetry != Value::NONE
            || is_shared && heap.reachable(&[result], |_| true).into_iter().any(is_callers)
        {
            return Err(Lesson::Inline(code).into());
        }
        out.push(machine.run.flags);
        if self.policy.need(Slot::result(code)) == Need::Nothing && !is_shared {
            out.push(if !result.is_stand_in() || is_own(result) {
                super::format::OWN
            } else {
                super::format::ALIASED
            });
            return Ok(());
        }
        let written = Writer::new(machine, Some(self), Purpose::Call, self.floor, out).value(result, 0);
        written.map_err(|error| machine.settle(error))
    }

    /// Ends the call at which the run has stopped, with one of its outcomes.
    pub fn finish_call(&self, machine: &mut Machine<'_>, mut outcome: &[u8]) -> Result<(), Halt> {
        machine.run.flags |= take_byte(&mut outcome);
        let slot = Slot::result(machine.frame().code.id);
        let result = Reader::new(machine.program, &mut machine.heap, outcome)
            .slot(slot)
            .map_err(|fault| machine.halt(fault))?;
        machine.pop_frame();
        machine.deliver(result);
        Ok(())
    }

    /// The named variables that the keys written so far had to deal with, in alphabetical order.
    pub fn variables(&self, program: &Program) -> Vec<Variable> {
        let layouts = self.layouts.iter().filter_map(OnceLock::get).flatten().filter_map(OnceLock::get);
        let mut slots: Vec<Slot> =
            layouts.flatten().map(|&(_, _, slot)| slot).chain(self.policy.needs.keys().copied()).collect();
        let is_unknown = |slot: &Slot| {
            self.kept_unasked.load(Relaxed) & slot.bit() != 0 && !self.policy.needs.contains_key(slot)
        };
        slots.retain(|slot| slot.context() == 0 && !is_unknown(slot));
        slots.sort_unstable();
        let mut variables = BTreeMap::new();
        for (slot, name) in slots.into_iter().filter_map(|slot| Some((slot, slot.name(program)?))) {
            let (need, used_at) = self.policy.needs.get(&slot).cloned().unwrap_or_default();
            let known = variables.entry(name).or_insert(Variable {
                name: name.to_owned(),
                need: Need::Nothing,
                used_at: None,
            });
            if need > known.need {
                (known.need, known.used_at) = (need, used_at);
            }
        }
        variables.into_values().collect()
    }
}

impl Machine<'_> {
    /// Appends a value in a form that outlasts the current question's runs, and that any thread can unpack.
    pub fn pack(&mut self, value: Value, out: &mut Vec<u8>) -> Result<(), Halt> {
        self.pack_above(self.heap.floor(), value, out).map_err(|error| self.settle(error))
    }

    pub(crate) fn pack_above(&self, floor: usize, value: Value, out: &mut Vec<u8>) -> Result<(), StepError> {
        Writer::new(self, None, Purpose::Result, floor, out).value(value, 0)
    }

    /// Appends bytes that are the same for hashable values that are equal. They cannot be unpacked.
    pub fn pack_canonically(&mut self, value: Value, out: &mut Vec<u8>) -> Result<(), Halt> {
        let written = Writer::new(self, None, Purpose::Canonical, self.heap.floor(), out).value(value, 0);
        written.map_err(|error| self.settle(error))
    }

    pub fn unpack(&mut self, bytes: &[u8]) -> Result<Value, Halt> {
        Reader::new(self.program, &mut self.heap, bytes).value().map_err(|fault| self.halt(fault))
    }

    /// A stand-in for a result that the question does not need.
    pub(crate) fn unneeded_result(&self) -> Value {
        forgotten(Slot::result(self.frames[self.root].code.id), true)
    }
}
