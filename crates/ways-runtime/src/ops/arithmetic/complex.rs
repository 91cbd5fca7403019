//! The operators of complex numbers, rounded as CPython 3.11 rounds them.

use super::zero_division;
use crate::objects::Complex;
use crate::ops::BinaryOp;
use crate::{Fault, Heap, Outcome, Value};

/// Up to this, a whole power is worked out by multiplying, and so is exact for small integers.
const MOST_MULTIPLIED: f64 = 100.0;

impl Heap {
    #[inline]
    pub(crate) fn expect_complex(&self, value: Value) -> Outcome<Complex> {
        self.as_complex(value).map_or_else(|| Ok(self.expect_float(value)?.into()), Ok)
    }
}

pub(super) fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome<Option<Value>> {
    let (z, w) = (heap.expect_complex(a)?, heap.expect_complex(b)?);
    let result = match op {
        BinaryOp::Add => z + w,
        BinaryOp::Subtract => z - w,
        BinaryOp::Multiply => z * w,
        BinaryOp::Divide => quotient(z, w).ok_or_else(|| zero_division("complex division by zero"))?,
        BinaryOp::Power => power(z, w).ok_or_else(|| zero_division("0.0 to a negative or complex power"))?,
        _ => return Ok(None),
    };
    if op == BinaryOp::Power && result.is_infinite() {
        return Err(Fault::overflow("complex exponentiation"));
    }
    Ok(Some(heap.complex(result)))
}

/// Smith's method (1962), which scales by the larger part of the divisor.
fn quotient(z: Complex, w: Complex) -> Option<Complex> {
    (w != Complex::ZERO).then(|| {
        if w.re.abs() >= w.im.abs() {
            let slope = w.im / w.re;
            Complex::new(z.re + z.im * slope, z.im - z.re * slope) / (w.re + w.im * slope)
        } else {
            let slope = w.re / w.im;
            Complex::new(z.re * slope + z.im, z.im * slope - z.re) / (w.re * slope + w.im)
        }
    })
}

fn power(z: Complex, w: Complex) -> Option<Complex> {
    if w.im == 0.0 && w.re.fract() == 0.0 && w.re.abs() <= MOST_MULTIPLIED {
        let (mut product, mut square, mut bits) = (Complex::ONE, z, w.re.abs() as u32);
        while bits > 0 {
            product = if bits & 1 == 1 { product * square } else { product };
            (square, bits) = (square * square, bits >> 1);
        }
        return if w.re > 0.0 { Some(product) } else { quotient(Complex::ONE, product) };
    } else if z == Complex::ZERO {
        return (w.im == 0.0 && w.re > 0.0).then_some(Complex::ZERO);
    }
    let (radius, angle) = z.to_polar();
    let (length, turn) = (radius.powf(w.re), angle * w.re);
    Some(match w.im {
        0.0 => Complex::from_polar(length, turn),
        im => Complex::from_polar(length / (angle * im).exp(), turn + im * radius.ln()),
    })
}
