//! The errors of games that have no value, or break the rules of play.

use ways_compile::{Diagnostic, Span};
use ways_machine::Halt;
use ways_runtime::{ExceptionType, Fault};

use super::arena::Side;

/// An error that belongs to no one run, and points at some `decide`s.
fn refusal<'s>(
    kind: ExceptionType,
    message: &str,
    places: impl IntoIterator<Item = (Option<&'s Span>, &'s str)>,
    help: &str,
) -> Halt {
    let mut diagnostic = Diagnostic::new(kind, message).help(help.to_owned());
    for (place, text) in places.into_iter().filter_map(|(place, text)| Some((place?, text))) {
        if diagnostic.labels.iter().all(|label| label.span != *place) {
            diagnostic = diagnostic.at(place.clone(), text);
        }
    }
    Halt::Error(diagnostic)
}

fn places_of(sides: &[Side]) -> impl Iterator<Item = (Option<&Span>, &str)> {
    sides.iter().take(4).map(|side| (side.place.as_ref(), ""))
}

pub fn no_option(offered: u64) -> Fault {
    let message = match offered {
        0 => "decide has no option",
        _ => "decide has no legal option: each one fails a `require`",
    };
    Fault::refuse(ExceptionType::ValueError, message).help(
        "say what happens when a player cannot move, as in `if not moves: return ...` before the `decide`",
    )
}

pub fn mixed_sights(hidden: &Span, open: &Span) -> Halt {
    refusal(
        ExceptionType::RuntimeError,
        "a game in which the player does not see all cannot also use sees=all",
        [(Some(open), "sees all"), (Some(hidden), "sees only a part")],
        "give each `decide` the values that it sees: the player also remembers all that he saw and decided before",
    )
}

pub fn hidden_with_several_wants(first: &Side, second: &Side) -> Halt {
    refusal(
        ExceptionType::RuntimeError,
        "a game in which the player does not see all has only one want",
        [(second.place.as_ref(), "a second want"), (first.place.as_ref(), "the first")],
        "players with secrets from each other would have to bluff at random: write the other's play with `chance`, \
         or use `sees=all` throughout",
    )
}

pub fn hidden_with_loop(sides: &[Side]) -> Halt {
    refusal(
        ExceptionType::RuntimeError,
        "a game in which the player does not see all must have runs of bounded length",
        places_of(sides),
        "a run can come back to a state: limit the number of turns, or offer only the options that make progress",
    )
}

pub fn no_number(side: &Side, type_name: &str) -> Halt {
    let (message, help) = match side.payoff {
        0 => (
            format!("a player who wants the greatest or the least result needs a number, not '{type_name}'"),
            "return a number, or say what he wants of the result: `decide(moves, lambda winner: winner == me)`",
        ),
        _ => (
            format!("what a player wants must give a number, not '{type_name}'"),
            "give what the result is worth to him: `True` and `False` count as 1 and 0",
        ),
    };
    refusal(ExceptionType::TypeError, &message, [(side.place.as_ref(), "")], help)
}

pub fn unsteady(sides: &[Side]) -> Halt {
    refusal(
        ExceptionType::RuntimeError,
        "the players have no steady best play: each answer to the others changes what is best for them",
        places_of(sides),
        "play can come back to a position: limit the number of turns",
    )
}

pub fn never_ends(sides: &[Side]) -> Halt {
    refusal(
        ExceptionType::RuntimeError,
        "this game never ends, however it is played",
        places_of(sides),
        "check that the condition of its loop can become false",
    )
}

pub fn opposite_infinities(sides: &[Side]) -> Halt {
    refusal(
        ExceptionType::OverflowError,
        "this game has no value: play may go on for ever with a result that rises, and also with one that falls",
        places_of(sides),
        "limit the number of turns",
    )
}
