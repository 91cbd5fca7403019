"""Puzzles that several tests ask about."""

from ways import chance, choose, require, rotate, up_to


def staircase(n=4):
    rows, order = [0] * n, ""
    for _ in range(n * (n + 1) // 2):
        r = choose(range(n))
        require(rows[r] < n - r, r == 0 or rows[r] < rows[r - 1])
        rows[r] += 1
        order += chr(ord("A") + r)
    return order


def queens(n=8):
    columns = []
    for row in range(n):
        column = choose(range(n))
        require(all(column != c and abs(column - c) != row - r for r, c in enumerate(columns)))
        columns.append(column)
    return columns


def dice(n=2):
    return sum(chance(range(1, 7)) for _ in range(n))


def necklace(n=6):
    beads = [choose("ab") for _ in range(n)]
    up_to(beads, rotate)


def never_ends():
    """It never comes back to a state, so the engine cannot tell."""
    n = 1
    while n > 0:
        n += 1


def divides_by_a_pick():
    x = choose([2, 1, 0])
    return 6 // x


def hoards():
    rows = []
    while len(rows) >= 0:
        rows.append([len(rows)] * 100_000)


def bursts():
    """One operation that takes a terabyte."""
    return ("a" * 10**6).replace("a", "b" * 10**6)


def least_factor(n=None):
    n = n or choose([4, 6, 7, 8, 9])
    return next(d for d in range(2, n) if n % d == 0)
