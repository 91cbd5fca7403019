//! What each instruction does with marks. There are three kinds:
//!
//! - one that **computes** with integers or compares them is carried out here, and noted for the recipe;
//! - one that only **moves** values is left to the interpreter, marks and all;
//! - before any other, all the marks that it can reach are **pinned**: replaced by their values, on which the rest
//!   of the recipe then depends. That is always right, so in doubt an instruction belongs here.

use hashbrown::HashSet;
use smallvec::SmallVec;
use ways_compile::bytecode::{BuildKind, Op, Pc, Reg};
use ways_runtime::classes::{Nature, Payload, class};
use ways_runtime::library::Native;
use ways_runtime::ops::{BinaryOp, CompareOp, UnaryOp};
use ways_runtime::{Heap, Kind, Value};

use super::marks::{ValueIndex, mark, place_of};
use super::recipe::{Event, Recipe, compute};
use crate::keys::stand_ins::{total, total_offset};
use crate::machine::{Machine, Stop};

/// The longest list that is sorted or summed by a recipe, and the deepest that is compared.
const LONGEST: usize = 64;
const DEEPEST: u32 = 4;

pub(super) struct MarkedRun<'r> {
    pub recipe: &'r mut Recipe,
    pub events: Vec<Event>,
    noted: HashSet<Event>,
    pinned: HashSet<ValueIndex>,
}

pub(super) fn is_integer(value: Value) -> bool {
    value.is_small() || place_of(value).is_some()
}

fn is_sequence(value: Value) -> bool {
    value.is(Kind::List) || value.is(Kind::Tuple)
}

/// What `==` compares in turn, for two lists, two tuples or two objects of a dataclass.
fn compared_items(heap: &Heap, x: Value, y: Value) -> Option<[Payload; 2]> {
    let is_tuple = |value: Value| value.is(Kind::Tuple) || value.is(Kind::Record);
    if heap.has_nature(x, Nature::OWN_EQUALITY) || heap.has_nature(y, Nature::OWN_EQUALITY) {
        None
    } else if heap.compare_by_fields(CompareOp::Equal, x, y) {
        Some([heap.listed_fields(x, class::COMPARED).ok()?, heap.listed_fields(y, class::COMPARED).ok()?])
    } else {
        (is_tuple(x) && is_tuple(y) || x.is(Kind::List) && y.is(Kind::List))
            .then(|| [x, y].map(|it| heap.items(it).into()))
    }
}

/// Whether the instruction only hands its operands to a special method.
fn is_hooked(heap: &Heap, op: Op, operands: &[Value]) -> bool {
    let Some((&object, others)) = operands.split_first() else { return false };
    let name = match op {
        Op::Add { .. } => "__add__",
        Op::Subtract { .. } => "__sub__",
        Op::Binary { op: BinaryOp::Multiply, .. } => "__mul__",
        Op::GetItem { .. } => "__getitem__",
        Op::SetItem { .. } => "__setitem__",
        Op::In { .. } => "__contains__",
        Op::Compare { op, .. } | Op::JumpIfCompare { op, .. } => match op {
            CompareOp::Equal | CompareOp::NotEqual => "__eq__",
            CompareOp::Less => "__lt__",
            _ => return false,
        },
        _ => return false,
    };
    heap.hook(object, name).is_some() && others.iter().all(|other| !other.is_stand_in())
}

impl<'r> MarkedRun<'r> {
    pub fn new(recipe: &'r mut Recipe) -> MarkedRun<'r> {
        MarkedRun { recipe, events: Vec::new(), noted: HashSet::new(), pinned: HashSet::new() }
    }

    /// Carries out one instruction, and gives the stop if it makes one. `None` if the run fails.
    pub fn step(&mut self, machine: &mut Machine<'_>) -> Option<Option<Stop>> {
        let (frame, mut operands) = (machine.frame(), SmallVec::<[Value; 8]>::new());
        frame.op().reads(frame.code, |operand| operands.push(operand.read(machine.registers())));
        // With something forgotten among them, an instruction is passed over without a look at its operands.
        let is_passed_over = operands.iter().any(|operand| operand.kind() == Kind::Unknown)
            && !matches!(frame.op(), Op::Require { .. });
        if !is_passed_over {
            if self.compute_instruction(machine, &operands).is_some() {
                return Some(None);
            }
            let seen = seen_operands(machine, &operands);
            self.pin_operands(machine, |index| seen.contains(&index));
        }
        machine
            .single_step()
            .or_else(|error| machine.recover(error))
            .ok()
            .filter(|_| !machine.owes_cleanups())
    }

    /// Pins some operands of the current instruction, by their position.
    pub fn pin_operands(&mut self, machine: &mut Machine<'_>, is_seen: impl Fn(usize) -> bool) {
        let (frame, mut index) = (machine.frame(), 0);
        frame.op().reads(frame.code, |operand| {
            if is_seen(index) {
                let value = operand.read(machine.registers());
                let value = self.pin(&mut machine.heap, value);
                operand.reg().into_iter().for_each(|reg| machine.set_register(reg, value));
            }
            index += 1;
        });
    }

    fn note(&mut self, event: Event) {
        if self.noted.insert(event) {
            self.events.push(event);
        }
    }

    /// The place of an integer or a bool.
    pub fn place(&mut self, value: Value) -> Option<ValueIndex> {
        place_of(value).or_else(|| Some(self.recipe.place_of_constant(value.as_small_or_bool()?)))
    }

    /// The value of an integer or a bool, if it is the same for every key that gets here.
    fn fixed(&self, value: Value) -> Option<i64> {
        let pinned = place_of(value).filter(|place| self.pinned.contains(place));
        pinned.map(|place| self.recipe.values[place as usize]).or_else(|| value.as_small_or_bool())
    }

    fn pin_one(&mut self, value: Value) -> Value {
        let Some(place) = place_of(value) else { return value };
        let value = self.recipe.values[place as usize];
        self.note(Event::Pinned { place, value });
        self.pinned.insert(place);
        Value::small(value)
    }

    pub fn pin(&mut self, heap: &mut Heap, value: Value) -> Value {
        for object in heap.reachable(&[value], |object| !heap.is_outside(object)) {
            for field in 0..heap.children(object).len() {
                if place_of(heap.field(object, field)).is_some() {
                    let value = self.pin_one(heap.field(object, field));
                    heap.set_field(object, field, value);
                }
            }
        }
        self.pin_one(value)
    }

    /// One of the two must be an `int`, since `&` keeps two bools a bool.
    pub fn arithmetic(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        (is_integer(x) || is_integer(y)).then_some(())?;
        if let Some((x, y)) = self.fixed(x).zip(self.fixed(y)) {
            return Value::try_small(compute(op, x, y)?);
        } else if op == BinaryOp::Add && y == Value::ZERO && is_integer(x) {
            return Some(x);
        }
        let (a, b) = (self.place(x)?, self.place(y)?);
        let dst = self.recipe.place_of_result(op, a, b);
        self.note(Event::Computed { op, dst, a, b });
        // If it fails or is large here, the recipe cannot go on either, or not in the same way.
        let value = compute(op, self.recipe.values[a as usize], self.recipe.values[b as usize])?;
        self.recipe.values[dst as usize] = value;
        Value::try_small(value).map(|_| mark(dst))
    }

    pub fn is_less(&mut self, x: Value, y: Value) -> Option<bool> {
        let (a, b) = (self.place(x)?, self.place(y)?);
        let outcome = self.recipe.values[a as usize] < self.recipe.values[b as usize];
        if self.fixed(x).zip(self.fixed(y)).is_none() {
            self.note(Event::Less { a, b, outcome });
        }
        Some(outcome)
    }

    pub fn is_equal(&mut self, heap: &Heap, x: Value, y: Value, depth: u32) -> Option<bool> {
        let is_plain = |value: Value| {
            is_integer(value) || value.is_short_str() || matches!(value.kind(), Kind::None | Kind::Unbound)
        };
        if let Some((a, b)) = self.place(x).zip(self.place(y)) {
            let outcome = self.recipe.values[a as usize] == self.recipe.values[b as usize];
            if self.fixed(x).zip(self.fixed(y)).is_none() && a != b {
                self.note(Event::Equal { a, b, outcome });
            }
            return Some(outcome);
        } else if is_plain(x) && is_plain(y) {
            return Some(x == y);
        }
        let [xs, ys] = compared_items(heap, x, y).filter(|_| depth < DEEPEST)?;
        if xs.len() != ys.len() {
            return Some(false);
        }
        for (x, y) in xs.into_iter().zip(ys) {
            if !self.is_equal(heap, x, y, depth + 1)? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn compare(&mut self, heap: &Heap, op: CompareOp, x: Value, y: Value) -> Option<bool> {
        match op {
            CompareOp::Less => self.is_less(x, y),
            CompareOp::Greater => self.is_less(y, x),
            CompareOp::LessOrEqual => self.is_less(y, x).map(|less| !less),
            CompareOp::GreaterOrEqual => self.is_less(x, y).map(|less| !less),
            CompareOp::Equal => self.is_equal(heap, x, y, 0),
            CompareOp::NotEqual => self.is_equal(heap, x, y, 0).map(|equal| !equal),
        }
    }

    /// `None` if there is no rule for it. The run is then as it was.
    fn compute_instruction(&mut self, machine: &mut Machine<'_>, operands: &[Value]) -> Option<()> {
        let (frame, heap) = (machine.frame(), &machine.heap);
        let jump = |machine: &mut Machine<'_>, jumps: bool, to: Pc| {
            machine.jump(if jumps { to } else { frame.pc + 1 })
        };
        let is_zero =
            |run: &mut Self, x: Value| place_of(x).and_then(|_| run.is_equal(heap, x, Value::ZERO, 0));
        let value = match (frame.op(), operands) {
            (Op::Add { .. }, &[sum, term] | &[term, sum]) if sum.is(Kind::Total) => {
                self.add_to_total(machine, BinaryOp::Add, sum, term)?
            }
            (Op::Subtract { .. }, &[sum, term]) if sum.is(Kind::Total) => {
                self.add_to_total(machine, BinaryOp::Subtract, sum, term)?
            }
            (Op::Add { .. }, &[x, y]) => self.arithmetic(BinaryOp::Add, x, y)?,
            (Op::Subtract { .. }, &[x, y]) => self.arithmetic(BinaryOp::Subtract, x, y)?,
            (Op::Binary { op, .. }, &[x, y]) if op != BinaryOp::Divide => self.arithmetic(op, x, y)?,
            (Op::Unary { op: UnaryOp::Negate, .. }, &[x]) => {
                self.arithmetic(BinaryOp::Subtract, Value::ZERO, x)?
            }
            (Op::Unary { op: UnaryOp::Invert, .. }, &[x]) => {
                self.arithmetic(BinaryOp::Xor, Value::small(-1), x)?
            }
            (Op::Not { .. }, &[x]) => Value::bool(is_zero(self, x)?),
            (Op::Compare { op, .. }, &[x, y]) => Value::bool(self.compare(heap, op, x, y)?),
            (Op::Is { .. }, &[x, Value::NONE]) if is_integer(x) || is_sequence(x) => Value::FALSE,
            (Op::In { .. }, &[items, x]) if is_sequence(items) && heap.items(items).len() <= LONGEST => {
                let mut outcomes = heap.items(items).iter().map(|&item| self.is_equal(heap, item, x, 0));
                Value::bool(outcomes.find(|&outcome| outcome != Some(false)).unwrap_or(Some(false))?)
            }
            (Op::JumpIf { expect, to, .. }, &[x]) => {
                return is_zero(self, x).map(|is_zero| jump(machine, is_zero != expect, to));
            }
            (Op::JumpIfCompare { op, expect, to, .. }, &[x, y]) => {
                return self.compare(heap, op, x, y).map(|outcome| jump(machine, outcome == expect, to));
            }
            (Op::ForNext { dst, state, body }, &[stop, at]) if is_integer(stop) => {
                return self
                    .count_on(machine, dst, state, stop, at)
                    .map(|goes_on| jump(machine, goes_on, body));
            }
            (Op::CallNative { .. }, [arguments @ .., native]) => {
                self.call(&mut machine.heap, Native::of(*native).name, arguments)?
            }
            _ => return None,
        };
        machine.deliver(value);
        Some(())
    }

    fn add_to_total(
        &mut self,
        machine: &mut Machine<'_>,
        op: BinaryOp,
        sum: Value,
        term: Value,
    ) -> Option<Value> {
        let (slot, offset) =
            (machine.origin(sum), self.arithmetic(op, total_offset(&machine.heap, sum), term)?);
        Some(total(&mut machine.heap, slot, offset))
    }

    /// One turn of a loop over numbers. Says whether there was one.
    fn count_on(
        &mut self,
        machine: &mut Machine<'_>,
        dst: Reg,
        state: Reg,
        stop: Value,
        at: Value,
    ) -> Option<bool> {
        let goes_on = self.is_less(at, stop)?;
        if goes_on {
            machine.set_register(state + 1, self.arithmetic(BinaryOp::Add, at, Value::ONE)?);
            machine.set_register(dst, at);
        }
        Some(goes_on)
    }

    fn call(&mut self, heap: &mut Heap, name: &str, arguments: &[Value]) -> Option<Value> {
        let mut items = match (name, arguments) {
            ("abs", &[x]) if is_integer(x) => {
                return if self.is_less(x, Value::ZERO)? {
                    self.arithmetic(BinaryOp::Subtract, Value::ZERO, x)
                } else {
                    Some(x)
                };
            }
            ("min" | "max" | "sum" | "sorted", &[items]) if is_sequence(items) => heap.items(items).to_vec(),
            ("min" | "max", [_, _, ..]) => arguments.to_vec(),
            _ => return None,
        };
        (items.len() <= LONGEST && items.iter().all(|&item| is_integer(item))).then_some(())?;
        match name {
            "sum" => {
                items.into_iter().try_fold(Value::ZERO, |sum, item| self.arithmetic(BinaryOp::Add, item, sum))
            }
            "sorted" => {
                for next in 1..items.len() {
                    let mut place = next;
                    while place > 0 && self.is_less(items[place], items[place - 1])? {
                        items.swap(place, place - 1);
                        place -= 1;
                    }
                }
                Some(heap.list(&items))
            }
            _ => items.iter().skip(1).try_fold(*items.first()?, |best, &item| {
                let is_better =
                    if name == "min" { self.is_less(item, best)? } else { self.is_less(best, item)? };
                Some(if is_better { item } else { best })
            }),
        }
    }
}

/// The operands of the current instruction that the interpreter would look into. It only moves the others.
fn seen_operands(machine: &Machine<'_>, operands: &[Value]) -> std::ops::Range<usize> {
    let (none, all, frame) = (0..0, 0..operands.len(), machine.frame());
    let is_table = |value: Value| is_sequence(value) || value.is(Kind::Record) || value.is(Kind::Dict);
    match (frame.op(), operands) {
        (Op::Move { .. } | Op::CheckBound { .. } | Op::Return { .. } | Op::Yield { .. }, _) => none,
        (Op::NewCell { .. } | Op::LoadCell { .. } | Op::StoreCell { .. } | Op::MakeFunction { .. }, _) => {
            none
        }
        (Op::Build { shape: BuildKind::Tuple | BuildKind::List, .. }, _) => none,
        // These only stop the run. The next state's shape says which integers settle its options.
        (Op::Pick { .. }, _) => none,
        (Op::Call { .. }, [.., callee]) if callee.is(Kind::Function) || callee.is(Kind::Class) => none,
        (Op::GetAttribute { .. } | Op::SetAttribute { .. }, &[object, ..])
            if machine.heap.class_of(object).is_some() =>
        {
            none
        }
        (Op::CallMethod { attribute, .. }, &[object, ..])
            if machine.own_method(object, attribute).is_some() =>
        {
            none
        }
        (op, _) if is_hooked(&machine.heap, op, operands) => none,
        (Op::JumpIf { .. } | Op::Not { .. }, &[object]) | (Op::Is { .. }, &[object, Value::NONE])
            if object.is_made() =>
        {
            none
        }
        (Op::Add { .. }, &[x, y]) if is_sequence(x) && is_sequence(y) => none,
        (Op::Append { .. }, &[list, ..]) if list.is(Kind::List) => none,
        (Op::JumpIf { .. } | Op::Not { .. } | Op::Unpack { .. } | Op::ForStart { .. }, &[items])
            if is_sequence(items) =>
        {
            none
        }
        (Op::ForNext { .. }, &[source, _]) if is_sequence(source) || source.is(Kind::Generator) => 1..2,
        (Op::GetItem { .. }, &[table, _]) if is_table(table) => 1..2,
        (Op::In { .. }, &[table, _]) if table.is(Kind::Dict) => 1..2,
        (Op::SetItem { .. }, &[table, key, _]) if is_table(table) && !key.is(Kind::Slice) => 1..2,
        (Op::GetSlice { .. }, &[items, ..]) if is_sequence(items) => 1..operands.len(),
        (Op::CallNative { .. }, &[items, native])
            if is_sequence(items) && matches!(Native::of(native).name, "len" | "list" | "tuple") =>
        {
            none
        }
        (Op::CallMethod { attribute, .. }, &[list, ..]) if list.is(Kind::List) => {
            match machine.program.attributes[attribute as usize].name.as_str() {
                "append" | "copy" | "reverse" => none,
                "pop" | "insert" => 1..2,
                _ => all,
            }
        }
        _ => all,
    }
}
