//! The questions about a game. Each gives `None` if no run comes to a `decide`, and the usual methods then answer.

use hashbrown::HashSet;
use ways_compile::bytecode::PickKind;
use ways_machine::keys::{Need, Variable};
use ways_machine::{Checkpoint, Halt};
use ways_math::Rational;
use ways_math::words::several;
use ways_runtime::{ExceptionType, Fault};

use super::weighing::sorted;
use crate::answers::{Method, Odds, Strategy, listed};
use crate::brute::{Collector, Receiver, Runs};
use crate::numbers::Dice;
use crate::race::alike_or;
use crate::walk::{Aim, Endings, Game, OnLoops, Reach};
use crate::worker::{Crew, Goal, Packed, Worker, replay};

/// The measure of each ending under best play.
pub fn weigh<M: OnLoops>(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    goal: Goal,
) -> Result<Option<Endings<M>>, Halt> {
    if goal == Goal::Count {
        // A game that starts with `chance` is refused for that.
        worker.machine.restore(start);
        let is_game = worker.machine.pick_kind() == Some(PickKind::Decide);
        return if is_game { worker.machine.offer().map(|_| None) } else { Ok(None) };
    }
    Game::ask(worker, start, Aim::Choices, |worker, game| {
        game.graph(worker, start, goal)?.measure(worker, game.start())
    })
}

pub fn mean(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Option<Odds<Option<Rational>>>, Halt> {
    if !Game::may_be_one(worker, start) {
        return Ok(None);
    }
    let with = |aim| {
        move |worker: &mut Worker<'_>| Game::ask(worker, start, aim, |worker, game| game.mean(worker, start))
    };
    // What endless play is worth rests on the order of the options.
    let by_alike = |worker: &mut Worker<'_>| {
        with(Aim::MeanOfAlikePicks)(worker).ok()?.filter(|it| it.endless.is_none()).map(Some)
    };
    alike_or(worker, start, by_alike, with(Aim::Mean))
}

/// The different results in order: all of them or, of infinitely many, at least `enough`.
pub fn results(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    enough: Option<usize>,
) -> Result<Option<Vec<Packed>>, Halt> {
    Game::ask(worker, start, Aim::Choices, |worker, game| {
        worker.notes.enough_results = enough;
        let endings = game.graph(worker, start, Goal::Results)?.measure::<Reach>(worker, game.start())?;
        if endings.are_endless {
            return Err(worker.endless("there are infinitely many results", "ask for a few of them"));
        }
        Ok(sorted(worker, &endings)?.into_iter().map(|row| row.result).collect())
    })
}

/// The packed results of games that are played to their end.
pub fn sample(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    how_many: usize,
    seed: u64,
) -> Result<Option<Vec<Packed>>, Halt> {
    Game::ask(worker, start, Aim::Choices, |worker, game| {
        let graph = game.graph(worker, start, Goal::Exist)?;
        let ways = Game::draw(worker, start, graph, how_many, Dice::new(seed))?;
        ways.iter()
            .map(|choices| replay(worker, start, choices).and_then(|result| worker.packed(result)))
            .collect()
    })
}

/// Makes the runs of best play one by one, the shortest first if they are infinitely many.
pub fn make_runs<C: Collector>(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    collector: &C,
    receive: Receiver<'_, C::Item>,
) -> Result<Option<()>, Halt> {
    Game::ask(worker, start, Aim::Choices, |worker, game| {
        let mut runs = Runs::new(collector, None);
        runs.follow(game.graph(worker, start, Goal::Exist)?.guide_to_all());
        runs.advance(&mut Crew::new(worker, start), u64::MAX, receive).map(drop)
    })
}

/// Replays a game for each of these packed results that has no witness yet.
pub fn find_witnesses(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    results: &[&Packed],
) -> Result<Option<()>, Halt> {
    let mut missing = HashSet::new();
    worker.machine.restore(start);
    for result in if worker.machine.may_decide() { results } else { &[] } {
        let name = worker.machine.unpack(result).and_then(|result| worker.canonical(result, Vec::new()))?;
        missing.extend(worker.witnesses_of(&name).is_none().then_some(name));
    }
    if missing.is_empty() {
        return Ok(None);
    }
    Game::ask(worker, start, Aim::Choices, |worker, game| {
        let ways = game.ways_to(worker, start, missing)?;
        ways.iter().try_for_each(|choices| replay(worker, start, choices).map(drop))
    })
}

pub fn strategy(worker: &mut Worker<'_>, start: &Checkpoint, shows_others: bool) -> Result<Strategy, Halt> {
    let found =
        Game::ask(worker, start, Aim::Strategy, |worker, game| game.strategy(worker, start, shows_others))?;
    found.ok_or_else(|| {
        let fault = match worker.method {
            Some(Method::Search) => {
                Fault::refuse(ExceptionType::NotImplementedError, "`--method search` does not apply to a strategy")
            }
            _ => Fault::refuse(ExceptionType::ValueError, "this puzzle has no strategy, since no run comes to a decide")
                .help("write a player's move as `decide(options)`; for the best of the `choose`s, ask for `max --show`"),
        };
        worker.machine.clear_to(start);
        worker.machine.halt(fault)
    })
}

/// Whether best play was found before the machine's work ran out, and sentences on how.
pub fn explain(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Option<(bool, Vec<String>)>, Halt> {
    let describe = |_: &mut Worker<'_>, game: &Game| {
        let states = several(game.states(), "state");
        let mut lines = vec![format!("Method: the walk of a game. Its runs pass through {states}.")];
        lines.push(match (game.beliefs(), game.has_loop()) {
            (Some(beliefs), _) => format!(
                "The player cannot tell some of them apart, and has {}. Each is worked out once.",
                several(beliefs, "different belief")
            ),
            (_, true) => {
                "Play can come back to a state. Floats suggest best play there, and fractions confirm it."
                    .to_owned()
            }
            (_, false) => "Each is worked out once, from the end backwards.".to_owned(),
        });
        let names = |is_meant: fn(Need) -> bool| {
            listed(
                game.variables
                    .iter()
                    .filter(|it| is_meant(it.need))
                    .map(|Variable { name, .. }| name.as_str()),
            )
        };
        let kept = names(|need| !matches!(need, Need::Nothing | Need::Total | Need::Folded | Need::Rows));
        lines.extend(kept.map(|names| format!("A state holds {names}.")));
        let folded = names(|need| matches!(need, Need::Folded | Need::Rows));
        lines.extend(folded.map(|names| format!("Of {names}, it keeps only what is asked.")));
        let total = names(|need| need == Need::Total);
        lines.extend(total.map(|names| format!("Only the result needs {names}.")));
        Ok((true, lines))
    };
    match Game::ask(worker, start, Aim::Choices, describe) {
        Err(Halt::Limit(_)) => {
            let line =
                "Method: the walk of a game. It keeps every state, and then works from the end backwards.";
            Ok(Some((false, vec![line.to_owned()])))
        }
        report => report,
    }
}
