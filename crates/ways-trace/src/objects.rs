//! Objects of the puzzle's classes. A field may hold a symbol as a cell may, and a method is traced as any function is.

use ways_compile::bytecode::Op;
use ways_machine::general::Values;
use ways_runtime::classes::{Nature, class};
use ways_runtime::consult::{Queries, Query};
use ways_runtime::ops::CompareOp;
use ways_runtime::{Fault, Kind, Value};

use crate::arms::Progress;
use crate::guards::Guard;
use crate::logic::Truth;
use crate::operation::Operation;
use crate::terms::{is_own, is_symbol};
use crate::{TraceError, Traced, Tracer};

pub(super) const HOOKED: TraceError = TraceError::Stuck("a special method is called here on unknowns");

impl Tracer<'_, '_, '_> {
    /// One of the objects that a value may be, if all have one class. Any other value is itself.
    pub(super) fn specimen(&self, value: Value) -> Value {
        if self.among(value).is_none() {
            return value;
        }
        let (heap, cases) = (&self.machine.heap, self.cases_of(value));
        let class = heap.class_of(cases[0]);
        if class.is_some() && cases.iter().all(|&case| heap.class_of(case) == class) {
            cases[0]
        } else {
            value
        }
    }

    /// Calls the special method that the current instruction stands for, if there is one.
    pub(super) fn call_hook(
        &mut self,
        operation: &Operation,
        operands: &[Value],
    ) -> Traced<Option<Progress>> {
        if self.machine.heap.top_level_classes().is_empty() && !self.machine.heap.usage.has_hooks {
            return Ok(None);
        }
        let specimens: Values = operands.iter().map(|&operand| self.specimen(operand)).collect();
        let heap = &self.machine.heap;
        let has_code =
            |index: usize| specimens.get(index).is_some_and(|&it| heap.has_nature(it, Nature::HAS_CODE));
        // Without a hook, none of these changes anything, or looks deeper than it may.
        let may_be_hooked = match operation {
            Operation::Binary(_) | Operation::Compare(_) => has_code(0) || has_code(1),
            Operation::InPlace(_) => has_code(0) || has_code(1) && !self.may_be_mutable(operands[0]),
            Operation::Unary(_) | Operation::Truth | Operation::Attribute(_) => has_code(0),
            Operation::Item
            | Operation::Slice
            | Operation::SetItem
            | Operation::DeleteItem
            | Operation::Contains => has_code(0) && specimens[0].is_made(),
            &Operation::SetAttribute(name) => {
                let name = self.machine.program.attributes[name as usize].text;
                let member = heap.class_of(specimens[0]).and_then(|class| heap.member(class, name));
                member.is_some_and(|member| heap.type_name(member) == "property")
            }
            Operation::Call(_) => {
                let name = operation.native_call(operands).map_or("", |(native, ..)| native.name);
                has_code(1) && matches!(name, "len" | "abs" | "iter" | "reversed")
            }
            _ => false,
        };
        let Some(Err(Fault::Consult(queries))) =
            may_be_hooked.then(|| operation.perform(&mut self.machine, &specimens))
        else {
            return Ok(None);
        };
        let real = self.operands();
        let shown: Values = real.iter().map(|&operand| self.specimen(operand)).collect();
        let Some(query) = self.machine.whole_query(&queries, &shown) else { return Ok(None) };
        let mut query = query.clone();
        for ((argument, &real), _) in
            query.arguments.iter_mut().zip(&real).zip(&shown).filter(|((it, _), shown)| **it == **shown)
        {
            *argument = real;
        }
        self.ask(&query).map(Some)
    }

    fn ask(&mut self, query: &Query) -> Traced<Progress> {
        self.machine.heap.mark();
        let step = self.machine.call(self.machine.function_of(query), &query.arguments, &[]);
        self.follow(step)
    }

    /// Goes on after an instruction has found that it needs special methods.
    pub(super) fn consult(&mut self, queries: Box<Queries>) -> Traced<Progress> {
        self.cases.clear();
        let (op, operands) = (self.machine.frame().op(), self.operands());
        if let Some(query) = self.machine.whole_query(&queries, &operands) {
            return self.ask(query);
        }
        // The interpreter will carry it out, for all the runs.
        let only_reads = matches!(
            op,
            Op::Compare { .. } | Op::JumpIfCompare { .. } | Op::Format { .. } | Op::Unpack { .. }
        );
        let mut are_registers_known = true;
        op.reads(self.machine.frame().code, |it| {
            are_registers_known &= self.is_known(it.read(self.machine.registers()))
        });
        if are_registers_known
            && (only_reads || self.guard == Guard::ALL)
            && !matches!(op, Op::Require { .. } | Op::Pick { .. })
        {
            self.recover(Fault::Consult(queries))
        } else {
            Err(HOOKED)
        }
    }

    /// Gives the result of the frame that has ended to a test that waits for it. `None` if none does.
    pub(super) fn return_to_test(&mut self, value: Value) -> Traced<Option<Progress>> {
        let [.., caller, callee] = self.machine.frames[self.machine.root..] else { return Ok(None) };
        if self.is_known(value) || callee.code.module.is_some() {
            return Ok(None);
        }
        let op = match caller.op() {
            _ if callee.code.name == ways_machine::ANSWERER => return Err(HOOKED),
            Op::ForStart { .. } if !self.has_known_shape(value) => return Err(HOOKED),
            op @ (Op::JumpIf { .. } | Op::JumpIfCompare { .. } | Op::Not { .. }) => op,
            _ => return Ok(None),
        };
        self.levels.pop();
        self.machine.pop_frame();
        let test = self.truth(value)?;
        if let Op::JumpIf { expect, to, .. } | Op::JumpIfCompare { expect, to, .. } = op {
            self.branch(test.unless(!expect), to, caller.pc + 1)?;
        } else {
            let opposite = self.bool(!test);
            self.machine.deliver(opposite);
        }
        Ok(Some(Progress::Going))
    }

    /// Sets a field in the runs where `here` holds.
    pub(super) fn set_field(&mut self, object: Value, attribute: u32, value: Value, here: Truth) -> Traced {
        let (heap, name) = (&self.machine.heap, self.machine.program.attributes[attribute as usize].text);
        let position = heap.class_of(object).and_then(|class| heap.position_of_field(class, name));
        let old = position
            .and_then(|position| heap.field(object, position).given())
            .filter(|_| value != Value::UNBOUND);
        let old = old.ok_or(TraceError::Stuck("unknowns decide whether this attribute exists"))?;
        let value = self.select(here, value, old)?;
        self.perform(&Operation::SetAttribute(attribute), &[object, value])
    }

    /// Two objects of one dataclass, as the tuples of the fields that are compared.
    pub(super) fn as_tuples(&mut self, op: CompareOp, a: Value, b: Value) -> Traced<Option<[Value; 2]>> {
        let heap = &mut self.machine.heap;
        if !heap.compare_by_fields(op, a, b) {
            return Ok(None);
        }
        let [a, b] = [heap.listed_fields(a, class::COMPARED)?, heap.listed_fields(b, class::COMPARED)?];
        Ok(Some([heap.tuple(&a), heap.tuple(&b)]))
    }

    /// Whether `a == b` is settled by which objects they are.
    pub(super) fn compare_by_identity(&self, a: Value, b: Value) -> bool {
        let heap = &self.machine.heap;
        (a.is_made() || b.is_made())
            && !heap.compare_by_fields(CompareOp::Equal, a, b)
            && [a, b]
                .iter()
                .all(|&it| !is_symbol(it) && !heap.has_nature(it, Nature::PROXY | Nature::DECIMAL))
    }

    /// Whether the value may be or hold something that the rules would take for what it is not: an object with operators of
    /// its own, or one of another type that equals a number or a string.
    pub(super) fn holds_lookalike(&mut self, value: Value, minds_operators: bool) -> bool {
        let heap = &self.machine.heap;
        if !heap.usage.has_hooks && !heap.usage.has_lookalikes || value.is_small() {
            return false;
        }
        let (mut waiting, mut seen) = (vec![value], hashbrown::HashSet::new());
        while let Some(part) = waiting.pop() {
            self.cost.look();
            let own = Nature::OWN_COMPARISON | Nature::OWN_HASH | Nature::PROXY | Nature::DECIMAL;
            let has_operators = minds_operators
                && self.machine.program.has_operators
                && heap.has_nature(part, Nature::HAS_CODE);
            if part.is(Kind::Complex)
                || heap.has_nature(part, own)
                || has_operators && (part == value || part.is(Kind::Record))
            {
                return true;
            } else if part.is_small() || self.without_lookalikes.contains(&part) || !seen.insert(part) {
                continue;
            }
            waiting.extend(heap.children(part));
            waiting.extend(self.among(part).into_iter().flat_map(|among| among.values.iter()));
            waiting.extend(
                self.ragged
                    .get(&part)
                    .into_iter()
                    .flat_map(|it| &it.entries)
                    .flat_map(|it| [it.item, it.value]),
            );
        }
        let is_settled = |part: Value| part.is_object() && !is_own(heap, part) && minds_operators;
        self.without_lookalikes.extend(seen.into_iter().filter(|&part| is_settled(part)));
        false
    }
}
