//! Integers that are too large for a node, as rows of nodes that compare in the same order.
//!
//! The number with the digits `a, b, c` is the row `a, b, c`. A sum whose columns overlap gets carries, as on paper.

use ways_math::Integer;
use ways_math::exact::gcd;
use ways_math::ops::Abs;
use ways_network::{Id, Node};
use ways_runtime::Value;

use super::integers::Form;
use super::{TraceError, Traced, Tracer};

impl Tracer<'_, '_, '_> {
    /// Nodes that decide the integer, and that rise with it when they are compared in turn.
    pub(super) fn places_of_number(&mut self, number: Value) -> Traced<Vec<Id>> {
        match self.node(number) {
            Err(TraceError::TooLarge) => {}
            id => return id.map(|id| vec![id]),
        }
        let mut places = Vec::new();
        for mut part in self.form(number).map(|form| self.parts_apart(form))? {
            loop {
                match self.node_of_form(&part) {
                    Err(TraceError::TooLarge) => {}
                    id => break places.push(id?),
                }
                let (low, base, high) = self.lowest_columns(&part, false)?;
                places.push(self.network.add(Node::Remainder(low, base))?);
                part = high;
            }
        }
        places.reverse();
        Ok(places)
    }

    /// Splits a sum wherever the smaller terms together can never make up one step of the larger ones. The least
    /// part comes first, and each is divided by its step.
    fn parts_apart(&self, mut form: Form) -> Vec<Form> {
        form.terms.sort_by_key(|term| term.0.clone().abs());
        let mut steps = vec![Integer::ZERO; form.terms.len()];
        for (place, (factor, _)) in form.terms.iter().enumerate().rev() {
            steps[place] = gcd(steps.get(place + 1).unwrap_or(factor), factor).into();
        }
        let (mut parts, mut spread, mut unit) = (Vec::<Form>::new(), Integer::ZERO, Integer::ONE);
        for ((factor, id), step) in form.terms.into_iter().zip(steps) {
            if step > spread {
                parts.push(Form::default());
                unit = step;
            }
            spread += factor.clone().abs() * (self.network.bounds(id).size() - 1);
            parts.last_mut().into_iter().for_each(|part| part.terms.push((&factor / &unit, id)));
        }
        parts.iter_mut().for_each(|part| part.terms.sort_by_key(|term| term.1));
        parts
    }
}
