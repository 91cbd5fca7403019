//! How reals and their regions lie on the heap. Both are of kind `Real`, and Python code sees only the reals.
//!
//! | object                          | payload                                                  |
//! | ------------------------------- | -------------------------------------------------------- |
//! | a real                          | its region, and its polynomial                           |
//! | a region                        | the number of variables, the bounds, and the density     |
//! | a region that joined another    | that one, where its variables start there, and `None`    |
//! | a draw that met a formula       | `None`, and the two ends of its interval                 |
//!
//! The bounds are one tuple of all their integers. So is a polynomial: for each term a numerator, a denominator, and
//! the powers after their number.

use ways_math::volumes::{Bound, Polynomial, Region};
use ways_math::{Integer, Rational};

use super::{exact, misuse};
use crate::{Heap, Kind, Outcome, Value, open};

/// With more, one linear program takes too long.
const MOST_VARIABLES: usize = 128;

impl Heap {
    /// Whether the value is a real, and neither a region nor a formula.
    #[inline]
    pub fn is_real(&self, value: Value) -> bool {
        value.is(Kind::Real) && self.payload(value).len() == 2 && !self.is_formula(value)
    }

    fn integer_at(&self, value: Value) -> Integer {
        self.as_integer(value).expect("a real is made of integers")
    }

    fn make_polynomial(&mut self, polynomial: &Polynomial) -> Value {
        let mut words = Vec::new();
        for (powers, coefficient) in polynomial.terms() {
            words.extend([
                self.integer(coefficient.numerator()),
                self.integer(coefficient.denominator().as_ibig()),
            ]);
            words.push(Value::size(powers.len()));
            words.extend(powers.iter().map(|&power| Value::small(power.into())));
        }
        self.tuple(&words)
    }

    fn read_polynomial(&self, tuple: Value, offset: usize) -> Polynomial {
        let mut words = self.items(tuple);
        let next_term = || {
            let (&[above, below, length], rest) = words.split_first_chunk()?;
            let (powers, rest) = rest.split_at(length.as_size());
            words = rest;
            let skipped = std::iter::repeat_n(0, if powers.is_empty() { 0 } else { offset });
            let powers = skipped.chain(powers.iter().map(|power| power.as_size() as u32)).collect();
            Some((powers, Rational::from_parts_signed(self.integer_at(above), self.integer_at(below))))
        };
        std::iter::from_fn(next_term).collect()
    }

    pub(super) fn make_real(&mut self, home: Value, form: &Polynomial) -> Value {
        let form = self.make_polynomial(form);
        self.make(Kind::Real, 0, &[home, form])
    }

    pub(super) fn write_real(&mut self, real: Value, home: Value, form: &Polynomial) {
        let form = self.make_polynomial(form);
        self.set_field(real, 0, home);
        self.set_field(real, 1, form);
    }

    /// The region that it now belongs to, and its polynomial there.
    pub(crate) fn read_real(&self, real: Value) -> (Value, Polynomial) {
        let (mut home, mut offset) = (self.field(real, 0), 0);
        while self.field(home, 0).is(Kind::Real) {
            (home, offset) = (self.field(home, 0), offset + self.field(home, 1).as_size());
        }
        (home, self.read_polynomial(self.field(real, 1), offset))
    }

    pub(super) fn make_region(&mut self, region: &Region) -> Value {
        let home = self.make(Kind::Real, 0, &[Value::NONE; 3]);
        self.write_region(home, region);
        home
    }

    pub(super) fn write_region(&mut self, home: Value, region: &Region) {
        let bounds =
            Vec::from_iter(region.bounds.iter().flat_map(|bound| &bound.0).map(|it| self.integer(it)));
        let fields =
            [Value::size(region.variables), self.tuple(&bounds), self.make_polynomial(&region.density)];
        self.write_fields(home, fields);
    }

    pub(crate) fn write_fields(&mut self, home: Value, fields: [Value; 3]) {
        fields.into_iter().enumerate().for_each(|(index, field)| self.set_field(home, index, field));
    }

    pub(crate) fn read_region(&self, home: Value) -> Region {
        let variables = self.field(home, 0).as_size();
        let rows = self.items(self.field(home, 1)).chunks(variables + 1);
        let bounds = rows.map(|row| Bound(row.iter().map(|&it| self.integer_at(it)).collect())).collect();
        Region { variables, bounds, density: self.read_polynomial(self.field(home, 2), 0) }
    }
}

/// Some reals and plain numbers, as polynomials over the one region that all their regions make together.
pub(super) struct Joint {
    pub region: Region,
    pub forms: Vec<Polynomial>,
    /// Each region, with where its variables start.
    homes: Vec<(Value, usize)>,
}

impl Joint {
    pub fn of(heap: &Heap, values: &[Value]) -> Outcome<Joint> {
        let mut joint = Joint { region: Region::cube(0), forms: Vec::new(), homes: Vec::new() };
        for &value in values {
            if !value.is(Kind::Real) {
                joint.forms.push(Polynomial::constant(exact(heap, value)?));
                continue;
            }
            if heap.is_formula(value) {
                return Err(open::misuse("comparing or rounding"));
            }
            let (home, form) = heap.read_real(value);
            if open::is_open_region(heap, home) {
                return Err(open::misuse("computing with a draw after comparing it with"));
            } else if heap.is_outside(home) {
                return Err(misuse("a question, or a @cache function, that is handed"));
            }
            let offset =
                joint.homes.iter().find(|known| known.0 == home).map(|known| known.1).unwrap_or_else(|| {
                    let offset = joint.region.variables;
                    joint.homes.push((home, offset));
                    joint.region.join(heap.read_region(home));
                    offset
                });
            if joint.region.variables > MOST_VARIABLES {
                return Err(crate::Fault::inexact(&format!(
                    "linking more than {MOST_VARIABLES} random real numbers"
                )));
            }
            joint.forms.push(if offset == 0 { form } else { form.renamed(|variable| variable + offset) });
        }
        Ok(joint)
    }

    /// The same, for arithmetic. That needs no region, as long as there is only one.
    pub fn of_terms(heap: &Heap, a: Value, b: Value) -> Outcome<Joint> {
        let (real, number) = if heap.is_real(a) { (a, b) } else { (b, a) };
        let (home, form) = heap.read_real(real);
        if !open::is_open_region(heap, home) || number.is(Kind::Real) {
            return Joint::of(heap, &[a, b]);
        }
        let mut forms = vec![form, Polynomial::constant(exact(heap, number)?)];
        forms.rotate_left(usize::from(real != a));
        Ok(Joint { region: Region::cube(1), forms, homes: vec![(home, 0)] })
    }

    /// The region of them all, once they have one. At least one value must have been a real.
    pub fn home(&self, heap: &mut Heap) -> Outcome {
        if self.homes.len() > 1 { self.store(heap) } else { Ok(self.homes[0].0) }
    }

    /// Makes the region, as it is now, that of all its reals.
    pub fn store(&self, heap: &mut Heap) -> Outcome {
        self.homes.iter().try_for_each(|&(home, _)| heap.check_writable(home))?;
        let first = self.homes[0].0;
        heap.write_region(first, &self.region);
        for &(home, offset) in &self.homes[1..] {
            heap.write_fields(home, [first, Value::size(offset), Value::NONE]);
        }
        Ok(first)
    }
}
