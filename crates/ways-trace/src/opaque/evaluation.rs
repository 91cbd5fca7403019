//! The value of a deferred operation, once its nodes have theirs.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;

use hashbrown::HashMap;
use ways_machine::{Halt, Machine, Stop};
use ways_math::Integer;
use ways_network::{Id, Oracle};
use ways_runtime::objects::DictFlavour;
use ways_runtime::{Fault, Kind, Value, ops};

use super::snapshot::holes_in;
use super::{Deferred, Hole};
use crate::operation::Operation;
use crate::ragged::Ragged;
use crate::terms::{Term, is_own, term_of};
use crate::{Ask, Trace};

/// The most work for one call. Inputs that no run has may send a helper into an endless loop.
pub(super) const MOST_WORK: u64 = 20_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Failure {
    Raises,
    /// A `require` in it fails, or it never ends.
    Dropped,
    /// It takes too long, or it does something that a copy of its operands cannot show.
    Unfit,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        if matches!(fault, Fault::Raise(_) | Fault::Refuse(_) | Fault::Locked(_)) {
            Failure::Raises
        } else {
            Failure::Unfit
        }
    }
}

/// What stretches have given, packed, under their code and their packed inputs. The rows of a grid mostly go
/// through the same helper, so their tables share these.
pub(crate) type Memo = HashMap<Vec<u8>, Evaluated<Vec<u8>>>;

const MOST_REMEMBERED: usize = 1 << 18;

type Evaluated<T = Value> = Result<T, Failure>;

pub(super) struct Evaluation<'e, 'p> {
    machine: &'e mut Machine<'p>,
    ask: &'e Ask,
    terms: &'e [Term],
    nodes: &'e [i64],
    memo: Option<&'e mut Memo>,
    done: HashMap<Value, Value>,
    /// What lies below this address was there before.
    start: usize,
}

impl<'e, 'p> Evaluation<'e, 'p> {
    /// Shows the symbol's value to `look`, and undoes all that it took.
    pub fn run<T>(
        (machine, ask, terms): (&'e mut Machine<'p>, &'e Ask, &'e [Term]),
        (nodes, memo): (&'e [i64], Option<&'e mut Memo>),
        symbol: Value,
        look: impl FnOnce(&Machine<'p>, Value) -> T,
    ) -> Evaluated<T> {
        let (mark, start) = (machine.heap.mark(), machine.heap.top());
        machine.most_work = machine.work + MOST_WORK;
        let mut evaluation = Evaluation { machine, ask, terms, nodes, memo, done: HashMap::new(), start };
        let seen = evaluation.value(symbol).map(|value| look(evaluation.machine, value));
        evaluation.machine.heap.undo(mark);
        evaluation.machine.most_work = u64::MAX;
        seen
    }

    fn node(&self, id: Id) -> i64 {
        self.nodes[id.0 as usize]
    }

    fn value(&mut self, symbol: Value) -> Evaluated {
        let term = match term_of(self.terms, symbol) {
            None => return Ok(symbol),
            Some(&Term::Node(id)) => return Ok(Value::small(self.node(id))),
            Some(Term::Bool(truth)) => {
                return Ok(Value::bool((self.node(truth.id) == 1) != truth.is_opposite));
            }
            Some(_) if let Some(&value) = self.done.get(&symbol) => {
                return value.given().ok_or(Failure::Unfit);
            }
            Some(term) => term,
        };
        let value = match term {
            Term::Sum(parts) => {
                let add = |total: Integer, (factor, part): &(Integer, Value)| {
                    Evaluated::Ok(total + factor * self.integer(*part)?)
                };
                let total = parts.iter().try_fold(Integer::ZERO, add)?;
                self.machine.heap.integer(&total)
            }
            Term::Product(factors) => {
                let product = factors
                    .iter()
                    .try_fold(Integer::ONE, |all, &one| Evaluated::Ok(all * self.integer(one)?))?;
                self.machine.heap.integer(&product)
            }
            Term::Among(among) => {
                let case = among.values[(self.node(among.index) - among.least) as usize];
                if among.is_plain {
                    case
                } else {
                    // An object may hold the symbol that stands for it.
                    self.done.insert(symbol, if case.is_object() { case } else { Value::UNBOUND });
                    self.filled(case)?
                }
            }
            &Term::Range(start, stop, step) => {
                let ends = [self.value(start)?, self.value(stop)?, Value::small(step)];
                self.machine.heap.make(Kind::Range, 0, &ends)
            }
            Term::Snapshot(ragged, original) => {
                self.done.insert(symbol, Value::UNBOUND);
                self.container(ragged, *original)?
            }
            Term::Deferred(deferred) => self.carry_out(deferred)?,
            Term::Node(_) | Term::Bool(_) | Term::Ranked(..) | Term::Stream | Term::Unread => {
                return Err(Failure::Unfit);
            }
        };
        self.done.insert(symbol, value);
        Ok(value)
    }

    fn integer(&mut self, symbol: Value) -> Evaluated<Integer> {
        let value = self.value(symbol)?;
        Ok(self.machine.heap.expect_integer(value)?)
    }

    fn fill(&mut self, holes: &[Hole]) -> Evaluated<()> {
        for &(object, field, symbol) in holes {
            let value = self.value(symbol)?;
            self.machine.heap.set_field(object, field, value);
        }
        Ok(())
    }

    fn filled(&mut self, value: Value) -> Evaluated {
        if value.is_object() {
            self.fill(&holes_in(&self.machine.heap, &[value]))?;
        }
        self.value(value)
    }

    fn container(&mut self, ragged: &Ragged, original: Value) -> Evaluated {
        let mut pairs = Vec::new();
        for entry in &ragged.entries {
            if entry
                .present
                .as_known()
                .unwrap_or((self.node(entry.present.id) == 1) != entry.present.is_opposite)
            {
                pairs.push((self.filled(entry.item)?, self.filled(entry.value)?));
            }
        }
        let (heap, items) = (&mut self.machine.heap, pairs.iter().map(|&(item, _)| item).collect::<Vec<_>>());
        let container = match original.kind() {
            Kind::List => heap.list(&items),
            Kind::Tuple => heap.tuple(&items),
            Kind::Dict => {
                let flavour = heap.dict_flavour(original);
                let factory =
                    if flavour == DictFlavour::Default { heap.dict_factory(original) } else { Value::NONE };
                let dict = heap.table_with(Kind::Dict, flavour, factory, pairs.len());
                for (key, value) in pairs {
                    let count =
                        heap.table_get(dict, key)?.filter(|_| ragged.is_tally).map_or(0, Value::as_size);
                    heap.table_set(dict, key, if ragged.is_tally { Value::size(count + 1) } else { value })?;
                }
                dict
            }
            kind => heap.set_of(kind, &items)?,
        };
        // It stands for an object that was there before.
        self.start = heap.top();
        Ok(container)
    }

    fn carry_out(&mut self, deferred: &Deferred) -> Evaluated {
        self.fill(&deferred.holes)?;
        let operands =
            deferred.operands.iter().map(|&operand| self.value(operand)).collect::<Evaluated<Vec<_>>>()?;
        let value = match deferred.operation.resolved(self.machine, &operands)? {
            Some((call, operands)) => self.operate(deferred, &call, &operands)?,
            None if deferred.is_memorable && self.memo.is_some() => self.recall(deferred, &operands)?,
            None => self.operate(deferred, &deferred.operation, &operands)?,
        };
        if matches!(value.kind(), Kind::Iterator | Kind::Generator)
            && deferred.uses.load(Ordering::Relaxed) > 1
        {
            return Err(Failure::Unfit);
        }
        Ok(value)
    }

    fn recall(&mut self, deferred: &Deferred, operands: &[Value]) -> Evaluated {
        let Operation::Stretch(stretch) = &deferred.operation else { return Err(Failure::Unfit) };
        let mut key = [stretch.code, stretch.pcs.start, deferred.seal as u32].map(u32::to_le_bytes).concat();
        let inputs = self.machine.heap.tuple(operands);
        if self.machine.pack(inputs, &mut key).is_err() {
            return self.operate(deferred, &deferred.operation, operands);
        } else if let Some(known) = self.memo.as_ref().and_then(|memo| memo.get(&key)) {
            return self
                .machine
                .unpack(known.as_ref().map_err(|&failure| failure)?)
                .map_err(|_| Failure::Unfit);
        }
        let (outcome, mut packed) = (self.operate(deferred, &deferred.operation, operands), Vec::new());
        let is_packed =
            outcome.is_err() || outcome.is_ok_and(|value| self.machine.pack(value, &mut packed).is_ok());
        if let Some(memo) = self.memo.as_mut().filter(|memo| is_packed && memo.len() < MOST_REMEMBERED) {
            memo.extend((key.len() + packed.len() < 512).then(|| (key, outcome.map(|_| packed))));
        }
        outcome
    }

    fn operate(&mut self, deferred: &Deferred, operation: &Operation, operands: &[Value]) -> Evaluated {
        let stop = match (operation, operation.perform(self.machine, operands)) {
            (Operation::Stretch(stretch), _) => stretch.run(self.machine, operands, deferred.seal, self.ask),
            (Operation::Call(_), Err(Fault::Defer(_) | Fault::Lazy(_))) => {
                self.machine.call_apart(&operation.as_question(operands), deferred.seal, &**self.ask)
            }
            (_, outcome) => Ok(Stop::Finished(outcome?)),
        };
        match stop {
            Ok(Stop::Finished(value)) if !deferred.must_not_alias || !self.is_alias(value) => Ok(value),
            Ok(Stop::Dropped) => Err(Failure::Dropped),
            Err(Halt::Error(_)) => Err(Failure::Raises),
            _ => Err(Failure::Unfit),
        }
    }

    /// Whether the value holds a container of the run, which may have changed since it was copied.
    fn is_alias(&self, value: Value) -> bool {
        let heap = &self.machine.heap;
        let is_old = |object: &Value| object.kind().is_mutable() && object.address() < self.start;
        is_own(heap, value) && heap.reachable(&[value], |object| is_own(heap, object)).iter().any(is_old)
    }
}

/// Makes the checks of a trace for the search, on a machine of its own.
pub struct TraceOracle<'t, 'p> {
    trace: &'t Trace<'p>,
    /// Made when it is first needed.
    state: Option<(Machine<'p>, Vec<i64>)>,
    last_cost: u64,
}

impl<'t, 'p> TraceOracle<'t, 'p> {
    pub fn new(trace: &'t Trace<'p>) -> Self {
        TraceOracle { trace, state: None, last_cost: 0 }
    }
}

impl Oracle for TraceOracle<'_, '_> {
    fn check(&mut self, number: u32, values: &[i64]) -> Option<bool> {
        let (trace, check) = (self.trace, &self.trace.checks[number as usize / 2]);
        let (machine, nodes) = self.state.get_or_insert_with(|| {
            let machine = trace.machine.lock().unwrap_or_else(PoisonError::into_inner).clone();
            (machine, vec![0; trace.network.ids().len()])
        });
        check.leaves.iter().zip(values).for_each(|(id, &value)| nodes[id.0 as usize] = value);
        let look = |machine: &Machine<'_>, value| ops::truthy(&machine.heap, value);
        let asks_for_failure = number % 2 == 1;
        let before = machine.read_meter();
        let outcome = Evaluation::run((machine, &trace.ask, &trace.terms), (nodes, None), check.symbol, look);
        self.last_cost = machine.cost_since(before);
        match outcome {
            Ok(holds) => Some((holds || check.asks_for_end) && !asks_for_failure),
            Err(Failure::Dropped) => Some(false),
            Err(Failure::Raises) => {
                check.has_raised.store(true, Ordering::Relaxed);
                Some(asks_for_failure || check.asks_for_end)
            }
            Err(Failure::Unfit) => None,
        }
    }

    fn last_cost(&self) -> u64 {
        self.last_cost
    }

    fn fork(&self) -> Box<dyn Oracle + '_> {
        Box::new(TraceOracle::new(self.trace))
    }
}
