//! Burnside's lemma: the number of classes is the average number of ways that a motion leaves unchanged.
//!
//! A way is unchanged if each cycle of slots follows from one of them, so each term is a smaller network, which
//! formulas or the search count. Drawing a term by its share of the sum, and then one of its ways, reaches every
//! class equally often (Dixon and Wilf).

use ways_math::exponents::product_of_powers;
use ways_math::groups::{Permutation, centraliser_order, each_partition};
use ways_math::products::{factorial, falling};
use ways_math::trial;
use ways_math::words::several;
use ways_math::{Integer, Natural, counts};
use ways_network::Unfinished;

use super::Base;
use super::cycles::Cycles;
use super::group::Group;
use super::motion::Motion;
use crate::words::{self, Worked, number};
use crate::{Below, Budget, Formulas, Search, weighted_index};

const MOST_TERMS: usize = 1 << 18;
const MOST_LINES: usize = 12;

/// Members of the group that leave equally many ways unchanged.
struct Term {
    class: usize,
    /// Under `relabel`: the lengths of those cycles of labels that an unchanged way can use.
    label_cycles: Option<Vec<usize>>,
    size: Natural,
}

enum Method {
    Average,
    /// Under `reorder`, each class has one member whose slots never fall.
    Sorted(Vec<String>),
    /// A formula for all classes, which cannot draw them.
    Known(Worked),
}

pub struct Census {
    method: Method,
    motions: Vec<Motion>,
    terms: Vec<Term>,
    /// For the terms that have been counted.
    unchanged: Vec<Worked>,
}

impl Census {
    pub fn new(base: &Base, group: &Group) -> Option<Census> {
        let still = (Motion::of(Permutation::identity(group.slots)), Natural::ONE);
        let (method, classes) = match (group.item_width, group.labels) {
            (Some(1), None) => (Method::Sorted(Vec::new()), vec![still]),
            _ if let Some(worked) = known_count(base, group) => (Method::Known(worked), Vec::new()),
            _ => (Method::Average, group.classes()?),
        };
        let mut terms = Vec::new();
        for (class, (motion, size)) in classes.iter().enumerate() {
            let mut add = |label_cycles, share: Natural| {
                terms.push(Term { class, label_cycles, size: size * share });
                terms.len() <= MOST_TERMS
            };
            // More labels than slots give no more classes.
            let has_room = match group.labels.map(|labels| labels.min(group.slots)) {
                Some(labels) => each_renaming(&motion.from, labels, &mut |cycles, share| {
                    add(Some(cycles.to_vec()), share)
                }),
                None => add(None, Natural::ONE),
            };
            has_room.then_some(())?;
        }
        let motions = classes.into_iter().map(|class| class.0).collect();
        Some(Census { method, motions, terms, unchanged: Vec::new() })
    }

    fn motion(&self, term: &Term) -> Motion {
        let mut motion = self.motions[term.class].clone();
        if let Some(cycles) = &term.label_cycles {
            let mut ranks = Vec::new();
            for &length in cycles {
                let start = ranks.len();
                ranks.extend((1..=length).map(|step| (start + step % length) as u32));
            }
            motion.renamings = vec![ranks.into()];
        }
        motion
    }

    fn formulas(&self, base: &Base, cycles: &Cycles) -> Result<Formulas<'static>, Unfinished> {
        cycles.formulas(base, matches!(self.method, Method::Sorted(_))).map_err(|_| Unfinished::GaveUp)
    }

    fn shares(&self) -> Vec<Natural> {
        self.terms.iter().zip(&self.unchanged).map(|(term, unchanged)| &term.size * &unchanged.ways).collect()
    }

    fn order(&self) -> Natural {
        self.terms.iter().map(|term| &term.size).sum()
    }

    pub fn count(
        &mut self,
        base: &Base,
        budget: &mut Budget,
        search: &mut dyn Search,
    ) -> Result<Natural, Unfinished> {
        if let Method::Known(worked) = &self.method {
            trial::reach("classes by a formula");
            return Ok(worked.ways.clone());
        }
        while let Some(term) = self.terms.get(self.unchanged.len()) {
            budget.spend(if self.unchanged.len() < 64 { 0 } else { base.normal.network.ids().len() })?;
            self.unchanged.push(match Cycles::of(base, self.motion(term)) {
                None => Worked::new(Natural::ZERO, "", ""),
                Some(cycles) if base.clues.is_empty() && matches!(self.method, Method::Average) => {
                    let sizes = words::repeats(cycles.all.iter().map(|cycle| cycle.1.size()));
                    Worked::new(product_of_powers(&sizes), "", words::powers(sizes))
                }
                Some(cycles) => {
                    let mut formulas = self.formulas(base, &cycles)?;
                    let ways = formulas.count(budget, search)?;
                    if let Method::Sorted(lines) = &mut self.method {
                        *lines = formulas.explain();
                    }
                    Worked::new(ways, "", formulas.arithmetic())
                }
            });
        }
        trial::reach("Burnside");
        let (sum, order) = (self.shares().iter().sum::<Natural>(), self.order());
        trial::check(|| (&sum % &order).is_zero(), "the clues are not symmetric");
        if (&sum % &order).is_zero() { Ok(sum / order) } else { Err(Unfinished::GaveUp) }
    }

    /// The ranks of the slots in members of evenly drawn classes, which must have been counted.
    pub fn sample(
        &self,
        base: &Base,
        how_many: usize,
        budget: &mut Budget,
        search: &mut dyn Search,
        below: &mut Below<'_>,
    ) -> Result<Vec<Vec<usize>>, Unfinished> {
        let shares = Some(self.shares()).filter(|shares| !shares.is_empty()).ok_or(Unfinished::GaveUp)?;
        let mut draws: Vec<_> = (0..how_many).map(|draw| (weighted_index(&shares, below), draw)).collect();
        draws.sort_unstable();
        let mut members = vec![Vec::new(); how_many];
        for run in draws.chunk_by(|a, b| a.0 == b.0) {
            let cycles = Cycles::of(base, self.motion(&self.terms[run[0].0])).ok_or(Unfinished::GaveUp)?;
            let solutions = self.formulas(base, &cycles)?.sample(run.len(), budget, search, below)?;
            run.iter()
                .zip(solutions)
                .for_each(|(&(_, draw), solution)| members[draw] = cycles.ranks(base, &solution));
        }
        Ok(members)
    }

    pub fn explain(&self) -> Vec<String> {
        match &self.method {
            Method::Known(worked) => return vec!["a formula for the classes.".to_owned(), worked.line()],
            Method::Sorted(lines) => {
                let opening = "sorting. Each class has exactly one member whose entries never fall, so those are counted.";
                return [&[opening.to_owned()], &lines[..]].concat();
            }
            Method::Average => {}
        }
        let order = self.order();
        let mut lines = vec![format!(
            "Burnside's lemma. The moves make a group of {}, and the number of classes is the average number of ways that a member of it leaves unchanged.",
            number(&order)
        )];
        let mut counted: Vec<_> = self.terms.iter().zip(&self.unchanged).collect();
        if counted.len() > MOST_LINES {
            counted.retain(|pair| !pair.1.ways.is_zero());
        }
        counted.sort_by(|a, b| b.1.ways.cmp(&a.1.ways));
        lines.extend(counted.iter().take(MOST_LINES).map(|(term, unchanged)| {
            let (noun, verb) =
                if term.size.is_one() { ("member", "leaves") } else { ("members", "each leave") };
            format!(
                "  {} {noun} ({}) {verb} {}",
                number(&term.size),
                self.description(term),
                unchanged.equation()
            )
        }));
        let summand = |(term, unchanged): &(&Term, &Worked)| match usize::try_from(&term.size) {
            Ok(size) if size == 1 || order <= 6_u8.into() => vec![number(&unchanged.ways); size].join(" + "),
            _ => format!("{} * {}", number(&term.size), number(&unchanged.ways)),
        };
        let classes = self.shares().iter().sum::<Natural>() / &order;
        let sum = if counted.is_empty() {
            "0".to_owned()
        } else {
            words::joined(counted.iter().map(summand), " + ")
        };
        lines.push(format!("  ({sum}) / {} = {}", number(&order), number(&classes)));
        lines
    }

    fn description(&self, term: &Term) -> String {
        let lengths = |lengths: &mut dyn Iterator<Item = usize>, noun: &str| {
            let run = |(length, times): (u64, u64)| match length {
                1 => format!("{} in place", several(times as usize, noun)),
                _ => format!("{} of {length} {noun}s", several(times as usize, "cycle")),
            };
            words::joined(words::repeats(lengths).into_iter().map(run), ", ")
        };
        let motion = &self.motions[term.class];
        let places = lengths(&mut motion.from.cycles().iter().map(Vec::len), "pick");
        match &term.label_cycles {
            Some(cycles) if cycles.is_empty() => format!("{places}; no cycle of labels that fits"),
            Some(cycles) => format!("{places}; {}", lengths(&mut cycles.iter().copied(), "label")),
            None if motion.renamings.iter().any(|ranks| !ranks.is_sorted()) => {
                format!("{places}; new values")
            }
            None => places,
        }
    }
}

/// The count under `reorder` where there are no clues, and the group's many classes need not be gone through.
fn known_count(base: &Base, group: &Group) -> Option<Worked> {
    let (width, n) = (group.item_width.filter(|_| base.clues.is_empty())?, group.slots);
    match group.labels {
        Some(labels) if width == 1 && n > 12 => {
            let reason = format!(
                "Only the sizes of the groups of equal entries matter, so these are the partitions of {n} into at most {labels} parts"
            );
            Some(Worked::new(counts::partitions_into_at_most(n, labels), reason, ""))
        }
        None if n / width > 24 => {
            let kinds: Natural = (0..width).map(|slot| Natural::from(base.domain(slot).size())).product();
            let (items, reason) = (n / width, format!("Multisets of items of {} kinds", number(&kinds)));
            Some(Worked::new(
                counts::multisets(&kinds, items as u64),
                reason,
                format!("C({}, {items})", number(&(&kinds + items - 1_u8))),
            ))
        }
        _ => None,
    }
}

/// Sorts the renamings of so many labels by their cycles whose length divides that of a cycle of slots, since
/// no other label can be in an unchanged way. `each` gets those lengths, and how many renamings have them.
fn each_renaming(from: &Permutation, labels: usize, each: &mut dyn FnMut(&[usize], Natural) -> bool) -> bool {
    let lengths = words::repeats(from.cycles().iter().map(Vec::len));
    let fitting: Vec<_> =
        (1..=labels).filter(|&own| lengths.iter().any(|length| length.0 % own as u64 == 0)).collect();
    // The renamings of `m` labels with no such cycle, by inclusion and exclusion as for derangements.
    let (mut without, mut corrections) = (vec![Integer::ONE], vec![Integer::ONE]);
    for m in 1..=labels {
        let cycles = fitting.iter().take_while(|&&length| length <= m);
        let through_last =
            cycles.map(|&length| &corrections[m - length] * falling(&(m - 1).into(), length as u64 - 1));
        corrections.push(-through_last.sum::<Integer>());
        without.push(&without[m - 1] * m + &corrections[m]);
    }
    let all = factorial(labels as u64);
    each_partition(labels, &fitting, &mut |cycles, left| {
        let (_, others) = without[left].clone().into_parts();
        others.is_zero() || each(cycles, &all / (centraliser_order(cycles) * factorial(left as u64)) * others)
    })
}
