//! `x != y + offset`, for two different variables that keep holes.

use ways_network::Oracle;

use super::{Kind, Propagator, Remainder, Status, Term};
use crate::store::{Event, Step, Store, Var};

pub struct Unequal {
    pub x: Var,
    pub y: Var,
    pub offset: i64,
}

impl Propagator for Unequal {
    fn scope(&self) -> Vec<Var> {
        vec![self.x, self.y]
    }

    fn wakes_on(&self) -> Event {
        Event::Fixed
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        match (store.value(self.x), store.value(self.y)) {
            (Some(x), _) => store.remove(self.y, x - self.offset)?,
            (_, Some(y)) => store.remove(self.x, y + self.offset)?,
            _ => return Ok(Status::Settled),
        };
        Ok(Status::Satisfied)
    }

    fn tightness(&self, store: &Store) -> f32 {
        let size = store.size(self.x).max(store.size(self.y)).max(2) as f32;
        (size / (size - 1.0)).log2()
    }

    fn describe(&self, _: &Store) -> Option<(Kind, i64)> {
        Some((Kind::Distinct, 0))
    }

    fn roles(&self) -> Vec<Term> {
        vec![(0, self.x), (self.offset, self.y)]
    }

    fn remainder(&self) -> Remainder {
        Remainder::Nothing
    }
}
