//! Operations that the network has no node for, left to the interpreter until their inputs are known.
//!
//! `is_prime(int(str(a) + str(b)))` is four deferred operations, and costs nothing while it only builds the
//! result. When a clue needs it, it becomes a table over `a` and `b` or, if that would be too large, a check
//! that the search makes once they are fixed.

mod effects;
mod ends;
mod evaluation;
mod memos;
mod snapshot;
mod stretches;
mod tables;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use ways_compile::bytecode::{BuildKind, Conversion, Does};
use ways_machine::{Question, Seal, Stop};
use ways_network::{Bounds, Id};
use ways_runtime::ops::{BinaryOp, CompareOp};
use ways_runtime::{Kind, Value};

use super::arms::Progress;
use super::guards::Guard;
use super::logic::Truth;
use super::operation::Operation;
use super::terms::{Term, is_symbol};
use super::{CodeSite, TraceError, Traced, Tracer};
use effects::{BRANCHES, ENDS_RUN};

pub(super) use effects::Actor;
pub(super) use evaluation::Memo;
pub use evaluation::TraceOracle;
pub(super) use memos::STALE_MEMO;
pub(super) use stretches::{Stretch, Stretches};
pub(super) use tables::{Check, cone};

/// Evaluation recurses through deferred operations, on the solver's threads too.
const MOST_DEPTH: usize = 300;

const FEW_WORDS: usize = 256;

/// How many levels of a frozen table are looked into.
const MOST_LEVELS: u8 = 16;

/// A word of an object that holds a symbol.
type Hole = (Value, usize, Value);

pub(super) struct Deferred {
    pub operation: Operation,
    /// Copies, which later changes do not reach.
    pub operands: Vec<Value>,
    /// Whether its value may be, or hold, an object that the run can change.
    pub may_be_mutable: bool,
    /// See [`Tracer::frozen_depth`].
    pub frozen_depth: u8,
    /// The nodes that decide its value. `None` if an unread pick does.
    pub leaves: Option<Vec<Id>>,
    holes: Vec<Hole>,
    /// What the functions and generators that its value may hold could do.
    latent: Does,
    /// Whether it would matter if its value held one of the run's containers.
    must_not_alias: bool,
    /// The deferred operations whose values it takes.
    pub sources: Vec<Value>,
    /// Those of them that it takes only in some runs: where some nodes have these values.
    unsure_sources: HashMap<Value, Vec<(Id, i64)>>,
    depth: usize,
    seal: Seal,
    place: CodeSite,
    /// The runs that do it, and how many clues they have passed.
    context: (Guard, Vec<(Id, i64)>),
    clues: usize,
    /// How many operations take its value. An iterator can serve only one.
    uses: AtomicUsize,
    /// Whether its exceptions are taken care of.
    is_covered: AtomicBool,
    may_not_end: bool,
    /// Where it ends, once a table has shown that.
    ends: OnceLock<Truth>,
    /// Whether it has been, or will be, worked out to its end for every solution.
    is_seen_to_end: AtomicBool,
    /// Whether its operands are small enough to remember its values by.
    is_memorable: bool,
    as_integer: OnceLock<Option<Value>>,
}

impl Deferred {
    pub fn may_have_hooks(&self) -> bool {
        self.latent.contains(Does::HAS_HOOKS)
    }

    pub fn cover(&self) -> bool {
        self.is_covered.swap(true, Ordering::Relaxed)
    }

    fn never_fails(&self) -> bool {
        let native = self.operation.native_call(&self.operands);
        match (&self.operation, &self.operands[..]) {
            (Operation::Format(Conversion::None | Conversion::Str | Conversion::Repr), [_, spec]) => {
                *spec == Value::EMPTY_STR
            }
            (Operation::Build(BuildKind::Text) | Operation::Is | Operation::Truth, _) => true,
            (Operation::Compare(CompareOp::Equal | CompareOp::NotEqual), _) => true,
            _ => {
                matches!(native, Some((native, [_], [])) if ["str", "repr", "_frozen"].contains(&native.name))
            }
        }
    }
}

impl Tracer<'_, '_, '_> {
    pub(super) fn deferred(&self, value: Value) -> Option<Arc<Deferred>> {
        if let Term::Deferred(deferred) = self.term(value)? { Some(deferred.clone()) } else { None }
    }

    pub(super) fn defer(&mut self, operation: &Operation, operands: &[Value]) -> Traced {
        let (effects, latent) = self.effects_of(operation, operands);
        let is_last = matches!(operation, Operation::Stretch(stretch) if stretch.until.is_none() && self.levels.len() == 1);
        if latent.contains(Does::HAS_HOOKS)
            && !matches!(operation, Operation::Stretch(_))
            && !self.is_output(operation, operands)
            && !matches!(operation, Operation::Survives)
        {
            return Err(crate::objects::HOOKED);
        } else if effects.intersects(BRANCHES) {
            return Err(TraceError::Stuck("code that cannot be run on unknowns makes a pick"));
        } else if effects.contains(Does::CHANGES)
            && !is_last
            && operands.iter().any(|&operand| self.holds_mutable(operand))
        {
            return Err(TraceError::Stuck("code that cannot be run on unknowns may change a container"));
        } else if effects.contains(Does::CHANGES) && !self.memo_inputs.is_empty() {
            return Err(STALE_MEMO);
        }
        let frame = self.machine.frame();
        // Inside a `try`, an exception would take the run elsewhere.
        if frame.has_guarded_caller || frame.is_guarded() && !matches!(operation, Operation::Stretch(_)) {
            return Err(TraceError::Stuck(
                "an unknown decides whether this raises an exception that is caught",
            ));
        }
        let may_be_mutable = self.may_give_mutable(operation, operands);
        let frozen_depth = match operation {
            _ if may_be_mutable => 0,
            Operation::Item => self.frozen_depth(operands[0], 0).saturating_sub(1),
            Operation::Exactly(_)
            | Operation::Slice
            | Operation::Binary(BinaryOp::Add | BinaryOp::Multiply) => {
                operands.iter().map(|&operand| self.frozen_depth(operand, 0)).max().unwrap_or(0)
            }
            _ => 0,
        };
        let top = self.machine.heap.top();
        let snapshot = self.snapshot(operands)?;
        let is_memorable =
            matches!(operation, Operation::Stretch(_)) && self.machine.heap.top() - top < FEW_WORDS;
        let is_pinned = self.pin_counter_of_elements(operation, operands);
        let mut depth = snapshot.depth;
        for source in snapshot.sources.iter().filter_map(|&source| self.deferred(source)) {
            source.uses.fetch_add(1, Ordering::Relaxed);
            depth = depth.max(source.depth + snapshot.depth);
        }
        if depth > MOST_DEPTH {
            return Err(TraceError::Stuck("too many operations on unknowns pile up here"));
        }
        let value = self.symbol(Term::Deferred(Arc::new(Deferred {
            operation: operation.clone(),
            is_memorable,
            operands: snapshot.values,
            may_be_mutable,
            frozen_depth,
            leaves: snapshot.leaves,
            holes: snapshot.holes,
            latent,
            must_not_alias: !is_last && !is_pinned && !self.is_output(operation, operands),
            sources: snapshot.sources,
            unsure_sources: snapshot.unsure_sources,
            depth,
            seal: frame.seal,
            place: self.place(),
            context: (self.guard, self.cases.clone()),
            clues: self.clues.len(),
            uses: AtomicUsize::new(0),
            is_covered: AtomicBool::new(false),
            may_not_end: effects.contains(Does::MAY_NOT_END),
            ends: OnceLock::new(),
            is_seen_to_end: AtomicBool::new(false),
            as_integer: OnceLock::new(),
        })));
        if effects.intersects(ENDS_RUN) {
            let survives = self.defer(&Operation::Survives, &[value])?;
            self.truth(survives).and_then(|survives| self.require(survives))?;
        }
        Ok(value)
    }

    /// Whether the operation only takes one of the values that a stretch gives.
    fn is_output(&self, operation: &Operation, operands: &[Value]) -> bool {
        let source = operands
            .first()
            .filter(|_| matches!(operation, Operation::Item))
            .and_then(|&it| self.deferred(it));
        source.is_some_and(|source| matches!(source.operation, Operation::Stretch(_)))
    }

    fn may_give_mutable(&self, operation: &Operation, operands: &[Value]) -> bool {
        let holds = |operands: &[Value]| operands.iter().any(|&operand| self.holds_mutable(operand));
        match operation {
            Operation::Compare(_)
            | Operation::Is
            | Operation::Contains
            | Operation::Truth
            | Operation::Holds => false,
            Operation::Format(_) | Operation::Build(BuildKind::Text) | Operation::Survives => false,
            Operation::Binary(BinaryOp::Modulo) if operands[0].kind() == Kind::Str => false,
            Operation::Binary(BinaryOp::Add)
                if operands[0].kind() == Kind::Str || self.is_integer(operands[0]) =>
            {
                false
            }
            // A frozen list or `Counter` gives a new one, and a view gives a set.
            Operation::Binary(_) | Operation::Unary(_) | Operation::Slice => {
                holds(operands) || operands.iter().any(|&it| self.may_be_mutable(it) || it.is(Kind::View))
            }
            Operation::Item | Operation::Exactly(_) => holds(operands),
            _ => !operation.native_call(operands).is_some_and(|(native, ..)| native.facts.gives_atom()),
        }
    }

    /// How many levels of the value may have a frozen container in or below them: 1 for a list of numbers, 2 for
    /// a tuple of such lists. `TABLE[a, b][:]` is a list that the run can change, if the table holds lists.
    fn frozen_depth(&mut self, value: Value, level: u8) -> u8 {
        if !value.is_object() && !is_symbol(value) {
            return 0;
        } else if let Some(&known) = self.frozen_depths.get(&value) {
            return known;
        }
        let heap = &self.machine.heap;
        let parts: Vec<Value> = match (self.term(value), value.kind()) {
            (Some(Term::Deferred(deferred)), _) => return deferred.frozen_depth,
            (Some(Term::Among(among)), _) => among.values.to_vec(),
            (Some(_), _) => return 0,
            _ if level == MOST_LEVELS => return u8::MAX,
            (_, Kind::Set | Kind::Array) => return 1,
            (_, Kind::Dict) => heap.table_entries(value).map(|(_, item)| item).collect(),
            _ if self.is_ragged(value) => self.stored_entries(value).iter().map(|entry| entry.item).collect(),
            (_, Kind::List | Kind::Tuple | Kind::Record | Kind::Deque) => heap.items(value).to_vec(),
            _ => return 0,
        };
        // The cases of a selection are on its own level.
        let step = u8::from(value.is_object());
        let inside = parts.into_iter().map(|part| self.frozen_depth(part, level + step)).max().unwrap_or(0);
        let depth = if inside > 0 || value.is_object() && value.kind().is_mutable() {
            inside.saturating_add(step)
        } else {
            0
        };
        self.frozen_depths.insert(value, depth);
        depth
    }

    /// Calls a `@cache` function on known values, at full speed.
    pub(super) fn call_cached(&mut self, question: &Question) -> Traced {
        let (before, ask) = (self.machine.work, self.request.ask.clone());
        // Under a guard, no real run may get here, and the call may never end.
        let is_sure = self.guard == Guard::ALL && self.cases.is_empty();
        if !is_sure {
            self.pin_inputs_of_cache(question.function)?;
        }
        self.machine.most_work = if is_sure { u64::MAX } else { before + evaluation::MOST_WORK };
        let stop = self.machine.call_apart(question, Seal::Cache, &*ask);
        self.machine.most_work = u64::MAX;
        self.pay((self.machine.work - before) / 16)?;
        match stop.map_err(TraceError::of_halt)? {
            Stop::Finished(value) => Ok(value),
            _ => Err(TraceError::Fails),
        }
    }

    /// Treats the instructions that start here as one operation.
    pub(super) fn step_over(&mut self, stretch: Arc<Stretch>) -> Traced<Progress> {
        let inputs =
            stretch.inputs.iter().map(|&reg| self.narrowed(self.machine.registers()[usize::from(reg)]));
        let outputs = self.defer(&Operation::Stretch(stretch.clone()), &inputs.collect::<Vec<_>>())?;
        let Some(until) = stretch.until else {
            return self
                .defer(&Operation::Item, &[outputs, Value::ZERO])
                .and_then(|result| self.leave_with(result));
        };
        for (position, &reg) in stretch.outputs.iter().enumerate() {
            let output = self.defer(&Operation::Item, &[outputs, Value::size(position)])?;
            self.machine.set_register(reg, output);
        }
        self.machine.jump(until);
        Ok(Progress::Going)
    }

    /// Where one is deferred and the other is a number too, both as integers if they are.
    pub(super) fn as_integers_if_they_meet(&mut self, a: Value, b: Value) -> Traced<(Value, Value)> {
        let may_be = |value: Value| self.is_integer(value) || self.is_deferred(value);
        if !may_be(a) || !may_be(b) || !is_symbol(a) && !is_symbol(b) {
            return Ok((a, b));
        }
        let first = self.as_integer(a)?;
        let second = if self.is_integer(first) { self.as_integer(b)? } else { b };
        Ok(if self.is_integer(second) { (first, second) } else { (a, b) })
    }

    /// Makes hazards of the operations that no clue has needed, and that do not just build the result.
    pub(super) fn mind_the_unused(&mut self) -> Traced<()> {
        for number in (0..self.terms.len()).rev() {
            let Term::Deferred(deferred) = &self.terms[number] else { continue };
            let deferred = deferred.clone();
            if !deferred.is_covered.load(Ordering::Relaxed) {
                if deferred.never_fails() {
                    continue;
                }
                self.mind_failures(super::terms::symbol_numbered(number))?;
            }
            self.sure_sources(&deferred).for_each(|source| _ = source.cover());
        }
        Ok(())
    }

    /// The operations that are worked out along with this one, in every run that does them.
    fn sure_sources(&self, deferred: &Deferred) -> impl Iterator<Item = Arc<Deferred>> {
        let is_everywhere = deferred.context == (Guard::ALL, Vec::new());
        deferred.sources.iter().filter_map(move |symbol| {
            let source = self.deferred(*symbol)?;
            // The runs that leave its value out have worked it out all the same.
            let mut conditions = deferred.unsure_sources.get(symbol).into_iter().flatten();
            let is_sure = (is_everywhere || source.context == deferred.context)
                && conditions.all(|&case| self.is_done_only_in(&source, case));
            is_sure.then_some(source)
        })
    }

    /// Whether the node plainly has this value in every run that does the operation.
    fn is_done_only_in(&self, deferred: &Deferred, (id, value): (Id, i64)) -> bool {
        let (guard, cases) = &deferred.context;
        cases.contains(&(id, value))
            || self.network.bounds(id) == Bounds::TRUTH
                && self.guards.settles(*guard, self.truth_of_node(id)) == Some(value == 1)
    }
}
