//! Proves that the result is a counter which never falls, so that `min` may stop at the first way that it finds.
//!
//! ```python
//! while n != goal:
//!     n = choose([2 * n, n - 3])
//!     moves += 1                   # or `+= abs(step)`, or `+= PRICES[move]` for a table at the top level
//! return moves
//! ```
//!
//! Such states never run out, so no walk can check that none of them takes something off `moves`. The proof reads
//! the code instead. When in doubt it fails, and `min` then needs every state.

use fixedbitset::FixedBitSet;
use ways_compile::bytecode::{BuildKind, Code, Op, Operand, Pc, Reg, Role};
use ways_math::Rational;
use ways_runtime::library::Native;
use ways_runtime::objects::DictFlavour;
use ways_runtime::ops::BinaryOp;
use ways_runtime::{Kind, Value};

use super::Codec;
use super::Slot;
use super::policy::{Demand, Need};
use crate::machine::{Halt, Machine};

/// What is known of a value: it holds no negative number, and nothing more than this many levels down is mutable.
/// So 0 is a number, a string or a tuple of those, and more is a frozen table.
type Fact = u8;
const UNKNOWN: Fact = Fact::MAX;
const DEEPEST: u32 = 8;

pub struct Rising {
    counter: Reg,
    /// The instructions of the question's function after which the counter only rises, and is returned.
    sound: FixedBitSet,
}

impl Rising {
    /// Whether no result of the paused run can be less than its running total.
    pub fn holds(&self, machine: &Machine<'_>) -> bool {
        let frame = machine.frames[machine.root];
        let counter = machine.stack[frame.base as usize + usize::from(self.counter)];
        self.sound.contains(frame.pc as usize)
            && matches!(counter.kind(), Kind::Total | Kind::Int | Kind::BigInt | Kind::Fraction)
    }
}

impl Codec {
    /// For a run at its first pick. The counter has to be the running total, which may take a lesson.
    pub fn rising_counter(&self, machine: &Machine<'_>) -> Result<Option<Rising>, Halt> {
        let Some(rising) = machine.prove_rising(self.policy.demand) else { return Ok(None) };
        let slot = Slot::register(machine.frames[machine.root].code, 0, rising.counter);
        let has_rival =
            self.policy.needs.iter().any(|(&other, &(need, _))| need == Need::Total && other != slot);
        match self.policy.need(slot) {
            _ if has_rival => Ok(None),
            Need::Nothing => Err(machine.needs_slot(slot, Need::Total)),
            Need::Total => Ok(Some(rising)),
            _ => Ok(None),
        }
    }
}

impl Machine<'_> {
    fn prove_rising(&self, demand: Demand) -> Option<Rising> {
        let (code, first) = (self.frames[self.root].code, self.frames[self.root].pc);
        let rest = code.flow().region(code, first, None);
        let loops: Vec<Pc> = (rest.pcs.iter().copied())
            .filter(|&pc| matches!(code.ops[pc as usize], Op::Loop { to } if code.ops[to as usize..pc as usize].iter().any(|op| op.may_pick(self.program, code))))
            .collect();
        if loops.is_empty() || code.role != Role::Function || code.handlers.iter().any(Option::is_some) {
            return None;
        }
        let facts = self.facts(code, first);
        let proof = |counter: Reg| {
            // Whether the instruction gives the counter plus something that is not negative.
            let raises = |pc: Pc| match code.ops[pc as usize] {
                Op::Add { a, b, .. } => [(a, b), (b, a)]
                    .into_iter()
                    .any(|(a, b)| a.reg() == Some(counter) && self.fact_in(&facts[pc as usize], b) == 0),
                _ => false,
            };
            let is_fine = |pc: Pc| match code.ops[pc as usize] {
                Op::Return { src } => returns(code, pc, src, demand, counter, raises),
                op => !op.overwrites(code, counter) || raises(pc),
            };
            let mut sound = FixedBitSet::with_capacity(code.ops.len());
            sound.extend(rest.pcs.iter().filter(|&&pc| is_fine(pc)).map(|&pc| pc as usize));
            let leads_out = |sound: &FixedBitSet, pc: usize| {
                code.ops[pc].successors(pc as Pc).any(|next| !sound.contains(next as usize))
            };
            while let unsound = Vec::from_iter(sound.ones().filter(|&pc| leads_out(&sound, pc)))
                && !unsound.is_empty()
            {
                unsound.into_iter().for_each(|pc| sound.remove(pc));
            }
            loops.iter().any(|&pc| sound.contains(pc as usize)).then_some(Rising { counter, sound })
        };
        rest.writes.ones().filter(|&reg| reg < code.variables).find_map(|reg| proof(reg as Reg))
    }

    /// For each instruction that can follow the first, what is known of the registers before it.
    fn facts(&self, code: &Code, first: Pc) -> Vec<Vec<Fact>> {
        let registers = &self.stack[self.frames[self.root].base as usize..][..code.registers];
        let (mut facts, mut waiting) = (vec![Vec::new(); code.ops.len()], vec![first]);
        facts[first as usize] = registers.iter().map(|&value| self.fact_of(value, 0)).collect();
        while let Some(pc) = waiting.pop() {
            let (op, mut after) = (code.ops[pc as usize], facts[pc as usize].clone());
            let fact = self.fact_after(code, op, &after);
            match op {
                // A loop that ends leaves its variable as it was.
                Op::ForNext { dst, .. } => after[usize::from(dst)] = after[usize::from(dst)].max(fact),
                _ => op.writes(code, |reg| after[usize::from(reg)] = fact),
            }
            for next in op.successors(pc) {
                let known = &mut facts[next as usize];
                if known.is_empty() || known.iter().zip(&after).any(|(known, new)| new > known) {
                    known.resize(after.len(), 0);
                    known.iter_mut().zip(&after).for_each(|(known, &new)| *known = new.max(*known));
                    waiting.push(next);
                }
            }
        }
        facts
    }

    fn fact_after(&self, code: &Code, op: Op, facts: &[Fact]) -> Fact {
        let of = |operand: Operand| self.fact_in(facts, operand);
        let item_of =
            |operand: Operand| if of(operand) == UNKNOWN { UNKNOWN } else { of(operand).saturating_sub(1) };
        let plain =
            |operands: &[Operand]| if operands.iter().all(|&operand| of(operand) == 0) { 0 } else { UNKNOWN };
        match op {
            Op::Move { src, .. } | Op::ForStart { iterable: src, .. } => of(src),
            Op::Const { value, .. } => self.fact_of(value, 0),
            Op::LoadGlobal { global, .. } => {
                self.globals[global as usize].given().map_or(UNKNOWN, |value| self.fact_of(value, 0))
            }
            Op::Compare { .. } | Op::Not { .. } | Op::Is { .. } | Op::In { .. } => 0,
            Op::Add { a, b, .. } => plain(&[a, b]),
            Op::Binary {
                op: BinaryOp::Multiply | BinaryOp::FloorDivide | BinaryOp::Modulo | BinaryOp::Power,
                a,
                b,
                ..
            } => plain(&[a, b]),
            Op::Build { shape: BuildKind::Tuple, items, .. } => plain(code.list(items)),
            Op::GetItem { container: source, .. }
            | Op::Pick { options: source, .. }
            | Op::Unpack { star: None, src: source, .. } => item_of(source),
            // A loop over numbers holds its stop, and then its next number.
            Op::ForNext { state, .. } => item_of(state.into()).max(item_of((state + 1).into())),
            Op::CallNative { native, arguments, .. } => {
                match native.constant().map(|native| Native::of(native).name) {
                    Some("abs" | "len") => 0,
                    Some("min" | "max" | "sum" | "range" | "ways.irange") => plain(code.list(arguments)),
                    _ => UNKNOWN,
                }
            }
            _ => UNKNOWN,
        }
    }

    fn fact_in(&self, facts: &[Fact], operand: Operand) -> Fact {
        operand.reg().map_or_else(|| self.fact_of(operand.read(&[]), 0), |reg| facts[usize::from(reg)])
    }

    fn fact_of(&self, value: Value, depth: u32) -> Fact {
        let (heap, kind) = (&self.heap, value.kind());
        let items: Vec<Value> = match kind {
            // Reading an unbound register raises an error, so it can do no harm.
            Kind::None | Kind::Bool | Kind::Str | Kind::Unbound => return 0,
            Kind::Int | Kind::BigInt | Kind::Fraction => {
                return if heap.as_rational(value).is_some_and(|exact| exact >= Rational::ZERO) {
                    0
                } else {
                    UNKNOWN
                };
            }
            _ if !value.is_object() || depth == DEEPEST || kind.is_mutable() && !heap.is_outside(value) => {
                return UNKNOWN;
            }
            Kind::Tuple | Kind::List | Kind::Record => heap.items(value).to_vec(),
            Kind::Range => heap.payload(value).to_vec(),
            Kind::Dict if heap.dict_flavour(value) == DictFlavour::Plain => {
                heap.table_entries(value).flat_map(|(key, value)| [key, value]).collect()
            }
            _ => return UNKNOWN,
        };
        let inside = items.into_iter().map(|item| self.fact_of(item, depth + 1)).max().unwrap_or(0);
        inside.saturating_add((kind.is_mutable() || inside > 0).into())
    }
}

/// Whether what the question needs of a returned value is the counter, or more.
fn returns(
    code: &Code,
    pc: Pc,
    src: Operand,
    demand: Demand,
    counter: Reg,
    raises: impl Fn(Pc) -> bool,
) -> bool {
    let maker = pc.checked_sub(1).filter(|&before| {
        !code.is_jumped_to(pc) && src.reg().is_some() && code.ops[before as usize].dst() == src.reg()
    });
    match (demand, maker.map(|maker| code.ops[maker as usize])) {
        (Demand::Whole, _) => src.reg() == Some(counter) || maker.is_some_and(raises),
        (Demand::Item(index), Some(Op::Build { shape: BuildKind::Tuple | BuildKind::List, items, .. })) => {
            let items = code.list(items);
            let place = usize::try_from(if index < 0 { index + items.len() as i64 } else { index });
            place.ok().and_then(|place| items.get(place)).is_some_and(|item| item.reg() == Some(counter))
        }
        _ => false,
    }
}
