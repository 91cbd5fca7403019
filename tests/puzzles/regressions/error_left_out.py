"""A value raises an exception in just the runs in which the clue does not take it."""

# case error count:entry --method search => exit 2 ZeroDivisionError
# case error count:arm --method search => exit 2 ZeroDivisionError

from fractions import Fraction

from ways import choose, puzzle, require


@puzzle
def entry():
    a, b = choose(range(4)), choose(range(4))
    share, shares = Fraction(a, b), [1]
    if b != 0:
        shares.append(share)
    require(sum(shares) != 2)


@puzzle
def arm():
    a, b = choose(range(4)), choose(range(4))
    share = Fraction(a, b)
    require(len(str([share if b != 0 else 0, a])) > 5)
