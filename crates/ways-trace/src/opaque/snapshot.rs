//! Copies of values as they are now, and the nodes that decide them.

use std::sync::Arc;

use hashbrown::HashMap;
use ways_math::Integer;
use ways_network::Id;
use ways_runtime::{Kind, Lock, Value};

use super::{Hole, MOST_DEPTH};
use crate::rules::MISUSED_STREAM;
use crate::terms::{Among, Term, is_own, is_symbol};
use crate::{TraceError, Traced, Tracer};

pub(crate) struct Snapshot {
    pub values: Vec<Value>,
    /// The nodes that decide the values, rising. `None` if an unread pick has a say.
    pub leaves: Option<Vec<Id>>,
    /// The deferred operations that the values hold.
    pub sources: Vec<Value>,
    /// For those that were met within a case, or an entry that may be absent, what the nodes must be to get there.
    pub(super) unsure_sources: HashMap<Value, Vec<(Id, i64)>>,
    /// The words that hold symbols, other than those within a case or a ragged container.
    pub(super) holes: Vec<Hole>,
    /// How deeply symbols nest, apart from the deferred ones.
    pub(super) depth: usize,
    copies: HashMap<Value, Value>,
}

impl Snapshot {
    fn note(&mut self, ids: &[Id]) {
        self.leaves.iter_mut().for_each(|leaves| leaves.extend(ids));
    }

    fn doubt_sources_from(&mut self, first: usize, case: (Id, i64)) {
        for &source in &self.sources[first..] {
            self.unsure_sources.entry(source).or_default().push(case);
        }
    }
}

impl Tracer<'_, '_, '_> {
    /// Iterators among the values count as used up.
    pub(crate) fn snapshot(&mut self, values: &[Value]) -> Traced<Snapshot> {
        let (sources, unsure_sources, holes, copies) = Default::default();
        let mut snapshot = Snapshot {
            values: Vec::new(),
            leaves: Some(Vec::new()),
            sources,
            unsure_sources,
            holes,
            depth: 0,
            copies,
        };
        for &value in values {
            let copy = self.copy(value, 1, &mut snapshot)?;
            snapshot.values.push(copy);
        }
        if let Some(leaves) = &mut snapshot.leaves {
            leaves.retain(|&id| self.network.fixed(id).is_none());
            leaves.sort_unstable();
            leaves.dedup();
        }
        snapshot.holes = holes_in(&self.machine.heap, &snapshot.values);
        Ok(snapshot)
    }

    fn copy(&mut self, value: Value, depth: usize, snapshot: &mut Snapshot) -> Traced {
        if !is_symbol(value) && !is_own(&self.machine.heap, value) {
            return Ok(value);
        } else if let Some(&copy) = snapshot.copies.get(&value) {
            return Ok(copy);
        } else if depth > MOST_DEPTH {
            return Err(TraceError::Stuck("too many operations on unknowns pile up here"));
        }
        self.pay(1)?;
        let copy = if is_symbol(value) {
            snapshot.depth = snapshot.depth.max(depth);
            self.copy_symbol(value, depth + 1, snapshot)?
        } else if let Some(mut ragged) = self.ragged.get(&value).cloned() {
            for entry in &mut ragged.entries {
                snapshot.note(&[entry.present.id]);
                let first = snapshot.sources.len();
                entry.item = self.copy(entry.item, depth + 1, snapshot)?;
                entry.value = self.copy(entry.value, depth + 1, snapshot)?;
                if !entry.is_certain() {
                    snapshot
                        .doubt_sources_from(first, (entry.present.id, (!entry.present.is_opposite).into()));
                }
            }
            self.symbol(Term::Snapshot(Arc::new(ragged), value))
        } else {
            self.copy_object(value, depth + 1, snapshot)?
        };
        snapshot.copies.insert(value, copy);
        Ok(copy)
    }

    fn copy_object(&mut self, object: Value, depth: usize, snapshot: &mut Snapshot) -> Traced {
        self.pin_inputs_of_cache(object)?;
        if matches!(object.kind(), Kind::Iterator | Kind::Generator) {
            self.claim(object)?;
            self.machine.heap.check_writable(object)?;
            self.machine.heap.lock(object, Lock::Pinned);
        }
        let heap = &mut self.machine.heap;
        let (copy, holder, parts) = if object.is(Kind::List) {
            let items = heap.items(object).to_vec();
            let buffer = heap.make_filled(Kind::Buffer, 0, items.len(), Value::NONE);
            (heap.list_over(buffer, items.len()), buffer, items)
        } else if object.is(Kind::Array) {
            let copy = heap.array_copy(object);
            (copy, copy, Vec::new())
        } else {
            let parts = heap.payload(object).to_vec();
            let copy = heap.make(object.kind(), heap.detail(object), &parts);
            (copy, copy, parts)
        };
        if heap.has_lock(object, Lock::Frozen) {
            heap.lock(copy, Lock::Frozen);
        }
        snapshot.copies.insert(object, copy);
        for (field, part) in parts.into_iter().enumerate() {
            let part = self.copy(part, depth, snapshot)?;
            self.machine.heap.set_field(holder, field, part);
        }
        Ok(copy)
    }

    fn copy_symbol(&mut self, symbol: Value, depth: usize, snapshot: &mut Snapshot) -> Traced {
        let term = self.terms[symbol.payload() as usize].clone();
        let copy = match term {
            Term::Node(id) => {
                snapshot.note(&[id]);
                return Ok(symbol);
            }
            Term::Bool(truth) => {
                snapshot.note(&[truth.id]);
                return Ok(symbol);
            }
            Term::Sum(_) | Term::Product(_) | Term::Ranked(..) => match (self.node(symbol), term) {
                (Ok(id), _) => {
                    snapshot.note(&[id]);
                    return Ok(self.int(id));
                }
                (Err(TraceError::TooLarge), Term::Product(factors)) => {
                    Term::Product(self.copy_all(&factors, depth, snapshot)?)
                }
                (Err(TraceError::TooLarge), Term::Sum(parts)) => {
                    self.copy_large_sum(symbol, &parts, depth, snapshot)?
                }
                (Err(error), _) => return Err(error),
            },
            Term::Among(among) => {
                snapshot.note(&[among.index]);
                if among.is_plain {
                    return Ok(symbol);
                }
                let mut values = Vec::new();
                for (at, &value) in (among.least..).zip(among.values.iter()) {
                    let first = snapshot.sources.len();
                    values.push(self.copy(value, depth, snapshot)?);
                    snapshot.doubt_sources_from(first, (among.index, at));
                }
                Term::Among(Among { values: values.into(), ..among })
            }
            Term::Range(start, stop, step) => {
                Term::Range(self.copy(start, depth, snapshot)?, self.copy(stop, depth, snapshot)?, step)
            }
            Term::Deferred(deferred) => {
                snapshot.sources.push(symbol);
                match &deferred.leaves {
                    Some(leaves) => snapshot.note(leaves),
                    None => snapshot.leaves = None,
                }
                return Ok(symbol);
            }
            Term::Stream => return Err(TraceError::Stuck(MISUSED_STREAM)),
            Term::Snapshot(..) | Term::Unread => {
                snapshot.leaves = None;
                return Ok(symbol);
            }
        };
        Ok(self.symbol(copy))
    }

    fn copy_all(&mut self, values: &[Value], depth: usize, snapshot: &mut Snapshot) -> Traced<Arc<[Value]>> {
        values.iter().map(|&value| self.copy(value, depth, snapshot)).collect()
    }

    fn copy_large_sum(
        &mut self,
        sum: Value,
        parts: &[(Integer, Value)],
        depth: usize,
        snapshot: &mut Snapshot,
    ) -> Traced<Term> {
        let mut parts = parts.to_vec();
        if let Ok(form) = self.form(sum) {
            parts = form.terms.into_iter().map(|(factor, id)| (factor, self.int(id))).collect();
            parts.push((form.constant, Value::ONE));
        }
        for (_, part) in &mut parts {
            *part = self.copy(*part, depth, snapshot)?;
        }
        Ok(Term::Sum(parts.into()))
    }
}

pub(super) fn holes_in(heap: &ways_runtime::Heap, values: &[Value]) -> Vec<Hole> {
    let objects = heap.reachable(values, |object| is_own(heap, object));
    let words = objects.iter().flat_map(|&object| {
        heap.children(object).iter().enumerate().map(move |(field, &word)| (object, field, word))
    });
    words.filter(|&(.., word)| is_symbol(word)).collect()
}
