//! Random games whose runs come back to earlier states, judged by dense matrices and plain relaxation.
//!
//! A game is a table of moves. Each move leads to a square, an exit or a failed `require`, and adds to a counter
//! or starts it afresh.

mod drift;
mod lumps;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use rand_core::{RngCore, SeedableRng};
use ways_engine::{Call, Count, Datum, Extreme, Rational, Script, Settings, SourceFile};

const GAMES: u64 = 150;
/// Squares from 0 on are played from. Those below are the exits, and this one drops the run.
const DROP: i64 = -3;
const START: i64 = 2;

#[derive(Clone, Copy)]
struct Move {
    to: i64,
    weight: i64,
    adds: i64,
    restarts: bool,
}

impl Move {
    fn total_after(&self, total: i64) -> i64 {
        self.adds + if self.restarts { 0 } else { total }
    }
}

struct Game(Vec<Vec<Move>>);

impl Game {
    fn new(seed: u64) -> Game {
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        let mut below = |bound: i64| (random.next_u64() % bound as u64) as i64;
        let (squares, style) = (1 + below(7), below(4));
        let heights: Vec<i64> = (0..squares + 3).map(|_| below(4)).collect();
        let mut moves_from = |from: i64| {
            let moves = (0..1 + below(3)).map(|_| {
                let to = if below(4) == 0 { -1 - below(3) } else { below(squares) };
                // Only rising, any way at all, or so that every loop adds up to nothing.
                let climb = heights[(to - DROP) as usize] - heights[(from - DROP) as usize];
                let adds = [below(3), below(7) - 2, climb, climb][style as usize];
                Move { to, weight: 1 + below(5), adds, restarts: style % 2 == 1 && below(6) == 0 }
            });
            moves.collect()
        };
        Game((0..squares).map(&mut moves_from).collect())
    }

    fn ask(&self, pick: &str, result: &str) -> (Script, Call) {
        let table = |field: fn(&Move) -> i64| -> Vec<Vec<i64>> {
            self.0.iter().map(|moves| moves.iter().map(field).collect()).collect()
        };
        let restart = match self.0.iter().flatten().any(|step| step.restarts) {
            true => "total = 0 if RESTARTS[square][k] else total",
            false => "pass",
        };
        let source = format!(
            "from ways import *\nTO = {:?}\nWEIGHTS = {:?}\nADDS = {:?}\nRESTARTS = {:?}\n@puzzle\ndef game():
    square, total, route = 0, {START}, []
    while square >= 0:
        k = {pick}
        route.append(k)
        {restart}
        total += ADDS[square][k]
        square = TO[square][k]
        require(square != {DROP})
    return {result}\n",
            table(|step| step.to),
            table(|step| step.weight),
            table(|step| step.adds),
            table(|step| step.restarts.into()),
        );
        load(&source)
    }

    fn by_chance(&self, result: &str) -> (Script, Call) {
        self.ask("chance(range(len(TO[square])), WEIGHTS[square])", result)
    }

    fn by_choice(&self, result: &str) -> (Script, Call) {
        self.ask("choose(range(len(TO[square])))", result)
    }

    /// Each move with its square and its probability.
    fn moves(&self) -> impl Iterator<Item = (usize, Move, Rational)> {
        self.0.iter().enumerate().flat_map(|(from, moves)| {
            let whole = Rational::from(moves.iter().map(|step| step.weight).sum::<i64>());
            moves.iter().map(move |&step| (from, step, Rational::from(step.weight) / &whole))
        })
    }

    /// Solves `x = inflow + x P` over the moves that are followed, among the squares that can be left for good.
    fn flow(&self, inflow: Vec<Rational>, follows: impl Fn(&Move) -> bool) -> Vec<Rational> {
        let (size, mut can_end) = (self.0.len(), BTreeSet::from([-1, -2]));
        for (from, step, _) in (0..size).flat_map(|_| self.moves()) {
            can_end.extend(can_end.contains(&step.to).then_some(from as i64));
        }
        let row = |(square, inflow)| {
            (0..size).map(|other| Rational::from(u8::from(other == square))).chain([inflow]).collect()
        };
        let mut rows: Vec<Vec<Rational>> = inflow.into_iter().enumerate().map(row).collect();
        for (from, step, odds) in
            self.moves().filter(|(_, step, _)| step.to >= 0 && can_end.contains(&step.to) && follows(step))
        {
            rows[step.to as usize][from] -= odds;
        }
        for pivot in 0..size {
            let unit: Vec<Rational> = rows[pivot].iter().map(|entry| entry / &rows[pivot][pivot]).collect();
            for row in &mut rows {
                let times = row[pivot].clone();
                row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry -= &times * unit);
            }
            rows[pivot] = unit;
        }
        rows.into_iter().map(|row| row[size].clone()).collect()
    }

    /// The probability of each exit that can be reached, and the sum of the ways' totals by probability.
    fn odds(&self) -> (BTreeMap<i64, Rational>, Rational) {
        let at_start = |amount: i64| {
            (0..self.0.len())
                .map(|square| Rational::from(if square == 0 { amount } else { 0 }))
                .collect::<Vec<_>>()
        };
        let (visits, mut added) = (self.flow(at_start(1), |_| true), at_start(START));
        for (from, step, odds) in self.moves().filter(|(_, step, _)| step.to >= 0) {
            added[step.to as usize] += &visits[from] * odds * Rational::from(step.adds);
        }
        let totals = self.flow(added, |step| !step.restarts);
        let (mut exits, mut sum) = (BTreeMap::new(), Rational::ZERO);
        for (from, step, odds) in self
            .moves()
            .filter(|(from, step, _)| (DROP + 1..0).contains(&step.to) && !visits[*from].is_zero())
        {
            *exits.entry(step.to).or_insert(Rational::ZERO) += &visits[from] * &odds;
            let kept = if step.restarts { Rational::ZERO } else { totals[from].clone() };
            sum += (kept + &visits[from] * Rational::from(step.adds)) * odds;
        }
        (exits, sum)
    }

    /// The totals of the ways that make at most this many moves.
    fn results(&self, most_moves: usize) -> BTreeSet<i64> {
        let (mut seen, mut newest) = (BTreeSet::new(), vec![(0, START)]);
        for _ in 0..most_moves {
            let playing = newest.into_iter().filter(|&(square, _)| square >= 0);
            let next = playing.flat_map(|(square, total)| {
                self.0[square as usize].iter().map(move |step| (step.to, step.total_after(total)))
            });
            newest = next.collect::<Vec<_>>().into_iter().filter(|&pair| seen.insert(pair)).collect();
        }
        seen.into_iter()
            .filter(|(square, _)| (DROP + 1..0).contains(square))
            .map(|(_, total)| total)
            .collect()
    }

    /// The probability of each total within this many moves, and that of a run which is still going.
    fn first_moves(&self, moves: usize) -> (BTreeMap<i64, Rational>, Rational) {
        let (mut ended, mut going) = (BTreeMap::new(), BTreeMap::from([((0, START), Rational::ONE)]));
        let all: Vec<_> = self.moves().collect();
        for _ in 0..moves {
            for ((square, total), reach) in std::mem::take(&mut going) {
                for (_, step, odds) in all.iter().filter(|(from, step, _)| *from == square && step.to != DROP)
                {
                    *match usize::try_from(step.to) {
                        Ok(to) => going.entry((to, step.total_after(total))).or_default(),
                        Err(_) => ended.entry(step.total_after(total)).or_default(),
                    } += &reach * odds;
                }
            }
        }
        (ended, going.values().fold(Rational::ZERO, |all, odds| all + odds))
    }

    /// The total of a route, if it is a way.
    fn play(&self, route: &[i64]) -> Option<i64> {
        let (square, total) = route.iter().try_fold((0, START), |(square, total), &k| {
            let step = self.0.get(usize::try_from(square).ok()?)?.get(k as usize)?;
            Some((step.to, step.total_after(total)))
        })?;
        (DROP + 1..0).contains(&square).then_some(total)
    }
}

fn integers(datum: &Option<Datum>) -> Vec<i64> {
    match datum {
        Some(Datum::Integer(n)) => vec![i64::try_from(n).unwrap()],
        Some(Datum::Sequence(items)) => items.iter().flat_map(|item| integers(&Some(item.clone()))).collect(),
        other => panic!("{other:?} holds no integers"),
    }
}

#[test]
fn odds_and_means_match_a_dense_solver() {
    let (mut conditioned, mut tallied) = (0, 0);
    for (seed, game) in (0..GAMES).map(|seed| (seed, Game::new(seed))) {
        let (exits, sum) = game.odds();
        let survival = exits.values().fold(Rational::ZERO, |all, odds| all + odds);
        let (mut script, call) = game.by_chance("square");
        let tally = script.tally(&call).unwrap().answer.into_iter();
        let tally: BTreeMap<_, _> =
            tally.map(|(exit, odds)| (integers(&exit.datum)[0], odds * &survival)).collect();
        assert_eq!(tally, exits, "seed {seed}");

        let (mut script, call) = game.by_chance("total");
        let mean = script.mean(&call).unwrap();
        assert_eq!(mean.answer, (!survival.is_zero()).then(|| &sum / &survival), "seed {seed}");
        assert_eq!(mean.survival.unwrap_or_default(), survival, "seed {seed}");
        conditioned += usize::from(!survival.is_zero() && survival < Rational::ONE);

        let results = game.results(30);
        let Ok(tally) = script.tally(&call) else {
            assert_ne!(results, game.results(60), "seed {seed}");
            continue;
        };
        let rows = || tally.answer.iter().map(|(total, odds)| (integers(&total.datum)[0], odds));
        assert_eq!(rows().map(|(total, _)| total).collect::<BTreeSet<_>>(), results, "seed {seed}");
        let weighted = rows().fold(Rational::ZERO, |all, (total, odds)| all + Rational::from(total) * odds);
        assert_eq!(weighted * survival, sum, "seed {seed}");
        tallied += usize::from(results.len() > 1);
    }
    assert!(conditioned > 20 && tallied > 10, "{conditioned} conditioned, {tallied} tallied");
}

#[test]
fn extremes_and_results_match_plain_relaxation() {
    let (mut unbounded, mut endless) = (0, 0);
    for (seed, game) in (0..GAMES).map(|seed| (seed, Game::new(seed))) {
        let (some, more) = (game.results(40), game.results(80));
        let ((mut script, call), (mut witnessed, by)) =
            (game.by_choice("total"), game.by_choice("total, route"));
        for (which, best, later, without_bound) in [
            (Extreme::Least, some.first(), more.first(), "-infinite"),
            (Extreme::Greatest, some.last(), more.last(), "infinite"),
        ] {
            let expected = best
                .map(|best| if Some(best) == later { best.to_string() } else { without_bound.to_owned() });
            let found = script.extreme(&call, which, None).unwrap().map(|shown| shown.text);
            assert_eq!(found, expected, "seed {seed}");
            let found = witnessed.extreme(&by, which, Some(0)).unwrap().map(|shown| {
                if shown.text == without_bound {
                    return shown.text;
                }
                let numbers = integers(&shown.datum);
                assert_eq!(game.play(&numbers[1..]), Some(numbers[0]), "seed {seed}");
                numbers[0].to_string()
            });
            assert_eq!(found, expected, "seed {seed}");
            unbounded += usize::from(best != later);
        }
        let different = if some == more { Count::Finite(some.len().into()) } else { Count::Infinite };
        assert_eq!(script.count_different(&call).unwrap(), different, "seed {seed}");
        let few = script.solve(&call, Some(3)).unwrap();
        assert_eq!((few.results.len(), few.has_more), (more.len().min(3), more.len() > 3), "seed {seed}");
        assert!(few.results.iter().all(|total| more.contains(&integers(&total.datum)[0])), "seed {seed}");
        endless += usize::from(script.count(&call).unwrap() == Count::Infinite);
    }
    assert!(unbounded > 20 && endless > 50, "{unbounded} unbounded, {endless} endless");
}

#[test]
fn a_list_gives_each_way_once_and_never_stalls() {
    const ENOUGH: usize = 60;
    for (seed, game) in (0..GAMES).map(|seed| (seed, Game::new(seed))) {
        let ((mut script, call), mut routes) = (game.by_choice("route"), Vec::new());
        let listed = script.list(&call, &mut |way| {
            routes.extend(way.map(|route| integers(&route.datum)));
            if routes.len() == ENOUGH { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        listed.unwrap();
        assert!(routes.iter().all(|route| game.play(route).is_some()), "seed {seed}");
        let expected = match script.count(&call).unwrap() {
            Count::Finite(ways) => ENOUGH.min(usize::try_from(ways).unwrap()),
            Count::Infinite => ENOUGH,
        };
        assert_eq!((routes.len(), BTreeSet::from_iter(&routes).len()), (expected, expected), "seed {seed}");
    }
}

#[test]
fn samples_follow_the_odds() {
    const DRAWS: usize = 400;
    for (seed, game) in (0..GAMES / 3).map(|seed| (seed, Game::new(seed))) {
        let ((mut script, call), (exits, _)) = (game.by_chance("square"), game.odds());
        let draws = script.sample(&call, DRAWS, seed).unwrap();
        assert_eq!(draws.len(), if exits.is_empty() { 0 } else { DRAWS }, "seed {seed}");
        let survival = exits.values().fold(Rational::ZERO, |all, odds| all + odds);
        for (exit, odds) in exits {
            let (share, times) = (
                (odds / &survival).to_f64().value(),
                draws.iter().filter(|draw| draw.text == exit.to_string()).count(),
            );
            let deviation = (DRAWS as f64 * share * (1.0 - share)).sqrt();
            assert!((times as f64 - DRAWS as f64 * share).abs() <= 4.5 * deviation, "seed {seed}");
        }
    }
}

#[test]
fn the_least_rows_of_a_tally_match_those_of_the_first_moves() {
    const ROWS: usize = 4;
    let mut endless = 0;
    for (seed, game) in (0..GAMES).map(|seed| (seed, Game::new(seed))) {
        let ((mut script, call), some, more) = (game.by_chance("total"), game.results(40), game.results(80));
        let Ok(head) = script.tally_least(&call, ROWS) else {
            assert_ne!(some.first(), more.first(), "seed {seed}");
            continue;
        };
        let totals: Vec<i64> = head.answer.rows.iter().map(|(total, _)| integers(&total.datum)[0]).collect();
        assert_eq!(totals, Vec::from_iter(more.iter().copied().take(ROWS)), "seed {seed}");
        let (ended, unfinished) = game.first_moves(24);
        let survival = head.survival.unwrap_or_default();
        assert_eq!(
            survival,
            game.odds().0.values().fold(Rational::ZERO, |all, odds| all + odds),
            "seed {seed}"
        );
        for (total, (_, odds)) in totals.iter().zip(&head.answer.rows) {
            let later = odds * &survival - ended.get(total).cloned().unwrap_or_default();
            assert!(Rational::ZERO <= later && later <= unfinished, "seed {seed}");
        }
        endless += usize::from(some != more);
    }
    assert!(endless > 10, "{endless} endless");
}

/// The only puzzle of a file.
fn load(source: &str) -> (Script, Call) {
    let settings = Settings { wants_data: true, memory: 200 << 20, ..Settings::default() };
    let script = Script::load(SourceFile::new("game.py", source), &|_| Ok(None), false, settings).unwrap();
    let call = Call::new(script.puzzle(None).unwrap());
    (script, call)
}
