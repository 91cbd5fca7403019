//! What an operation that is left to the interpreter may do besides giving a value.

use std::ops::Range;

use ways_compile::bytecode::{CodeId, Does, Pc};
use ways_machine::Lead;
use ways_runtime::objects::DictFlavour;
use ways_runtime::{Kind, Value};

use crate::Tracer;
use crate::operation::{Operation, native_of};
use crate::terms::{Term, contents, is_own};

/// What the interpreter cannot do for the tracer.
pub(super) const BRANCHES: Does = Does::PICKS.union(Does::UP_TO);
pub(super) const ENDS_RUN: Does = Does::DROPS.union(Does::RAISES);

/// Something that has effects, or leads to something that has.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Actor {
    Value(Value),
    Instructions(CodeId, Range<Pc>),
}

impl Tracer<'_, '_, '_> {
    /// What the operation may do, and what its value may do later.
    pub(super) fn effects_of(&mut self, operation: &Operation, operands: &[Value]) -> (Does, Does) {
        let mut actors: Vec<_> = operands.iter().copied().map(Actor::Value).collect();
        if let Operation::Stretch(stretch) = operation {
            actors.push(Actor::Instructions(stretch.code, stretch.pcs.clone()));
        } else if let Operation::Method(name, _) | Operation::Attribute(name) = *operation {
            actors.extend(self.machine.members_named(name).map(Actor::Value));
        }
        let mut all = Does::empty();
        for actor in actors {
            let is_lasting =
                !matches!(actor, Actor::Value(it) if !it.is_object() || is_own(&self.machine.heap, it));
            let found = self.effects.get(&actor).copied().unwrap_or_else(|| self.reach(actor.clone()));
            self.effects.extend(is_lasting.then_some((actor, found)));
            all |= found;
        }
        let is_builtin = |attribute: u32| {
            let attribute = &self.machine.program.attributes[attribute as usize];
            attribute.is_only_native() && attribute.methods.all().next().is_some()
        };
        match operation {
            // Without a `key`, a native runs no code but that of a generator.
            Operation::Call(names) if names.is_empty() && native_of(operands[0]).is_some() => {
                (all - Does::CHANGES, all)
            }
            Operation::Method(name, names) if names.is_empty() && is_builtin(*name) => {
                (all - Does::CHANGES, all)
            }
            Operation::Call(_) | Operation::Method(..) | Operation::Stretch(_) => (all, all),
            Operation::Compare(_) | Operation::Truth | Operation::Format(_) | Operation::Survives => {
                (Does::empty(), all & Does::HAS_HOOKS)
            }
            // Such as `x in items`, which goes through them.
            _ => (all & Does::MAY_NOT_END, all),
        }
    }

    /// Whether running a generator can only give values.
    pub(crate) fn only_yields(&self, generator: Value) -> bool {
        !self.reach(Actor::Value(generator)).intersects(BRANCHES | ENDS_RUN | Does::CHANGES)
    }

    fn reach(&self, first: Actor) -> Does {
        let (machine, mut leads) = (&self.machine, Vec::new());
        let (mut does, ends) = match first {
            Actor::Value(value) => {
                leads.push(Lead::Value(value));
                (Does::empty(), machine.values_end(&[value]))
            }
            Actor::Instructions(code, pcs) => {
                let code = machine.program.code(code);
                let ends = machine.instructions_end(code, &Vec::from_iter(pcs.clone()));
                (machine.effects_of_instructions(code, pcs, &mut leads), ends)
            }
        };
        does.set(Does::MAY_NOT_END, !ends);
        does | machine.effects_of(leads, Does::empty(), |value, waiting| self.look_inside(value, waiting))
    }

    fn look_inside(&self, value: Value, waiting: &mut Vec<Lead>) -> Does {
        let (heap, mut does, known) = (&self.machine.heap, Does::empty(), waiting.len());
        waiting.extend(contents(heap, value).iter().copied().map(Lead::Value));
        // The heap does not show what these are.
        let mut add = |values: &[Value]| {
            if !self.machine.values_end(values) {
                does |= Does::MAY_NOT_END;
            }
            waiting.extend(values.iter().copied().map(Lead::Value))
        };
        match (self.term(value), self.ragged.get(&value)) {
            (Some(Term::Among(among)), _) => add(&among.values),
            (Some(Term::Snapshot(ragged, _)), _) => {
                ragged.entries.iter().for_each(|it| add(&[it.item, it.value]))
            }
            (_, Some(ragged)) => ragged.entries.iter().for_each(|entry| add(&[entry.item, entry.value])),
            (Some(Term::Deferred(deferred)), _) => return deferred.latent,
            _ => {}
        }
        (known..=waiting.len()).for_each(|_| self.cost.look());
        if value.is(Kind::Dict) && is_own(heap, value) && heap.dict_flavour(value) == DictFlavour::Default {
            does |= Does::CHANGES;
        }
        does
    }
}
