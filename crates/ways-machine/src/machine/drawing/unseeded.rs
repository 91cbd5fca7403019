//! Keeps from the runs what the top level drew without a seed. An answer about that one draw would pass for exact.
//!
//! A statement of the top level rests on luck if it drew, or names a global that does. So do the globals that it binds
//! or changes. Those are unbound while a question is answered.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use ways_compile::bytecode::{Change, Code, Module, Op, Operand, Pc, Role};
use ways_runtime::{ExceptionType, Fault, Kind, Print, Statement, Value};

use super::decks::owning_at;
use crate::machine::{Lead, Machine};

/// A file's statements: no value is in a register from one to the next, and no jump leads there.
fn statements(code: &Code) -> Vec<Range<Pc>> {
    let mut is_inside = vec![false; code.ops.len() + 1];
    for (pc, &op) in (0..).zip(&code.ops) {
        // What `if __name__ == "__main__":` holds is taken one by one.
        let is_fixed = matches!(op, Op::JumpIfCompare { a, b, .. } if a.reg().is_none() && b.reg().is_none());
        let handler = code.handlers[pc as usize].map(|handler| handler.to);
        for to in op.target().filter(|_| !is_fixed).into_iter().chain(handler) {
            let (first, end) = if to > pc { (pc + 1, to) } else { (to + 1, pc + 1) };
            is_inside[first as usize..end as usize].fill(true);
        }
    }
    let is_start = |&pc: &Pc| pc == 0 || !is_inside[pc as usize] && code.flow().live_before(pc).is_clear();
    let starts: Vec<Pc> = (0..code.ops.len() as Pc).filter(is_start).chain([code.ops.len() as Pc]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The globals that some statements name.
#[derive(Default)]
struct Names {
    read: Vec<usize>,
    bound: Vec<usize>,
    /// Those that it changes itself, or hands to a function.
    handled: Vec<usize>,
    changed: Vec<usize>,
}

impl Machine<'_> {
    /// Call this before each draw at the top level that has no seed. It is given the list, if it is a shuffle.
    pub(crate) fn note_unseeded_draw(&mut self, shuffled: Option<Value>) {
        let Some(frame) = self.frames.iter().rfind(|frame| frame.code.role == Role::Module) else { return };
        let (code, pc) = (frame.code, frame.pc);
        if !self.heap.dice.unseeded.last().is_some_and(|it| it.code == code.id && it.pcs.contains(&pc)) {
            let pcs = statements(code).into_iter().find(|pcs| pcs.contains(&pc)).unwrap_or(pc..pc + 1);
            let before = self.prints();
            self.heap.dice.unseeded.push(Statement { code: code.id, pcs, before, shuffled: Vec::new() });
        }
        if let (Some(list), Some(statement)) = (shuffled, self.heap.dice.unseeded.last_mut()) {
            for global in (0..self.globals.len()).filter(|&global| self.globals[global] == list) {
                statement.shuffled.extend((!statement.shuffled.contains(&global)).then_some(global));
            }
        }
    }

    /// A digest of each global that holds data on the heap.
    fn prints(&self) -> Vec<Option<Print>> {
        let digest = |value: Value| {
            let (mut bytes, mut hasher) = (Vec::new(), DefaultHasher::new());
            (self.pack_above(0, value, &mut bytes).is_ok(), bytes).hash(&mut hasher);
            hasher.finish()
        };
        let print = |&value: &Value| {
            let items = self.heap.as_items(value).unwrap_or(std::slice::from_ref(&value));
            let in_any_order = items.iter().fold(0, |sum: u64, &item| sum.wrapping_add(digest(item)));
            Print { whole: digest(value), in_any_order }
        };
        self.globals
            .iter()
            .map(|value| (value.is_object() && !value.is(Kind::Function)).then(|| print(value)))
            .collect()
    }

    fn names_in(&self, code: &Code, pcs: Range<Pc>) -> Names {
        let (mut names, mut sources) = (Names::default(), vec![None; code.registers]);
        let (mut waiting, mut seen) = (Vec::new(), HashSet::new());
        for &op in &code.ops[pcs.start as usize..pcs.end as usize] {
            let source = |operand: Operand| operand.reg().and_then(|reg| sources[usize::from(reg)]);
            if let Some(Change::Object(object)) = op.effects(self.program, code).changes {
                names.changed.extend(source(object));
            }
            if let Op::Call { arguments, .. } | Op::CallMethod { arguments, .. } = op
                && op.may_pick(self.program, code)
            {
                names.handled.extend(code.list(arguments).iter().filter_map(|&argument| source(argument)));
            }
            let loaded = match op {
                Op::LoadGlobal { global, .. } => Some(global as usize),
                Op::GetItem { container, .. } | Op::GetAttribute { object: container, .. } => {
                    source(container)
                }
                _ => None,
            };
            op.writes(code, |reg| sources[usize::from(reg)] = loaded);
            // A `def` does not run its body.
            if !matches!(op, Op::MakeFunction { code, .. } if !self.program.name_of(code).starts_with('<')) {
                self.note_names(code, op, &mut names, &mut waiting);
            }
        }
        while let Some(lead) = waiting.pop() {
            match lead {
                _ if !seen.insert(lead) => {}
                Lead::Value(value) if value.is(Kind::Function) || value.is(Kind::Class) => {
                    self.leads_of_value(value, |lead| waiting.push(lead))
                }
                Lead::Value(value) if value.is(Kind::Method) || value.is_made() => {
                    waiting.extend(self.heap.children(value).iter().copied().map(Lead::Value))
                }
                Lead::Value(_) => {}
                Lead::Code(id) => {
                    let code = self.program.code(id);
                    code.ops.iter().for_each(|&op| self.note_names(code, op, &mut names, &mut waiting));
                }
            }
        }
        names
    }

    fn note_names(&self, code: &Code, op: Op, names: &mut Names, waiting: &mut Vec<Lead>) {
        self.leads_of_instruction(code, op, |lead| waiting.push(lead));
        match op {
            Op::LoadGlobal { global, .. } | Op::CopyGlobal { from: global, .. }
                if !names.bound.contains(&(global as usize)) =>
            {
                names.read.push(global as usize)
            }
            // It may be `module.name`.
            Op::GetAttribute { attribute, .. } | Op::CallMethod { attribute, .. } => {
                let name = &self.program.attributes[attribute as usize].name;
                let all = self.program.globals.iter().enumerate();
                for (global, _) in all.filter(|(_, it)| it.name == *name && Some(it.module) != code.module) {
                    names.read.push(global);
                    waiting.push(Lead::Value(self.globals[global]));
                }
            }
            _ => {}
        }
        if let Op::StoreGlobal { global, .. } | Op::CopyGlobal { to: global, .. } = op {
            names.bound.push(global as usize);
        }
    }

    /// The globals that hold something mutable which one of these holds.
    fn sharers(&self, globals: impl Iterator<Item = usize>) -> Vec<usize> {
        let mutable = |values: &[Value]| {
            let objects = self.heap.reachable(values, |object| !object.is(Kind::Function));
            objects.into_iter().filter(|object| object.kind().is_mutable())
        };
        let held: HashSet<Value> =
            mutable(&Vec::from_iter(globals.map(|global| self.globals[global]))).collect();
        let shares = |&global: &usize| mutable(&[self.globals[global]]).any(|object| held.contains(&object));
        (0..self.globals.len()).filter(|global| !held.is_empty() && shares(global)).collect()
    }

    /// The globals that rest on luck, and those of them of which only the order does.
    fn lucky_globals(&self) -> (FixedBitSet, FixedBitSet) {
        let (log, now) = (&self.heap.dice.unseeded, self.prints());
        let mut lucky = FixedBitSet::with_capacity(self.globals.len());
        let mut only_order = lucky.clone();
        // A file has a higher number than the one that imports it.
        for module in self.program.modules.iter().rev() {
            let &Module::File { code: id, .. } = module else { continue };
            let code = self.program.code(id);
            let reached =
                self.frames.iter().find(|frame| frame.code.id == id).map_or(Pc::MAX, |frame| frame.pc);
            for pcs in statements(code).into_iter().filter(|pcs| pcs.start <= reached) {
                let names = self.names_in(code, pcs.start..pcs.end.min(reached));
                let drew = log.iter().position(|statement| statement.code == id && statement.pcs == pcs);
                if drew.is_none() && !names.read.iter().any(|&global| lucky[global]) {
                    names.bound.iter().for_each(|&global| lucky.remove(global));
                    continue;
                }
                let mut touched = self.sharers(names.changed.iter().copied());
                if let Some(number) = drew {
                    let after = log.get(number + 1).map_or(&now, |next| &next.before);
                    for global in self.sharers(names.read.iter().copied()) {
                        let (Some(before), Some(after)) = (log[number].before[global], after[global]) else {
                            continue;
                        };
                        if before.in_any_order != after.in_any_order {
                            touched.push(global);
                        } else if before.whole != after.whole || log[number].shuffled.contains(&global) {
                            only_order.set(global, only_order[global] || !lucky[global]);
                            lucky.insert(global);
                        }
                    }
                } else {
                    touched.extend(self.sharers(names.handled.iter().copied()));
                }
                for &global in touched.iter().chain(&names.bound) {
                    lucky.insert(global);
                    only_order.remove(global);
                }
            }
        }
        (lucky, only_order)
    }

    /// Whether each function that loads the global shuffles it before any other use.
    fn is_always_shuffled(&self, global: usize) -> bool {
        let is_fresh_start = |code: &Code, pc: Pc| {
            let Op::CallNative { arguments, .. } = code.ops[pc as usize + 1] else { return false };
            owning_at(code, pc).is_some() && code.list(arguments)[2].constant() == Some(Value::TRUE)
        };
        self.program.codes.iter().filter(|code| code.role != Role::Module).all(|code| {
            let loads = |op: &Op| matches!(op, Op::LoadGlobal { global: it, .. } if *it as usize == global);
            (0..).zip(&code.ops).all(|(pc, op)| !loads(op) || is_fresh_start(code, pc))
        })
    }

    /// Unbinds the globals that rest on luck, until [`Machine::reveal_unseeded`]. Nothing may be collected meanwhile.
    pub fn hide_unseeded(&mut self) {
        if self.heap.dice.unseeded.is_empty() {
            return;
        }
        let (lucky, only_order) = self.lucky_globals();
        let hidden: Vec<usize> =
            lucky.ones().filter(|&it| !(only_order[it] && self.is_always_shuffled(it))).collect();
        let take = |global: usize| (global, std::mem::replace(&mut self.globals[global], Value::UNBOUND));
        self.heap.dice.hidden =
            hidden.into_iter().map(take).filter(|(_, value)| value.given().is_some()).collect();
    }

    pub fn reveal_unseeded(&mut self) {
        for (global, value) in std::mem::take(&mut self.heap.dice.hidden) {
            self.globals[global] = value;
        }
    }

    /// The refusal of a hidden global that `is_meant`, given its number and its value.
    pub(crate) fn refuse_unseeded(&self, is_meant: impl Fn(usize, Value) -> bool) -> Option<Fault> {
        let &(global, _) = self.heap.dice.hidden.iter().find(|&&(global, value)| is_meant(global, value))?;
        let name = &self.program.globals[global].name;
        let message = format!("`{name}` depends on what `random` drew at the top level, without a seed");
        Some(Fault::refuse(ExceptionType::RuntimeError, message).help(
            "draw it inside the function, so that every outcome counts; to ask about one fixed draw, \
             call `random.seed(1)` first",
        ))
    }
}
