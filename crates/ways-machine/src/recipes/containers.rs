//! More rules for marks, for scores that are kept in a list or a dict: `max(score.values())`, `score.index(best)`.
//!
//! A recipe can pin what it does not understand, and only serves fewer keys. A cone of states cannot.

use smallvec::SmallVec;
use ways_compile::bytecode::{BuildKind, Op};
use ways_runtime::library::Native;
use ways_runtime::ops::BinaryOp;
use ways_runtime::{Heap, Kind, Value, iterate};

use super::marks::place_of;
use super::rules::{MarkedRun, is_integer};
use crate::machine::{Machine, Stop};

/// The next number and the step of an `itertools.count`.
pub(super) fn counter_of(heap: &Heap, value: Value) -> Option<(Value, Value)> {
    let is_counter = value.is(Kind::Iterator) && !heap.is_fixed(value) && iterate::is_endless(heap, value);
    match is_counter.then(|| heap.payload(value))? {
        &[next, step] if is_integer(next) && step.is_small() => Some((next, step)),
        _ => None,
    }
}

fn holds_items(value: Value) -> bool {
    use Kind::*;
    matches!(value.kind(), List | Tuple | Record | Deque | Dict | View | Iterator | Generator)
}

/// Of a container that is not used up by it.
fn items_of(heap: &mut Heap, container: Value) -> Option<Vec<Value>> {
    (holds_items(container) && !matches!(container.kind(), Kind::Iterator | Kind::Generator)).then_some(())?;
    let iterator = iterate::iter(heap, container).ok()?;
    std::iter::from_fn(|| iterate::next(heap, iterator).transpose()).map(Result::ok).collect()
}

/// A call of a native or of a method, whose receiver is then the first argument.
struct Call<'p> {
    name: &'p str,
    arguments: Vec<Value>,
    keywords: Vec<(Value, Value)>,
    /// Whether the receiver is no operand, as in a call of a saved `score.get`.
    is_bound: bool,
}

fn call_at<'p>(machine: &Machine<'p>, operands: &[Value]) -> Option<Call<'p>> {
    let (frame, heap) = (machine.frame(), &machine.heap);
    let (native, receiver, list, given) = match (frame.op(), operands) {
        (Op::CallMethod { attribute, arguments, .. }, &[receiver, ..]) if holds_items(receiver) => (
            machine.program.attributes[attribute as usize].methods.of(heap, receiver)?,
            None,
            arguments,
            operands,
        ),
        (Op::Call { arguments, .. } | Op::CallNative { arguments, .. }, [given @ .., callee]) => {
            match callee.kind() {
                Kind::Method => (heap.field(*callee, 0), Some(heap.field(*callee, 1)), arguments, given),
                _ => (*callee, None, arguments, given),
            }
        }
        _ => return None,
    };
    let names = &frame.code.keywords[list as usize];
    let (arguments, named) = given.split_at(given.len() - names.len());
    (native.kind() == Kind::Native).then(|| Call {
        name: Native::of(native).name,
        arguments: receiver.into_iter().chain(arguments.iter().copied()).collect(),
        keywords: names.iter().copied().zip(named.iter().copied()).collect(),
        is_bound: receiver.is_some(),
    })
}

/// What is done with an instruction.
enum Rule {
    /// It looks into no operand but this one, and with `in_turn` every second one after it.
    Moves {
        sees: Option<usize>,
        in_turn: bool,
    },
    /// This function of the prelude does the same, with instructions that know marks.
    Twin(&'static str),
    Gives(Value),
}

const ONLY_MOVES: Rule = Rule::Moves { sees: None, in_turn: false };

fn sees(operand: usize) -> Rule {
    Rule::Moves { sees: Some(operand), in_turn: false }
}

impl MarkedRun<'_> {
    /// As [`MarkedRun::step`].
    pub fn step_with_containers(&mut self, machine: &mut Machine<'_>) -> Option<Option<Stop>> {
        let (frame, mut operands) = (machine.frame(), SmallVec::<[Value; 8]>::new());
        frame.op().reads(frame.code, |operand| operands.push(operand.read(machine.registers())));
        if operands.iter().any(|operand| operand.is_stand_in()) {
            return self.step(machine);
        } else if let Op::ForNext { dst, body, .. } = frame.op()
            && let Some((next, step)) = counter_of(&machine.heap, operands[0])
        {
            let following = self.arithmetic(BinaryOp::Add, next, step)?;
            machine.heap.set_field(operands[0], 0, following);
            machine.set_register(dst, next);
            machine.jump(body);
            return Some(None);
        }
        let call = call_at(machine, &operands);
        let rule = match &call {
            Some(call) => self.rule_for_call(&mut machine.heap, call),
            None => self.rule_for_instruction(&mut machine.heap, frame.op(), &operands),
        };
        let step = match (rule, call) {
            (Some(Rule::Moves { sees, in_turn }), _) => {
                let is_seen =
                    |at: usize| sees.is_some_and(|first| at == first || in_turn && at % 2 == first % 2);
                self.pin_operands(machine, is_seen);
                machine.single_step()
            }
            (Some(Rule::Twin(name)), Some(call)) => {
                machine.call(machine.prelude_function(name), &call.arguments, &call.keywords)
            }
            (Some(Rule::Gives(value)), _) => {
                machine.deliver(value);
                Ok(None)
            }
            _ => return self.step(machine),
        };
        step.or_else(|error| machine.recover(error)).ok().filter(|_| !machine.owes_cleanups())
    }

    fn rule_for_instruction(&mut self, heap: &mut Heap, op: Op, operands: &[Value]) -> Option<Rule> {
        let is_compared_inside =
            |value: Value| is_integer(value) || matches!(value.kind(), Kind::Tuple | Kind::Record);
        Some(match (op, operands) {
            (Op::ForStart { .. } | Op::ForNext { .. } | Op::Unpack { .. }, &[items, ..])
            | (Op::GetAttribute { .. } | Op::JumpIf { .. } | Op::Not { .. }, &[items])
                if holds_items(items) =>
            {
                ONLY_MOVES
            }
            (Op::Is { .. }, &[a, b]) if !is_compared_inside(a) && !is_compared_inside(b) => ONLY_MOVES,
            (Op::Build { shape: BuildKind::Dict, .. }, _) => Rule::Moves { sees: Some(0), in_turn: true },
            (Op::Append { .. }, &[dict, ..]) if dict.is(Kind::Dict) => sees(1),
            (Op::In { .. }, &[view, item]) if view.is(Kind::View) && is_integer(item) => {
                Rule::Gives(Value::bool(!self.places_of(heap, view, item)?.is_empty()))
            }
            _ => return None,
        })
    }

    fn rule_for_call(&mut self, heap: &mut Heap, call: &Call<'_>) -> Option<Rule> {
        let keyword = |heap: &Heap, wanted: &str| {
            call.keywords
                .iter()
                .find(|(name, _)| heap.text(name) == wanted)
                .and_then(|(_, value)| value.some())
        };
        let mut given = call.arguments.iter().chain(call.keywords.iter().map(|(_, value)| value));
        let has_bare_mark = given.any(|&value| place_of(value).is_some());
        Some(match (call.name, &call.arguments[..]) {
            ("min", _) => Rule::Twin("_min"),
            ("max", _) => Rule::Twin("_max"),
            ("sum", _) => Rule::Twin("_sum"),
            ("any", _) => Rule::Twin("_any"),
            ("all", _) => Rule::Twin("_all"),
            ("sorted", _) if keyword(heap, "key").is_some() => Rule::Twin("_sorted"),
            ("sorted", &[items]) if items.is(Kind::Generator) => ONLY_MOVES,
            ("sorted", &[items]) => {
                self.sorted(heap, items, items, keyword(heap, "reverse").unwrap_or(Value::FALSE))?
            }
            ("_sorted_by", &[items, keys, falls]) => self.sorted(heap, items, keys, falls)?,
            ("int", &[number]) if is_integer(number) && call.keywords.is_empty() => Rule::Gives(number),
            ("divmod", &[a, b]) => {
                let pair =
                    [self.arithmetic(BinaryOp::FloorDivide, a, b)?, self.arithmetic(BinaryOp::Modulo, a, b)?];
                Rule::Gives(heap.tuple(&pair))
            }
            ("list.index" | "tuple.index", &[items, item]) => {
                Rule::Gives(Value::size(*self.places_of(heap, items, item)?.first()?))
            }
            ("list.count" | "tuple.count", &[items, item]) => {
                Rule::Gives(Value::size(self.places_of(heap, items, item)?.len()))
            }
            ("dict.get", _) => sees(usize::from(!call.is_bound)),
            ("dict.values" | "dict.keys" | "dict.items" | "dict.copy" | "_comparison_of", _)
            | ("iter" | "len" | "list" | "tuple", [_])
            | ("next" | "enumerate" | "zip" | "reversed", _)
                if !has_bare_mark =>
            {
                ONLY_MOVES
            }
            _ => return None,
        })
    }

    fn places_of(&mut self, heap: &mut Heap, items: Value, wanted: Value) -> Option<Vec<usize>> {
        let mut places = Vec::new();
        for (place, item) in items_of(heap, items)?.into_iter().enumerate() {
            places.extend(self.is_equal(heap, item, wanted, 0)?.then_some(place));
        }
        Some(places)
    }

    /// By integer keys, and stable in either direction.
    fn sorted(&mut self, heap: &mut Heap, items: Value, keys: Value, falls: Value) -> Option<Rule> {
        let (mut items, mut keys, falls) = (items_of(heap, items)?, items_of(heap, keys)?, falls.as_bool()?);
        for next in 1..items.len() {
            for place in (0..next).rev() {
                let (left, right) = if falls { (place, place + 1) } else { (place + 1, place) };
                if !self.is_less(keys[left], keys[right])? {
                    break;
                }
                items.swap(place, place + 1);
                keys.swap(place, place + 1);
            }
        }
        Some(Rule::Gives(heap.list(&items)))
    }
}
