//! Watches runs for comparisons of values that can never be equal, such as `digits(n) == [1, 2]`.
//!
//! The runs go one instruction at a time, so that ordinary runs pay nothing for it.

use std::collections::BTreeMap;
use ways_runtime::classes::Nature;

use ways_compile::Span;
use ways_compile::bytecode::{CodeId, Op, Pc};
use ways_runtime::ops::CompareOp;
use ways_runtime::{Heap, Kind, Value, iterate};

use super::{Halt, Machine, Stop};

/// How far into two containers the items are compared.
const MOST_LEVELS: usize = 4;

/// An `==` or an `in` that has met only values of unlike types.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub place: Span,
    /// The two types, such as "tuple" and "list of str".
    pub types: [String; 2],
    /// The calls that were under way when it was first met.
    pub calls: Vec<Span>,
}

/// The comparisons that were met. `None` for one that has also met values which might be equal.
#[derive(Default)]
pub struct Comparisons(BTreeMap<(CodeId, Pc), Option<Mismatch>>);

impl Comparisons {
    pub fn mismatches(self) -> impl Iterator<Item = Mismatch> {
        self.0.into_values().flatten()
    }
}

impl Machine<'_> {
    /// As [`Machine::run`], but much slower, and each instruction counts as work.
    pub fn run_watching(&mut self, comparisons: &mut Comparisons) -> Result<Stop, Halt> {
        loop {
            self.watch(comparisons);
            let step = self.count_work().and_then(|()| self.single_step());
            if let Some(stop) = step.or_else(|error| self.recover(error))? {
                return Ok(stop);
            }
        }
    }

    fn watch(&mut self, comparisons: &mut Comparisons) {
        let frame = self.frame();
        let (a, b, is_search) = match frame.op() {
            Op::Compare { op: CompareOp::Equal, a, b, .. }
            | Op::JumpIfCompare { op: CompareOp::Equal, a, b, .. } => (a, b, false),
            Op::In { item, container, .. } => (item, container, true),
            _ => return,
        };
        let site = (frame.code.id, frame.pc);
        let Some(place) = self.program.span(site.0, site.1) else { return };
        // A `not in` that always holds drops no run.
        if matches!(comparisons.0.get(&site), Some(None)) || is_search && place.text().contains("not in") {
            return;
        }
        let (a, b) = (a.read(self.registers()), b.read(self.registers()));
        let others = if is_search { members(&mut self.heap, b) } else { vec![b] };
        self.work += others.len() as u64;
        let types: Option<Vec<_>> =
            others.iter().map(|&b| unlike(&mut self.heap, a, b, MOST_LEVELS)).collect();
        match types.map(|types| types.into_iter().next()) {
            Some(Some(types)) => {
                let mismatch = || Some(Mismatch { place, types, calls: self.places().skip(1).collect() });
                comparisons.0.entry(site).or_insert_with(mismatch);
            }
            // An empty container tells nothing.
            Some(None) => {}
            None => drop(comparisons.0.insert(site, None)),
        }
    }
}

/// What a container holds, or some of it for a range. Nothing is used up.
fn members(heap: &mut Heap, container: Value) -> Vec<Value> {
    use Kind::*;
    match container.kind() {
        Range => vec![Value::ZERO],
        Tuple | Record | List | Deque | Set | FrozenSet | Dict | View => {
            iterate::collect(heap, container).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

/// One kind for all that may equal each other. `None` for what stands for "nothing yet", and is compared on purpose.
fn family(heap: &Heap, value: Value) -> Option<Kind> {
    match value.kind() {
        Kind::None | Kind::Unbound | Kind::Unknown | Kind::Total | Kind::Folded => None,
        _ if heap.has_nature(value, Nature::PROXY | Nature::DECIMAL | Nature::OWN_EQUALITY) => None,
        kind if kind.is_number() || kind == Kind::Complex => Some(Kind::Int),
        Kind::Array => Some(Kind::Bytes),
        Kind::Instance => Some(Kind::Struct),
        Kind::Record => Some(Kind::Tuple),
        Kind::FrozenSet => Some(Kind::Set),
        kind => Some(kind),
    }
}

/// The names of the types that keep two values from being equal, whatever else they are.
fn unlike(heap: &mut Heap, a: Value, b: Value, levels: usize) -> Option<[String; 2]> {
    let inner = match (family(heap, a)?, family(heap, b)?) {
        (Kind::View, Kind::Set) | (Kind::Set, Kind::View) => return None,
        (one, other) if one != other => return Some([a, b].map(|value| heap.type_name(value).to_owned())),
        _ if levels == 0 => return None,
        (Kind::Tuple | Kind::List, _) => {
            let pairs: Vec<_> =
                heap.items(a).iter().copied().zip(heap.items(b).iter().copied()).take(64).collect();
            pairs.into_iter().find_map(|(a, b)| unlike(heap, a, b, levels - 1))?
        }
        (Kind::Set, _) => {
            let (ours, theirs) = (members(heap, a), members(heap, b));
            let first = *ours.first()?;
            let all: Option<Vec<_>> =
                theirs.into_iter().map(|other| unlike(heap, first, other, levels - 1)).collect();
            all?.into_iter().next()?
        }
        _ => return None,
    };
    Some([format!("{} of {}", heap.type_name(a), inner[0]), format!("{} of {}", heap.type_name(b), inner[1])])
}
