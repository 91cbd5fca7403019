//! Turns nodes and links that depend on unknowns into a [`Graph`]. Every value that a node can have becomes a vertex, with the
//! truth that it is there.

use std::collections::BTreeMap;
use std::sync::Arc;

use ways_math::trial;
use ways_network::{Graph, Node};
use ways_runtime::library::cells_around;
use ways_runtime::ops::{self, CompareOp};
use ways_runtime::{Kind, Value};

use super::or_decline;
use crate::logic::Truth;
use crate::ragged::Entry;
use crate::terms::{Term, is_symbol};
use crate::{Traced, Tracer};

/// The most values that one node or link may have.
const MOST_CASES: usize = 1 << 12;

/// Known values in order, each with when it is there and, from a dict, its value.
pub(crate) struct Vertices {
    pub all: Vec<Entry>,
    /// A dict from each to its place.
    pub places: Value,
}

/// When it is a link, and its ends.
type Pair = (Truth, [Value; 2]);

/// By their ends, the lesser first: when each is there.
pub(crate) type Edges = BTreeMap<[u32; 2], Vec<Truth>>;

impl Tracer<'_, '_, '_> {
    /// Each known value that this can be, and when it is.
    pub(crate) fn known_cases(&mut self, value: Value) -> Traced<Option<Vec<(Truth, Value)>>> {
        if let Some(cases) = self.firsts.cases.get(&value) {
            return Ok(Some(cases.clone()));
        }
        let value = self.as_integer(value)?;
        if let Some(among) =
            self.among(value).filter(|among| !among.is_plain && among.weight <= MOST_CASES).cloned()
        {
            let mut cases = Vec::new();
            for (at, &case) in (among.least..).zip(among.values.iter()) {
                let is_this = self.node_is(among.index, at)?;
                for (is_it, case) in or_decline!(self.known_cases(case)?.filter(|_| cases.len() < MOST_CASES))
                {
                    cases.push((self.all([is_this, is_it])?, case));
                }
            }
            return Ok(Some(cases));
        } else if !value.is(Kind::Tuple) || !self.is_sequence(value) || self.is_known(value) {
            return self.values_of(value, MOST_CASES);
        }
        if let Some(cases) = self.cases_by_shared_index(value)? {
            return Ok(Some(cases));
        }
        let mut cases = vec![(Truth::ALWAYS, Vec::new())];
        for item in self.machine.heap.items(value).to_vec() {
            let options =
                or_decline!(self.known_cases(item)?.filter(|it| it.len() * cases.len() <= MOST_CASES));
            self.pay((options.len() * cases.len()) as u64)?;
            let longer = cases.iter().flat_map(|case| options.iter().map(move |option| (case, option)));
            let longer = longer.map(|((so_far, items), &(is_it, item))| {
                Ok((self.all([*so_far, is_it])?, [&items[..], &[item]].concat()))
            });
            cases = longer.collect::<Traced<_>>()?;
            cases.retain(|case| case.0 != Truth::NEVER);
        }
        Ok(Some(cases.into_iter().map(|(is_it, items)| (is_it, self.machine.heap.tuple(&items))).collect()))
    }

    /// For a tuple whose items are all looked up by one node, as when a cell has been unpacked and packed again.
    fn cases_by_shared_index(&mut self, tuple: Value) -> Traced<Option<Vec<(Truth, Value)>>> {
        let column = |&item: &Value| match self.term(item)? {
            &Term::Node(id)
                if let Node::Table(inputs, outputs) = self.network.node(id)
                    && inputs.len() == 1 =>
            {
                Some((inputs[0], outputs.clone()))
            }
            _ => None,
        };
        let columns =
            or_decline!(self.machine.heap.items(tuple).iter().map(column).collect::<Option<Vec<_>>>());
        let index = or_decline!(columns.first().filter(|first| columns.iter().all(|it| it.0 == first.0))).0;
        let (bounds, mut cases) = (self.network.bounds(index), Vec::new());
        self.pay(bounds.size())?;
        for (row, at) in (bounds.least..=bounds.greatest).enumerate() {
            if self.is_possible(index, at) {
                let items = Vec::from_iter(columns.iter().map(|column| Value::small(column.1[row])));
                cases.push((self.node_is(index, at)?, self.machine.heap.tuple(&items)));
            }
        }
        Ok(Some(cases))
    }

    /// One entry for each known value that an entry can be.
    pub(crate) fn known_entries(&mut self, entries: &[Entry]) -> Traced<Option<Vec<Entry>>> {
        let mut cases = Vec::new();
        for entry in entries {
            for (is_it, item) in or_decline!(self.known_cases(entry.item)?) {
                cases.push(Entry { present: self.all([entry.present, is_it])?, item, ..*entry });
            }
        }
        Ok(Some(cases))
    }

    /// `None` also if the interpreter could find fault with one.
    pub(crate) fn vertices_of(&mut self, entries: &[Entry]) -> Traced<Option<Vertices>> {
        let places = self.machine.heap.table(Kind::Dict, entries.len());
        let mut cases = or_decline!(self.known_entries(entries)?);
        self.pay(8 * cases.len() as u64)?;
        let heap = &self.machine.heap;
        if cases.iter().any(|case| ops::hash(heap, case.item).is_err()) {
            return Ok(None);
        }
        cases.retain(|case| case.present != Truth::NEVER);
        cases.sort_by(|a, b| ops::rank(heap, a.item, b.item));
        let runs =
            Vec::from_iter(cases.chunk_by(|a, b| ops::identical(heap, a.item, b.item).unwrap_or(false)));
        let mut all = Vec::new();
        for run in runs {
            self.machine.heap.table_set(places, run[0].item, Value::size(all.len()))?;
            all.push(Entry { present: self.any(run.iter().map(|case| case.present))?, ..run[0] });
        }
        // Of equal nodes that look different, as 1 and `True` do, it matters which came first.
        Ok((self.machine.heap.table_length(places) == all.len()).then_some(Vertices { all, places }))
    }

    pub(crate) fn place_among(&self, vertices: &Vertices, node: Value) -> Option<u32> {
        self.machine.heap.table_get(vertices.places, node).ok()?.map(|place| place.as_size() as u32)
    }

    /// Each pair of known values that may be a link.
    pub(super) fn pairs_of(&mut self, links: Value) -> Traced<Option<Vec<Pair>>> {
        let mut pairs = Vec::new();
        for link in or_decline!(self.entries_unless_dict(links)?) {
            let is_list = link.item.is(Kind::List) && self.is_sequence(link.item);
            let items = is_list.then(|| self.machine.heap.items(link.item).to_vec());
            let pair = items.map_or(link.item, |items| self.machine.heap.tuple(&items));
            for (is_it, pair) in or_decline!(self.known_cases(pair)?) {
                let is_pair = matches!(
                    pair.kind(),
                    Kind::Tuple | Kind::List | Kind::Record | Kind::FrozenSet | Kind::Set | Kind::Str
                );
                let ends = or_decline!(if is_pair { self.members_of(pair)? } else { None });
                let &[a, b] = &ends[..] else { return Ok(None) };
                pairs.push((self.all([link.present, is_it])?, [a.item, b.item]));
            }
        }
        Ok(Some(pairs))
    }

    fn entries_unless_dict(&mut self, items: Value) -> Traced<Option<Vec<Entry>>> {
        let is_container = |case: Value| case.is_object() && !case.is(Kind::Dict) && !case.kind().is_number();
        let is_fit =
            !self.has_case(items, &|case| !is_container(case) && !case.is_short_str() && !is_symbol(case));
        if is_fit { self.candidates_of(items) } else { Ok(None) }
    }

    /// Leaves out the pairs with an end that is no vertex. `None` if one cannot be hashed.
    pub(super) fn edges_of(&self, vertices: &Vertices, pairs: &[Pair]) -> Option<Edges> {
        let mut edges = Edges::new();
        for &(is_there, ends) in pairs {
            ends.iter().try_for_each(|&end| ops::hash(&self.machine.heap, end).ok().map(drop))?;
            if let [Some(a), Some(b)] = ends.map(|end| self.place_among(vertices, end)) {
                edges.entry([a.min(b), a.max(b)]).or_default().push(is_there);
            }
        }
        Some(edges)
    }

    pub(super) fn graph_of(&mut self, nodes: Value, links: Value) -> Traced<Option<(Arc<Graph>, Vertices)>> {
        let has_colours = nodes.is(Kind::Dict);
        let entries = if has_colours { self.members_of(nodes)? } else { self.entries_unless_dict(nodes)? };
        let mut vertices = or_decline!(self.vertices_of(&or_decline!(entries))?);
        for vertex in vertices.all.iter_mut().filter(|_| has_colours) {
            let is_plain = !self.is_ragged(nodes);
            let found = if is_plain {
                self.machine.heap.table_get(nodes, vertex.item)?
            } else {
                self.look_up(nodes, vertex.item)?.1
            };
            vertex.value = or_decline!(found);
        }
        let mut pairs = if links == Value::NONE { Vec::new() } else { or_decline!(self.pairs_of(links)?) };
        for cell in vertices.all.iter().map(|vertex| vertex.item).filter(|_| links == Value::NONE) {
            let around = or_decline!(cells_around(&mut self.machine.heap, cell, false).ok());
            pairs.extend(around.into_iter().map(|near| (Truth::ALWAYS, [cell, near])));
        }
        self.pay(8 * pairs.len() as u64)?;
        let mut edges = or_decline!(self.edges_of(&vertices, &pairs));
        edges.retain(|[a, b], _| a != b);
        for (ends, when) in &mut edges {
            let [a, b] = ends.map(|end| vertices.all[end as usize]);
            let is_alike =
                if has_colours { self.compare(CompareOp::Equal, a.value, b.value)? } else { Truth::ALWAYS };
            for truth in when {
                *truth = self.all([*truth, a.present, b.present, is_alike])?;
            }
        }
        let graph = self.graph(&Vec::from_iter(vertices.all.iter().map(|vertex| vertex.present)), edges)?;
        Ok(Some((graph, vertices)))
    }

    pub(crate) fn graph(&mut self, presence: &[Truth], edges: Edges) -> Traced<Arc<Graph>> {
        let vertices = presence.iter().map(|&truth| self.plain_node(truth)).collect::<Traced<_>>()?;
        let (mut truths, mut ends) = (Vec::new(), Vec::new());
        for (pair, when) in edges {
            let is_there = self.any(when)?;
            if is_there != Truth::NEVER {
                truths.push(self.plain_node(is_there)?);
                ends.push(pair);
            }
        }
        trial::reach("a graph");
        Ok(Arc::new(Graph { vertices, edges: truths.into(), ends: ends.into() }))
    }
}
