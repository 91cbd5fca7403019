//! Carries out an instruction that looks at a name, by trying it on every member.
//!
//! `POINTS[card[0]]` is the same for the four kings. If the outcomes differ, the block is split by them. So the cards end up
//! grouped by what is read of them.

use hashbrown::HashMap;
use smallvec::SmallVec;
use ways_compile::bytecode::{Change, Op, Operand, Pc, Reg};
use ways_math::trial;
use ways_runtime::{Kind, Outcome, Value};

use super::plan::AlikeLesson;
use super::tokens::{Name, Spelling, Token};
use super::{Checked, Verdict};
use crate::keys::Traits;
use crate::machine::general::{Next, perform};
use crate::{Machine, Stop};

/// The most combinations of members that are tried, and the most instructions that are remembered.
const MOST_TRIES: usize = 1 << 14;
const MOST_UNIFORM: usize = 1 << 18;
const LONGEST_STRETCH: usize = 5;

pub(super) type Operands = SmallVec<[(Reg, Value); 4]>;

impl Machine<'_> {
    /// The registers that the current instruction reads, each once.
    pub(super) fn operands(&self) -> Operands {
        let (frame, mut operands) = (self.frame(), Operands::new());
        frame.op().reads(frame.code, |operand| {
            let found = operand.reg().map(|reg| (reg, operand.read(self.registers())));
            operands.extend(found.filter(|found| !operands.contains(found)));
        });
        operands
    }

    /// Whether the current instruction may be tried many times.
    pub(super) fn is_pure(&self) -> bool {
        let (frame, mut is_pure) = (self.frame(), true);
        frame.op().reads(frame.code, |operand| {
            is_pure &=
                !self.traits(operand.read(self.registers())).has(Traits::ACTIVE | Traits::GROWS_WHEN_READ);
        });
        is_pure
            && match frame.op().effects(self.program, frame.code).changes {
                None => true,
                Some(Change::Object(object)) => !object.read(self.registers()).kind().is_mutable(),
                Some(_) => false,
            }
    }

    /// How many instructions, from the current one on, only pass one value along. In `card[0] == "A"` it is the end of those
    /// that tells the cards apart, and not their 13 ranks.
    fn length_of_stretch(&self) -> Pc {
        let (frame, mut length) = (self.frame(), 1);
        let (code, mut held) = (frame.code, frame.op().dst());
        for (pc, &op) in (frame.pc + 1..).zip(&code.ops[frame.pc as usize + 1..]).take(LONGEST_STRETCH) {
            let Some(value) = held.filter(|_| code.handlers[pc as usize].is_none()) else { break };
            let (mut reads_it, mut others) = (false, SmallVec::<[Operand; 4]>::new());
            op.reads(
                code,
                |operand| if operand.reg() == Some(value) { reads_it = true } else { others.push(operand) },
            );
            let is_plain = |operand: &Operand| {
                let mut earlier = code.ops[frame.pc as usize..pc as usize].iter();
                let value =
                    match earlier.rfind(|op| operand.reg().is_some_and(|reg| op.overwrites(code, reg))) {
                        Some(&Op::LoadGlobal { global, .. }) => self.globals[global as usize],
                        Some(_) => return false,
                        None => operand.read(self.registers()),
                    };
                let is_data = !value.is_object() || value.kind().is_raw() || self.heap.is_outside(value);
                is_data
                    && value != Value::UNBOUND
                    && !value.is_stand_in()
                    && Token::of(value).is_none()
                    && !self.traits(value).has(Traits::ACTIVE | Traits::GROWS_WHEN_READ)
            };
            let only_looks = match op {
                Op::LoadGlobal { dst, global }
                    if dst != value && self.globals[global as usize] != Value::UNBOUND =>
                {
                    continue;
                }
                Op::Compare { .. } | Op::JumpIfCompare { .. } | Op::JumpIf { .. } | Op::Not { .. } => true,
                Op::In { .. } | Op::GetItem { .. } => true,
                Op::Binary { in_place: false, .. } => others.iter().all(|operand| operand.reg().is_none()),
                Op::CallMethod { attribute, arguments, .. } => {
                    let name = self.program.attributes[attribute as usize].name.as_str();
                    self.program.attributes[attribute as usize].is_only_native()
                        && code.keywords[arguments as usize].is_empty()
                        && matches!(name, "get" | "index" | "count" | "isdigit")
                }
                _ => false,
            };
            let is_spent = op.overwrites(code, value)
                || op.successors(pc).all(|after| !code.flow().live_before(after).contains(value.into()));
            if !(reads_it && only_looks && is_spent && others.iter().all(is_plain)) {
                break;
            }
            (length, held) = (pc + 1 - frame.pc, op.dst());
        }
        length
    }

    /// So many instructions on a copy of the registers, in which some are swapped. Only the last may jump.
    fn try_with(&mut self, swaps: &[(Reg, Value)], length: Pc, registers: &mut Vec<Value>) -> Outcome<Next> {
        let mut frame = self.frame();
        registers.clear();
        registers.extend_from_slice(self.registers());
        swaps.iter().for_each(|&(reg, value)| registers[usize::from(reg)] = value);
        for left in (0..length).rev() {
            match frame.op() {
                Op::LoadGlobal { dst, global } => registers[usize::from(dst)] = self.globals[global as usize],
                _ => match perform(self.program, &frame, registers, &mut self.heap, &mut self.globals)? {
                    Next::Following => {}
                    next => return Ok(if left == 0 { next } else { Next::Control }),
                },
            }
            frame.pc += 1;
        }
        Ok(Next::Following)
    }

    pub(super) fn perform_with(&mut self, swaps: &[(Reg, Value)]) -> Checked<Verdict> {
        self.perform_stretch(swaps, 1)
    }

    fn perform_stretch(&mut self, swaps: &[(Reg, Value)], length: Pc) -> Checked<Verdict> {
        let (frame, mut registers) = (self.frame(), Vec::new());
        let next = match self.try_with(swaps, length, &mut registers) {
            Ok(Next::Following) => frame.pc + length,
            Ok(Next::Jump(to)) => to,
            Ok(Next::Dropped) => return Ok(Verdict::Stepped(Some(Stop::Dropped))),
            Err(locked @ ways_runtime::Fault::Locked(_)) => return Err(locked.into()),
            Ok(Next::Control) | Err(_) => return Err(self.give_up()),
        };
        for op in &frame.code.ops[frame.pc as usize..][..length as usize] {
            op.writes(frame.code, |reg| self.set_register(reg, registers[usize::from(reg)]));
        }
        self.jump(next);
        Ok(Verdict::Stepped(None))
    }

    /// Carries out `x[key]` or `x[key] = value`, in which the value may be the same register.
    pub(super) fn perform_on_key(&mut self, key: Operand, real: Value) -> Checked<Verdict> {
        match (self.frame().op(), key.reg()) {
            (Op::SetItem { container, value, .. }, _) => {
                let [list, item] = [container, value].map(|operand| operand.read(self.registers()));
                self.heap.list_set(list, real.as_size(), item)?;
                self.jump(self.frame().pc + 1);
                Ok(Verdict::Stepped(None))
            }
            (_, reg) => self.perform_with(&Vec::from_iter(reg.map(|reg| (reg, real)))),
        }
    }

    /// A value with the next of `members` in place of each name. It holds them only in tuples and their like.
    fn filled(&mut self, value: Value, members: &mut impl Iterator<Item = Value>) -> Value {
        if Name::of(value).is_some() {
            return members.next().expect("each name has a member");
        } else if !matches!(value.kind(), Kind::Tuple | Kind::Record | Kind::Struct)
            || self.heap.is_fixed(value)
        {
            return value;
        }
        let mut fields = self.heap.payload(value).to_vec();
        fields.iter_mut().for_each(|field| *field = self.filled(*field, members));
        self.heap.make(value.kind(), self.heap.detail(value), &fields)
    }

    fn names_within(&self, value: Value, names: &mut Vec<Name>) {
        names.extend(Name::of(value));
        if matches!(value.kind(), Kind::Tuple | Kind::Record | Kind::Struct) && !self.heap.is_fixed(value) {
            self.heap.payload(value).iter().for_each(|&field| self.names_within(field, names));
        }
    }

    /// The registers' values for one combination of members. Each name goes through its block by itself, which may try
    /// combinations that cannot be, but leaves none out.
    fn combination(&mut self, regs: &[Reg], names: &[Name], mut number: usize) -> Operands {
        let plan = self.alike().plan.clone();
        let mut members = SmallVec::<[Value; 4]>::new();
        for name in names {
            let all = &plan.blocks[name.block].members;
            members.push(all[number % all.len()].value(&mut self.heap));
            number /= all.len();
        }
        let members = &mut members.into_iter();
        regs.iter().map(|&reg| (reg, self.filled(self.registers()[usize::from(reg)], members))).collect()
    }

    /// The rule for a pure instruction that looks at the names in these registers.
    pub(super) fn try_all_members(&mut self, regs: &[Reg]) -> Checked<Verdict> {
        let (frame, mut names) = (self.frame(), Vec::new());
        regs.iter().for_each(|&reg| self.names_within(self.registers()[usize::from(reg)], &mut names));
        let (mut words, mut is_lasting) =
            (Spelling::from_slice(&[frame.code.id.into(), frame.pc.into()]), true);
        for (reg, value) in self.operands() {
            let is_tried = regs.contains(&reg);
            is_lasting &= self.spell_out(value, &mut words, &mut |name| {
                if is_tried { name.block as u64 } else { name.value().bits() << 16 }
            });
        }
        // The rules would not see a token that the first instruction takes out of a container.
        let others =
            Vec::from_iter(self.operands().into_iter().filter(|it| !regs.contains(&it.0)).map(|it| it.1));
        let length =
            if self.is_pure() && self.findings(&others)?.are_none() { self.length_of_stretch() } else { 1 };
        words.push(length.into());
        for op in &frame.code.ops[frame.pc as usize + 1..][..length as usize - 1] {
            // What an earlier one of them writes follows from the rest.
            let is_written = |reg| {
                frame.code.ops[frame.pc as usize..][..length as usize]
                    .iter()
                    .take_while(|it| !std::ptr::eq(*it, op))
                    .any(|it| it.overwrites(frame.code, reg))
            };
            op.reads(frame.code, |operand| {
                if !operand.reg().is_some_and(is_written) {
                    is_lasting &= self.spell_out(operand.read(self.registers()), &mut words, &mut |_| 0);
                }
            });
        }
        if !is_lasting || !self.alike().uniform.contains(&words) {
            self.check_uniform(regs, &names, length)?;
            if is_lasting && self.alike().uniform.len() < MOST_UNIFORM {
                self.alike_mut().uniform.insert(words);
            }
        }
        trial::reach("an instruction that is the same for a whole block");
        let swaps = self.combination(regs, &names, 0);
        self.perform_stretch(&swaps, length)
    }

    fn check_uniform(&mut self, regs: &[Reg], names: &[Name], length: Pc) -> Checked {
        let sizes =
            Vec::from_iter(names.iter().map(|name| self.alike_plan().blocks[name.block].members.len()));
        let tries = sizes
            .iter()
            .try_fold(1, |tries: usize, &size| tries.checked_mul(size).filter(|&it| it <= MOST_TRIES));
        let dissolve = || AlikeLesson::Dissolve(names[0].block).into();
        let (frame, mut registers, mut numbers) = (self.frame(), Vec::new(), HashMap::new());
        let mut outcomes = Vec::new();
        for number in 0..tries.ok_or_else(dissolve)? {
            let swaps = self.combination(regs, names, number);
            let mut words = Spelling::new();
            match self.try_with(&swaps, length, &mut registers) {
                Ok(Next::Control) => return Err(dissolve()),
                Ok(Next::Dropped) => words.push(1),
                Err(_) => words.push(2),
                Ok(next) => {
                    let next = if let Next::Jump(to) = next { to } else { frame.pc + length };
                    words.extend([0, next.into()]);
                    for op in &frame.code.ops[frame.pc as usize..][..length as usize] {
                        op.writes(frame.code, |reg| {
                            if frame.code.flow().live_before(next).contains(reg.into()) {
                                words.push(3);
                                words.extend(self.spelling(registers[usize::from(reg)]));
                            }
                        });
                    }
                }
            }
            let next = numbers.len();
            outcomes.push(*numbers.entry(words).or_insert(next));
        }
        self.work += 2 * outcomes.len() as u64;
        let mut stride = 1;
        for (name, size) in names.iter().zip(sizes).filter(|_| numbers.len() > 1) {
            let (mut rows, mut seen) = (vec![Vec::new(); size], HashMap::new());
            outcomes
                .iter()
                .enumerate()
                .for_each(|(number, &outcome)| rows[number / stride % size].push(outcome));
            let colours = Vec::from_iter(rows.into_iter().map(|row| {
                let next = seen.len();
                *seen.entry(row).or_insert(next)
            }));
            if seen.len() > 1 {
                return Err(AlikeLesson::Split(name.block, colours).into());
            }
            stride *= size;
        }
        Ok(())
    }
}
