//! Finds the states of an [`Arena`], breadth first, and holds the runs to the rules of play on the way.

use std::cmp::Ordering;

use hashbrown::HashMap;
use ways_compile::Span;
use ways_compile::bytecode::PickKind;
use ways_machine::folds::{FEWEST_FOR_PARTS, FoldLesson, Manner};
use ways_machine::{Checkpoint, Halt, Offer, Sight, Stop, Want};
use ways_math::Natural;
use ways_runtime::{ExceptionType, Fault, Value};

use super::arena::{Arena, Label, Outcome, Side, Step, Target, Turn};
use super::gates::Gates;
use super::rules;
use crate::numbers::{Amount, Table};
use crate::walk::Origin;
use crate::walk::growth::{GROWTH_SAMPLE, look_for_long_run, watch_growth};
use crate::worker::{Change, Goal, Growth, Worker};

/// The first byte of a key says whether the run is at or past a `decide`, and one whose player does not see all.
const IN_PLAY: u8 = 1;
const HIDDEN: u8 = 2;

/// What the rest of a key is.
#[derive(Clone, Copy)]
pub enum Source<'s> {
    /// A paused run, so that equal ones merge.
    Keys(&'s Origin<'s>),
    /// The choices that lead there from this start, so that none do.
    Choices(&'s Checkpoint),
}

pub struct Explored {
    pub arena: Arena,
    /// Whether players must know the running total, so that it has to be part of the states.
    pub needs_total: bool,
}

pub struct Failure {
    pub halt: Halt,
    /// Those of the run that failed.
    pub choices: Vec<u64>,
    pub has_met_player: bool,
}

struct Scout<'s> {
    source: Source<'s>,
    arena: Arena,
    states: Table<()>,
    labels: HashMap<Label, u32>,
    outcomes: HashMap<Outcome, u32>,
    sides: Table<()>,
    sights: Table<()>,
    /// The states whose options are only counted.
    parts: Vec<usize>,
    /// The first `decide` that sees all, and the first that does not.
    open_at: Option<Span>,
    hidden_at: Option<Span>,
    scales: Vec<Amount>,
    key: Vec<u8>,
    /// The state that is being explored, and its option that has been taken.
    current: (usize, Option<u64>),
    growth: Growth,
    gates: Gates,
}

pub fn explore(worker: &mut Worker<'_>, source: Source<'_>) -> Result<Explored, Failure> {
    let mut scout = Scout::new(source);
    if let Err(halt) = scout.find_states(worker) {
        let (state, option) = scout.current;
        let choices = matches!(halt, Halt::Error(_)).then(|| scout.arena.path_to(state)).unwrap_or_default();
        let choices = choices.into_iter().chain(option).collect();
        return Err(Failure {
            halt,
            choices,
            has_met_player: scout.states.iter().any(|(key, _)| key[0] != 0),
        });
    }
    let Scout { mut arena, parts, scales, states, .. } = scout;
    if !parts.is_empty() {
        arena.weigh_parts(&parts);
    }
    arena.scale = scales.first().cloned().unwrap_or(Amount::Small(1));
    let misfit = arena.settle_totals();
    // Another variable may yet be carried in its place.
    if let (Some(state), Source::Keys(origin)) = (misfit, source) {
        let read = origin.read(worker, &states.key(state)[1..]);
        if let Some(halt) = read.err().or_else(|| worker.machine.needs_total()) {
            ways_math::trial::reach("a total that players must know");
            return Err(Failure { halt, choices: Vec::new(), has_met_player: true });
        }
    }
    let needs_total = misfit.is_some() || scales.len() > 1;
    Ok(Explored { arena, needs_total })
}

impl<'s> Scout<'s> {
    fn new(source: Source<'s>) -> Self {
        let (manner, start) = match source {
            Source::Keys(origin) => (origin.codec.policy().manner(), origin.total.clone()),
            Source::Choices(_) => (Manner::AT_ONCE, Change::RESET),
        };
        let (turns, steps, labels, sides, wants, is_in_play, carries, sights) = Default::default();
        let outcomes = vec![Outcome { ending: Vec::new(), total: Amount::ZERO }; 2];
        let (scale, bounds) = (Amount::Small(1), vec![0]);
        let arena = Arena {
            manner,
            start,
            scale,
            turns,
            bounds,
            steps,
            labels,
            outcomes,
            sides,
            wants,
            is_in_play,
            carries,
            sights,
        };
        let (states, labels, outcomes, sides, sights, parts) = Default::default();
        let (open_at, hidden_at, scales, key, current, growth) = Default::default();
        Scout {
            source,
            arena,
            states,
            labels,
            outcomes,
            sides,
            sights,
            parts,
            open_at,
            hidden_at,
            scales,
            key,
            current,
            growth,
            gates: Gates::default(),
        }
    }

    fn find_states(&mut self, worker: &mut Worker<'_>) -> Result<(), Halt> {
        let (base, key) = match self.source {
            Source::Keys(origin) => (&origin.base, &origin.key[..]),
            Source::Choices(start) => (start, &[][..]),
        };
        worker.machine.restore(base);
        self.states.place(&[&[phase_at(worker, 0)], key].concat());
        while self.arena.states() < self.states.len() {
            let state = self.arena.states();
            self.current = (state, None);
            self.keep_watch(worker)?;
            self.resume(worker, state)?;
            self.take_options(worker, state)?;
        }
        Ok(())
    }

    fn keep_watch(&mut self, worker: &mut Worker<'_>) -> Result<(), Halt> {
        let explored = self.arena.states() + 1;
        if explored.is_multiple_of(1024) {
            worker.progress.add_states(1024);
        }
        if let Source::Keys(origin) = self.source
            && explored >= 64
            && explored.is_power_of_two()
        {
            let newest = (0..self.states.len()).rev().take(GROWTH_SAMPLE);
            watch_growth(&mut self.growth, worker, origin, newest.map(|state| &self.states.key(state)[1..]))?;
        }
        if worker.machine.work >= worker.next_turn {
            worker.give_steady_turn()?;
        }
        worker.check_readers()
    }

    /// Vectors grow by doubling, and the values are still to come.
    fn check_room(&mut self, worker: &mut Worker<'_>, more_steps: u64) -> Result<(), Halt> {
        let bytes = self.states.bytes()
            + self.sights.bytes()
            + self.sides.bytes()
            + self.gates.known.bytes()
            + self.arena.bytes();
        let room = (worker.memory / 2).saturating_sub(bytes) / size_of::<Step>();
        if more_steps < room.min(Target::OUTCOME as usize - self.arena.steps.len()) as u64 {
            return Ok(());
        } else if let Source::Keys(origin) = self.source {
            look_for_long_run(&mut self.growth, worker, origin);
        }
        Err(worker.too_many_states(self.growth.culprits()))
    }

    fn resume(&mut self, worker: &mut Worker<'_>, state: usize) -> Result<(), Halt> {
        let (phase, key) = (self.states.key(state)[0], &self.states.key(state)[1..]);
        match self.source {
            Source::Keys(origin) => {
                origin.resume(worker, key)?;
            }
            Source::Choices(start) => {
                worker.machine.restore(start);
                for choice in key.as_chunks().0 {
                    worker.advance()?;
                    if let Some(mut offer) = worker.machine.offer()? {
                        offer.options.skip(u32::from_le_bytes(*choice).into());
                        let option = offer.options.next(&mut worker.machine.heap);
                        worker.machine.deliver(option.expect("the run has made this choice before"));
                    }
                }
                worker.advance()?;
            }
        }
        if phase & HIDDEN != 0 {
            worker.machine.forbid_clues();
        }
        Ok(())
    }

    fn take_options(&mut self, worker: &mut Worker<'_>, state: usize) -> Result<(), Halt> {
        let (phase, terms) = (self.states.key(state)[0], worker.machine.terms());
        // Without an offer, the pick has raised an exception that the puzzle caught, and the run just goes on.
        let mut offer = worker.machine.offer()?;
        let turn = match terms.zip(offer.as_ref()) {
            Some(((want, sight), offer)) => self.player(worker, want, sight, offer)?,
            None => Turn::Chance,
        };
        let total = offer.as_ref().map_or(1, |offer| offer.options.total().unwrap_or(u64::MAX));
        if let (Source::Keys(origin), Some(Offer { kind: PickKind::Chance, options, odds: Some(odds), .. })) =
            (self.source, &offer)
            && origin.codec.policy().may_try_parts()
            && options.are_unlisted(FEWEST_FOR_PARTS.get())
            && odds.shares.is_empty()
        {
            return Err(FoldLesson::Parts(Manner::IN_PARTS).into());
        }
        self.check_room(worker, total)?;
        let odds = offer.as_mut().and_then(|offer| offer.odds.take());
        let (shares, whole) = odds.map_or((Vec::new(), Natural::ONE), |odds| (odds.shares, odds.whole));
        if offer.as_ref().is_some_and(|offer| offer.kind == PickKind::Part)
            && whole != if shares.is_empty() { total.into() } else { shares.iter().sum::<Natural>() }
        {
            self.parts.push(state);
        }

        let (pick, first) = (worker.machine.save(), self.arena.steps.len());
        let mut label = Label { share: Natural::ONE, whole, change: Change::RESET };
        for position in 0..total {
            worker.machine.restore(&pick);
            if let Some(offer) = &mut offer {
                let option = offer.options.next(&mut worker.machine.heap);
                worker.machine.deliver(option.expect("an offer knows how many options it has"));
            }
            worker.machine.work += 1;
            self.current.1 = Some(position);
            let to;
            (to, label.change) = self.follow(worker, phase, turn, position)?;
            shares.get(position as usize).into_iter().for_each(|share| label.share.clone_from(share));
            let label = self.number_of(&label);
            self.arena.steps.push(Step { to, label });
            if position % 1024 == 1023 {
                self.check_room(worker, total - position)?;
            }
        }
        if turn != Turn::Chance && self.arena.steps[first..].iter().all(|step| step.to == Target::DROPPED) {
            self.current.1 = None;
            worker.machine.restore(&pick);
            return Err(worker.machine.halt(rules::no_option(total)));
        }
        self.arena.turns.push(turn);
        self.arena.is_in_play.push(phase & IN_PLAY != 0);
        self.arena.bounds.push(self.arena.steps.len() as u32);
        Ok(())
    }

    fn player(
        &mut self,
        worker: &mut Worker<'_>,
        want: Want,
        sight: Sight,
        offer: &Offer,
    ) -> Result<Turn, Halt> {
        self.key.clear();
        match want {
            Want::Greatest => self.key.push(0),
            Want::Least => self.key.push(1),
            Want::Own(function) => {
                self.key.push(2);
                worker.machine.pack(function, &mut self.key)?;
            }
        }
        let (side, is_new) = self.sides.place(&self.key);
        if is_new {
            let is_own = matches!(want, Want::Own(_));
            self.arena.wants.extend(is_own.then(|| self.key[1..].to_vec()));
            self.arena.sides.push(Side {
                payoff: if is_own { self.arena.wants.len() } else { 0 },
                likes: if matches!(want, Want::Least) { Ordering::Less } else { Ordering::Greater },
                place: worker.machine.place(),
            });
        }
        match sight {
            Sight::Unsaid => {}
            Sight::All if self.open_at.is_some() => {}
            Sight::All => self.open_at = worker.machine.place(),
            Sight::Only(seen) => {
                self.hidden_at = self.hidden_at.take().or_else(|| worker.machine.place());
                self.check_room(worker, offer.options.total().unwrap_or(u64::MAX).saturating_mul(4))?;
                let (mut options, heap) = (offer.options.clone(), &mut worker.machine.heap);
                let mut known = vec![seen];
                known.extend(std::iter::from_fn(|| options.next(heap)));
                let known = heap.tuple(&known);
                let (sight, _) = self.sights.place(&worker.canonical(known, Vec::new())?);
                self.arena.sights.insert(self.current.0 as u32, sight as u32);
            }
        }
        match (&self.hidden_at, &self.open_at, &self.arena.sides[..]) {
            (Some(hidden), Some(open), _) => Err(rules::mixed_sights(hidden, open)),
            (Some(_), _, [first, second, ..]) => Err(rules::hidden_with_several_wants(first, second)),
            _ => Ok(Turn::Player(side as u32)),
        }
    }

    /// Runs on from the option that has just been delivered.
    #[inline]
    fn follow(
        &mut self,
        worker: &mut Worker<'_>,
        phase: u8,
        turn: Turn,
        position: u64,
    ) -> Result<(Target, Change), Halt> {
        let origin = if let Source::Keys(origin) = self.source { Some(origin) } else { None };
        worker.machine.watched_at_gates = origin.map(|_| worker.machine.root);
        let stop = worker.advance();
        worker.machine.watched_at_gates = None;
        let mut stop = stop?;
        if let (Stop::Call, Some(origin)) = (stop, origin) {
            let site = Gates::site(&worker.machine);
            if self.gates.record(site).pays()
                && let Some(step) = self.through_gate(worker, origin, phase)?
            {
                return Ok(step);
            }
            let before = worker.machine.work;
            stop = worker.advance()?;
            let record = self.gates.record(site);
            (record.passes, record.work) = (record.passes + 1, record.work + worker.machine.work - before);
        }
        match stop {
            Stop::Dropped => Ok((dropped(worker, phase, turn)?, Change::RESET)),
            Stop::Finished(result) => self.finished(worker, phase, result),
            _ => self.stopped(worker, phase, position),
        }
    }

    /// The step of a run that has stopped at a gate. `None` if it makes no more picks, and then it is still there.
    fn through_gate(
        &mut self,
        worker: &mut Worker<'_>,
        origin: &Origin<'_>,
        phase: u8,
    ) -> Result<Option<(Target, Change)>, Halt> {
        let site = Gates::site(&worker.machine);
        self.key.clear();
        self.key.push(phase);
        let shift = origin.codec.write_state(&mut worker.machine, &mut self.key)?;
        let (before, (gate, is_new)) =
            (Change::of(&worker.machine.heap, shift), self.gates.known.place(&self.key));
        let record = self.gates.record(site);
        *if is_new { &mut record.misses } else { &mut record.hits } += 1;
        if is_new {
            ways_math::trial::reach("a gate");
            // It goes on from the key, so that what it finds holds for every run with that key.
            let run = worker.machine.save();
            worker.machine.clear_to(&run);
            origin.codec.read_state(&mut worker.machine, &self.key[1..])?;
            if phase & HIDDEN != 0 {
                worker.machine.forbid_clues();
            }
            match worker.advance()? {
                Stop::Pick => self.gates.known.values_mut()[gate] = Some(self.stopped(worker, phase, 0)?),
                _ => worker.machine.restore(&run),
            }
        }
        let both =
            |after: &Change| Change { keeps: before.keeps && after.keeps, by: after.apply(&before.by) };
        Ok(self.gates.known.values()[gate].as_ref().map(|(to, after)| (*to, both(after))))
    }

    #[inline]
    fn stopped(
        &mut self,
        worker: &mut Worker<'_>,
        phase: u8,
        position: u64,
    ) -> Result<(Target, Change), Halt> {
        self.key.clear();
        self.key.push(phase_at(worker, phase));
        let change = match self.source {
            Source::Keys(origin) => {
                let shift = origin.codec.write_state(&mut worker.machine, &mut self.key)?;
                Change::of(&worker.machine.heap, shift)
            }
            Source::Choices(_) => {
                self.key.extend(&self.states.key(self.current.0)[1..]);
                self.key.extend((position as u32).to_le_bytes());
                Change::RESET
            }
        };
        Ok((Target::of_state(self.states.place(&self.key).0), change))
    }

    fn finished(
        &mut self,
        worker: &mut Worker<'_>,
        phase: u8,
        result: Value,
    ) -> Result<(Target, Change), Halt> {
        if phase & IN_PLAY != 0 {
            worker.check(worker.machine.check_unmixed())?;
        }
        let mut ending = Vec::new();
        let Change { keeps, by } = worker.ending(Goal::Results, result, &mut ending)?;
        let scale = Amount::of(&worker.machine.heap, worker.machine.scale_of(result));
        if keeps && self.scales.len() < 2 && !self.scales.contains(&scale) {
            self.scales.push(scale);
        }
        let outcome = *self.outcomes.entry(Outcome { ending, total: by }).or_insert_with_key(|outcome| {
            self.arena.outcomes.push(outcome.clone());
            self.arena.outcomes.len() as u32 - 1
        });
        Ok((Target::of_outcome(outcome as usize), Change { keeps, by: Amount::ZERO }))
    }

    #[inline]
    fn number_of(&mut self, label: &Label) -> u32 {
        match self.arena.steps.last() {
            Some(&last) if self.arena.label(last) == label => last.label,
            _ => self.labels.get(label).copied().unwrap_or_else(|| {
                self.labels.insert(label.clone(), self.arena.labels.len() as u32);
                self.arena.labels.push(label.clone());
                self.arena.labels.len() as u32 - 1
            }),
        }
    }
}

/// The phase of a run that has just stopped at a pick.
#[inline]
fn phase_at(worker: &Worker<'_>, before: u8) -> u8 {
    match worker.machine.terms() {
        None => before,
        Some((_, Sight::Only(_))) => IN_PLAY | HIDDEN,
        Some(_) => before | IN_PLAY,
    }
}

fn dropped(worker: &mut Worker<'_>, phase: u8, turn: Turn) -> Result<Target, Halt> {
    if phase & IN_PLAY == 0 {
        return Ok(Target::DROPPED);
    }
    worker.check(worker.machine.check_unmixed())?;
    let (message, help) = match worker.machine.has_failed_a_clue() {
        true if turn != Turn::Chance => return Ok(Target::DROPPED),
        true => (
            "once play has begun, require cannot rule out an outcome of chance",
            "draw only from what can happen, draw again in a loop, or return what that outcome is worth",
        ),
        false if !worker.machine.may_be_counting() => return Ok(Target::ENDLESS),
        false => (
            "after a decide, this loop adds for ever and makes no pick",
            "leave the loop, and return what such play is worth",
        ),
    };
    Err(worker.machine.halt(Fault::refuse(ExceptionType::RuntimeError, message).help(help)))
}
