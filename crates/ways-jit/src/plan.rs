//! Which instructions have code of their own, for which sorts of operand.

use ways_compile::bytecode::{BuildKind, Code, Op, Operand};
use ways_runtime::library::Native;
use ways_runtime::ops::{BinaryOp, CompareOp, UnaryOp};

use crate::Host;
use crate::pairs::Pairs;
use crate::seen::Seen;
use crate::seen::Sort::{self, Bool, Float, Int, Letters, List, Object, Range, Record, Text, Tuple};

/// Longer tuples are made and unpacked by the interpreter's code.
const MOST_ITEMS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plan {
    Integers(BinaryOp),
    Floats(BinaryOp),
    Negate,
    Invert,
    CompareIntegers(CompareOp),
    CompareFloats(CompareOp),
    /// Values that are equal just when their words are.
    CompareWords(CompareOp),
    Truth,
    Item,
    SetItem,
    Push,
    Field(usize),
    SetField(usize),
    Byte,
    SetByte,
    QuotientAndRemainder,
    Build,
    Unpack,
    StartLoop,
    NextTurn,
    NextPair(Pairs),
    Length,
    Size,
    /// `min` or `max`: the second, if it compares so with the first.
    Extreme(CompareOp),
    Whole,
    Root,
    MakeRange,
}

/// A plan, and the sorts that it needs the first two operands to have. `Other` is any but a stand-in.
pub(crate) type Case = (Plan, [Sort; 2]);

pub(crate) fn plan(host: &Host<'_>, code: &Code, op: Op, sorts: [Sort; 2], seen: &Seen) -> Option<Case> {
    let is_short = |list| code.list(list).len() <= MOST_ITEMS;
    let on_first = |plan| Some((plan, [sorts[0], Sort::Other]));
    let plan = match (op, sorts) {
        _ if sorts.contains(&Sort::StandIn) => return None,
        (Op::Add { .. }, _) => arithmetic(BinaryOp::Add, sorts)
            .filter(|&it| host.may_add_floats || it != Plan::Floats(BinaryOp::Add))?,
        (Op::Subtract { .. }, _) => arithmetic(BinaryOp::Subtract, sorts)?,
        (Op::Binary { op, .. }, _) => arithmetic(op, sorts)?,
        (Op::Unary { op: UnaryOp::Negate, .. }, [Int | Float, _]) => Plan::Negate,
        (Op::Unary { op: UnaryOp::Invert, .. }, [Int, _]) => Plan::Invert,
        (Op::Compare { op, .. } | Op::JumpIfCompare { op, .. }, _) => comparison(op, sorts)?,
        (Op::Is { b, .. }, _) if b == Operand::NONE => {
            return Some((Plan::CompareWords(CompareOp::Equal), [Sort::Other; 2]));
        }
        (Op::JumpIf { .. } | Op::Not { .. }, [Int | Bool | Sort::None | List | Tuple | Letters, _]) => {
            Plan::Truth
        }
        (Op::GetItem { .. }, [List | Tuple | Letters | Text, Int]) => Plan::Item,
        (Op::SetItem { .. }, [List, Int]) => Plan::SetItem,
        (Op::GetItem { .. }, [Sort::Array, Int]) => Plan::Byte,
        (Op::SetItem { .. }, [Sort::Array, Int]) => Plan::SetByte,
        (Op::SetAttribute { .. }, [Object, _]) => return on_first(Plan::SetField(seen.position?)),
        (Op::Append { .. }, [List, _]) => return on_first(Plan::Push),
        (Op::CallMethod { attribute, arguments, .. }, [List, _])
            if host.program.attributes[attribute as usize].name == "append"
                && code.list(arguments).len() == 2
                && code.keywords[arguments as usize].is_empty() =>
        {
            return on_first(Plan::Push);
        }
        (Op::GetAttribute { .. }, [Object | Record, _]) => Plan::Field(seen.position?),
        (Op::Build { shape: BuildKind::Tuple | BuildKind::List, items, .. }, _) if is_short(items) => {
            return Some((Plan::Build, [Sort::Other; 2]));
        }
        (Op::Unpack { star: None, targets, .. }, [List | Tuple, _]) if is_short(targets) => Plan::Unpack,
        (Op::ForStart { .. }, [List | Tuple | Range | Letters | Text, _]) => Plan::StartLoop,
        (Op::ForNext { .. }, [Int | List | Tuple | Range | Letters | Text, Int]) => Plan::NextTurn,
        (Op::ForNext { .. }, [Sort::Iterator, _]) => return on_first(Plan::NextPair(seen.pairs?)),
        (Op::CallNative { native, arguments, .. }, _) => {
            call(Native::of(native.constant()?).name, code.list(arguments).len(), sorts)?
        }
        _ => return None,
    };
    Some((plan, sorts))
}

fn arithmetic(op: BinaryOp, sorts: [Sort; 2]) -> Option<Plan> {
    use BinaryOp::{Add, And, Divide, Multiply, Or, Subtract, Xor};
    match sorts {
        [Bool, Bool] if matches!(op, And | Or | Xor) => None,
        [Int, Int] if op == Divide => Some(Plan::Floats(op)),
        [Int | Bool, Int | Bool] if op != Divide => Some(Plan::Integers(op)),
        [Float, Float | Int] | [Int, Float] if matches!(op, Add | Subtract | Multiply | Divide) => {
            Some(Plan::Floats(op))
        }
        _ => None,
    }
}

fn comparison(op: CompareOp, sorts: [Sort; 2]) -> Option<Plan> {
    match sorts {
        [Int | Bool, Int | Bool] => Some(Plan::CompareIntegers(op)),
        [Int | Float, Int | Float] => Some(Plan::CompareFloats(op)),
        [Int | Letters | Sort::None, Int | Letters | Sort::None]
            if matches!(op, CompareOp::Equal | CompareOp::NotEqual) =>
        {
            Some(Plan::CompareWords(op))
        }
        _ => None,
    }
}

fn call(name: &str, count: usize, sorts: [Sort; 2]) -> Option<Plan> {
    Some(match (name, count, sorts) {
        ("len", 1, [List | Tuple | Letters | Text, _]) => Plan::Length,
        ("abs", 1, [Int | Float, _]) => Plan::Size,
        ("min", 2, [Int, Int]) => Plan::Extreme(CompareOp::Less),
        ("max", 2, [Int, Int]) => Plan::Extreme(CompareOp::Greater),
        ("divmod", 2, [Int, Int]) => Plan::QuotientAndRemainder,
        ("int", 1, [Int | Bool | Float, _]) => Plan::Whole,
        ("math.sqrt", 1, [Int | Float, _]) => Plan::Root,
        ("range", 1, [Int, _]) | ("range", 2 | 3, [Int, Int]) => Plan::MakeRange,
        _ => return None,
    })
}
