//! What the moves of `up_to` do to the unknowns, found by making each move on them.

use ways_runtime::Value;
use ways_solver::Id;

use super::guards::Guard;
use super::operation::native_of;
use super::threads::Level;
use super::{Snag, Traced, Tracer};

pub struct Symmetry {
    /// The entries of the value, read through its sequences, and the moves. `None` if they cannot be told.
    pub structure: Option<(Vec<Id>, Vec<Move>)>,
}

pub enum Move {
    /// The entries of the value after the move.
    Image(Vec<Id>),
    /// Any order of the value's items, each of which has this many entries.
    Reorder {
        width: usize,
    },
    Relabel,
}

/// A value as its entries, and the lengths of its sequences in the order in which they open.
#[derive(Default)]
struct Flat {
    entries: Vec<Value>,
    shape: Vec<Option<usize>>,
}

impl Tracer<'_, '_, '_> {
    pub(super) fn note_up_to(&mut self, value: Value, moves: Value) -> Traced<()> {
        if !self.may_steer() || self.up_to.is_some() || self.guard != Guard::ALL {
            return Err(Snag::Hopeless("not every run calls `up_to` just once, and in the same place"));
        } else if !self.is_known(moves) {
            return Err(Snag::Hopeless("the moves of `up_to` depend on unknowns"));
        }
        self.up_to = Some((value, moves));
        Ok(())
    }

    pub(super) fn symmetry(&mut self) -> Option<Symmetry> {
        let (value, moves) = self.up_to?;
        let counts = (self.clues.len(), self.hazards.len());
        let structure =
            self.structure(value, moves).ok().flatten().filter(|_| self.hazards.len() == counts.1);
        self.clues.truncate(counts.0);
        self.hazards.truncate(counts.1);
        Some(Symmetry { structure })
    }

    fn structure(&mut self, value: Value, moves: Value) -> Traced<Option<(Vec<Id>, Vec<Move>)>> {
        let flat = self.flat(value);
        let Some(entries) = self.nodes_of_entries(&flat.entries, &[])? else { return Ok(None) };
        let mut found = Vec::new();
        for function in self.machine.heap.items(moves).to_vec() {
            found.push(match native_of(function).map(|native| native.name) {
                Some("ways.relabel") => Move::Relabel,
                Some("ways.reorder") if self.is_sequence(value) => {
                    let items: Vec<_> =
                        self.machine.heap.items(value).iter().map(|&item| self.flat(item)).collect();
                    if items.windows(2).any(|pair| pair[0].shape != pair[1].shape) {
                        return Ok(None);
                    }
                    Move::Reorder { width: items.first().map_or(1, |item| item.entries.len()) }
                }
                _ => {
                    let Some(image) = self.image(function, value)? else { return Ok(None) };
                    let image = self.flat(image);
                    match self.nodes_of_entries(&image.entries, &flat.entries)? {
                        Some(ids) if image.shape == flat.shape => Move::Image(ids),
                        _ => return Ok(None),
                    }
                }
            });
        }
        Ok(Some((entries, found)))
    }

    /// Nodes that are equal just where the entries are, in the coding that the others have too.
    fn nodes_of_entries(&mut self, entries: &[Value], others: &[Value]) -> Traced<Option<Vec<Id>>> {
        let Some(codes) = self.codes(&[entries, others].concat())? else { return Ok(None) };
        Ok(Some(self.nodes(&codes[..entries.len()])?.into()))
    }

    fn flat(&self, value: Value) -> Flat {
        let (mut flat, mut waiting) = (Flat::default(), vec![value]);
        while let Some(value) = waiting.pop() {
            let items = self.is_sequence(value).then(|| self.machine.heap.items(value));
            flat.shape.push(items.map(<[Value]>::len));
            match items {
                Some(items) => waiting.extend(items.iter().rev()),
                None => flat.entries.push(value),
            }
        }
        flat
    }

    fn image(&mut self, function: Value, value: Value) -> Traced<Option<Value>> {
        let (scope, started) = self.machine.enter_move(function, value);
        let levels = std::mem::replace(&mut self.levels, vec![Level::new(Guard::ALL)]);
        self.set_guard(Guard::ALL);
        let image = started.map_err(Snag::of_halt).and_then(|()| self.run());
        self.levels = levels;
        self.machine.leave(scope);
        image
    }
}
