"""A run's own `@cache` function goes on giving what it gave first, whatever has changed since."""

# case plain tally:reassigned => 2 3 ;; 4 6
# case plain count:in_one_branch => 1
# case clues count:unchanged --method search => 120

from functools import cache

from ways import choose, puzzle, require


@puzzle
def reassigned():
    b = total = 0

    @cache
    def first_b():
        return b

    for _ in range(2):
        b += choose([1, 2, 2])
        total += first_b()
    return total


@puzzle
def in_one_branch():
    seen = [0]

    @cache
    def size():
        return len(seen)

    if choose([False, True]):
        size()
    seen.append(1)
    require(size() == 2)


@puzzle
def unchanged(n=10):
    @cache
    def fits(a, b):
        return a < b < n

    xs = [choose(range(n)) for _ in range(3)]
    require(fits(xs[0], xs[1]), fits(xs[1], xs[2]))
