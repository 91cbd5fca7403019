//! Finds the small fraction that a residue stands for: 34 is 1/3 modulo 101.
//!
//! Euclid's algorithm on the modulus and the residue passes through that fraction halfway (Wang, 1981).

use crate::exact::bit_length;
use crate::ops::{DivRem, RemEuclid, UnsignedAbs};
use crate::{Integer, Natural};

/// By how many bits a fraction must be shorter than the modulus to be more than chance.
const SURPRISE: usize = 32;

/// A numerator, and a denominator that gives it when multiplied by the residue.
type Pair = [Integer; 2];

pub(super) fn denominator(residue: &Integer, modulus: &Natural) -> Option<Natural> {
    let bits = bit_length(modulus.as_ibig());
    let mut larger: Pair = [modulus.clone().into(), Integer::ZERO];
    let mut smaller: Pair = [residue.rem_euclid(modulus.as_ibig()).into(), Integer::ONE];
    while 2 * bit_length(&smaller[0]) > bits {
        if 2 * bit_length(&smaller[0]) > bits + 512 && leap(&mut larger, &mut smaller) {
            continue;
        }
        let (quotient, remainder) = (&larger[0]).div_rem(&smaller[0]);
        let next = [remainder, &larger[1] - quotient * &smaller[1]];
        larger = std::mem::replace(&mut smaller, next);
    }
    let is_short = bit_length(&smaller[0]) + bit_length(&smaller[1]) + SURPRISE < bits;
    is_short.then(|| (&smaller[1]).unsigned_abs())
}

/// Makes many steps at once, worked out from the leading bits alone (Lehmer, 1938). Says whether it could.
fn leap(larger: &mut Pair, smaller: &mut Pair) -> bool {
    let shift = bit_length(&larger[0]) - 126;
    let leading = |pair: &Pair| i128::try_from(&pair[0] >> shift).unwrap_or(0);
    let (mut above, mut below) = ((leading(larger), 1, 0), (leading(smaller), 0, 1));
    let mut has_moved = false;
    while below.0 > 0 {
        let quotient = above.0 / below.0;
        let next = (above.0 - quotient * below.0, above.1 - quotient * below.1, above.2 - quotient * below.2);
        // Beyond this point, the bits that were left out could change the quotient.
        if next.0 < 1 << 64 || below.0 - next.0 < 1 << 64 {
            break;
        }
        (above, below, has_moved) = (below, next, true);
    }
    let combined = |(_, a, b): (i128, i128, i128)| [0, 1].map(|part| &larger[part] * a + &smaller[part] * b);
    (*larger, *smaller) = (combined(above), combined(below));
    has_moved
}
