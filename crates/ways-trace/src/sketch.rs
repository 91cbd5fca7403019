//! A result that can be made from the values of its nodes, without a run.
//!
//! That takes one which is only numbers, letters and known values, in lists and tuples. Any other may raise an exception
//! as it is built, which only its run would show.

use ways_machine::general::Values;
use ways_network::Id;

use ways_runtime::{Heap, Kind, Value};

use super::Tracer;
use super::integers::Form;
use super::logic::Truth;
use super::terms::Term;

const MOST_PARTS: usize = 1 << 12;
const MOST_DEPTH: usize = 8;

pub(super) enum Sketch {
    /// It is no object, so it means the same in every heap.
    Known(Value),
    Words(String),
    Node(Id),
    Sum(Form),
    Bool(Truth),
    /// One for each value of the node, from this least one.
    Cases(Id, i64, Vec<Sketch>),
    Letters(Vec<Sketch>),
    List(Vec<Sketch>),
    Tuple(Vec<Sketch>),
}

impl Tracer<'_, '_, '_> {
    pub(super) fn sketch(&mut self, result: Value) -> Option<Sketch> {
        self.sketch_within(result, MOST_DEPTH, &mut { MOST_PARTS })
    }

    fn sketch_within(&mut self, value: Value, depth: usize, parts: &mut usize) -> Option<Sketch> {
        *parts = parts.checked_sub(1)?;
        let mut each = |tracer: &mut Self, values: &[Value]| -> Option<Vec<Sketch>> {
            values.iter().map(|&value| tracer.sketch_within(value, depth.checked_sub(1)?, parts)).collect()
        };
        Some(match (self.term(value).cloned(), value.kind()) {
            (Some(Term::Node(id)), _) => Sketch::Node(id),
            (Some(Term::Bool(truth)), _) => Sketch::Bool(truth),
            (Some(Term::Sum(_)), _) => Sketch::Sum(self.form(value).ok()?),
            (Some(Term::Among(among)), _) if among.is_plain => {
                Sketch::Cases(among.index, among.least, each(self, &among.values)?)
            }
            (Some(_), _) if self.is_spelled(value) => {
                Sketch::Letters(each(self, &self.spellings[&value].clone())?)
            }
            (None, Kind::Int | Kind::Bool | Kind::None | Kind::Str) if !value.is_object() => {
                Sketch::Known(value)
            }
            (None, Kind::Str) => Sketch::Words(self.machine.heap.text(&value).to_owned()),
            (None, kind @ (Kind::List | Kind::Tuple)) if !self.is_ragged(value) => {
                let items = Vec::from_iter(self.machine.heap.items(value).iter().take(MOST_PARTS).copied());
                let items = each(self, &items)?;
                if kind == Kind::List { Sketch::List(items) } else { Sketch::Tuple(items) }
            }
            _ => return None,
        })
    }
}

impl Sketch {
    pub fn add_nodes(&self, nodes: &mut Vec<Id>) {
        match self {
            Sketch::Known(_) | Sketch::Words(_) => {}
            Sketch::Node(id) | Sketch::Bool(Truth { id, .. }) | Sketch::Cases(id, ..) => nodes.push(*id),
            Sketch::Sum(form) => nodes.extend(form.terms.iter().map(|term| term.1)),
            Sketch::Letters(parts) | Sketch::List(parts) | Sketch::Tuple(parts) => {
                parts.iter().for_each(|part| part.add_nodes(nodes))
            }
        }
    }

    /// `values` has those of all nodes.
    pub fn fill_in(&self, values: &[i64], heap: &mut Heap) -> Value {
        let value = |id: &Id| values[id.0 as usize];
        let mut each =
            |parts: &[Sketch]| -> Values { parts.iter().map(|part| part.fill_in(values, heap)).collect() };
        match self {
            Sketch::Known(value) => *value,
            Sketch::Words(text) => heap.str(text),
            Sketch::Node(id) => Value::small(value(id)),
            Sketch::Sum(form) => heap.integer(&form.value(values)),
            Sketch::Bool(truth) => Value::bool((value(&truth.id) == 1) != truth.is_opposite),
            Sketch::Cases(id, least, cases) => cases[(value(id) - least) as usize].fill_in(values, heap),
            Sketch::Letters(letters) => {
                let letters = each(letters);
                let text = String::from_iter(letters.iter().map(|letter| heap.text(letter)));
                heap.str(&text)
            }
            Sketch::List(items) => {
                let items = each(items);
                heap.list(&items)
            }
            Sketch::Tuple(items) => {
                let items = each(items);
                heap.tuple(&items)
            }
        }
    }
}
