//! `list`, and what the other questions that go through the ways in order share with it.
//!
//! Under `up_to` no way is final until all have been seen. So at the first way that has a class, each of these
//! lets the search try, and then turns to the whole tally instead.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;
use ways_machine::keys::Demand;
use ways_machine::{Checkpoint, Halt};
use ways_math::trial::{self, Threshold};
use ways_runtime::Value;

use super::weighing::{Row, rows};
use super::witnesses::find_witnesses;
use crate::answers::{Method, Shown};
use crate::brute::Collector;
use crate::race::{GraphAttempts, Turn, Winner, by_rounds, race};
use crate::search::{Search, SearchError, Searched, search};
use crate::worker::{Explorer, Goal, Pace, Worker};

/// After plain runs have listed this many ways, the search no longer takes over.
const MOST_REMEMBERED: Threshold<usize> = Threshold { usual: 1 << 16, on_trial: 300 };
/// How far the search has to be ahead, beyond twice as many ways, to take over.
const CLEAR_LEAD: Threshold<usize> = Threshold { usual: 100, on_trial: 4 };

type Listener<'l> = &'l mut dyn FnMut(Option<&Shown>) -> ControlFlow<()>;

/// Makes an item of each way's result. `None` stands for a way that has a class.
pub struct Each<F>(pub F);

impl<T: Send, F: Fn(&mut Worker<'_>, &Explorer, Value) -> Result<T, Halt> + Sync> Collector for Each<F> {
    type Item = Option<T>;

    #[inline]
    fn collect(
        &self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<Option<Option<T>>, Halt> {
        Ok(Some(if worker.machine.symmetry().is_some() {
            None
        } else {
            Some(self.0(worker, explorer, result)?)
        }))
    }
}

pub fn class_rows(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Vec<Row>, Halt> {
    worker.give_turn_for_classes()?;
    rows(worker, start)
}

pub fn stop_if(is_enough: bool) -> Result<ControlFlow<()>, Halt> {
    Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
}

/// Leaves out what has been listed, if the runs start again with their picks in parts.
#[derive(Default)]
struct Repeats {
    listed: HashMap<String, usize>,
    count: usize,
    has_started_again: bool,
}

impl Repeats {
    fn holds_back(&mut self, shown: &Shown) -> bool {
        let name = || {
            shown
                .locals
                .iter()
                .flatten()
                .fold(shown.text.clone(), |name, local| name + "\n" + &local.value.text)
        };
        self.count += 1;
        if !self.has_started_again && self.count <= MOST_REMEMBERED.get() {
            *self.listed.entry(name()).or_default() += 1;
        } else if self.has_started_again
            && let Some(left @ 1..) = self.listed.get_mut(&name())
        {
            *left -= 1;
            return true;
        }
        false
    }

    /// Says whether it can.
    fn start_again(&mut self) -> bool {
        self.has_started_again = self.count <= MOST_REMEMBERED.get();
        self.has_started_again
    }
}

fn list_by_runs(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    wants_data: bool,
    each: &mut dyn FnMut(Option<&Shown>) -> ControlFlow<()>,
) -> Result<(), Halt> {
    let (listed, mut has_classes) = (std::cell::Cell::new(0_u64), false);
    let repeats = RefCell::new(Repeats::default());
    let mut receive = |_: &mut Worker<'_>, way: Option<Option<Shown>>| {
        if way.iter().flatten().any(|shown| repeats.borrow_mut().holds_back(shown)) {
            return stop_if(false);
        }
        has_classes = matches!(way, Some(None));
        listed.set(listed.get() + u64::from(way.is_some()));
        stop_if(has_classes || each(way.flatten().as_ref()).is_break())
    };
    let mut attempts = GraphAttempts::guiding(worker, Goal::Exist);
    let turn = |worker: &mut Worker<'_>, picks: u64| {
        // While ways keep coming, a guide could save little, and would take memory.
        let guide =
            if listed.take() > picks / 256 { None } else { attempts.try_guide(worker, start, picks)? };
        let guide = guide.filter(|guide| !guide.manner.is_in_parts() || repeats.borrow_mut().start_again());
        Ok(guide.map_or(Turn::<()>::Nothing, Turn::Guide))
    };
    let _ = race(
        worker,
        start,
        &Each(|worker: &mut Worker<'_>, _: &Explorer, result| worker.show_way(result, wants_data)),
        &mut receive,
        turn,
    )?;
    let rows = if has_classes { class_rows(worker, start)? } else { Vec::new() };
    find_witnesses(worker, start, rows.iter().map(|row| &row.result))?;
    for Row { result, weight } in rows {
        let shown = worker.show_packed(start, &result, wants_data)?;
        let classes = usize::try_from(weight.to_rational().numerator()).unwrap_or(usize::MAX);
        if (0..classes).any(|_| each(Some(&shown)).is_break()) {
            break;
        }
    }
    Ok(())
}

/// Plain runs start the list. If the search shows that it finds ways faster, it takes over, and leaves out as
/// many of each result as have been listed.
pub fn list(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    wants_data: bool,
    each: Listener<'_>,
) -> Result<(), Halt> {
    let shown = Each(|worker: &mut Worker<'_>, _: &Explorer, result| worker.show_way(result, wants_data));
    let mut receive = |_: &mut Worker<'_>, way: Option<Option<Shown>>| Ok(each(way.flatten().as_ref()));
    if super::games::make_runs(worker, start, &shown, &mut receive)?.is_some() {
        return Ok(());
    }
    let (mut listed, how_many) = (HashMap::<String, usize>::new(), AtomicUsize::new(0));
    let mut all = None;
    if worker.method != Some(Method::Search) {
        let by_search = |search: &mut Search<'_, '_>| try_listing(search, wants_data, &how_many);
        let by_others = |worker: &mut Worker<'_>| {
            let mut remember = |shown: Option<&Shown>| {
                if let Some(shown) = shown.filter(|_| how_many.fetch_add(1, Relaxed) < MOST_REMEMBERED.get())
                {
                    *listed.entry_ref(&shown.text).or_default() += 1;
                }
                each(shown)
            };
            list_by_runs(worker, start, wants_data, &mut remember).map(|()| None)
        };
        match by_rounds(worker, start, Demand::Whole, by_search, by_others)? {
            Winner::Search(found) => {
                trial::reach("a list that the search takes over");
                all = found
            }
            Winner::Others(_) => return Ok(()),
        }
    }
    let mut hand_over = |shown: Option<&Shown>| {
        match shown.filter(|_| !listed.is_empty()).and_then(|shown| listed.get_mut(&shown.text)) {
            Some(left @ 1..) => *left -= 1,
            _ => return each(shown),
        }
        ControlFlow::Continue(())
    };
    if let Some(all) = all {
        let _ = all.iter().try_for_each(|shown| hand_over(Some(shown)));
        return Ok(());
    }
    let stream =
        |search: &mut Search<'_, '_>| search.list(wants_data, &mut |shown| Ok(hand_over(shown.as_ref())));
    search(worker, start, &mut Pace::default(), Some(Demand::Whole), stream)
        .map_err(|error| error.into_halt(worker))
}

/// All the ways if they are few, or `None` once the search is well ahead of what has been listed.
fn try_listing(
    search: &mut Search<'_, '_>,
    wants_data: bool,
    listed: &AtomicUsize,
) -> Searched<Option<Vec<Shown>>> {
    let (mut found, mut is_ahead) = (Vec::new(), false);
    let check_place =
        || if listed.load(Relaxed) < MOST_REMEMBERED.get() { Ok(()) } else { Err(SearchError::Outrun) };
    search.list(wants_data, &mut |shown| {
        found.extend(shown);
        is_ahead = found.len() > 2 * listed.load(Relaxed) + CLEAR_LEAD.get();
        check_place().map(|()| if is_ahead { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    search.check_hazards_met()?;
    check_place().map(|()| (!is_ahead).then_some(found))
}
