"""Which square, with no digit repeated and ending in its own length, is the forgotten phone number?

It has a zero, and its last digit but one is odd. That digit, the second and the third are multiples
of the first.

Sunday Times Teaser 3145.

    ways solve phone_number
"""

from math import isqrt

from ways import choose, digits, distinct, puzzle, require


@puzzle
def phone_number():
    n = choose(range(10, isqrt(10**9) + 1)) ** 2
    ds = digits(n)
    require(distinct(ds))
    require(ds[-1] == len(ds))
    require(0 in ds)
    require(ds[-2] % 2 == 1)
    require(all(d > 0 and d % ds[0] == 0 for d in (ds[1], ds[2], ds[-2])))
    return n
