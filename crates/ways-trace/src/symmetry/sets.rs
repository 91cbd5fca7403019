//! A set as the value of `up_to`: one entry for each member that it may have, which is 0 if it has it.
//!
//! Of two sets of one size, the lesser is the one with the least member that the other lacks. So the entries
//! compare as the sets do, as long as the moves only exchange members.

use ways_network::{Id, Move};
use ways_runtime::{Kind, Value, ops};

use super::{Structure, name_of};
use crate::Tracer;
use crate::terms::Term;

impl Tracer<'_, '_, '_> {
    /// The frozen set that `up_to` was given, if unknowns decide its members.
    pub(super) fn as_ragged_set(&mut self, value: Value) -> Option<Value> {
        let deferred = self.deferred(value)?;
        let (native, &[given], []) = deferred.operation.native_call(&deferred.operands)? else { return None };
        let Term::Snapshot(ragged, original) = self.term(given)? else { return None };
        (native.name == "_frozen" && is_set(*original)).then_some(())?;
        self.container(Kind::FrozenSet, ragged.entries.clone()).ok()
    }

    pub(super) fn structure_of_set(&mut self, set: Value, moves: &[Value]) -> Option<Structure> {
        let (members, entries) = self.absences(set)?;
        let mut images = Vec::new();
        for &function in moves {
            name_of(function).is_empty().then_some(())?;
            let (moved_members, image) = self.moved(function, set).and_then(|image| self.absences(image))?;
            let is_same = |(&a, &b)| ops::identical(&self.machine.heap, a, b).unwrap_or(false);
            (sorted(&image) == sorted(&entries) && members.iter().zip(&moved_members).all(is_same))
                .then_some(())?;
            images.push(Move::Image(image));
        }
        Some((entries, images))
    }

    /// The members that a set may have, rising, and for each the node that says that it is absent.
    fn absences(&mut self, set: Value) -> Option<(Vec<Value>, Vec<Id>)> {
        (is_set(set) && self.stored_entries(set).iter().all(|entry| self.is_known(entry.item)))
            .then_some(())?;
        let entries = self.items_of(set).ok()??;
        entries.iter().map(|entry| Some((entry.item, self.node_of_truth(!entry.present).ok()?))).collect()
    }
}

fn is_set(value: Value) -> bool {
    matches!(value.kind(), Kind::Set | Kind::FrozenSet)
}

fn sorted(ids: &[Id]) -> Vec<Id> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    ids
}
