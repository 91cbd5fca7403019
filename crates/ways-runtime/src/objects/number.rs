//! Numbers: small integers in the value itself, and big ones, fractions and floats on the heap.

use ways_math::{Integer, Natural, Rational, Sign};

use crate::{Fault, Heap, Kind, Outcome, Value};

/// A number taken off the heap, for the slow paths. A bool reads as an integer.
#[derive(Clone, Debug)]
pub enum Number {
    Integer(Integer),
    Fraction(Rational),
    Float(f64),
}

impl Heap {
    #[inline]
    pub fn int(&mut self, n: i64) -> Value {
        Value::try_small(n).unwrap_or_else(|| self.integer(&Integer::from(n)))
    }

    pub fn integer(&mut self, n: &Integer) -> Value {
        if let Some(small) = i64::try_from(n).ok().and_then(Value::try_small) {
            return small;
        }
        let (sign, words) = n.as_sign_words();
        self.charge(4 * words.len());
        self.make(Kind::BigInt, u32::from(sign == Sign::Negative), bytemuck::cast_slice(words))
    }

    #[inline]
    pub fn float(&mut self, x: f64) -> Value {
        self.make(Kind::Float, 0, &[Value::from_bits(x.to_bits())])
    }

    /// `math.nan`, which is one object in CPython however often it is made here.
    pub(crate) fn math_nan(&mut self) -> Value {
        self.make(Kind::Float, 1, &[Value::from_bits(f64::NAN.to_bits())])
    }

    /// Whether it is the one sort of number whose identity shows: a container finds it only as that very object.
    #[inline]
    pub fn is_nan(&self, value: Value) -> bool {
        self.as_float(value).is_some_and(f64::is_nan)
    }

    /// Always of kind `Fraction`, also when it is whole.
    pub fn fraction(&mut self, x: &Rational) -> Value {
        let parts = [self.integer(x.numerator()), self.integer(x.denominator().as_ibig())];
        self.make(Kind::Fraction, 0, &parts)
    }

    pub fn as_integer(&self, value: Value) -> Option<Integer> {
        if value.is(Kind::BigInt) {
            let sign = if self.detail(value) == 1 { Sign::Negative } else { Sign::Positive };
            return Some(Integer::from_sign_words(sign, bytemuck::cast_slice(self.payload(value))));
        }
        value.as_small_or_bool().map(Integer::from)
    }

    /// The number, if the kind is `Float`.
    #[inline]
    pub fn as_float(&self, value: Value) -> Option<f64> {
        value.is(Kind::Float).then(|| f64::from_bits(self.field(value, 0).bits()))
    }

    /// An integer, a bool or a fraction, as a fraction.
    pub fn as_rational(&self, value: Value) -> Option<Rational> {
        if value.is(Kind::Fraction) {
            let denominator = Natural::try_from(self.as_integer(self.field(value, 1))?).ok()?;
            return Some(Rational::from_parts(self.as_integer(self.field(value, 0))?, denominator));
        }
        self.as_integer(value).map(Rational::from)
    }

    pub(crate) fn as_number(&self, value: Value) -> Option<Number> {
        match value.kind() {
            Kind::Float => self.as_float(value).map(Number::Float),
            Kind::Fraction => self.as_rational(value).map(Number::Fraction),
            _ => self.as_integer(value).map(Number::Integer),
        }
    }

    /// An argument that must be an integer.
    pub fn expect_integer(&self, value: Value) -> Outcome<Integer> {
        self.as_integer(value).ok_or_else(|| self.not_an_integer(value))
    }

    /// An argument that is an index, a length or a count. A huge one is clamped to ±2^62.
    #[inline]
    pub(crate) fn expect_index(&self, value: Value) -> Outcome<i64> {
        match value.as_small_or_bool() {
            Some(n) => Ok(n),
            None if value.is(Kind::BigInt) => Ok(if self.detail(value) == 1 { -1 << 62 } else { 1 << 62 }),
            None => Err(self.not_an_integer(value)),
        }
    }

    #[cold]
    fn not_an_integer(&self, value: Value) -> Fault {
        let message = format!("'{}' object cannot be interpreted as an integer", self.type_name(value));
        Fault::type_error(message).help_if_float(value)
    }
}
