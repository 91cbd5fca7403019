//! The functions of `math` that take many numbers, and round at most once.

use smallvec::SmallVec;
use ways_math::exact::bit_length;
use ways_math::products::product;
use ways_math::{Integer, Rational};

use super::reals::range_error;
use crate::library::Arguments;
use crate::ops::{self, BinaryOp};
use crate::{Fault, Heap, Kind, Outcome, Value, iterate};

type Floats = SmallVec<[f64; 4]>;

pub(super) fn prod(heap: &mut Heap, args: Arguments) -> Outcome {
    let start = args.named(0).given().unwrap_or(Value::ONE);
    if args[0].is(Kind::Generator) {
        return Err(Fault::Defer(&"_prod"));
    }
    let step = |product: i64, item: &Value| product.checked_mul(item.as_small()?);
    if let Some(product) =
        heap.as_items(args[0]).and_then(|items| items.iter().try_fold(start.as_small()?, step))
    {
        return Ok(heap.int(product));
    }
    let mut factors = vec![start];
    iterate::collect_into(heap, args[0], &mut factors)?;
    if factors.len() == 1 {
        return Ok(start);
    }
    if let Some(integers) = factors.iter().map(|&factor| heap.as_integer(factor)).collect::<Option<Vec<_>>>()
    {
        if integers.contains(&Integer::ZERO) {
            return Ok(Value::ZERO);
        }
        heap.afford_bits(integers.iter().map(bit_length).sum())?;
        return Ok(heap.integer(&product(&integers)));
    }
    // Off the heap where possible, since nothing is collected while a native runs.
    let mut total = heap.as_number(start);
    for &factor in &factors[1..] {
        let Some((x, y)) = total.take().zip(heap.as_number(factor)) else { break };
        total = ops::combine(heap, BinaryOp::Multiply, x, y)?;
    }
    match total {
        Some(total) => Ok(heap.number(&total)),
        None => {
            factors[1..].iter().try_fold(start, |total, &x| ops::binary(heap, BinaryOp::Multiply, total, x))
        }
    }
}

fn floats(heap: &Heap, values: &[Value]) -> Outcome<Floats> {
    values.iter().map(|&value| heap.expect_float(value)).collect()
}

fn floats_of(heap: &mut Heap, iterable: Value) -> Outcome<Floats> {
    if let Some(items) = heap.as_items(iterable) {
        return floats(heap, items);
    }
    let items = iterate::collect(heap, iterable)?;
    floats(heap, &items)
}

pub(super) fn fsum(heap: &mut Heap, args: Arguments) -> Outcome {
    let items = iterate::collect(heap, args[0])?;
    if let Some(real) = items.iter().position(|&item| heap.is_real(item)) {
        let mut others = items[..real].iter().chain(&items[real + 1..]);
        return others.try_fold(items[real], |sum, &item| ops::binary(heap, BinaryOp::Add, sum, item));
    }
    let terms = floats(heap, &items)?;
    if terms.contains(&f64::INFINITY) && terms.contains(&f64::NEG_INFINITY) {
        return Err(Fault::value_error("-inf + inf in fsum"));
    }
    if let Some(not_finite) = terms.iter().copied().filter(|x| !x.is_finite()).reduce(|x, y| x + y) {
        return Ok(heap.float(not_finite));
    }
    let mut total = Rational::ZERO;
    let rounded = |total: &Rational| ops::rounded_float(total).map_err(|_| range_error());
    for term in terms {
        total += ops::exact_float(term)?;
        // An overflow on the way is an error too, and only a huge term can cause one.
        if term.abs() > 1e290 {
            rounded(&total)?;
        }
    }
    Ok(heap.float(rounded(&total)?))
}

pub(super) fn hypot(heap: &mut Heap, args: Arguments) -> Outcome {
    Ok(heap.float(length(&floats(heap, args.values)?)))
}

pub(super) fn dist(heap: &mut Heap, args: Arguments) -> Outcome {
    iterate::check_not_lazy(args.values)?;
    let (from, to) = (floats_of(heap, args[0])?, floats_of(heap, args[1])?);
    if from.len() != to.len() {
        return Err(Fault::value_error("both points must have the same number of dimensions"));
    }
    Ok(heap.float(length(&from.iter().zip(to).map(|(x, y)| x - y).collect::<Floats>())))
}

/// Sums the squares in twice the precision of a float, so that equal distances come out equal.
fn length(vector: &[f64]) -> f64 {
    let largest = vector.iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
    if largest.is_finite() && vector.iter().any(|x| x.is_nan()) {
        return f64::NAN;
    }
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }
    // Scaling by a power of two is exact, and keeps the squares from overflowing.
    let scale = libm::frexp(largest).1;
    let (mut sum, mut lost) = (0.0f64, 0.0);
    for x in vector.iter().map(|&x| libm::ldexp(x, -scale)) {
        let square = x * x;
        let next = sum + square;
        lost += x.mul_add(x, -square) + (sum.max(square) - next + sum.min(square));
        sum = next;
    }
    let root = (sum + lost).sqrt();
    libm::ldexp(root + (root.mul_add(-root, sum) + lost) / (2.0 * root), scale)
}

/// With floats among them, the sum is exact until it is rounded once.
pub(super) fn sum_of_products(heap: &mut Heap, args: Arguments) -> Outcome {
    iterate::check_not_lazy(args.values)?;
    let (lefts, rights) = (iterate::collect(heap, args[0])?, iterate::collect(heap, args[1])?);
    if lefts.len() != rights.len() {
        return Err(Fault::value_error("Inputs are not the same length"));
    }
    let exact = |value: Value| heap.as_number(value).filter(|_| !value.is(Kind::Fraction))?.exact();
    let with_float = |(&a, &b): (&Value, &Value)| {
        Some(exact(a)? * exact(b)?).filter(|_| a.is(Kind::Float) || b.is(Kind::Float))
    };
    let products = lefts.iter().zip(&rights).map(with_float).reduce(|sum, product| Some(sum? + product?));
    if let Some(sum) = products.flatten() {
        return Ok(heap.float(sum.to_f64().value()));
    }
    lefts.into_iter().zip(rights).try_fold(Value::ZERO, |sum, (a, b)| {
        let product = ops::binary(heap, BinaryOp::Multiply, a, b)?;
        ops::binary(heap, BinaryOp::Add, sum, product)
    })
}

pub(super) fn fma(heap: &mut Heap, args: Arguments) -> Outcome {
    let given = floats(heap, args.values)?;
    match given[0].mul_add(given[1], given[2]) {
        x if x.is_nan() && !given.iter().any(|it| it.is_nan()) => {
            Err(Fault::value_error("invalid operation in fma"))
        }
        x if x.is_infinite() && given.iter().all(|it| it.is_finite()) => {
            Err(Fault::overflow("overflow in fma"))
        }
        x => Ok(heap.float(x)),
    }
}
