"""Numbers of n digits in which no three neighbouring digits add up to more than 9. Project Euler 164."""

from ways import choose, puzzle, require


@puzzle
def three_digit_sums(n=4):
    ds = [int(d) for d in str(choose(range(10 ** (n - 1), 10**n)))]
    require(all(a + b + c <= 9 for a, b, c in zip(ds, ds[1:], ds[2:])))
