//! Sets in the value of `up_to`: one flag for each member that a set may have, which is 0 if it has it.
//!
//! A rising tuple of unknown length is as good as a set, and a dict is the set of its pairs. Of two sets of one size, the
//! lesser is the one with the least member that the other lacks. So for one set whose members the moves only exchange, the
//! flags compare as the values do. Otherwise they serve only to count.

use std::collections::BTreeMap;

use ways_math::trial;
use ways_network::{Id, Move, Node};
use ways_runtime::{Kind, Value, ops};

use super::{Structure, name_of};
use crate::opaque::cone;
use crate::ragged::Entry;
use crate::terms::Term;
use crate::{Traced, Tracer};

const MOST_DEPTH: usize = 8;
const MOST_FLAGS_OF_A_PICK: usize = 32;
const MOST_STEPS_TO_A_PICK: usize = 64;

#[derive(PartialEq)]
enum Part {
    Atom,
    Sequence { items: usize },
    Flagged { is_set: bool, members: usize },
}

/// A value as its flags, and all that does not depend on them.
#[derive(Default)]
struct Flags {
    /// Its parts, as they open.
    frame: Vec<Part>,
    members: Vec<Value>,
    absences: Vec<Id>,
}

impl Tracer<'_, '_, '_> {
    /// The frozen value that `up_to` was given, if unknowns decide the members of something in it.
    pub(super) fn with_ragged_parts(&mut self, value: Value) -> Option<Value> {
        let deferred = self.deferred(value)?;
        let (native, &[given], []) = deferred.operation.native_call(&deferred.operands)? else { return None };
        (native.name == "_frozen").then(|| self.thawed(given, 0))?
    }

    /// What `_frozen` makes of a snapshot, in a form that a move can be traced on.
    fn thawed(&mut self, value: Value, depth: usize) -> Option<Value> {
        let (kind, entries) = match self.term(value) {
            Some(Term::Snapshot(ragged, original)) => (original.kind(), ragged.entries.clone()),
            None if value.is(Kind::Set) => (Kind::Set, self.stored_entries(value)),
            None if value.is(Kind::Dict) => return self.set_of_pairs(value),
            None if matches!(value.kind(), Kind::List | Kind::Tuple) && depth < MOST_DEPTH => {
                let items = self.machine.heap.items(value).to_vec();
                let items = items.into_iter().map(|item| self.thawed(item, depth + 1));
                return items.collect::<Option<Vec<_>>>().map(|items| self.machine.heap.tuple(&items));
            }
            _ => return (self.is_known(value) && !self.holds_unhashable(value)).then_some(value),
        };
        match kind {
            Kind::List | Kind::Tuple => self.with_known_members(Kind::Tuple, entries),
            Kind::Set | Kind::FrozenSet => self.with_known_members(Kind::FrozenSet, entries),
            _ => None,
        }
    }

    fn set_of_pairs(&mut self, dict: Value) -> Option<Value> {
        let mut entries = self.members_of(dict).ok()??;
        for entry in &mut entries {
            let value = self.look_up(dict, entry.item).ok()?.1?;
            entry.item = self.machine.heap.tuple(&[entry.item, value]);
        }
        self.with_known_members(Kind::FrozenSet, entries)
    }

    fn with_known_members(&mut self, kind: Kind, entries: Vec<Entry>) -> Option<Value> {
        let members = self.known_entries(&entries).ok()??;
        (!members.iter().any(|member| self.holds_unhashable(member.item))).then_some(())?;
        self.container(kind, members).ok()
    }

    pub(super) fn structure_of_sets(&mut self, value: Value, moves: &[Value]) -> Option<Structure> {
        let own = self.flags(value)?;
        let mut images = Vec::new();
        for &function in moves {
            (!["ways.relabel", "ways.reorder"].contains(&name_of(function))).then_some(())?;
            let image = self.moved(function, value).and_then(|image| self.flags(image))?;
            let is_same = |(&a, &b)| ops::identical(&self.machine.heap, a, b).unwrap_or(false);
            (image.frame == own.frame && own.members.iter().zip(&image.members).all(is_same)).then_some(())?;
            images.push(image.absences);
        }
        let groups = self.by_pick(&own.absences);
        let is_ordered = own.frame.len() == 1
            && groups.len() == own.absences.len()
            && images.iter().all(|image| sorted(image) == sorted(&own.absences));
        let mut entries = |flags: &[Id]| -> Option<Vec<Id>> {
            let entry = |group: &Vec<usize>| match group[..] {
                [only] => Some(flags[only]),
                _ => self.number_of_flags(group.iter().map(|&place| flags[place])).ok(),
            };
            groups.iter().map(entry).collect()
        };
        let moves = images.iter().map(|image| entries(image).map(Move::Image)).collect::<Option<_>>()?;
        trial::reach(if is_ordered { "a set under moves" } else { "sets that only count" });
        Some(Structure { entries: entries(&own.absences)?, moves, is_ordered })
    }

    /// The places of the flags, with those together that follow from the same pick, as the pairs of one key do.
    fn by_pick(&self, flags: &[Id]) -> Vec<Vec<usize>> {
        let (mut groups, mut of_pick) = (Vec::<Vec<usize>>::new(), BTreeMap::new());
        for (place, &flag) in flags.iter().enumerate() {
            let group = match cone(&self.network, &[flag], MOST_STEPS_TO_A_PICK) {
                Some((picks, _)) if picks.len() == 1 && self.network.bounds(picks[0]).size() > 2 => {
                    *of_pick.entry(picks[0]).or_insert(groups.len())
                }
                _ => groups.len(),
            };
            match groups.get_mut(group).filter(|group| group.len() < MOST_FLAGS_OF_A_PICK) {
                Some(group) => group.push(place),
                None => groups.push(vec![place]),
            }
        }
        groups
    }

    fn number_of_flags(&mut self, flags: impl Iterator<Item = Id>) -> Traced<Id> {
        Ok(self.network.add(Node::Linear(flags.enumerate().map(|(bit, id)| (1 << bit, id)).collect(), 0))?)
    }

    fn flags(&mut self, value: Value) -> Option<Flags> {
        let (mut flags, mut waiting) = (Flags::default(), vec![(value, 0)]);
        while let Some((part, depth)) = waiting.pop() {
            let part = if part.is(Kind::Dict) { self.set_of_pairs(part)? } else { part };
            let is_set = matches!(part.kind(), Kind::Set | Kind::FrozenSet);
            if !is_set && !matches!(part.kind(), Kind::List | Kind::Tuple) {
                flags.frame.push(Part::Atom);
                flags.members.push(Some(part).filter(|&part| self.is_known(part))?);
            } else if !is_set && !self.is_ragged(part) {
                let items = Some(self.machine.heap.items(part)).filter(|_| depth < MOST_DEPTH)?;
                flags.frame.push(Part::Sequence { items: items.len() });
                waiting.extend(items.iter().map(|&item| (item, depth + 1)));
            } else {
                let is_plain = |it: &Entry| self.is_known(it.item) && !self.holds_unhashable(it.item);
                self.stored_entries(part).iter().all(is_plain).then_some(())?;
                let entries = self.items_of(part).ok()??;
                let rises = |a: &Entry, b: &Entry| ops::rank(&self.machine.heap, a.item, b.item).is_lt();
                entries.is_sorted_by(rises).then_some(())?;
                flags.frame.push(Part::Flagged { is_set, members: entries.len() });
                for entry in entries {
                    flags.members.push(entry.item);
                    flags.absences.push(self.node_of_truth(!entry.present).ok()?);
                }
            }
        }
        Some(flags)
    }
}

fn sorted(ids: &[Id]) -> Vec<Id> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    ids
}
