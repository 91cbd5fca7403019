//! What the network can say about a run's result.

use ways_machine::keys::Demand;
use ways_math::Integer;
use ways_network::{Id, Node};
use ways_runtime::{Kind, Value, ops};

use super::logic::Truth;
use super::operation::Operation;
use super::sketch::Sketch;
use super::{Symmetry, TraceError, Traced, Tracer};

/// The nodes behind the result, as far as the question needs it.
#[derive(Default)]
pub struct Reading {
    /// Ways that agree on these have the same result.
    pub shown: Vec<Id>,
    /// Results are in the order of these, compared in turn.
    pub order: Option<Vec<Id>>,
    /// The same for the item that the question compares: rising, and falling.
    pub by_item: Option<[Vec<Id>; 2]>,
    /// If it is an integer: the nodes that it is the sum of, each with its factor.
    pub terms: Option<Vec<(Integer, Id)>>,
    pub(super) sketch: Option<Sketch>,
}

impl Tracer<'_, '_, '_> {
    pub(super) fn conclude(&mut self, result: Option<Value>) -> Traced<(Reading, Option<Symmetry>)> {
        let uses_chance = self.odds.is_some() || self.machine.used_chance();
        if uses_chance && (self.has_chosen || self.up_to.is_some()) {
            return Err(TraceError::Hopeless("it mixes `chance` with `choose` or `up_to`"));
        }
        let mut reading = Reading::default();
        let Some(result) = result else { return self.mind_the_unused().map(|()| (reading, None)) };
        let mut shown = Vec::new();
        if self.request.demand != Demand::Nothing {
            reading.order = self.order_of(result)?;
            match &reading.order {
                Some(order) => {
                    reading.shown.extend(order);
                    reading.terms = self.terms_of(result)?;
                    reading.sketch = self.sketch(result);
                }
                None => shown.push(result),
            }
        }
        if let Demand::Item(index) = self.request.demand
            && self.is_sequence(result)
            && let Ok(item) = Operation::Item.perform(&mut self.machine, &[result, Value::small(index)])
            && let Some(rising) = self.order_of(item)?
        {
            let falling = rising.iter().map(|&id| self.network.add(Node::Linear([(-1, id)].into(), 0)));
            let falling = falling.collect::<Result<_, _>>()?;
            reading.by_item = Some([rising, falling]);
        }
        self.require_ends()?;
        self.count_stops()?;
        // Only now: a table that orders the results stands in for their replay, so it needs its hazards.
        self.excuse(result);
        reading.shown = self.with_leaves(reading.shown, &shown)?;
        let with_value =
            self.up_to.map(|(value, _)| self.with_leaves(reading.shown.clone(), &[value])).transpose()?;
        self.mind_the_unused()?;
        Ok((reading, with_value.and_then(|shown| self.symmetry(shown))))
    }

    fn terms_of(&mut self, result: Value) -> Traced<Option<Vec<(Integer, Id)>>> {
        let result = self.as_integer(result)?;
        let form = self.is_integer(result).then(|| self.form(result)).transpose()?;
        Ok(form.map(|form| form.terms.into_iter().chain([(form.constant, Truth::ALWAYS.id)]).collect()))
    }

    /// The nodes, and those that decide the values.
    fn with_leaves(&mut self, mut nodes: Vec<Id>, values: &[Value]) -> Traced<Vec<Id>> {
        values.iter().for_each(|&value| self.excuse(value));
        match self.snapshot(values).ok().and_then(|snapshot| snapshot.leaves) {
            Some(leaves) => nodes.extend(leaves),
            None if self.factor.is_one() => nodes = super::choices::picks_of(&self.network),
            None => return Err(TraceError::Hopeless("`up_to` reads a pick that has too many options")),
        }
        nodes.retain(|&id| self.network.fixed(id).is_none());
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    /// Leaves the exceptions of what only builds this value to the replay of the ways that are shown.
    fn excuse(&mut self, value: Value) {
        let (mut waiting, mut seen) = (vec![value], hashbrown::HashSet::new());
        while let Some(value) = waiting.pop() {
            let is_own = super::terms::is_own(&self.machine.heap, value);
            if let Some(deferred) = self.deferred(value).filter(|_| seen.insert(value)) {
                deferred.cover();
                waiting.extend(&deferred.sources);
            } else if let Some(among) =
                self.among(value).filter(|among| !among.is_plain && seen.insert(value))
            {
                waiting.extend(among.values.iter());
            } else if is_own && seen.insert(value) {
                waiting.extend(self.machine.heap.children(value));
                waiting.extend(
                    self.ragged
                        .get(&value)
                        .iter()
                        .flat_map(|it| &it.entries)
                        .flat_map(|it| [it.item, it.value]),
                );
            }
        }
    }

    fn order_of(&mut self, value: Value) -> Traced<Option<Vec<Id>>> {
        let (mut order, mut waiting, mut looks) = (Vec::new(), vec![value], 0_usize);
        while let Some(value) = waiting.pop() {
            if self.is_spelled(value) {
                waiting.extend(self.spellings[&value].iter().rev());
                continue;
            }
            let value = self.as_integer(value)?;
            looks += 1;
            if self.is_integer(value) {
                let Ok(places) = self.places_of_number(value) else { return Ok(None) };
                order.extend(places.into_iter().filter(|&id| self.network.fixed(id).is_none()));
            } else if let Some(among) = self.among(value).filter(|among| among.is_plain).cloned() {
                let rank = |a: &Value, b: &Value| ops::rank(&self.machine.heap, *a, *b);
                let mut sorted = among.values.to_vec();
                sorted.sort_by(rank);
                let heap = &self.machine.heap;
                let look_different = |pair: &[Value]| {
                    rank(&pair[0], &pair[1]).is_eq()
                        && !matches!(ops::identical(heap, pair[0], pair[1]), Ok(true))
                };
                // Which of `1` and `True` is shown must not depend on the method, so both have to be found.
                if sorted.windows(2).any(look_different) {
                    return Ok(None);
                }
                sorted.dedup_by(|a, b| rank(a, b).is_eq());
                let ranks = among
                    .values
                    .iter()
                    .map(|case| sorted.partition_point(|it| rank(it, case).is_lt()) as i64);
                waiting.push(self.table(&[among.index], ranks.collect(), false)?);
            // A list that contains itself has no end.
            } else if self.is_sequence(value) && looks < 1 << 24 {
                waiting.extend(self.machine.heap.items(value).iter().rev());
            } else if value.is(Kind::Generator) || !self.is_known(value) {
                return Ok(None);
            }
        }
        Ok(Some(order))
    }
}
