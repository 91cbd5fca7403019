//! Lays out one function: a block for each instruction that has run, and the ways in and out.

mod calls;
mod cases;
mod laps;

use std::collections::HashMap;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, Function, InstBuilder, SigRef, Signature, Type};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Switch};
use smallvec::SmallVec;
use ways_compile::bytecode::{Code, Op, Operand, Pc};

use crate::direct::direct;
use crate::emitter::{Emitter, Word};
use crate::facts::{Fact, Facts, Slot};
use crate::plan::{Case, Plan, plan};
use crate::seen::{Seen, Sort};
use crate::{Context, Exit, Host};
use laps::{Lap, Laps, innermost_loops};

/// Few outside a lap, since a value that is kept for long only gets spilled.
const MOST_FACTS: usize = 64;

struct Layout<'a, 'f> {
    emit: Emitter<'f>,
    code: &'a Code,
    seen: &'a [Seen],
    host: &'a Host<'a>,
    blocks: HashMap<(Pc, Lap), Block>,
    /// What holds on all the jumps so far to each instruction.
    arriving: HashMap<(Pc, Lap), Facts>,
    /// The instructions that a later one may jump to.
    heads: Vec<bool>,
    /// They are filled at the end.
    exits: Vec<(Block, Pc, Exit)>,
    helper: SigRef,
    note_overwritten: SigRef,
    direct: SigRef,
    laps: Option<Laps>,
    pc: Pc,
    lap: Lap,
}

pub(crate) fn build(
    function: &mut Function,
    target: TargetFrontendConfig,
    code: &Code,
    seen: &[Seen],
    host: &Host<'_>,
) {
    let signature = |parameters: &[Type], results: &[Type]| {
        let [params, returns] =
            [parameters, results].map(|types| types.iter().copied().map(AbiParam::new).collect());
        Signature { params, returns, call_conv: target.default_call_conv }
    };
    function.signature = signature(&[I64, I64, I32], &[I64]);
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut scratch);
    let helper = builder.import_signature(signature(&[I64, I32], &[I32]));
    let direct = builder.import_signature(signature(&[I64; 4], &[I64]));
    let note_overwritten = builder.import_signature(signature(&[I64; 3], &[]));
    let (start, [work, top]) = (builder.create_block(), [(); 2].map(|()| builder.declare_var(I64)));
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    let &[context, registers, first] = builder.block_params(start) else { unreachable!("it has three") };
    let (facts, changes) = Default::default();
    let emit = Emitter { builder, context, registers, work, top, facts, changes, miss: start, full: None };
    let (order, heads) = order(code, seen);
    let (blocks, arriving, exits) = Default::default();
    let mut layout = Layout {
        emit,
        code,
        seen,
        host,
        blocks,
        arriving,
        heads,
        exits,
        helper,
        note_overwritten,
        direct,
        laps: None,
        pc: 0,
        lap: Lap::Plain,
    };
    layout.enter(first);
    let mut done = 0;
    for places in innermost_loops(code, &order) {
        order[done..*places.start()].iter().for_each(|&pc| layout.plain_instruction(pc));
        done = places.end() + 1;
        layout.in_laps(&order[places]);
    }
    order[done..].iter().for_each(|&pc| layout.plain_instruction(pc));
    layout.leave();
    layout.emit.builder.seal_all_blocks();
    layout.emit.builder.finalize(target);
}

/// The instructions that have run, with each `ForNext` before its body. And those that cannot know what leads to them.
fn order(code: &Code, seen: &[Seen]) -> (Vec<Pc>, Vec<bool>) {
    let place = |&pc: &Pc| match code.ops[pc as usize] {
        Op::ForNext { body, .. } => 2 * body,
        _ => 2 * pc + 1,
    };
    let mut order = Vec::from_iter((0..code.ops.len() as Pc).filter(|&pc| seen[pc as usize].has_run()));
    order.sort_by_key(place);
    let mut heads = Vec::from_iter(seen.iter().map(|seen| seen.is_entry));
    for &pc in &order {
        for next in code.ops[pc as usize].successors(pc).filter(|&next| (next as usize) < code.ops.len()) {
            heads[next as usize] |= place(&next) <= place(&pc);
        }
    }
    (order, heads)
}

impl Layout<'_, '_> {
    fn enter(&mut self, first: Word) {
        self.reload();
        let mut switch = Switch::new();
        for pc in (0..self.seen.len() as Pc).filter(|&pc| self.seen[pc as usize].is_entry) {
            switch.set_entry(pc.into(), self.block_for(pc));
        }
        let nowhere = self.emit.cold_block();
        switch.emit(&mut self.emit.builder, first, nowhere);
        self.emit.builder.switch_to_block(nowhere);
        let pc = self.emit.builder.ins().uextend(I64, first);
        let outcome = self.emit.plus(pc, (Exit::NoEntry as i64) << 32);
        self.emit.builder.ins().return_(&[outcome]);
    }

    fn reload(&mut self) {
        for (variable, offset) in
            [(self.emit.work, offset_of!(Context, work)), (self.emit.top, offset_of!(Context, heap.top))]
        {
            let word = self.emit.setting(offset);
            self.emit.builder.def_var(variable, word);
        }
    }

    fn write_back(&mut self) {
        for (variable, offset) in
            [(self.emit.work, offset_of!(Context, work)), (self.emit.top, offset_of!(Context, heap.top))]
        {
            let word = self.emit.builder.use_var(variable);
            self.emit.store(self.emit.context, offset, word);
        }
    }

    fn leave(&mut self) {
        let end = self.emit.cold_block();
        let outcome = self.emit.builder.append_block_param(end, I64);
        for (block, pc, exit) in std::mem::take(&mut self.exits) {
            self.emit.builder.switch_to_block(block);
            let word = self.emit.number((exit as i64) << 32 | i64::from(pc));
            self.emit.builder.ins().jump(end, &[word.into()]);
        }
        self.emit.builder.switch_to_block(end);
        self.write_back();
        self.emit.builder.ins().return_(&[outcome]);
    }

    fn exit(&mut self, pc: Pc, exit: Exit) -> Block {
        let block = self.emit.cold_block();
        self.exits.push((block, pc, exit));
        block
    }

    fn exit_now(&mut self, exit: Exit) {
        let block = self.exit(self.pc, exit);
        self.emit.builder.ins().jump(block, &[]);
    }

    /// The block to jump to from here.
    fn block_for(&mut self, pc: Pc) -> Block {
        if !self.seen[pc as usize].has_run() {
            return self.exit(pc, Exit::Missed);
        }
        let (facts, lap) = (&self.emit.facts, self.lap_for(pc));
        self.arriving.entry((pc, lap)).and_modify(|known| known.meet(facts)).or_insert_with(|| facts.clone());
        self.block_at(pc, lap)
    }

    fn go_to(&mut self, pc: Pc) {
        let block = self.block_for(pc);
        self.emit.builder.ins().jump(block, &[]);
    }

    fn branch(&mut self, test: Word, expect: bool, to: Pc) {
        let (taken, following) = (self.block_for(to), self.block_for(self.pc + 1));
        let (yes, no) = if expect { (taken, following) } else { (following, taken) };
        self.emit.builder.ins().brif(test, yes, &[], no, &[]);
    }

    fn safepoint(&mut self) {
        let (pause, emit) = (self.exit(self.pc, Exit::Control), &mut self.emit);
        let (work, top) = (emit.builder.use_var(emit.work), emit.builder.use_var(emit.top));
        let work = emit.plus(work, 1);
        emit.builder.def_var(emit.work, work);
        let check = |emit: &mut Emitter<'_>, word, test, limit| {
            let limit = emit.setting(limit);
            let is_within = emit.builder.ins().icmp(test, word, limit);
            emit.check_or(is_within, pause);
        };
        check(emit, work, IntCC::UnsignedLessThan, offset_of!(Context, next_pause));
        emit.ensure(Fact::Uncrowded, |emit| {
            check(emit, top, IntCC::SignedLessThanOrEqual, offset_of!(Context, heap.crowded))
        });
    }

    /// Unless nothing leads there.
    fn plain_instruction(&mut self, pc: Pc) {
        let arriving = self.arriving.remove(&(pc, Lap::Plain));
        if self.heads[pc as usize] {
            self.instruction(pc, Lap::Plain, Facts::default());
        } else if let Some(mut facts) = arriving {
            facts.keep_newest(MOST_FACTS);
            self.instruction(pc, Lap::Plain, facts);
        }
    }

    fn instruction(&mut self, pc: Pc, lap: Lap, facts: Facts) {
        let (op, block) = (self.code.ops[pc as usize], self.block_at(pc, lap));
        self.emit.builder.switch_to_block(block);
        (self.pc, self.lap, self.emit.facts) = (pc, lap, facts);
        if !self.simple(op) {
            self.by_cases(op);
        }
        if let Some(full) = self.emit.full.take() {
            self.exits.push((full, pc, Exit::Interpret));
        }
    }

    /// Says whether it is one of those that need no plan.
    fn simple(&mut self, op: Op) -> bool {
        let checks = |layout: &mut Self| layout.emit.miss = layout.exit(layout.pc, Exit::Interpret);
        match op {
            Op::Move { dst, src } => {
                let word = self.emit.read(src);
                self.emit.write(dst, word);
            }
            Op::Const { dst, value } => {
                let word = self.emit.constant(value);
                self.emit.write(dst, word);
            }
            Op::CheckBound { reg } => {
                checks(self);
                let word = self.emit.read(reg.into());
                self.emit.check_bound(word);
            }
            Op::LoadGlobal { dst, global } => {
                checks(self);
                let word = self.emit.get(Slot::Global(global));
                self.emit.check_bound(word);
                self.emit.write(dst, word);
            }
            Op::StoreGlobal { global, src } => {
                checks(self);
                self.emit.ensure(Fact::IsTopLevel, |emit| {
                    let floor = emit.setting(offset_of!(Context, heap.floor));
                    emit.check_number(floor, IntCC::Equal, 0);
                });
                let word = self.emit.read(src);
                self.emit.put(Slot::Global(global), word);
            }
            Op::LoadCell { dst, cell } => {
                checks(self);
                let cell = self.emit.read(cell.into());
                let word = self.emit.part(cell, 0);
                self.emit.check_present(word);
                self.emit.write(dst, word);
            }
            Op::Require { conditions } if self.code.list(conditions).is_empty() => {
                checks(self);
                let is_open = self.emit.setting(offset_of!(Context, is_open));
                self.emit.check(is_open);
            }
            Op::Jump { to } | Op::Loop { to } => {
                if matches!(op, Op::Loop { .. }) {
                    self.safepoint();
                }
                self.go_to(to);
                return true;
            }
            _ => return false,
        }
        self.go_to(self.pc + 1);
        true
    }

    /// Tries each plan in turn, and then more general code if that has been needed.
    fn by_cases(&mut self, op: Op) {
        let seen = &self.seen[self.pc as usize];
        let (mut cases, mut others) = (SmallVec::<[Case; 3]>::new(), SmallVec::<[[Sort; 2]; 3]>::new());
        for &sorts in &seen.cases {
            match plan(self.host, self.code, op, sorts, seen) {
                Some(case) => cases.extend((!cases.contains(&case)).then_some(case)),
                None => others.push(sorts),
            }
        }
        let mut operands = SmallVec::<[Operand; 4]>::new();
        op.reads(self.code, |operand| operands.push(operand));
        operands.truncate(operands.len() - usize::from(matches!(op, Op::CallNative { .. })));
        if self.nested_call(op, &operands) {
            return;
        } else if matches!(op, Op::ForNext { .. }) {
            self.safepoint();
        }
        // A list fills up, and an iterator runs out.
        let is_bound_to_fail = cases.iter().any(|case| matches!(case.0, Plan::Push | Plan::NextPair(_)));
        let is_regular = others.is_empty() && !seen.is_irregular && !is_bound_to_fail;
        for (number, &case) in cases.iter().enumerate() {
            self.attempt(is_regular && number + 1 == cases.len(), |layout| layout.case(op, case, &operands));
        }
        others.extend((!is_regular && others.is_empty()).then_some(seen.cases[0]));
        let by_runtime = |sorts: &[Sort; 2]| {
            direct(self.host.program, self.code, &self.code.ops[self.pc as usize], sorts[0])
                .filter(|_| !sorts.contains(&Sort::StandIn))
        };
        let needs_helper = seen.is_irregular || others.iter().any(|sorts| by_runtime(sorts).is_none());
        if let Some(direct) = others.iter().find_map(by_runtime) {
            self.attempt(true, |layout| layout.call_directly(op, &direct, &operands));
        }
        match (self.host.helper)(op) {
            Some(helper) if needs_helper => self.call(op, helper),
            Some(_) => {
                // The interpreter will count the turn again.
                let work = self.emit.builder.use_var(self.emit.work);
                let work = self.emit.plus(work, -i64::from(matches!(op, Op::ForNext { .. })));
                self.emit.builder.def_var(self.emit.work, work);
                self.exit_now(Exit::Missed);
            }
            None if matches!(
                op,
                Op::Call { .. } | Op::CallSpread { .. } | Op::Return { .. } | Op::Yield { .. }
            ) =>
            {
                self.exit_now(Exit::Control)
            }
            None => self.exit_now(Exit::Interpret),
        }
    }

    /// Makes some code, and goes on where its checks fail.
    fn attempt(&mut self, rarely_fails: bool, code: impl FnOnce(&mut Self)) {
        let before = (self.emit.facts.clone(), self.lap);
        self.emit.miss = if rarely_fails { self.emit.cold_block() } else { self.emit.builder.create_block() };
        code(self);
        self.emit.builder.switch_to_block(self.emit.miss);
        (self.emit.facts, self.lap) = before;
    }
}
