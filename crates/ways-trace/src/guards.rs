//! Which runs an arm of the trace speaks for.
//!
//! A branch on an unknown splits a guard in two. Where the halves meet they give the old guard back, and so does
//! one half alone once a clue or a hazard has ruled out the other.

use hashbrown::{HashMap, HashSet};
use ways_network::Id;
use ways_runtime::{Kind, Value};

use super::logic::Truth;
use super::{TraceError, Traced, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Guard(usize);

impl Guard {
    pub const ALL: Guard = Guard(0);
}

const FEW_SPLITS: usize = 12;

#[derive(Clone)]
enum GuardForm {
    All,
    Half {
        whole: Guard,
        test: Truth,
        other: Guard,
    },
    /// Of halves.
    Union(Box<[Guard]>),
}

pub(super) struct Guards {
    shapes: Vec<GuardForm>,
    ruled_out: HashSet<Guard>,
    truths: HashMap<(Guard, Guard), Truth>,
    /// The unions that such a truth has been worked out through.
    passed: HashSet<Guard>,
    /// For a truth of those: the last guard that it was made for.
    origins: HashMap<Truth, Guard>,
    /// The guard under which the objects from each address on were made.
    births: Vec<(usize, Guard)>,
    /// The guard under which each iterator was last advanced. It is right only for those runs.
    /// `None` if that was in one case of an unknown, after which it is of no more use.
    readers: HashMap<Value, Option<Guard>>,
}

impl Guards {
    pub fn new() -> Guards {
        let (ruled_out, truths, passed, origins, readers) = Default::default();
        Guards {
            shapes: vec![GuardForm::All],
            ruled_out,
            truths,
            passed,
            origins,
            births: vec![(0, Guard::ALL)],
            readers,
        }
    }

    /// The runs in which the test holds, and the others.
    pub fn split(&mut self, whole: Guard, test: Truth) -> (Guard, Guard) {
        let (yes, no) = (Guard(self.shapes.len()), Guard(self.shapes.len() + 1));
        self.shapes.extend([
            GuardForm::Half { whole, test, other: no },
            GuardForm::Half { whole, test: !test, other: yes },
        ]);
        (yes, no)
    }

    pub fn rule_out(&mut self, guard: Guard) {
        let mut waiting = vec![guard];
        while let Some(guard) = waiting.pop() {
            self.ruled_out.insert(guard);
            match &self.shapes[guard.0] {
                GuardForm::Half { whole, other, .. } if self.ruled_out.contains(other) => {
                    waiting.push(*whole)
                }
                GuardForm::Union(halves) => waiting.extend(halves),
                _ => {}
            }
        }
    }

    pub fn join(&mut self, guards: &[Guard]) -> Guard {
        let (mut waiting, mut halves) = (guards.to_vec(), HashSet::new());
        let mut last_union = None;
        while let Some(guard) = waiting.pop() {
            match &self.shapes[guard.0] {
                GuardForm::All => return Guard::ALL,
                GuardForm::Union(parts) => {
                    last_union = Some(guard);
                    waiting.extend(parts);
                }
                GuardForm::Half { whole, other, .. }
                    if halves.remove(other) || self.ruled_out.contains(other) =>
                {
                    waiting.push(*whole);
                }
                GuardForm::Half { .. } => drop(halves.insert(guard)),
            }
        }
        let mut halves: Vec<Guard> = halves.into_iter().collect();
        halves.sort_unstable();
        let is_same =
            |union: &Guard| matches!(&self.shapes[union.0], GuardForm::Union(parts) if **parts == *halves);
        if let Some(known) = last_union.filter(is_same).or((halves.len() == 1).then(|| halves[0])) {
            return known;
        }
        self.shapes.push(GuardForm::Union(halves.into()));
        Guard(self.shapes.len() - 1)
    }

    /// The last guard that all the halves were split from, if that is near and within `outer`, and for each the tests from there
    /// that it needs. So the runs that go on after `if a and b: break` are those that came there, and `not a or not b`.
    fn paths_to(&self, halves: &[Guard], outer: Guard) -> Option<(Guard, Vec<Vec<Truth>>)> {
        let (mut ats, mut paths) = (halves.to_vec(), vec![Vec::new(); halves.len()]);
        for _ in (0..FEW_SPLITS).filter(|_| halves.len() <= FEW_SPLITS) {
            let latest = *ats.iter().max()?;
            if ats.iter().all(|&at| at == latest) {
                for place in 0..paths.len() {
                    let lone = paths.iter().filter_map(|path| <[Truth; 1]>::try_from(&path[..]).ok());
                    let covered = Vec::from_iter(lone.map(|[test]| !test));
                    paths[place].retain(|test| !covered.contains(test));
                }
                return Some((latest, paths));
            }
            let GuardForm::Half { whole, test, .. } = self.shapes[latest.0] else { return None };
            (latest != outer).then_some(())?;
            for (at, path) in ats.iter_mut().zip(&mut paths).filter(|(at, _)| **at == latest) {
                *at = whole;
                path.push(test);
            }
        }
        None
    }

    /// Whether every run of `inner` is plainly one of `outer`.
    fn is_within(&mut self, inner: Guard, outer: Guard) -> bool {
        if inner == outer || outer == Guard::ALL {
            return true;
        }
        let outer = self.join(&[outer]);
        let goals = if let GuardForm::Union(halves) = &self.shapes[outer.0] { &halves[..] } else { &[outer] };
        let (mut waiting, mut seen) = (vec![inner], HashSet::new());
        while let Some(guard) = waiting.pop() {
            match &self.shapes[guard.0] {
                _ if guard == outer || goals.binary_search(&guard).is_ok() || !seen.insert(guard) => {}
                _ if guard < goals[0] => return false,
                GuardForm::All => return false,
                GuardForm::Half { whole, .. } => waiting.push(*whole),
                GuardForm::Union(halves) => waiting.extend(halves),
            }
        }
        true
    }

    /// Tells the truths that were made for this guard, or for one that it was split from.
    pub fn implied_by(&self, guard: Guard) -> impl Fn(Truth) -> bool {
        let whole = |guard: &Guard| match self.shapes[guard.0] {
            GuardForm::Half { whole, .. } => Some(whole),
            _ => None,
        };
        let falling: Vec<Guard> = std::iter::successors(Some(guard), whole).collect();
        move |truth| {
            self.origins.get(&truth).is_some_and(|own| falling.binary_search_by(|it| own.cmp(it)).is_ok())
        }
    }

    /// Whether the last few branches have settled the truth.
    pub fn settles(&self, mut guard: Guard, truth: Truth) -> Option<bool> {
        for _ in 0..8 {
            let GuardForm::Half { whole, test, .. } = self.shapes[guard.0] else { break };
            if test.id == truth.id {
                return Some(test == truth);
            }
            guard = whole;
        }
        None
    }
}

impl Tracer<'_, '_, '_> {
    pub(super) fn set_guard(&mut self, guard: Guard) {
        self.guard = guard;
        let top = self.machine.heap.top();
        self.guards.births.pop_if(|(address, _)| *address == top);
        self.guards.births.push((top, guard));
    }

    /// What tells the runs of `guard` from the other runs of `outer`.
    pub(super) fn truth_within(&mut self, guard: Guard, outer: Guard) -> Traced<Truth> {
        let (mut tests, mut at, mut shared) = (Vec::new(), guard, None);
        while at != outer {
            if let Some(&known) = self.guards.truths.get(&(at, outer)) {
                tests.push(known);
                break;
            }
            match self.guards.shapes[at.0].clone() {
                GuardForm::All => break,
                GuardForm::Half { whole, test, .. } => {
                    tests.push(test);
                    at = whole;
                }
                GuardForm::Union(halves)
                    if let Some((fork, paths)) = self.guards.paths_to(&halves, outer) =>
                {
                    // A guard that is asked about again and again is worth a node of its own.
                    if !self.guards.passed.insert(at) {
                        shared.get_or_insert((at, tests.len()));
                    }
                    let each = paths.into_iter().map(|path| self.all(path)).collect::<Traced<Vec<_>>>()?;
                    tests.push(self.any(each)?);
                    at = fork;
                }
                GuardForm::Union(halves) => {
                    let each = halves.iter().map(|&half| self.truth_within(half, outer));
                    let each = each.collect::<Traced<Vec<_>>>()?;
                    let truth = self.any(each)?;
                    self.guards.truths.insert((at, outer), truth);
                }
            }
        }
        self.cost.owe(tests.len());
        if let Some((union, first)) = shared {
            let truth = self.all(tests.split_off(first))?;
            self.guards.truths.insert((union, outer), truth);
            tests.push(truth);
        }
        let truth = self.all(tests)?;
        if guard != outer {
            self.guards.truths.insert((guard, outer), truth);
            self.guards.origins.insert(truth, guard);
        }
        Ok(truth)
    }

    pub(super) fn truth_at(&mut self, guard: Guard, cases: &[(Id, i64)]) -> Traced<Truth> {
        if guard == Guard::ALL && cases.is_empty() {
            return Ok(Truth::ALWAYS);
        }
        let mut tests = vec![self.truth_within(guard, Guard::ALL)?];
        for &(id, value) in cases {
            tests.push(self.node_is(id, value)?);
        }
        self.all(tests)
    }

    /// What tells the current runs from all others.
    pub(super) fn here(&mut self) -> Traced<Truth> {
        self.truth_at(self.guard, &self.cases.clone())
    }

    /// What tells the current runs from the others in which the object exists.
    pub(super) fn here_for(&mut self, object: Value) -> Traced<Truth> {
        if self.guard == Guard::ALL && self.cases.is_empty() {
            return Ok(Truth::ALWAYS);
        }
        let births = &self.guards.births;
        let birth = births[births.partition_point(|&(address, _)| address <= object.address()).max(1) - 1].1;
        let mut tests = Vec::new();
        if !self.guards.is_within(birth, self.guard) {
            let outer = if self.guards.is_within(self.guard, birth) { birth } else { Guard::ALL };
            tests.push(self.truth_within(self.guard, outer)?);
        }
        tests.push(self.truth_at(Guard::ALL, &self.cases.clone())?);
        self.all(tests)
    }

    /// The iterators and generators that move when this value is read.
    pub(super) fn streams_of(&self, value: Value) -> Vec<Value> {
        if !matches!(value.kind(), Kind::Iterator | Kind::Generator) {
            return Vec::new();
        }
        let heap = &self.machine.heap;
        let mut streams = vec![value];
        for &source in heap.children(value).iter().filter(|_| value.is(Kind::Iterator)) {
            let sources =
                if source.is(Kind::Tuple) || source.is(Kind::List) { heap.items(source) } else { &[source] };
            // A long one is data, and no list of sources.
            streams.extend(sources.iter().take(64).flat_map(|&source| self.streams_of(source)));
        }
        streams
    }

    /// Call this before the interpreter may advance an iterator, which it does for all runs at once.
    #[inline]
    pub(super) fn claim(&mut self, value: Value) -> Traced<()> {
        if self.guard == Guard::ALL && self.cases.is_empty() && self.guards.readers.is_empty() {
            return Ok(());
        }
        let reader = self.cases.is_empty().then_some(self.guard);
        for stream in self.streams_of(value) {
            let earlier = self.guards.readers.insert(stream, reader);
            if earlier.is_some_and(|earlier| earlier.is_none_or(|it| !self.guards.is_within(self.guard, it)))
            {
                return Err(TraceError::Stuck("an unknown decides how much of this iterator is used up"));
            }
        }
        Ok(())
    }
}
