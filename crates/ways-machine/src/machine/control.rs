//! The instructions that leave a frame or stop the run, and the rare cases of the others.

use std::sync::atomic::Ordering;

use ways_compile::bytecode::{Intrinsic, ListId, Module, Op, Operand, PickKind};
use ways_compile::library::OMITTED;
use ways_math::Natural;
use ways_runtime::iterate::{Odds, Options, check_not_lazy, collect};
use ways_runtime::{ExceptionType, Fault, Kind, Outcome, Value};

use super::general::{Values, known};
use super::{
    GENERATOR_PC, GENERATOR_REGISTERS, Halt, Machine, Offer, Question, Run, Seal, Step, StepError, Stop, Verb,
};

/// A prime, since pauses are samples of where the time goes, and must not keep step with a loop.
const WORK_BETWEEN_PAUSES: u64 = 4093;
const WORDS_FOR_A_UNIT: u64 = 16;

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn control(&mut self) -> Step {
        self.count_work()?;
        self.control_uncounted()
    }

    #[inline(always)]
    pub(super) fn control_uncounted(&mut self) -> Step {
        let frame = self.frame();
        let registers = &self.stack[frame.base as usize..];
        match frame.op() {
            Op::Call { callee, arguments, .. } | Op::CallNative { native: callee, arguments, .. } => {
                self.call_with(callee.read(registers), None, arguments, 0)
            }
            Op::Return { src } => self.return_value(src.read(registers)),
            Op::Pick { kind, options, weights, .. } => {
                self.stop_at_pick(kind, [options.read(registers), weights.read(registers)])
            }
            Op::ForNext { state, .. } if registers[usize::from(state)].is(Kind::Generator) => {
                self.resume(registers[usize::from(state)])
            }
            Op::Yield { src } => {
                self.suspend(src.read(registers));
                Ok(None)
            }
            // These came only for the pause.
            Op::Loop { .. } | Op::ForNext { .. } => {
                self.discount_pause();
                Ok(None)
            }
            _ => self.control_rarely(),
        }
    }

    #[inline(always)]
    pub(crate) fn count_work(&mut self) -> Result<(), StepError> {
        self.work += 1;
        if self.work >= self.next_pause || self.heap.wants_collection() { self.pause() } else { Ok(()) }
    }

    /// Ends a question whose answer is no longer wanted. Long work outside the interpreter calls this too.
    pub fn check_wanted(&self) -> Result<(), Halt> {
        if !(self.is_abandoned)() {
            return Ok(());
        }
        let mut diagnostic = self.diagnostic(ExceptionType::RuntimeError, "the question was cancelled");
        diagnostic.name = "CancelledError";
        Err(Halt::Limit(diagnostic))
    }

    #[cold]
    fn pause(&mut self) -> Result<(), StepError> {
        self.check_wanted()?;
        #[cfg(feature = "jit")]
        self.note_heat();
        self.work += self.heap.take_charges();
        self.next_pause = self.work + WORK_BETWEEN_PAUSES.min(self.loop_watch.patience);
        if self.heap.wants_collection() {
            // One turn of a loop may copy a huge value, so a budget also pays for what is made.
            if self.most_work < u64::MAX {
                self.work += self.heap.words_since_mark() as u64 / WORDS_FOR_A_UNIT;
            }
            let base = self.frames[self.root].base as usize;
            let globals = if self.heap.floor() == 0 { &mut self.globals[..] } else { &mut [] };
            self.heap.collect(&mut [
                &mut self.stack[base..],
                globals,
                std::slice::from_mut(&mut self.run.symmetry),
                std::slice::from_mut(&mut self.run.waiting),
            ]);
        }
        if self.work > self.most_work {
            return Err(
                Halt::Limit(self.diagnostic(ExceptionType::RuntimeError, "this takes too long")).into()
            );
        } else if self.cancelled.load(Ordering::Relaxed) {
            return Err(Halt::Cancelled.into());
        }
        if self.work - self.loop_watch.since > self.loop_watch.patience {
            self.mind_long_run()
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn control_rarely(&mut self) -> Step {
        let frame = self.frame();
        let registers = &self.stack[frame.base as usize..];
        let value = match frame.op() {
            Op::CallMethod { attribute, arguments, .. } => {
                let receiver = known(frame.code.list(arguments)[0].read(registers))?;
                let (callee, first) = self.method(receiver, attribute)?;
                return self.call_with(callee, first, arguments, 1);
            }
            Op::CallSpread { callee, parts, .. } => return self.call_spread(callee.read(registers), parts),
            Op::GetAttribute { object, attribute, .. } => {
                self.attribute(known(object.read(registers))?, attribute)?
            }
            Op::MakeFunction { code, parts, .. } => {
                let mut payload = self.known_values(parts)?;
                payload.insert(0, Value::size(code as usize));
                self.heap.make(Kind::Function, 0, &payload)
            }
            Op::Returned { state, .. } => match known(registers[usize::from(state)])? {
                generator
                    if generator.is(Kind::Generator)
                        && self.heap.field(generator, GENERATOR_PC) == Value::NONE =>
                {
                    self.heap.field(generator, GENERATOR_REGISTERS)
                }
                _ => Value::NONE,
            },
            Op::Intrinsic { which, arguments, .. } => {
                return self.intrinsic(which, &self.known_values(arguments)?);
            }
            Op::Import { module, .. } => match self.program.modules[module as usize] {
                Module::File { code, .. } if !self.imported.put(module as usize) => {
                    self.push_frame(self.program.code(code), self.stack.len(), Seal::TopLevel)?;
                    return Ok(None);
                }
                _ => Value::NONE,
            },
            Op::CopyGlobal { from, to } => {
                self.globals[to as usize] =
                    self.globals[from as usize].given().unwrap_or(self.globals[to as usize]);
                Value::NONE
            }
            Op::Raise { src: Operand::UNBOUND } => return Err(self.slip_in(frame.code).into()),
            Op::Raise { src } => return self.raise(known(src.read(registers))?),
            Op::Catches { exception, types, .. } => Value::bool(
                self.catches(known(types.read(registers))?, known(registers[usize::from(exception)])?)?,
            ),
            Op::LoadGlobal { global, .. } => {
                self.program.globals[global as usize].builtin.ok_or_else(|| self.unknown_name(global))?
            }
            Op::LoadCell { cell, .. } => self.load_cell(registers[usize::from(cell)])?,
            Op::StoreGlobal { global, .. } => return Err(self.rebound_global(global).into()),
            Op::CheckBound { reg } => {
                return Err(self.unbound_local(frame.code.name_of(reg, frame.pc).unwrap_or("?")).into());
            }
            Op::Require { .. } | Op::Drop => return Err(self.sealed("require").into()),
            op => unreachable!("{op:?} stays within its frame"),
        };
        self.deliver(value);
        Ok(None)
    }

    fn known_values(&self, list: ListId) -> Outcome<Values> {
        self.frame().code.list(list).iter().map(|operand| known(operand.read(self.registers()))).collect()
    }

    fn load_cell(&self, cell: Value) -> Result<Value, StepError> {
        match self.heap.field(cell, 0) {
            Value::UNBOUND => Err(self.unbound_cell(cell).into()),
            // It stands in for something of an outer run, which this run knows nothing about.
            value if value.is_stand_in() && self.heap.is_outside(cell) => {
                Err(self.needs_for_inner_run(value, cell).into())
            }
            value => Ok(value),
        }
    }

    fn catches(&self, types: Value, raised: Value) -> Outcome<bool> {
        if types.is(Kind::Tuple) {
            return self
                .heap
                .items(types)
                .iter()
                .try_fold(false, |any, &one| Ok(self.catches(one, raised)? || any));
        }
        let not_a_type =
            || Fault::type_error("catching classes that do not inherit from BaseException is not allowed");
        if types.is(Kind::Class) && self.heap.exception_base(types).is_some() {
            let class = self.heap.class_of(self.heap.raised_object(raised));
            return Ok(class.is_some_and(|class| self.heap.ancestry(class).any(|base| base == types)));
        }
        Ok(self.heap.exception_type(raised).is_a(ExceptionType::of(types).ok_or_else(not_a_type)?))
    }

    #[inline]
    fn stop_at_pick(&mut self, kind: PickKind, operands: [Value; 2]) -> Step {
        if !self.frame().seal.may_pick() {
            return Err(self.sealed(kind.word()).into());
        }
        operands.iter().try_for_each(|&operand| known(operand).map(drop))?;
        check_not_lazy(&operands)?;
        if operands[0].is_made() && self.heap.iterates_by_hook(operands[0]) {
            return self.call(self.prelude_function(&format!("_{}_among", kind.word())), &operands, &[]);
        }
        if self.run.manner.is_in_parts() && kind != PickKind::Decide {
            self.pick_in_parts(kind, operands)
        } else {
            Ok(Some(Stop::Pick))
        }
    }

    /// The options of the pick at which the run has stopped. `None` means that working them out raised an
    /// exception which the puzzle catches, so that the run goes on.
    #[inline]
    pub fn offer(&mut self) -> Result<Option<Offer>, Halt> {
        if self.has_tokens() {
            return self.offer_with_tokens();
        }
        let frame = self.frame();
        let registers = &self.stack[frame.base as usize..];
        let Op::Pick { kind, options, weights, .. } = frame.op() else {
            unreachable!("the run is at a pick")
        };
        let (options, weights) = (options.read(registers), weights.read(registers));
        let offer = match kind {
            PickKind::Choose => {
                let offer = self.note_word(Run::CHOSE).and_then(|()| Options::of(&mut self.heap, options));
                offer.map(|options| Offer::new(kind, options, None))
            }
            PickKind::Part => Options::of(&mut self.heap, options).map(|options| {
                let odds = crate::folds::odds_of_part(&self.heap, &options, weights);
                Offer::new(kind, options, odds)
            }),
            PickKind::Chance if self.takes_formulas => self.offer_with_formulas(options, weights),
            PickKind::Decide => {
                self.options_to_decide(options).map(|options| Offer::new(kind, options, None))
            }
            PickKind::Chance => {
                let offer = self
                    .note_word(Run::CHANCED)
                    .and_then(|()| Options::with_odds(&mut self.heap, options, weights));
                offer.map(|(options, odds)| Offer::new(kind, options, Some(odds)))
            }
        };
        offer.map(Some).or_else(|fault| self.recover(fault.into()).map(|_| None))
    }

    #[cold]
    fn offer_with_formulas(&mut self, options: Value, weights: Value) -> Outcome<Offer> {
        self.note_word(Run::CHANCED)?;
        let weights = match weights.is(Kind::Iterator) {
            true => collect(&mut self.heap, weights).map(|weights| self.heap.tuple(&weights))?,
            false => weights,
        };
        let Some((options, formulas)) = Options::with_formulas(&mut self.heap, options, weights)? else {
            let (options, odds) = Options::with_odds(&mut self.heap, options, weights)?;
            return Ok(Offer::new(PickKind::Chance, options, Some(odds)));
        };
        let odds = Odds { shares: vec![Natural::ONE; formulas.len()], whole: Natural::ONE };
        Ok(Offer { formulas: Some(formulas.into()), ..Offer::new(PickKind::Chance, options, Some(odds)) })
    }

    #[inline]
    pub(crate) fn note_word(&mut self, flag: u8) -> Outcome<()> {
        self.run.flags |= flag;
        if self.run.flags & Run::CHANCED != 0 && self.run.flags & (Run::CHOSE | Run::HAS_SYMMETRY) != 0 {
            let fault = Fault::refuse(
                ExceptionType::RuntimeError,
                "a puzzle that uses chance uses neither choose nor up_to",
            );
            return Err(fault.help(
                "keep the luck in a function of its own, and ask for its `tally` or `mean` inside the run",
            ));
        }
        Ok(())
    }

    /// The nested question at which the run has stopped. [`Machine::deliver`] takes its answer.
    pub fn question(&self) -> (Verb, Question) {
        let Op::Intrinsic { arguments, .. } = self.frame().op() else { unreachable!("the run asks nothing") };
        let parts: Values =
            self.frame().code.list(arguments).iter().map(|part| part.read(self.registers())).collect();
        let verb = match self.heap.text(&parts[0]) {
            "count" => Verb::Count,
            "solve" => Verb::Solve,
            "tally" => Verb::Tally,
            "minimum" => Verb::Minimum,
            "maximum" => Verb::Maximum,
            _ => Verb::Mean,
        };
        let (arguments, keywords) =
            (self.heap.items(parts[2]).to_vec(), self.heap.table_entries(parts[3]).collect());
        (verb, Question { function: parts[1], arguments, keywords })
    }

    fn intrinsic(&mut self, which: Intrinsic, arguments: &[Value]) -> Step {
        let value = match which {
            Intrinsic::Ask => return Ok(Some(Stop::Ask)),
            Intrinsic::Gate if self.stops_at_gate() => return Ok(Some(Stop::Call)),
            Intrinsic::Gate => Value::NONE,
            Intrinsic::Parse => ways_compile::expression_tree(&mut self.heap, arguments[0])?,
            Intrinsic::LookUp => self.look_up(arguments[0], arguments[1])?,
            Intrinsic::Puzzle => self.marked(arguments[0])?,
            Intrinsic::UpTo => self.up_to(arguments[0], arguments[1])?,
            Intrinsic::Recall => self.recall(arguments[0], arguments[1], arguments[2])?.unwrap_or(OMITTED),
            Intrinsic::Remember => self.remember(arguments[0], arguments[1], arguments[2], arguments[3])?,
        };
        self.deliver(value);
        Ok(None)
    }

    fn up_to(&mut self, value: Value, moves: Value) -> Outcome {
        if !self.frame().seal.may_pick() {
            return Err(self.sealed("up_to"));
        } else if self.is_split {
            let fault = Fault::refuse(ExceptionType::ValueError, "up_to cannot be split into shards");
            return Err(fault.help("one class may have ways in several shards: ask without them"));
        } else if self.run.symmetry != Value::NONE {
            let fault = Fault::refuse(ExceptionType::RuntimeError, "up_to is called twice in one run");
            return Err(fault.help("give all the moves to one call"));
        }
        self.heap.items(moves).iter().try_for_each(|&given| self.check_move(given))?;
        self.note_word(Run::HAS_SYMMETRY)?;
        let caller =
            self.frames.iter().rfind(|frame| frame.code.module.is_some()).map_or(self.frame(), |it| *it);
        let place = Value::small(i64::from(caller.code.id) << 32 | i64::from(caller.pc));
        self.run.symmetry = self.heap.tuple(&[value, moves, place]);
        Ok(Value::NONE)
    }
}
