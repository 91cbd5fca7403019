//! Every propagator, method and question against brute force.
//!
//! Turns are tiny in tests, so that small networks are paused, split among lanes, tabulated and raced too.
//! `WAYS_SOLVER_SEEDS=100000` tries more networks.

mod generate;
mod graphs;
mod hall;
mod known;
mod shapes;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use ways_math::seeded::Seeded;
use ways_math::{Integer, Natural, Rational};
use ways_network::{Problem, Solution, Unfinished};
use ways_solver::Solver;
use ways_solver::for_tests::{
    Best, Count, Different, Interrupt, Learning, Method, Order, Question, Sample, Start, State, Tabulation,
    Tally, Turn, is_contradictory, lower,
};

use self::generate::{Case, Scrambler, case, options, scrambled};
use self::graphs::graph_case;
use self::shapes::shaped_case;

/// The shown values of each solution.
type Truth = BTreeMap<Solution, Vec<i64>>;

fn brute_force(Case { network, clues, shown }: &Case) -> Truth {
    let picks: Vec<Vec<i64>> = network.ids().filter_map(|id| options(network, id)).collect();
    let mut truth = Truth::new();
    for mut way in 0..picks.iter().map(Vec::len).product() {
        let mut values = Vec::new();
        for options in &picks {
            values.push(options[way % options.len()]);
            way /= options.len();
        }
        for id in network.ids().skip(picks.len()) {
            values.push(network.evaluate(network.node(id), |id| values[id.0 as usize], scrambled));
        }
        if clues.iter().all(|id| values[id.0 as usize] == 1) {
            truth.insert(
                values[..picks.len()].to_vec(),
                shown.iter().map(|id| values[id.0 as usize]).collect(),
            );
        }
    }
    truth
}

fn for_each_case(usual: u64, check: impl Fn(&Case, &Truth, u64)) {
    ways_math::trial::shrink_thresholds();
    let seeds = std::env::var("WAYS_SOLVER_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap());
    let first = std::env::var("WAYS_SEED").map_or(0, |first| first.parse().unwrap());
    for seed in first..first + seeds {
        let case = match (seed % 5, seed % 11) {
            (4, _) => shaped_case(seed),
            (_, 3) => graph_case(seed),
            _ => case(seed),
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            check(&case, &brute_force(&case), seed)
        }));
        if outcome.is_err() {
            let network = &case.network;
            network.ids().for_each(|id| {
                eprintln!("{id:?} {:?} {:.200}", network.bounds(id), format!("{:?}", network.node(id)))
            });
            panic!("seed {seed}: clues {:?}, shown {:?}", case.clues, case.shown);
        }
    }
}

fn problem(case: &Case) -> Problem<'_> {
    Problem { network: &case.network, clues: case.clues.clone(), shown: case.shown.clone(), memory: 1 << 26 }
}

fn solver(case: &Case) -> Solver<'_> {
    ways_math::trial::shrink_thresholds();
    Solver::new(problem(case), Box::new(Scrambler))
}

fn in_turns<T>(mut ask: impl FnMut(u64) -> Result<T, Unfinished>) -> T {
    (0..10_000)
        .map(|turn| ask(1 + turn))
        .find(|outcome| !matches!(outcome, Err(Unfinished::OutOfWork)))
        .unwrap()
        .unwrap()
}

fn tally_of(truth: &Truth) -> Vec<(&Vec<i64>, Natural)> {
    let mut tally = BTreeMap::<_, Natural>::new();
    truth.values().for_each(|shown| *tally.entry(shown).or_default() += 1_u8);
    tally.into_iter().collect()
}

fn check_tally(truth: &Truth, rows: impl IntoIterator<Item = (Solution, Natural)>) {
    let rows: Vec<_> = rows.into_iter().map(|(solution, count)| (&truth[&solution], count)).collect();
    assert_eq!(rows, tally_of(truth));
}

fn check_best(truth: &Truth, greatest: bool, found: Option<Solution>) {
    let expected = if greatest { truth.values().max() } else { truth.values().min() };
    assert_eq!(found.map(|solution| &truth[&solution]), expected);
}

fn check_different(truth: &Truth, found: &[Solution]) {
    let mut found: Vec<_> = found.iter().map(|solution| &truth[solution]).collect();
    found.sort();
    assert_eq!(found, tally_of(truth).into_iter().map(|row| row.0).collect::<Vec<_>>());
}

/// Of the shown values times 2, 3, 4 and so on.
fn mean_of(truth: &Truth) -> Rational {
    let terms = truth.values().flat_map(|shown| (2..).map(Integer::from).zip(shown));
    Rational::from_parts(terms.map(|(factor, &value)| factor * value).sum(), truth.len().into())
}

fn check_ranks(truth: &Truth, mut sample: Sample) {
    assert_eq!(sample.total, truth.len().into());
    let mut turn = Turn { ticks: u64::MAX, spent: 0, threads: 1, oracle: &mut Scrambler };
    let mut seen = std::collections::BTreeSet::new();
    for rank in (0..truth.len()).step_by(1 + truth.len() / 40) {
        let solution = sample.solution(&rank.into(), &mut turn).unwrap();
        assert!(truth.contains_key(&solution) && seen.insert(solution));
    }
}

#[test]
fn every_question_agrees_with_brute_force() {
    for_each_case(600, |case, truth, seed| {
        assert_eq!(
            in_turns({
                let mut solver = solver(case);
                move |work| solver.count(work, 1)
            }),
            truth.len().into()
        );
        let (mut asked, greatest) = (solver(case), seed % 2 == 0);
        check_tally(truth, in_turns(|work| asked.tally(work, 1)));
        check_best(truth, greatest, in_turns(|work| asked.best(greatest, work, 1)));

        let mut found = Vec::new();
        let mut keep = |solution: &[i64]| {
            found.push(solution.to_vec());
            ControlFlow::Continue(())
        };
        in_turns(|work| asked.each_different(work, &mut keep));
        check_different(truth, &found);

        // Even draws are even if each rank gives another solution.
        let (mut rank, wanted) = (0_usize, truth.len().min(300));
        let mut below = |total: &Natural| {
            assert_eq!(*total, truth.len().into());
            rank += 1;
            Natural::from((rank - 1) * truth.len() / wanted)
        };
        let mut drawn = in_turns(|work| asked.sample(wanted.max(1), work, &mut below));
        drawn.sort();
        drawn.dedup();
        assert!(drawn.len() == wanted && drawn.iter().all(|solution| truth.contains_key(solution)));
    });
}

#[test]
fn threads_change_nothing() {
    for_each_case(100, |case, _, _| {
        let answers = |threads| {
            let mut asked = [(); 3].map(|()| solver(case));
            (
                asked[0].tally(u64::MAX, threads),
                asked[1].best(true, u64::MAX, threads),
                asked[2].count(u64::MAX, threads),
            )
        };
        assert_eq!(answers(1), answers(3));
    });
}

fn settled(mut state: State) -> Option<State> {
    state.propagate(u64::MAX, &mut Scrambler).ok()?;
    Some(state.rebuilt(Vec::new()))
}

/// The start as it is lowered, and with all its tables.
fn starts(case: &Case, reads_shown: bool, truth: &Truth) -> Vec<State> {
    let root =
        lower(&case.network, &case.clues, if reads_shown { &case.shown } else { &[] }).ok().and_then(settled);
    let mut starts = vec![root.clone()];
    if let Some(mut tabulation) = root.as_ref().and_then(Tabulation::new) {
        while !tabulation.is_done() && starts.iter().all(Option::is_some) {
            let mut turn = Turn { ticks: 1 << 40, spent: 0, threads: 1, oracle: &mut Scrambler };
            starts.extend(tabulation.advance(&mut turn).map_or(Some(None), |stronger| stronger.map(settled)));
        }
    }
    assert!(
        truth.is_empty()
            || starts.iter().all(|start| start.as_ref().is_some_and(|start| !is_contradictory(start)))
    );
    starts.into_iter().flatten().collect()
}

/// Has each method answer alone. `hear` is called after each turn.
fn each_method<Q: Question, T: Default>(
    (case, truth, seed): (&Case, &Truth, u64),
    new: impl Fn() -> Q,
    hear: impl Fn(&mut Q, &mut T),
    check: impl Fn(Q, T),
) where
    Learning: Method<Q>,
{
    let (mut dice, problem) = (Seeded(seed), problem(case));
    // It lists the solutions, which is slow if they are many.
    let learning = Learning::new(&problem, 1 << 24, false).filter(|_| truth.len() < 60);
    let mut methods = Vec::from_iter(learning.map(|it| Box::new(it) as Box<dyn Method<Q>>));
    for state in starts(case, Q::READS_SHOWN, truth) {
        // With little memory, the cache must forget.
        let start =
            Start { problem: &problem, state: &state, memory: if seed % 3 == 0 { 2000 } else { 1 << 20 } };
        methods.extend(new().rivals(&start, Arc::new(Order::new(&state))));
        methods.push(new().search(&start));
    }
    for mut method in methods {
        let (mut question, mut heard) = (new(), T::default());
        let mut turns = 0..1_000_000;
        let outcome = loop {
            turns.next().expect("the method has stalled");
            let mut turn = Turn { ticks: 1 + dice.below(2000), spent: 0, threads: 1, oracle: &mut Scrambler };
            let outcome = method.advance(&mut question, &mut turn);
            hear(&mut question, &mut heard);
            if outcome != Err(Interrupt::OutOfWork) {
                break outcome;
            }
        };
        match outcome {
            Ok(()) => check(question, heard),
            Err(halt) => assert_eq!(halt, Interrupt::OutOfMemory),
        }
    }
}

#[test]
fn every_method_agrees_with_brute_force() {
    for_each_case(800, |case, truth, seed| {
        let (subject, greatest) = ((case, truth, seed), seed % 2 == 0);
        each_method(subject, Count::default, |_, ()| {}, |count, ()| assert_eq!(count.0, truth.len().into()));
        each_method(
            subject,
            Tally::default,
            |_, ()| {},
            |tally, ()| check_tally(truth, tally.rows.into_values()),
        );
        let check = |best: Best, ()| check_best(truth, greatest, best.found.map(|found| found.0));
        each_method(subject, || Best::new(greatest), |_, ()| {}, check);
        let hear =
            |different: &mut Different, found: &mut Vec<Solution>| found.extend(different.found.take());
        each_method(subject, Different::default, hear, |_, found| check_different(truth, &found));

        let terms: Vec<_> = (2..).map(Integer::from).zip(case.shown.iter().copied()).collect();
        let check = |tally: Tally, ()| match tally.mean {
            Some(found) => assert_eq!(found, (mean_of(truth), truth.len().into())),
            None => check_tally(truth, tally.rows.into_values()),
        };
        each_method(subject, || Tally::for_mean_of(&terms), |_, ()| {}, check);
        each_method(subject, Sample::default, |_, ()| {}, |sample, ()| check_ranks(truth, sample));
    });
}
