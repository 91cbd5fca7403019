//! Runs a reader on one item, in place of the run that is under way, and writes its new state.

use ways_compile::Diagnostic;
use ways_compile::bytecode::{CodeId, Op, Pc, Reg};
use ways_runtime::Value;

use super::forms::Form;
use super::places::Within;
use super::plan::{Amendment, context_of};
use super::readers::{Shared, locked, status};
use super::regions::Region;
use crate::keys::format::put_number;
use crate::keys::{Lesson, Purpose, Reader, Slot, Writer};
use crate::machine::general::Values;
use crate::machine::{Frame, Run, Seal};
use crate::{Halt, Machine, StepError, Stop};
use ways_math::trial::Threshold;

/// The work that a reader may do for one item. One that needs more may never end.
const MOST_WORK: Threshold<u64> = Threshold { usual: 1 << 16, on_trial: 1 << 13 };
/// What it costs to read and to write its state.
const WORK_OF_A_STEP: u64 = 96;
/// How deeply the rows that readers make may nest.
const DEEPEST: usize = 8;
/// A reader's first steps are all watched for rows of its own, and then one in so many.
const WATCHED: usize = 64;
const MOST_ERRORS: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub site: usize,
    depth: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    Start,
    Item(Value),
    End,
}

/// How a reader's run stopped.
enum Pause {
    Waits,
    Left,
    Returned(Value),
    Dropped,
    Stuck,
}

/// A reader's new state, and the slot and the change of its total.
pub(super) type Written = (Vec<u8>, Option<(Slot, bool, Result<Value, u32>)>);

impl<'p> Machine<'p> {
    #[inline]
    pub(crate) fn is_reading(&self) -> bool {
        self.forgetting.folds.as_ref().is_some_and(|folds| folds.reading.is_some())
    }

    /// Whether skipping these instructions, to go on at `join`, would pass over code that is not the reader's to run.
    pub(crate) fn leaves_reader(&self, join: Option<Pc>, pcs: &[Pc]) -> bool {
        let Some(Reading { site, .. }) = self.forgetting.folds.as_ref().and_then(|folds| folds.reading)
        else {
            return false;
        };
        let region = self.folds().shared.region(site);
        self.frames.len() == self.root + 1
            && region.is_loop()
            && (join.is_none() || !pcs.iter().all(|pc| region.pcs.contains(pc)))
    }

    /// A reader's first frame has two more registers than its code: its feed, and a bundle of what it shares with its asker.
    pub(super) fn held_for_asker(&self) -> [Value; 2] {
        let first = self.frames[self.root];
        [0, 1].map(|extra| self.stack[first.base as usize + first.code.registers + extra])
    }

    /// Runs a reader in place of the present run, until it waits or ends.
    pub(super) fn read(&mut self, site: usize, state: &[u8], event: Event) -> Result<Written, StepError> {
        let (shared, outer) = (self.folds().shared.clone(), self.folds().reading);
        let depth = outer.map_or(0, |outer| outer.depth + 1);
        let family = shared.codec.policy.plan.families[shared.codec.policy.plan.sites[site].place.family];
        let (checkpoint, work, since) = (self.save(), self.work, self.loop_watch.since);
        self.clear_to(&checkpoint);
        self.run = Run { flags: Run::ENTANGLED, ..Run::NEW };
        self.folds_mut().reading = Some(Reading { site, depth });
        let written = self.enter_reader(&shared, site, state, event).and_then(|()| {
            let pause = if depth < DEEPEST {
                self.run_reader(site, shared.region(site), work + MOST_WORK.get())?
            } else {
                Pause::Stuck
            };
            self.write_reader(&shared, site, pause)
        });
        let written = written.map_err(|error| self.settle(error));
        self.folds_mut().reading = outer;
        self.work += WORK_OF_A_STEP;
        self.restore(&checkpoint);
        self.release(&checkpoint);
        self.loop_watch.since = since + (self.work - work);
        match written {
            Err(Halt::Lesson(lesson)) if matches!(*lesson, Lesson::Needs { slot, .. } if slot == family) => {
                Ok((vec![status::STUCK], None))
            }
            // The run may never ask, so that must not end it now.
            Err(Halt::Error(error)) => {
                let (mut errors, mut state) = (locked(&shared.errors), vec![status::FAILED]);
                let place = |error: &Diagnostic| error.labels.first().map(|label| label.span.clone());
                let known = errors.iter().position(|it| {
                    (it.name, &it.message, place(it)) == (error.name, &error.message, place(&error))
                });
                if known.is_none() && errors.len() == MOST_ERRORS {
                    return Ok((vec![status::STUCK], None));
                }
                put_number(&mut state, known.unwrap_or(errors.len()) as u64);
                errors.extend(known.is_none().then_some(*error));
                Ok((state, None))
            }
            Err(Halt::Limit(_)) if self.work <= self.most_work => {
                self.check_wanted().map(|()| (vec![status::STUCK], None)).map_err(Into::into)
            }
            written => Ok(written?),
        }
    }

    fn enter_reader(
        &mut self,
        shared: &Shared,
        site: usize,
        state: &[u8],
        event: Event,
    ) -> Result<(), StepError> {
        let new_feed = matches!(event, Event::Start).then(|| self.new_feed(site)).transpose()?;
        self.caches.catch_up(&mut self.heap);
        let mut reader = Reader::new(self.program, &mut self.heap, state);
        (reader.policy, reader.context) = (Some(&shared.codec.policy), context_of(site));
        reader.row = new_feed.unwrap_or(Value::NONE);
        let held = [reader.value()?, reader.value()?];
        while !reader.bytes.is_empty() {
            let (code, pc, base) =
                (self.program.code(reader.number() as CodeId), reader.number() as Pc, self.stack.len());
            self.stack.resize(base + code.registers, Value::UNBOUND);
            for _ in 0..reader.number() {
                let reg = reader.number();
                self.stack[base + reg] =
                    reader.slot(Slot::register(code, pc, reg as Reg).within(reader.context))?;
            }
            if self.frames.len() == self.root {
                self.stack.extend([new_feed.unwrap_or(held[0]), held[1]]);
            }
            self.frames.push(Frame { pc, ..Frame::above(&self.frames[self.root..], code, base, Seal::Open) });
        }
        match (event, new_feed) {
            (Event::Item(item), _) => self.feed(held[0], Some(item)),
            (_, Some(feed)) => {
                self.open_feed(feed, held[0]);
                Ok(())
            }
            _ => self.feed(held[0], None),
        }
    }

    fn run_reader(&mut self, site: usize, region: &Region, most_work: u64) -> Result<Pause, StepError> {
        loop {
            let is_first = self.frames.len() == self.root + 1;
            let step = if is_first && region.is_loop() {
                if !region.pcs.contains(&self.frame().pc) {
                    return Ok(Pause::Left);
                }
                self.counted_step()
            } else {
                self.execute_to_control()
            };
            match step.or_else(|error| self.recover(error))? {
                // Each of its other steps might take as long.
                _ if self.work > most_work => return Err(Amendment::Retreat(site).into()),
                _ if self.owes_cleanups() || self.run.symmetry != Value::NONE => {
                    return Ok(Pause::Stuck);
                }
                None | Some(Stop::Call) => {}
                Some(Stop::Finished(result)) => return Ok(Pause::Returned(result)),
                Some(Stop::Dropped) => return Ok(Pause::Dropped),
                Some(Stop::Ask) if !matches!(self.frame().op(), Op::Intrinsic { .. }) => {
                    return Ok(Pause::Waits);
                }
                Some(Stop::Ask | Stop::Pick) => return Ok(Pause::Stuck),
            }
        }
    }

    fn write_reader(&mut self, shared: &Shared, site: usize, pause: Pause) -> Result<Written, StepError> {
        let ([feed, bundle], region) = (self.held_for_asker(), shared.region(site));
        let mut out = Vec::new();
        let outputs: Values = match pause {
            Pause::Waits => return self.write_waiting(shared, Some(shared.within(site))),
            Pause::Dropped => return Ok((vec![status::DROPPED], None)),
            Pause::Stuck => return Ok((vec![status::STUCK], None)),
            Pause::Returned(result) => {
                out.push(status::RETURNED);
                [result].into_iter().collect()
            }
            Pause::Left => {
                out.push(status::LEFT);
                put_number(&mut out, self.frame().pc.into());
                let given_back = |reg: usize| {
                    Some(self.registers()[reg])
                        .filter(|&it| region.writes.contains(reg) || self.form(it) != Some(Form::Blank))
                };
                region
                    .outputs(self.frame().code, self.frame().pc)
                    .map(|reg| given_back(reg).unwrap_or(Value::NONE))
                    .collect()
            }
        };
        let mut writer = Writer::new(self, None, Purpose::Outcome, self.heap.floor(), &mut out);
        writer.row = feed;
        [bundle].iter().chain(&outputs).try_for_each(|&value| writer.value(value, 0))?;
        let total = writer.total.map(|slot| (slot, true, Ok(Value::ZERO)));
        Ok((out, total))
    }

    fn write_waiting(&mut self, shared: &Shared, within: Within<'_>) -> Result<Written, StepError> {
        let (policy, (context, region)) = (&shared.codec.policy, within.expect("it is a reader"));
        self.trim_feed();
        let made = self.folds().memo.steps_made;
        if made < 4 * WATCHED || made.is_multiple_of(WATCHED) {
            self.watch_rows(policy, within)?;
        }
        // Two sites may run the same code, but they keep different things.
        let mut out = vec![status::WAITS, context];
        let mut writer = Writer::new(self, Some(&shared.codec), Purpose::State, self.heap.floor(), &mut out);
        writer.context = context;
        self.held_for_asker().into_iter().try_for_each(|value| writer.value(value, 0))?;
        self.write_reader_frames(&mut writer, self.root, region)?;
        if writer.has_unconverted {
            self.convert(policy, within)?;
            return self.write_waiting(shared, within);
        }
        writer.find_aliases()?;
        let (carrier, shift) = (writer.total, writer.shift);
        let by = if shift.by.is_small() {
            Ok(shift.by)
        } else {
            let mut packed = Vec::new();
            self.pack(shift.by, &mut packed)?;
            Err(self.folds_mut().memo.number_of(&packed) as u32)
        };
        Ok((out, carrier.map(|slot| (slot, shift.keeps, by))))
    }

    pub(super) fn write_reader_frames(
        &self,
        writer: &mut Writer<'_, 'p>,
        first: usize,
        region: &Region,
    ) -> Result<(), StepError> {
        for (index, frame) in self.frames.iter().enumerate().skip(first) {
            let live = self.live_registers(index, (index == first && region.is_loop()).then_some(region));
            let registers = &self.stack[frame.base as usize..];
            // What a loop was given and never changes cannot keep its states apart.
            let is_constant = |reg: usize| {
                index == first
                    && region.is_loop()
                    && !region.writes.contains(reg)
                    && !registers[reg].is_object()
                    && !registers[reg].is_stand_in()
            };
            writer.frame(
                frame.code,
                frame.pc,
                &live
                    .map(|reg| (reg, registers[reg], is_constant(reg)))
                    .collect::<smallvec::SmallVec<[_; 16]>>(),
            )?;
        }
        Ok(())
    }
}
