//! `complex`. Its operators are in `ops/arithmetic/complex.rs`.

use super::Gives::Atom;
use super::numbers::parse;
use super::{Arguments, Native, native};
use crate::consult::Whole;
use crate::objects::Complex;
use crate::{Fault, Heap, Kind, Outcome};

pub(super) const NATIVES: &[Native] = &[
    native("complex", "real?, imag?", complex).gives(Atom).a_type(),
    native("complex.conjugate", "self, /", |heap, args| {
        Ok(heap.complex(heap.expect_complex(args[0])?.conj()))
    }),
];

fn complex(heap: &mut Heap, args: Arguments) -> Outcome {
    if let (Some(text), None) = (heap.as_text(&args[0]).map(str::to_owned), args[1].given()) {
        let z = read(heap, &text).ok_or_else(|| Fault::value_error("complex() arg is a malformed string"))?;
        return Ok(heap.complex(z));
    } else if let Some(z) =
        heap.call_hook("__complex__", &[args[0]], Whole::Call("complex")).filter(|_| args.values.len() == 1)
    {
        return z;
    }
    let [first, second] =
        [0, 1].map(|index| args[index].given().map_or(Ok(Complex::ZERO), |it| heap.expect_complex(it)));
    let (first, second) = (first?, second?);
    // Adding a 0 that was not given would lose the sign of one that was.
    let re = if args[1].is(Kind::Complex) { first.re - second.im } else { first.re };
    let im = match (args[0].is(Kind::Complex), args[1].given()) {
        (true, Some(_)) => first.im + second.re,
        (true, None) => first.im,
        (false, _) => second.re,
    };
    Ok(heap.complex(Complex::new(re, im)))
}

/// `1+2j`, `-j` or `(3.5)`.
fn read(heap: &mut Heap, text: &str) -> Option<Complex> {
    let text = text.trim();
    let text = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(text).trim();
    let mut float = |text: &str| {
        let text =
            Some(text).filter(|text| !text.contains(char::is_whitespace)).map(|text| heap.str(text))?;
        parse::float(heap, text).ok()
    };
    let Some(both) = text.strip_suffix(['j', 'J']) else { return float(text).map(Complex::from) };
    let is_between = |&at: &usize| at > 0 && !both[..at].ends_with(['e', 'E']);
    let (re, im) =
        both.split_at(both.rmatch_indices(['+', '-']).map(|(at, _)| at).find(is_between).unwrap_or(0));
    let im = if matches!(im, "" | "+" | "-") { float(&format!("{im}1"))? } else { float(im)? };
    Some(Complex::new(if re.is_empty() { 0.0 } else { float(re)? }, im))
}
