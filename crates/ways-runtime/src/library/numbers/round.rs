//! Rounding. A float is rounded by its exact value, so `round(2.675, 2)` is 2.67: the float is a little less.

use crate::consult::Whole;
use ways_math::exact::{bit_length, round_half_even};
use ways_math::{Integer, Rational};

use super::exact;
use crate::library::Arguments;
use crate::objects::Number;
use crate::{Fault, Heap, Kind, Outcome, Value, ops, reals};

/// No float has a digit this far to the left of the point, or needs one this far to the right.
const FLOAT_PLACES: i64 = 400;

#[derive(Clone, Copy)]
pub(in crate::library) enum Towards {
    Floor,
    Ceiling,
    Zero,
    /// The even one, of two that are equally near.
    Nearest,
}

/// Any number as an integer.
pub(in crate::library) fn whole(heap: &mut Heap, number: Value, towards: Towards) -> Outcome {
    if let Some(n) = number.as_small_or_bool() {
        return Ok(Value::small(n));
    }
    if let Some(x) = heap.as_float(number).filter(|x| x.abs() < 1e18) {
        return Ok(Value::small(match towards {
            Towards::Floor => x.floor(),
            Towards::Ceiling => x.ceil(),
            Towards::Zero => x,
            Towards::Nearest => x.round_ties_even(),
        } as i64));
    }
    let names = [
        ["__floor__", "math.floor"],
        ["__ceil__", "math.ceil"],
        ["__trunc__", "math.trunc"],
        ["__round__", "round"],
    ];
    let [hook, builtin] = names[towards as usize];
    if let Some(whole) = heap.call_hook(hook, &[number], Whole::Call(builtin)) {
        return whole;
    }
    let x = match (number.is(Kind::Real), towards) {
        (false, _) => exact(heap, number)?,
        (true, Towards::Nearest) => reals::rounded(heap, number, &Rational::ONE)?,
        // All numbers between the same two integers are rounded alike.
        (true, _) => Rational::from(reals::floor(heap, number)?) + Rational::ONE / Rational::from(2),
    };
    Ok(heap.integer(&match towards {
        Towards::Floor => x.floor(),
        Towards::Ceiling => x.ceil(),
        Towards::Zero => x.trunc(),
        Towards::Nearest => round_half_even(&x),
    }))
}

pub(super) fn round(heap: &mut Heap, args: Arguments) -> Outcome {
    let given = &args.values[..1 + usize::from(args[1].some().is_some())];
    if let Some(rounded) = heap.call_hook("__round__", given, Whole::Call("round")) {
        return rounded;
    } else if !heap.unwrapped(args[0]).kind().is_number() && !args[0].is(Kind::Real) {
        let name = heap.type_name(args[0]);
        return Err(Fault::type_error(format!("type {name} doesn't define __round__ method")));
    }
    let Some(places) = args[1].some() else { return whole(heap, args[0], Towards::Nearest) };
    if args[0].is(Kind::Fraction) && matches!(places.kind(), Kind::Fraction | Kind::Float) {
        return Err(
            Fault::unsupported("rounding to a number of places that is no `int`").help("write `int(...)`")
        );
    }
    let places = heap.expect_index(places)?;
    if args[0].is(Kind::Real) {
        let unit = power_of_ten(heap, &(-places.clamp(-FLOAT_PLACES, FLOAT_PLACES)).into())?;
        let rounded = ops::rounded_float(&reals::rounded(heap, args[0], &unit)?)?;
        return Ok(heap.float(rounded));
    }
    let rounded = match heap.expect_number(args[0])? {
        Number::Integer(n) => {
            let places = places.clamp(-1 - bit_length(&n) as i64, 0);
            Number::Integer(to_places(heap, &n.into(), places)?.trunc())
        }
        Number::Fraction(x) => Number::Fraction(to_places(heap, &x, places)?),
        Number::Float(x) if x.is_finite() => {
            let rounded = to_places(heap, &ops::exact_float(x)?, places.clamp(-FLOAT_PLACES, FLOAT_PLACES))?;
            Number::Float(ops::rounded_float(&rounded)?.copysign(x))
        }
        not_finite => not_finite,
    };
    Ok(heap.number(&rounded))
}

fn to_places(heap: &Heap, x: &Rational, places: i64) -> Outcome<Rational> {
    let scale = power_of_ten(heap, &places.into())?;
    Ok(Rational::from(round_half_even(&(x * &scale))) / scale)
}

pub(super) fn power_of_ten(heap: &Heap, exponent: &Integer) -> Outcome<Rational> {
    let power = Rational::from(ops::power_of(heap, &10.into(), &(exponent * exponent.signum()))?);
    Ok(if *exponent < Integer::ZERO { Rational::ONE / power } else { power })
}
