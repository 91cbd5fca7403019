//! The instructions of the register machine.

use ways_runtime::Value;
use ways_runtime::ops::{BinaryOp, CompareOp, UnaryOp};

use super::{Code, CodeId};

pub type Reg = u16;
pub type Pc = u32;
/// An index into [`Code::lists`].
pub type ListId = u32;

/// A register, or a constant that fits in 32 bits. A register takes the tag of the run's space, where no
/// constant lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand(i32);

impl Operand {
    pub const NONE: Operand = Operand(Value::NONE.bits() as i32);
    pub const UNBOUND: Operand = Operand(Value::UNBOUND.bits() as i32);

    pub fn of_constant(value: Value) -> Option<Operand> {
        debug_assert!(!value.is_in_run_space());
        i32::try_from(value.bits() as i64).ok().map(Operand)
    }

    #[inline]
    pub fn reg(self) -> Option<Reg> {
        (self.0 & 7 == 0).then_some((self.0 >> 3) as Reg)
    }

    pub fn constant(self) -> Option<Value> {
        self.reg().is_none().then(|| self.read(&[]))
    }

    #[inline(always)]
    pub fn read(self, registers: &[Value]) -> Value {
        if self.0 & 7 == 0 { registers[self.0 as u32 as usize >> 3] } else { Value::from_bits(self.0 as u64) }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand(i32::from(reg) << 3)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildKind {
    Tuple,
    List,
    Set,
    /// From keys and values in turn.
    Dict,
    Slice,
    /// The parts of an f-string, joined.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    None,
    Str,
    Repr,
    Ascii,
}

/// Who takes the option at a pick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PickKind {
    /// There is a run for each.
    #[default]
    Choose,
    Chance,
    /// A player. In place of the weights it has a pair: what he wants, and what he sees.
    Decide,
    /// One step of a larger pick. Each option weighs 1, or 1 over the number that is given for the weights.
    Part,
}

impl PickKind {
    /// As a puzzle writes it.
    pub fn word(self) -> &'static str {
        match self {
            PickKind::Choose | PickKind::Part => "choose",
            PickKind::Chance => "chance",
            PickKind::Decide => "decide",
        }
    }
}

/// What only the interpreter can do for the prelude, which calls these as `__up_to__` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// `(function)`: a copy that is marked as a puzzle.
    Puzzle,
    /// `(value, moves)`
    UpTo,
    /// `(verb, function, arguments, keywords)`
    Ask,
    /// `(function, memo, key)`: the remembered result, or `...`.
    Recall,
    /// `(function, memo, key, result)`: the result, frozen.
    Remember,
    /// `(text)`: the tree of an expression for `eval`, and the names in it.
    Parse,
    /// `(module, name)`: one of its globals or members, or a builtin. For `None`, only a builtin.
    LookUp,
    /// `()`: does nothing. The compiler puts it where the walk of a game may merge runs ahead of their next pick.
    Gate,
}

/// An instruction reads all its operands before it writes `dst`, and writes nothing if it fails.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Op {
    Move { dst: Reg, src: Operand },
    /// Loads a constant that is too wide for an operand.
    Const { dst: Reg, value: Value },
    /// Raises `UnboundLocalError`. Emitted only where the compiler cannot see that the variable is set.
    CheckBound { reg: Reg },
    LoadGlobal { dst: Reg, global: u32 },
    /// Storing `UNBOUND` deletes, here and in cells.
    StoreGlobal { global: u32, src: Operand },
    /// For `from module import *`, which passes over what is unbound.
    CopyGlobal { from: u32, to: u32 },
    NewCell { dst: Reg, src: Operand, variable: u32 },
    LoadCell { dst: Reg, cell: Reg },
    StoreCell { cell: Reg, src: Operand },

    /// The commonest operator, with its own fast path.
    Add { in_place: bool, dst: Reg, a: Operand, b: Operand },
    Subtract { in_place: bool, dst: Reg, a: Operand, b: Operand },
    Binary { op: BinaryOp, in_place: bool, dst: Reg, a: Operand, b: Operand },
    Unary { op: UnaryOp, dst: Reg, a: Operand },
    Not { dst: Reg, a: Operand },
    Compare { op: CompareOp, dst: Reg, a: Operand, b: Operand },
    Is { dst: Reg, a: Operand, b: Operand },
    In { dst: Reg, item: Operand, container: Operand },

    Jump { to: Pc },
    /// A jump backwards, and so a chance to collect garbage.
    Loop { to: Pc },
    JumpIf { expect: bool, a: Operand, to: Pc },
    JumpIfCompare { op: CompareOp, expect: bool, a: Operand, b: Operand, to: Pc },
    /// Sets up `state` and the register after it: a stop and a number, a sequence and an index, or an
    /// iterator and `None`. Most loops then change nothing on the heap.
    ForStart { state: Reg, iterable: Operand },
    /// Stands after the loop's body, and jumps back to it with the next item.
    ForNext { dst: Reg, state: Reg, body: Pc },
    /// What the generator of a finished loop returned: the value of `yield from`.
    Returned { dst: Reg, state: Reg },

    GetItem { dst: Reg, container: Operand, key: Operand },
    /// `parts` are the container, start, stop and step.
    GetSlice { dst: Reg, parts: ListId },
    SetItem { container: Operand, key: Operand, value: Operand },
    DeleteItem { container: Operand, key: Operand },
    GetAttribute { dst: Reg, object: Operand, attribute: u32 },
    /// Storing `UNBOUND` deletes.
    SetAttribute { object: Operand, attribute: u32, value: Operand },
    Build { shape: BuildKind, dst: Reg, items: ListId },
    /// Adds to a list, set or dict under construction, which nothing else can refer to yet.
    Append { target: Reg, item: Operand, value: Operand },
    /// `targets` are registers. The one at `star` takes a list of what is left over.
    Unpack { star: Option<u16>, src: Operand, targets: ListId },
    Format { conversion: Conversion, dst: Reg, value: Operand, spec: Operand },

    /// `parts` are the name, the cells and the defaults.
    MakeFunction { dst: Reg, code: CodeId, parts: ListId },
    Call { dst: Reg, callee: Operand, arguments: ListId },
    /// A call without keywords of a native that the compiler could name.
    CallNative { dst: Reg, native: Operand, arguments: ListId },
    /// The first argument is the receiver.
    CallMethod { dst: Reg, attribute: u32, arguments: ListId },
    /// `parts` are a list of arguments, then dicts of keywords. All are the call's own.
    CallSpread { dst: Reg, callee: Operand, parts: ListId },
    Return { src: Operand },
    Yield { src: Operand },
    /// Runs a file's top level, the first time.
    Import { dst: Reg, module: u32 },

    Raise { src: Operand },
    /// Whether `except types:` catches the exception.
    Catches { dst: Reg, exception: Reg, types: Operand },

    /// Stops the run, which goes on with one of the options. `weights` is `None` where there are none.
    Pick { kind: PickKind, dst: Reg, options: Operand, weights: Operand },
    /// With no conditions, follows a `require` that was compiled to jumps, and only checks that it is allowed.
    Require { conditions: ListId },
    Drop,
    Intrinsic { which: Intrinsic, dst: Reg, arguments: ListId },
}

const _: () = assert!(size_of::<Op>() == 16);

#[deny(clippy::wildcard_enum_match_arm)]
impl Op {
    /// Raises [`Code::slip`]. Being a `raise`, it is never passed over.
    pub const SLIP: Op = Op::Raise { src: Operand::UNBOUND };

    /// The register that takes the instruction's value, which may arrive from a call.
    #[inline]
    pub fn dst(self) -> Option<Reg> {
        use Op::*;
        match self {
            Move { dst, .. } | Const { dst, .. } | LoadGlobal { dst, .. } | NewCell { dst, .. } => Some(dst),
            LoadCell { dst, .. } | Add { dst, .. } | Subtract { dst, .. } | Binary { dst, .. } => Some(dst),
            Unary { dst, .. } | Not { dst, .. } | Compare { dst, .. } | Is { dst, .. } | In { dst, .. } => {
                Some(dst)
            }
            ForNext { dst, .. } | Returned { dst, .. } | GetItem { dst, .. } | GetSlice { dst, .. } => {
                Some(dst)
            }
            GetAttribute { dst, .. } | Build { dst, .. } | Format { dst, .. } | Import { dst, .. } => {
                Some(dst)
            }
            MakeFunction { dst, .. } | Call { dst, .. } | CallNative { dst, .. } | Catches { dst, .. } => {
                Some(dst)
            }
            CallMethod { dst, .. } | CallSpread { dst, .. } | Pick { dst, .. } => Some(dst),
            Intrinsic { dst, .. } => Some(dst),
            CheckBound { .. } | StoreGlobal { .. } | CopyGlobal { .. } | StoreCell { .. } => None,
            Jump { .. } | Loop { .. } | JumpIf { .. } | JumpIfCompare { .. } | ForStart { .. } => None,
            SetItem { .. } | DeleteItem { .. } | Append { .. } | Unpack { .. } => None,
            SetAttribute { .. } => None,
            Return { .. } | Yield { .. } | Raise { .. } | Require { .. } | Drop => None,
        }
    }

    /// Calls `each` with every register that the instruction overwrites.
    pub fn writes(self, code: &Code, mut each: impl FnMut(Reg)) {
        self.dst().into_iter().for_each(&mut each);
        if let Op::ForStart { state, .. } = self {
            [state, state + 1].into_iter().for_each(each);
        } else if let Op::ForNext { state, .. } = self {
            each(state + 1);
        } else if let Op::Unpack { targets, .. } = self {
            code.list(targets).iter().filter_map(|target| target.reg()).for_each(each);
        }
    }

    pub fn overwrites(self, code: &Code, reg: Reg) -> bool {
        let mut found = false;
        self.writes(code, |written| found |= written == reg);
        found
    }

    /// Calls `each` with every operand that the instruction reads. What it may change comes first.
    #[inline]
    pub fn reads(self, code: &Code, mut each: impl FnMut(Operand)) {
        use Op::*;
        let mut all = |operands: &[Operand]| operands.iter().copied().for_each(&mut each);
        match self {
            Const { .. } | LoadGlobal { .. } | CopyGlobal { .. } | Jump { .. } | Loop { .. } => {}
            Import { .. } | Drop => {}
            Move { src, .. } | StoreGlobal { src, .. } | NewCell { src, .. } | Unpack { src, .. } => {
                all(&[src])
            }
            Return { src } | Yield { src } | Raise { src } => all(&[src]),
            Unary { a, .. } | Not { a, .. } | JumpIf { a, .. } | ForStart { iterable: a, .. } => all(&[a]),
            GetAttribute { object: a, .. } => all(&[a]),
            CheckBound { reg } | LoadCell { cell: reg, .. } | Returned { state: reg, .. } => {
                all(&[reg.into()])
            }
            StoreCell { cell: reg, src: b } | Catches { exception: reg, types: b, .. } => {
                all(&[reg.into(), b])
            }
            Add { a, b, .. } | Subtract { a, b, .. } | Binary { a, b, .. } | Compare { a, b, .. } => {
                all(&[a, b])
            }
            Is { a, b, .. } | JumpIfCompare { a, b, .. } | Format { value: a, spec: b, .. } => all(&[a, b]),
            Pick { options, weights, .. } => all(&[options, weights]),
            SetAttribute { object, value, .. } => all(&[object, value]),
            In { container, item: key, .. }
            | GetItem { container, key, .. }
            | DeleteItem { container, key } => {
                all(&[container, key]);
            }
            ForNext { state, .. } => all(&[state.into(), (state + 1).into()]),
            SetItem { container, key, value } => all(&[container, key, value]),
            Append { target, item, value } => all(&[target.into(), item, value]),
            GetSlice { parts, .. } | MakeFunction { parts, .. } | Build { items: parts, .. } => {
                all(code.list(parts))
            }
            CallMethod { arguments, .. } | Intrinsic { arguments, .. } => all(code.list(arguments)),
            Require { conditions } => all(code.list(conditions)),
            Call { callee, arguments, .. }
            | CallNative { native: callee, arguments, .. }
            | CallSpread { callee, parts: arguments, .. } => {
                all(code.list(arguments));
                all(&[callee]);
            }
        }
    }

    /// Where the instruction may jump.
    pub fn target(mut self) -> Option<Pc> {
        self.target_mut().copied()
    }

    pub fn target_mut(&mut self) -> Option<&mut Pc> {
        self.exits().1
    }

    /// The instructions that may come next, other than a handler.
    pub fn successors(mut self, pc: Pc) -> impl Iterator<Item = Pc> {
        let (goes_on, target) = self.exits();
        goes_on.then_some(pc + 1).into_iter().chain(target.copied())
    }

    /// Whether the next instruction may follow, and where this one may jump.
    #[inline]
    fn exits(&mut self) -> (bool, Option<&mut Pc>) {
        use Op::*;
        match self {
            Jump { to } | Loop { to } => (false, Some(to)),
            JumpIf { to, .. } | JumpIfCompare { to, .. } | ForNext { body: to, .. } => (true, Some(to)),
            Return { .. } | Raise { .. } | Drop => (false, None),
            Move { .. } | Const { .. } | CheckBound { .. } | LoadGlobal { .. } | StoreGlobal { .. } => {
                (true, None)
            }
            CopyGlobal { .. } | NewCell { .. } | LoadCell { .. } | StoreCell { .. } | Add { .. } => {
                (true, None)
            }
            Subtract { .. } | Binary { .. } | Unary { .. } | Not { .. } | Compare { .. } | Is { .. } => {
                (true, None)
            }
            In { .. } | ForStart { .. } | Returned { .. } | GetItem { .. } | GetSlice { .. } => (true, None),
            SetItem { .. } | DeleteItem { .. } | GetAttribute { .. } | Build { .. } | Append { .. } => {
                (true, None)
            }
            Unpack { .. } | Format { .. } | MakeFunction { .. } | Call { .. } | CallNative { .. } => {
                (true, None)
            }
            CallMethod { .. } | CallSpread { .. } | Yield { .. } | Import { .. } | Catches { .. } => {
                (true, None)
            }
            Pick { .. } | Require { .. } | Intrinsic { .. } | SetAttribute { .. } => (true, None),
        }
    }

    /// The register of the comprehension that this adds to. A walk may put a stand-in there, whatever it held.
    pub fn accumulator(self) -> Option<Reg> {
        if let Op::Append { target, .. } = self { Some(target) } else { None }
    }

    /// The left operand of `+=` and its like.
    pub fn in_place_target(self) -> Option<Operand> {
        let (Op::Add { in_place, a, .. } | Op::Subtract { in_place, a, .. } | Op::Binary { in_place, a, .. }) =
            self
        else {
            return None;
        };
        in_place.then_some(a)
    }
}
