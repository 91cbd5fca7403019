//! Games: puzzles in which players `decide`.
//!
//! The states are those of any walk, but values go backwards: the mean at a `chance`, the best at a `decide`. Once
//! each player's choice is known, what is left is a puzzle of chance, which the walk's graph answers.
//!
//! - [`exploring`] finds the [`arena`], sooner by [`gates`], and [`rules`] has the errors of play.
//! - [`values`] finds best play if the players see all, with [`circuit`] where play comes back to a position.
//!   [`beliefs`] finds it for one player who does not. Both reckon in [`fraction`]s of the [`payoffs`].
//! - [`played`] is the puzzle of chance that is left, and [`situations`] the strategy in the puzzle's own variables.
//!
//! A key leaves out only what cannot affect the rest of the run, so a player who sees all loses nothing by it. The one
//! exception is the running total, which goes back into the keys if a choice may depend on it. No draw is ever moved
//! across a `decide`.

mod arena;
mod beliefs;
mod circuit;
mod exploring;
mod fraction;
mod gates;
mod payoffs;
mod played;
mod rules;
mod situations;
mod values;

use ways_machine::keys::{Codec, Need, Policy, Variable};
use ways_machine::{Checkpoint, Gain, Halt};

use super::{Graph, Origin, Sampler, learning};
use crate::answers::Method;
use crate::numbers::Dice;
use crate::worker::{AttemptError, Change, Goal, Worker};
use arena::Arena;
use beliefs::Beliefs;
use exploring::{Explored, Source, explore};
use values::Values;

/// What is wanted of a game besides the players' choices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Choices,
    Mean,
    /// The same, from states that stand for all that are alike. It is given up if none are.
    MeanOfAlikePicks,
    /// The worth of every option, in states that hold their variables whole.
    Strategy,
}

enum Play {
    Open(Values),
    Hidden(Beliefs),
}

pub struct Game {
    arena: Arena,
    play: Play,
    /// `None` if no states were merged.
    policy: Option<Policy>,
    /// What became of the puzzle's variables.
    pub variables: Vec<Variable>,
}

impl Game {
    /// Finds best play, and asks about it. `None` if no run comes to a `decide`.
    pub fn ask<'p, T>(
        worker: &mut Worker<'p>,
        start: &Checkpoint,
        aim: Aim,
        ask: impl FnOnce(&mut Worker<'p>, &Game) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        if !Game::may_be_one(worker, start) {
            return Ok(None);
        }
        worker.machine.is_playing = true;
        let answer = Game::find(worker, start, aim).and_then(|game| {
            worker.notes.saw_chance = game.is_some();
            worker.machine.restore(start);
            game.map(|game| ask(worker, &game)).transpose()
        });
        worker.machine.is_playing = false;
        worker.machine.restore(start);
        answer
    }

    pub fn may_be_one(worker: &mut Worker<'_>, start: &Checkpoint) -> bool {
        // The search and shards each have their own refusal.
        if !worker.machine.program.names_decide
            || worker.method == Some(Method::Search)
            || worker.machine.is_split
        {
            return false;
        }
        worker.machine.restore(start);
        worker.machine.may_decide()
    }

    fn find(worker: &mut Worker<'_>, start: &Checkpoint, aim: Aim) -> Result<Option<Game>, Halt> {
        let (mut policy, aim) = match aim {
            Aim::MeanOfAlikePicks => (Some(Policy::for_game_of_alike_picks()), Aim::Mean),
            _ => {
                ((worker.method != Some(Method::Brute)).then(|| Policy::for_game(aim != Aim::Strategy)), aim)
            }
        };
        loop {
            let Some((Explored { arena, needs_total }, variables)) =
                Game::explore(worker, start, policy.as_mut())?
            else {
                return Ok(None);
            };
            let play = match arena.sights.is_empty() {
                _ if arena.sides.is_empty() => return Ok(None),
                // A counter shows only in a result, so what endless play is worth cannot be told without one.
                _ if !arena.has_result() && variables.iter().any(|it| it.need == Need::Nothing) => {
                    return Err(rules::never_ends(&arena.sides));
                }
                _ if needs_total => None,
                true => Values::find(worker, start, &arena, aim)?.map(Play::Open),
                false => Some(Play::Hidden(Beliefs::find(worker, start, &arena)?)),
            };
            if let Some(play) = play {
                return Ok(Some(Game { arena, play, policy, variables }));
            }
            ways_math::trial::reach("a total that players must know");
            let has_learnt = policy.as_mut().map_or(Ok(false), Policy::keep_totals)?;
            assert!(has_learnt, "only a policy with a running total gives one");
        }
    }

    /// `None` if it fails before any `decide`, so that the other methods may do better.
    fn explore(
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        policy: Option<&mut Policy>,
    ) -> Result<Option<(Explored, Vec<Variable>)>, Halt> {
        let (mut choices, mut has_met_player, mut variables) = (Vec::new(), true, Vec::new());
        let mut attempt = |worker: &mut Worker<'_>, source: Source<'_>| {
            explore(worker, source).map_err(|failure| {
                (choices, has_met_player) = (failure.choices, failure.has_met_player);
                AttemptError::Halt(failure.halt)
            })
        };
        let may_replay = policy.as_ref().is_none_or(|policy| !policy.has_alike_picks());
        let explored = match policy {
            Some(policy) => learning(worker, start, policy, Goal::Results, u64::MAX, |worker, origin| {
                if origin.codec.policy().has_alike_picks()
                    && worker.machine.gain_by_alike_picks() == Gain::Nothing
                {
                    return Err(Halt::Cancelled.into());
                }
                let explored = attempt(worker, Source::Keys(origin));
                variables = origin.codec.variables(worker.machine.program);
                explored
            }),
            None => attempt(worker, Source::Choices(start)),
        };
        match explored {
            Ok(explored) => Ok(Some((explored, variables))),
            Err(_) if !may_replay => Ok(None),
            Err(AttemptError::Halt(Halt::Limit(_))) if !has_met_player && Game::only_asks(worker, start) => {
                Ok(None)
            }
            Err(AttemptError::Halt(halt)) => Err(worker.as_in_plain_run(start, &choices, halt)),
            Err(AttemptError::Hopeless | AttemptError::OutOfPicks) => Err(worker.too_many_states(None)),
        }
    }

    /// Whether the run that takes each first option gets to its end, or very far, without a `decide`.
    fn only_asks(worker: &mut Worker<'_>, start: &Checkpoint) -> bool {
        const FAR: usize = 1 << 12;
        worker.machine.restore(start);
        for _ in 0..FAR {
            match worker.advance() {
                Ok(ways_machine::Stop::Pick) if worker.machine.terms().is_none() => {}
                Ok(ways_machine::Stop::Pick) | Err(_) => return false,
                Ok(_) => return true,
            }
            let offer = worker.machine.offer().ok().flatten();
            let Some(option) = offer.and_then(|mut offer| offer.options.next(&mut worker.machine.heap))
            else {
                break;
            };
            worker.machine.deliver(option);
        }
        true
    }

    /// The running total at the start of its graph.
    pub fn start(&self) -> &Change {
        &self.arena.start
    }

    pub fn states(&self) -> usize {
        self.arena.states()
    }

    /// How many different beliefs there are, if the player does not see all.
    pub fn beliefs(&self) -> Option<usize> {
        if let Play::Hidden(beliefs) = &self.play { Some(beliefs.len()) } else { None }
    }

    pub fn has_loop(&self) -> bool {
        let components = self.arena.components();
        (0..self.states())
            .any(|from| self.arena.next_states(from).any(|to| components.are_together(from, to)))
    }

    /// The choices of independent games that end. There are none if none does.
    pub fn draw(
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        graph: Graph,
        how_many: usize,
        mut dice: Dice,
    ) -> Result<Vec<Vec<u64>>, Halt> {
        let mut sampler = Sampler::new(worker, graph)?;
        // A sampler reads keys only inside summarised calls, of which a game has none.
        let codec = Codec::new(&mut worker.machine, Policy::for_game(false));
        let origin = Origin { codec: &codec, base: *start, key: Vec::new(), total: Change::RESET };
        let ways: Result<_, _> =
            (0..how_many).map_while(|_| sampler.draw(worker, &origin, &mut dice).transpose()).collect();
        codec.finish(&mut worker.machine);
        worker.machine.restore(start);
        ways.map_err(
            |error| if let AttemptError::Halt(halt) = error { halt } else { worker.too_many_states(None) },
        )
    }
}
