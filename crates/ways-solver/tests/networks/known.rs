//! Problems that are far beyond brute force, and must be answered within a budget of counted work.

use std::ops::ControlFlow;
use std::sync::Arc;

use ways_network::{Id, Node, Problem, Relation, Unfinished};
use ways_solver::Solver;
use ways_solver::for_tests::{CountingLanes, Guide, NoChecks, Order, Turn, lower};

use super::generate::Case;
use super::{settled, solver};

/// About a second.
const WORK: u64 = 20_000_000;

impl Case {
    fn picks(&mut self, count: usize, least: i64, greatest: i64) -> Vec<Id> {
        (0..count).map(|_| self.network.pick(least, greatest).unwrap()).collect()
    }

    fn require(&mut self, node: Node) {
        self.clues.push(self.network.add(node).unwrap());
    }

    fn require_sum(&mut self, ids: &[Id], total: i64) {
        self.require(Node::Compare(ids.iter().map(|&id| (1, id)).collect(), Relation::Equal, total));
    }

    fn require_unequal(&mut self, a: Id, b: Id) {
        let equal = self.network.add(Node::Compare([(1, a), (-1, b)].into(), Relation::Equal, 0)).unwrap();
        self.require(Node::Not(equal));
    }

    fn count(&self) -> String {
        solver(self).count(WORK, 1).unwrap().to_string()
    }
}

/// The rows of a square, and then its columns.
fn lines(cells: &[Id]) -> Vec<Vec<Id>> {
    let side = cells.len().isqrt();
    let columns = (0..side).map(|column| cells[column..].iter().copied().step_by(side).collect());
    cells.chunks(side).map(<[Id]>::to_vec).chain(columns).collect()
}

fn colourings(height: usize, width: usize, colours: i64) -> Case {
    let mut case = Case::default();
    let cells = case.picks(height * width, 0, colours - 1);
    for (index, &cell) in cells.iter().enumerate() {
        let right = Some(index + 1).filter(|next| next % width != 0);
        for &other in right.into_iter().chain([index + width]).filter_map(|other| cells.get(other)) {
            case.require_unequal(cell, other);
        }
    }
    case
}

#[test]
fn a_wide_grid_is_crossed_by_its_columns() {
    let case = colourings(5, 40, 4);
    assert_eq!(
        case.count(),
        "3758101108969486461075286110662158623300946371449633842829406664339110851914908"
    );
}

#[test]
fn values_that_are_alike_are_counted_once() {
    let mut case = Case::default();
    lines(&case.picks(36, 1, 6)).into_iter().for_each(|line| case.require(Node::AllDifferent(line.into())));
    assert_eq!(case.count(), "812851200");
}

#[test]
fn columns_that_are_alike_are_counted_once() {
    let mut case = Case::default();
    lines(&case.picks(100, 0, 1)).iter().for_each(|line| case.require_sum(line, 5));
    assert_eq!(case.count(), "6736218287430460752");
}

#[test]
fn lanes_repeat_little_of_each_others_work() {
    ways_math::trial::shrink_thresholds();
    let case = colourings(7, 7, 3);
    let root = lower(&case.network, &case.clues, &[]).ok().and_then(settled).unwrap();
    let order = Arc::new(Order::new(&root));
    // With the second, the cache has to forget.
    for memory in [1 << 26, 1 << 21] {
        let mut alone = Guide::new(root.clone(), order.clone(), memory);
        let truth = alone.count(u64::MAX, &mut NoChecks).unwrap();
        let [one, three] = [1, 3].map(|threads| {
            let mut lanes = CountingLanes::new(root.clone(), order.clone(), memory);
            let mut turn = Turn { ticks: 4000, spent: 0, threads, oracle: &mut NoChecks };
            let count = std::iter::repeat_with(|| lanes.count(&mut turn)).find_map(Result::ok).unwrap();
            assert_eq!(count, truth);
            assert!(lanes.counters().count() > 1);
            turn.spent
        });
        assert_eq!(one, three);

        assert!(one < 2 * alone.state.store.ticks, "{one} ticks against {}", alone.state.store.ticks);
    }
}

#[test]
fn totals_that_disagree_need_no_search() {
    let mut case = Case::default();
    for (index, line) in lines(&case.picks(900, 0, 9)).iter().enumerate() {
        case.require_sum(line, 100 + i64::from(index == 0));
    }
    assert_eq!(case.count(), "0");
}

#[test]
fn pigeons_are_counted_rather_than_tried() {
    let mut case = Case::default();
    let pigeons = case.picks(30, 1, 29);
    for (index, &pigeon) in pigeons.iter().enumerate() {
        pigeons[index + 1..].iter().for_each(|&other| case.require_unequal(pigeon, other));
    }
    assert_eq!(solver(&case).count(1000, 1), Ok(0_u8.into()));
}

#[test]
fn a_wide_range_is_not_crossed_in_small_steps() {
    let mut case = Case::default();
    let picks = case.picks(2, 0, 1 << 40);
    case.require(Node::Compare([(1_009, picks[0]), (997, picks[1])].into(), Relation::Equal, 1 << 45));
    case.shown = vec![picks[0]];
    let best = solver(&case).best(true, WORK, 1).unwrap().unwrap();
    assert_eq!(1_009 * best[0] + 997 * best[1], 1 << 45);
    assert!(best[1] < 1_009);
}

#[test]
fn one_result_hides_any_number_of_ways() {
    let mut case = Case::default();
    let picks = case.picks(60, 0, 59);
    case.require(Node::AllDifferent(picks.clone().into()));
    case.shown = vec![picks[59]];
    let mut results = 0;
    let outcome = solver(&case).each_different(WORK, &mut |_| {
        results += 1;
        ControlFlow::Continue(())
    });
    assert_eq!((outcome, results), (Ok(()), 60));
}

#[test]
fn a_failed_check_gives_no_answer() {
    let mut case = Case::default();
    let picks = case.picks(2, 0, 5);
    case.require(Node::Check(0, picks.into()));
    let problem = Problem { network: &case.network, clues: case.clues, shown: Vec::new(), memory: 1 << 20 };
    assert_eq!(Solver::new(problem, Box::new(NoChecks)).count(WORK, 1), Err(Unfinished::GaveUp));
}
