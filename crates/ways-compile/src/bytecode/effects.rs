//! What each instruction may do besides giving its value. Every analysis reads it here.
//!
//! The walk and the tracer leave code out on the strength of this table, so too little in a row gives a wrong
//! count. It has no default: a new instruction does not compile until it has a row.

use super::Attribute;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use ways_runtime::library::{self, Native};
use ways_runtime::ops::BinaryOp;
use ways_runtime::{Kind, Value};

use super::{Code, Intrinsic, Op, Operand, Pc, PickKind, Program, Reg};

bitflags::bitflags! {
    /// The flags are fine, since their readers differ: an `ASKS` steers the walk, and not the tracer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Does: u16 {
        const PICKS = 1;
        const UP_TO = 1 << 1;
        const DROPS = 1 << 2;
        /// On purpose. Nearly any instruction can fail.
        const RAISES = 1 << 3;
        const ASKS = 1 << 4;
        /// It calls a value that may be any function.
        const CALLS = 1 << 5;
        const SETS_GLOBAL = 1 << 6;
        const YIELDS = 1 << 7;
        /// The pick is a player's.
        const DECIDES = 1 << 15;

        // These are found only of whole stretches of code, and of values.

        /// It changes an object that it did not make.
        const CHANGES = 1 << 8;
        /// It changes what the library keeps for itself: how far an iterator has got, or a memo.
        const KEEPS_STATE = 1 << 9;
        const MAY_NOT_END = 1 << 10;
        /// It is an object on which any operation may run a special method.
        const HAS_HOOKS = 1 << 11;
    }
}

#[derive(Clone, Copy)]
pub enum Change {
    /// An object that others may hold.
    Object(Operand),
    /// It takes a method that could change this object later, from anywhere.
    Later(Operand),
    /// The container of a comprehension, which nothing else holds yet.
    Unfinished(Reg),
    Cell(Reg),
}

/// What an instruction's value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Anything,
    /// A number, or something new that holds at most what its operands hold. Or it is the object that is changed.
    Derived,
    /// Something new that holds its operands.
    Holder,
}

#[derive(Clone, Copy)]
pub struct OpEffects {
    pub does: Does,
    pub changes: Option<Change>,
    pub gives: Product,
}

impl OpEffects {
    pub fn gives_new(self) -> bool {
        self.gives != Product::Anything
    }
}

impl Op {
    #[inline]
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn effects(self, program: &Program, code: &Code) -> OpEffects {
        use Op::*;
        let nothing = OpEffects { does: Does::empty(), changes: None, gives: Product::Anything };
        let does = |does| OpEffects { does, ..nothing };
        let changes = |change| OpEffects { changes: Some(change), ..nothing };
        let derives = OpEffects { gives: Product::Derived, ..nothing };
        let computes = if program.has_operators { nothing } else { derives };
        let is_changer = |attribute: u32| {
            let Attribute { name, methods, .. } = &program.attributes[attribute as usize];
            methods.all().any(|method| method.facts.changes_first())
                || !code.initialises && matches!(name.as_str(), "__init__" | "__post_init__" | "__setattr__")
        };
        let calls = |attribute: u32| {
            if program.attributes[attribute as usize].is_only_native() { nothing } else { does(Does::CALLS) }
        };
        match self {
            Move { .. } | CheckBound { .. } | LoadGlobal { .. } | LoadCell { .. } | Return { .. } => nothing,
            Jump { .. } | Loop { .. } | JumpIf { .. } | JumpIfCompare { .. } | Catches { .. } => nothing,
            // What a generator or a `defaultdict` does here counts as an effect of that value.
            ForStart { .. } | ForNext { .. } | Returned { .. } | GetItem { .. } | Unpack { .. } => nothing,

            // The method of a type, as in `list.append(xs, x)`, changes an argument.
            Const { value, .. } if value.kind() == Kind::Native => nothing,
            Const { .. } | Format { .. } | Not { .. } | Compare { .. } | Is { .. } | In { .. } => derives,
            GetSlice { .. } | Unary { .. } => computes,
            Add { in_place, a, .. } | Subtract { in_place, a, .. } | Binary { in_place, a, .. } => {
                OpEffects { changes: in_place.then_some(Change::Object(a)), ..computes }
            }
            Build { .. } | NewCell { .. } => OpEffects { gives: Product::Holder, ..nothing },
            MakeFunction { .. } => nothing,

            SetItem { container, .. } | DeleteItem { container, .. } => changes(Change::Object(container)),
            SetAttribute { object, .. } => changes(Change::Object(object)),
            Append { target, .. } => changes(Change::Unfinished(target)),
            StoreCell { cell, .. } => changes(Change::Cell(cell)),
            GetAttribute { object, attribute, .. } if is_changer(attribute) => changes(Change::Later(object)),
            CallMethod { attribute, arguments, .. } if is_changer(attribute) => {
                OpEffects { changes: Some(Change::Object(code.list(arguments)[0])), ..calls(attribute) }
            }
            // What a property does counts as an effect of the object, and what a method does as one of its name.
            GetAttribute { .. } => nothing,
            CallMethod { attribute, .. } => calls(attribute),

            // What a callee does counts as an effect of that value.
            CallNative { native, .. } => match native.constant().map(|native| Native::of(native).facts) {
                Some(facts) if facts.gives == library::Gives::New => derives,
                Some(facts) if facts.gives_atom() => computes,
                _ => nothing,
            },
            Call { .. } | CallSpread { .. } => does(Does::CALLS),
            StoreGlobal { .. } | CopyGlobal { .. } => does(Does::SETS_GLOBAL),
            Import { .. } => does(Does::CALLS | Does::SETS_GLOBAL),
            Yield { .. } => does(Does::YIELDS),
            Raise { .. } if code.module.is_some() => does(Does::RAISES),
            // The prelude raises only where a native would fail.
            Raise { .. } => nothing,

            Pick { kind: PickKind::Decide, .. } => does(Does::PICKS | Does::DECIDES),
            Pick { .. } => does(Does::PICKS),
            Require { .. } | Drop => does(Does::DROPS),
            Intrinsic { which: self::Intrinsic::UpTo, .. } => does(Does::UP_TO),
            Intrinsic { which: self::Intrinsic::Ask, .. } => does(Does::ASKS),
            Intrinsic {
                which: self::Intrinsic::Puzzle | self::Intrinsic::Recall | self::Intrinsic::Remember,
                ..
            } => nothing,
            Intrinsic { which: self::Intrinsic::Gate | self::Intrinsic::Parse, .. } => nothing,
            // It may give any function at all.
            Intrinsic { which: self::Intrinsic::LookUp, .. } => {
                does(Does::all() - Does::YIELDS - Does::DECIDES)
            }
        }
    }

    /// Whether it picks, or calls something that might. For guesses that cost only time when they are wrong.
    pub fn may_pick(self, program: &Program, code: &Code) -> bool {
        self.effects(program, code).does.intersects(Does::PICKS | Does::CALLS)
    }

    /// Whether it is `+=` or its like in a form that works only on numbers.
    fn is_for_numbers(self) -> bool {
        use BinaryOp::*;
        matches!(self, Op::Add { b, .. } | Op::Subtract { b, .. } if b.constant().is_some_and(Value::is_small))
            || matches!(
                self,
                Op::Binary { op: Divide | FloorDivide | Modulo | Power | ShiftLeft | ShiftRight, .. }
            )
    }
}

impl Code {
    /// Whether the instructions, entered at the first, may themselves change an object that they did not make.
    pub fn changes_others(&self, program: &Program, pcs: Range<Pc>) -> bool {
        // Before each instruction, the registers that certainly hold something new, or a number.
        let mut new: Vec<Option<FixedBitSet>> = vec![None; pcs.len()];
        let mut first = FixedBitSet::with_capacity(self.registers);
        first.extend((self.initialises && pcs == (0..self.ops.len() as Pc)).then_some(0));
        new[0] = Some(first);
        let mut waiting = vec![pcs.start];
        while let Some(pc) = waiting.pop() {
            let (op, mut after) =
                (self.ops[pc as usize], new[(pc - pcs.start) as usize].clone().unwrap_or_default());
            let effects = op.effects(program, self);
            let is_new = |operand: Operand| operand.reg().is_none_or(|reg| after.contains(reg.into()));
            let changed = effects.changes.filter(|_| !op.is_for_numbers()).map(|change| match change {
                Change::Object(operand) | Change::Later(operand) => operand,
                Change::Unfinished(reg) | Change::Cell(reg) => reg.into(),
            });
            // A constant here is a type, whose method changes an argument.
            if changed.is_some_and(|changed| changed.reg().is_none() || !is_new(changed)) {
                return true;
            }
            let is_no_type = |src: Operand| src.constant().is_none_or(|value| value.kind() != Kind::Native);
            let gives_new = if let Op::Move { src, .. } = op {
                is_new(src) && is_no_type(src)
            } else {
                effects.gives_new()
            };
            let mut on_exception = after.clone();
            op.writes(self, |reg| after.set(reg.into(), gives_new));
            let handler =
                self.handlers[pc as usize].inspect(|handler| on_exception.remove(handler.exception.into()));
            let nexts =
                op.successors(pc).map(|next| (next, &after)).chain(handler.map(|it| (it.to, &on_exception)));
            for (next, state) in nexts.filter(|(next, _)| pcs.contains(next)) {
                let known = &mut new[(next - pcs.start) as usize];
                let met = known.as_ref().map_or_else(|| state.clone(), |known| known & state);
                if known.replace(met.clone()) != Some(met) {
                    waiting.push(next);
                }
            }
        }
        false
    }
}
