//! Splits a question among machines that never talk to each other.
//!
//! Every shard cuts the tree of runs at the same depth: the first with several options for each shard. What hangs
//! from one option is a *piece*, and the pieces are dealt out like cards. A shard asks the question about each of
//! its pieces, by whichever method suits, and adds up. Runs in different pieces are never merged.
//!
//! The cut may depend only on the puzzle and the number of shards. If it depended on time or on threads, two shards
//! could count a way twice.

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;
use ways_runtime::classes::Nature;

use ways_compile::Diagnostic;
use ways_machine::{Checkpoint, Halt, Stop};
use ways_math::{Natural, Rational};
use ways_runtime::{ExceptionType, ops};

use crate::answers::{Count, Error, Extreme, Odds, Shown};
use crate::questions;
use crate::worker::{Packed, Repeats, Worker};

/// More pieces even out the shards, and lose more merging.
const PIECES_FOR_EACH: u64 = 8;
const DEEPEST_CUT: usize = 256;
const MOST_SHARDS: u64 = 1_000_000;

/// One of several parts of a question. Each way is in exactly one of them.
///
/// It is read from text such as `3/8`, the third of eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: u64,
    of: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        match numbers {
            Some((number, of)) if (1..=of).contains(&number) && of <= MOST_SHARDS => Ok(Shard { number, of }),
            _ => Err(format!("write I/N, such as 3/8, with I from 1 to N, and N at most {MOST_SHARDS}")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl Shard {
    /// Each round of the deal starts at another shard, or one of them would get the same option of every pick.
    fn owns(self, piece: u64) -> bool {
        let opener = (piece / self.of).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (piece % self.of + opener) % self.of + 1 == self.number
    }
}

type Flow = Result<ControlFlow<()>, Halt>;
const GO_ON: Flow = Ok(ControlFlow::Continue(()));

/// Goes through the pieces of one cut in order.
struct Dealer<'d, 'p> {
    start: &'d Checkpoint,
    depth: usize,
    choices: Vec<u64>,
    pieces: u64,
    /// Whether some run has as many picks as the cut is deep.
    reaches_cut: bool,
    /// The deal ends after this many pieces.
    most_pieces: u64,
    /// Whose pieces are visited.
    shard: Option<Shard>,
    visit: &'d mut dyn FnMut(&mut Worker<'p>, &Checkpoint) -> Flow,
}

impl<'p> Dealer<'_, 'p> {
    fn deal(&mut self, worker: &mut Worker<'p>) -> Result<(), Halt> {
        worker.machine.restore(self.start);
        let dealt = self.descend(worker).map_err(|halt| worker.with_picks(self.start, &self.choices, halt));
        worker.machine.restore(self.start);
        dealt.map(drop)
    }

    fn descend(&mut self, worker: &mut Worker<'p>) -> Flow {
        if self.choices.len() == self.depth {
            self.reaches_cut = true;
            return self.piece(worker);
        }
        match worker.advance()? {
            Stop::Dropped => return GO_ON,
            Stop::Finished(_) => return self.piece(worker),
            _ => {}
        }
        let (mut offer, pick) = (worker.machine.offer()?, worker.machine.save());
        for choice in 0.. {
            worker.machine.restore(&pick);
            match offer.as_mut().map(|offer| offer.options.next(&mut worker.machine.heap)) {
                Some(Some(option)) => worker.machine.deliver(option),
                // The pick raised an exception that the puzzle caught, so the run just goes on.
                None if choice == 0 => {}
                _ => break,
            }
            self.choices.push(choice);
            if self.descend(worker)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.choices.pop();
        }
        GO_ON
    }

    fn piece(&mut self, worker: &mut Worker<'p>) -> Flow {
        let is_owned = self.shard.is_some_and(|shard| shard.owns(self.pieces));
        self.pieces += 1;
        if self.pieces == self.most_pieces {
            return Ok(ControlFlow::Break(()));
        } else if !is_owned || matches!(worker.advance()?, Stop::Dropped) {
            return worker.machine.check_wanted().and(GO_ON);
        }
        let piece = worker.machine.save();
        worker.notes = Default::default();
        (self.visit)(worker, &piece)
    }
}

/// Calls `visit` with the start of each piece of the shard, until it breaks.
fn each_piece<'p>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    shard: Shard,
    visit: &mut dyn FnMut(&mut Worker<'p>, &Checkpoint) -> Flow,
) -> Result<(), Halt> {
    worker.machine.is_split = shard.of > 1;
    let (choices, most_pieces) = (Vec::new(), shard.of * PIECES_FOR_EACH);
    let mut dealer =
        Dealer { start, depth: 0, choices, pieces: 0, reaches_cut: true, most_pieces, shard: None, visit };
    while shard.of > 1 && dealer.pieces < most_pieces && dealer.reaches_cut && dealer.depth < DEEPEST_CUT {
        (dealer.depth, dealer.pieces, dealer.reaches_cut) = (dealer.depth + 1, 0, false);
        dealer.deal(worker)?;
    }
    dealer.choices.clear();
    (dealer.pieces, dealer.most_pieces, dealer.shard) = (0, u64::MAX, Some(shard));
    dealer.deal(worker)
}

pub fn refusal() -> Error {
    let help = "shards add up for count, tally, list, solve, min and max; a mean follows from the tally";
    let message = "this question cannot be split into shards";
    Error::Puzzle(Diagnostic::new(ExceptionType::ValueError, message).help(help.to_owned()))
}

/// The search sees only the picks below the cut, so a `chance` above it has to be noticed here.
fn refuse_if_random(is_random: bool) -> Result<(), Halt> {
    if !is_random {
        return Ok(());
    }
    let message = "the weights of a puzzle that uses chance cannot be split into shards";
    let help = "each probability depends on all the runs: ask for the `tally` without shards".to_owned();
    Err(Halt::Error(Diagnostic::new(ExceptionType::ValueError, message).help(help)))
}

pub fn count(worker: &mut Worker<'_>, start: &Checkpoint, shard: Option<Shard>) -> Result<Count, Halt> {
    let Some(shard) = shard else { return questions::count(worker, start) };
    let mut total = Count::Finite(Natural::ZERO);
    each_piece(worker, start, shard, &mut |worker, piece| {
        refuse_if_random(worker.machine.used_chance())?;
        match (&mut total, questions::count(worker, piece)?) {
            (Count::Finite(total), Count::Finite(ways)) => *total += ways,
            _ => total = Count::Infinite,
        }
        GO_ON
    })?;
    Ok(total)
}

pub fn list(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    shard: Option<Shard>,
    wants_data: bool,
    each: &mut dyn FnMut(Option<&Shown>) -> ControlFlow<()>,
) -> Result<(), Halt> {
    let Some(shard) = shard else { return questions::list(worker, start, wants_data, each) };
    each_piece(worker, start, shard, &mut |worker, piece| {
        let mut flow = ControlFlow::Continue(());
        questions::list(worker, piece, wants_data, &mut |result| {
            flow = each(result);
            flow
        })?;
        Ok(flow)
    })
}

type Rows = Vec<(Packed, Rational)>;

pub fn tally(worker: &mut Worker<'_>, start: &Checkpoint, shard: Option<Shard>) -> Result<Odds<Rows>, Halt> {
    let Some(shard) = shard else { return questions::tally(worker, start) };
    let mut rows = Rows::new();
    each_piece(worker, start, shard, &mut |worker, piece| {
        refuse_if_random(worker.machine.used_chance())?;
        let odds = questions::tally(worker, piece)?;
        refuse_if_random(odds.survival.is_some())?;
        rows.extend(odds.answer);
        GO_ON
    })?;
    let answer = worker.sorted_rows(rows, |weight, more| {
        *weight += more;
        true
    })?;
    Ok(Odds { answer, survival: None, endless: None })
}

pub fn solve(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    shard: Option<Shard>,
    limit: Option<usize>,
) -> Result<(Vec<Packed>, bool), Halt> {
    let Some(shard) = shard else { return questions::solve(worker, start, limit) };
    let (mut results, mut has_more) = (Vec::new(), false);
    each_piece(worker, start, shard, &mut |worker, piece| {
        let (found, is_part) = questions::solve(worker, piece, limit)?;
        let is_settled = !found.is_empty() && worker.machine.has_constant_result();
        results.extend(found);
        if let Some(limit) = limit {
            results = worker.sorted_results(std::mem::take(&mut results), Repeats::Drop)?;
            has_more = is_part || results.len() > limit;
            results.truncate(limit);
        }
        Ok(if has_more || is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok((worker.sorted_results(results, Repeats::Drop)?, has_more))
}

/// The best of the pieces' best results. `best_of` finds one, and `by` is the item that it compares.
pub fn extreme(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    shard: Option<Shard>,
    (which, by): (Extreme, Option<i64>),
    best_of: impl Fn(&mut Worker<'_>, &Checkpoint) -> Result<Option<Packed>, Halt>,
) -> Result<Option<Packed>, Halt> {
    let Some(shard) = shard else { return best_of(worker, start) };
    // With whether it stands for results that have no bound. Then it is an infinite float, and has no items.
    let mut best: Option<(Packed, bool)> = None;
    each_piece(worker, start, shard, &mut |worker, piece| {
        let Some(found) = best_of(worker, piece)? else { return GO_ON };
        let found = (found, std::mem::take(&mut worker.is_unbounded));
        worker.machine.restore(piece);
        let mut key = |(packed, is_unbounded): &(Packed, bool)| {
            let (result, by) = (worker.machine.unpack(packed)?, by.filter(|_| !is_unbounded));
            Ok::<_, Halt>((by.map_or(Ok(result), |index| worker.item(result, index))?, result))
        };
        let (new, old) = (key(&found)?, best.as_ref().map(key).transpose()?);
        if let Some((so_far, _)) =
            best.take_if(|_| by.is_none() && worker.holds_nature(new.1, Nature::OWN_ORDER))
        {
            best = Some((worker.extreme_of(&[so_far, found.0], which)?, false));
            return GO_ON;
        }
        let rank = |a, b| ops::rank(&worker.machine.heap, a, b);
        let is_better = old.is_none_or(|old| {
            let order = if which == Extreme::Least { rank(new.0, old.0) } else { rank(old.0, new.0) };
            order.then_with(|| rank(new.1, old.1)).is_lt()
        });
        if is_better {
            best = Some(found);
        }
        GO_ON
    })?;
    worker.is_unbounded = matches!(best, Some((_, true)));
    Ok(best.map(|(packed, _)| packed))
}
