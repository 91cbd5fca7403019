//! Random games whose play comes back to a position, which brute force cannot follow.
//!
//! A game is a table of squares, each of which belongs to chance or to a side. It is judged by trying every policy
//! and, where that converges, by a plain value iteration.

use ways_engine::{Call, Endless, Error, Script, Settings, SourceFile, Worth};
use ways_math::seeded::Seeded;
use ways_math::trial;

const GAMES: u64 = 1200;
/// A policy is followed for two to the power of so many moves. A mean beyond `HUGE` is then without bound.
const DOUBLINGS: usize = 26;
const HUGE: f64 = 2000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    /// Only the exits count, and none is below 0.
    Prizes,
    Stakes,
    /// The same as `Stakes`, but each side has a `want` of its own.
    Wants,
    /// Each move adds to a counter, which is returned with this factor.
    Counter(i64),
    /// One player, and a counter that rises and falls.
    Purse,
}

struct Move {
    /// Those below 0 are the exits.
    to: i64,
    weight: i64,
    adds: i64,
}

struct Game {
    style: Style,
    /// For each square, 1 or -1 for the side that moves there and 0 for chance, and its moves.
    squares: Vec<(i64, Vec<Move>)>,
    prizes: [i64; 3],
}

impl Game {
    fn new(seed: u64) -> Game {
        use Style::*;
        let random = &mut Seeded(seed);
        let style = random.one_of(&[Prizes, Stakes, Stakes, Wants, Counter(1), Counter(-2), Purse]);
        let (size, alone) = (random.between(1, 7), random.one_of(&[1, -1]));
        let mut square = |_| {
            let owner = if style == Purse { random.one_of(&[0, alone]) } else { random.between(-1, 1) };
            let moves = (0..random.between(if owner == 0 { 1 } else { 2 }, 3)).map(|_| Move {
                to: if random.below(4) == 0 { random.between(-3, -1) } else { random.between(0, size - 1) },
                weight: random.between(1, 3),
                adds: match style {
                    Counter(_) => random.between(1, 3),
                    Purse => random.one_of(&[-13, -7, -5, 11]),
                    _ => 0,
                },
            });
            (owner, moves.collect())
        };
        let squares = (0..size).map(&mut square).collect();
        Game {
            style,
            squares,
            prizes: [(); 3].map(|()| random.between(if style == Prizes { 0 } else { -2 }, 2)),
        }
    }

    fn factor(&self) -> i64 {
        if let Style::Counter(factor) = self.style { factor } else { 1 }
    }

    /// Whether any moves lead from the first square to an exit.
    fn may_end(&self) -> bool {
        let mut met = std::collections::BTreeSet::from([0]);
        for _ in &self.squares {
            let moves =
                met.iter().filter_map(|&at| self.squares.get(at as usize)).flat_map(|(_, moves)| moves);
            met.extend(Vec::from_iter(moves.map(|it| it.to)));
        }
        met.first().is_some_and(|&at: &i64| at < 0)
    }

    fn source(&self) -> String {
        let row = |(owner, moves): &(i64, Vec<Move>)| {
            let weights: Vec<i64> = moves.iter().map(|it| it.weight).collect();
            (*owner, Vec::from_iter(moves.iter().map(|it| (it.to, it.adds))), weights)
        };
        let (table, prizes) = (Vec::from_iter(self.squares.iter().map(row)), self.prizes);
        let want =
            if self.style == Style::Wants { "lambda r: r * owner" } else { "max if owner > 0 else min" };
        let counts = matches!(self.style, Style::Counter(_) | Style::Purse);
        let result =
            if counts { format!("PRIZES[at] + {} * total", self.factor()) } else { "PRIZES[at]".into() };
        // The first decision makes all the rest part of the play.
        format!(
            "from ways import *\nTABLE, PRIZES = {table:?}, {prizes:?}\n@puzzle\ndef p():\n    total = 0
    at = decide([0])\n    while at >= 0:\n        owner, moves, weights = TABLE[at]
        at, adds = decide(moves, {want}, sees=all) if owner else chance(moves, weights)
        total += adds\n    return {result}\n"
        )
    }

    /// What a move adds to the result, and the square after it.
    fn step(&self, it: &Move) -> (f64, Option<usize>) {
        let prize = if it.to < 0 { self.prizes[(it.to + 3) as usize] } else { 0 };
        ((self.factor() * it.adds + prize) as f64, it.to.try_into().ok())
    }

    /// The mean from square 0 if the players take these moves, by squaring the matrix of the odds.
    fn mean_of(&self, policy: &[usize]) -> f64 {
        let size = self.squares.len();
        let (mut odds, mut gains) = (vec![vec![0.0; size]; size], vec![0.0; size]);
        for (from, (owner, moves)) in self.squares.iter().enumerate() {
            let moves = if *owner == 0 { &moves[..] } else { &moves[policy[from]..=policy[from]] };
            for it in moves {
                let share = it.weight as f64 / moves.iter().map(|it| it.weight as f64).sum::<f64>();
                let (gain, to) = self.step(it);
                gains[from] += share * gain;
                to.into_iter().for_each(|to| odds[from][to] += share);
            }
        }
        for _ in 0..DOUBLINGS {
            let ahead = |from: usize, of: &dyn Fn(usize) -> f64| {
                (0..size).map(|via| odds[from][via] * of(via)).sum::<f64>()
            };
            gains = (0..size).map(|from| gains[from] + ahead(from, &|via| gains[via])).collect();
            odds = (0..size)
                .map(|from| (0..size).map(|to| ahead(from, &|via| odds[via][to])).collect())
                .collect();
        }
        gains[0].clamp(-HUGE, HUGE)
    }

    /// The best policy of one side against the best answer of the other.
    fn best(&self, policy: &mut [usize], open: &[usize]) -> f64 {
        let Some((&square, rest)) = open.split_first() else { return self.mean_of(policy) };
        let (owner, moves) = &self.squares[square];
        let means = (0..moves.len()).map(|choice| {
            policy[square] = choice;
            self.best(policy, rest)
        });
        means.reduce(if *owner > 0 { f64::max } else { f64::min }).expect("a player has a move")
    }

    fn by_policies(&self) -> f64 {
        let mut open = Vec::from_iter((0..self.squares.len()).filter(|&square| self.squares[square].0 != 0));
        open.sort_by_key(|&square| self.squares[square].0);
        self.best(&mut vec![0; self.squares.len()], &open)
    }

    fn by_iteration(&self) -> f64 {
        let mut values = vec![0.0; self.squares.len()];
        for _ in 0..1 << 14 {
            let worth = |it: &Move| self.step(it).0 + self.step(it).1.map_or(0.0, |to| values[to]);
            let value = |(owner, moves): &(i64, Vec<Move>)| match owner {
                0 => {
                    let whole: f64 = moves.iter().map(|it| it.weight as f64).sum();
                    moves.iter().map(|it| it.weight as f64 * worth(it)).sum::<f64>() / whole
                }
                _ => moves
                    .iter()
                    .map(worth)
                    .reduce(if *owner > 0 { f64::max } else { f64::min })
                    .unwrap_or(0.0),
            };
            let next: Vec<f64> = self.squares.iter().map(value).collect();
            if std::mem::replace(&mut values, next) == values {
                break;
            }
        }
        values[0]
    }
}

/// `None` if the engine needs the purse in its states, and they do not run out, or if it finds no steady play.
fn engines_mean(game: &Game) -> Result<Option<f64>, Error> {
    let settings = Settings { memory: 1 << 20, ..Settings::default() };
    let mut script = Script::load(SourceFile::new("p.py", &game.source()), &|_| Ok(None), false, settings)?;
    let call = Call::new(script.puzzle(None)?);
    let odds = match script.mean(&call) {
        Err(Error::Limit(_)) if game.style == Style::Purse => return Ok(None),
        Err(error) if error.to_string().contains("never ends, however") && !game.may_end() => {
            return Ok(Some(game.by_policies()));
        }
        // Two wants are not known to be opposed, so their answers to each other may go round in a circle.
        Err(error) if game.style == Style::Wants && error.to_string().contains("no steady") => {
            return Ok(None);
        }
        odds => odds?,
    };
    let worth = odds.endless.and_then(Endless::infinity).or(odds.answer.clone().map(Worth::Finite));
    assert_eq!(worth.as_ref(), Some(&script.strategy(&call, true)?.situations[0].taken.worth));
    // The choices must really earn that value. Play that never ends is worth 0, and is no part of a tally.
    if let (Some(mean), Style::Prizes | Style::Stakes | Style::Wants) = (&odds.answer, game.style) {
        let tally = script.tally(&call)?;
        let number = |text: &str| text.parse::<ways_engine::Rational>().expect("a prize is a number");
        let earned =
            tally.answer.iter().fold(number("0"), |sum, (prize, odds)| sum + number(&prize.text) * odds);
        let ends = tally.survival.filter(|_| !tally.answer.is_empty()).unwrap_or(number("0"));
        assert_eq!(
            (&(earned * &ends), ends < number("1")),
            (mean, odds.endless.is_some()),
            "{}",
            game.source()
        );
    }
    Ok(worth.map(|worth| match worth {
        Worth::Finite(mean) => mean.to_f64().value().clamp(-HUGE, HUGE),
        Worth::Infinite => HUGE,
        Worth::NegativeInfinite => -HUGE,
    }))
}

#[test]
fn games_with_loops() {
    if std::env::var_os("WAYS_USUAL_THRESHOLDS").is_none() {
        trial::shrink_thresholds();
    }
    let (count, mut unjudged) = (crate::setting("WAYS_SEEDS").unwrap_or(GAMES), 0);
    for seed in (crate::setting("WAYS_SEED").unwrap_or(0)..).take(count as usize) {
        let game = Game::new(seed);
        let mean =
            engines_mean(&game).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{}", game.source()));
        let Some(mean) = mean else {
            unjudged += 1;
            continue;
        };
        let converges =
            game.style == Style::Prizes || matches!(game.style, Style::Counter(_)) && mean.abs() < 100.0;
        for truth in [game.by_policies()].into_iter().chain(converges.then(|| game.by_iteration())) {
            assert!((mean - truth).abs() < 1e-5, "seed {seed}: {mean} is not {truth}\n{}", game.source());
        }
    }
    let reached = trial::take_reached();
    println!("{unjudged} of {count} games were not judged; reached: {reached:?}");
    for technique in [
        "a policy that fractions improve",
        "a player who stalls",
        "play without bound",
        "a policy with many loops",
    ] {
        assert!(
            reached.contains(technique) || reached.is_empty() || count < GAMES,
            "no game had {technique}"
        );
    }
    assert!(20 * unjudged <= count.max(20));
}
