# Climb n stairs in at most n // 3 strides of one to five stairs each. In how many ways?
# After a report on sagemath/sage (the count lists every climb, and hangs from about 50). Values: a separate program.
# case plain count n=12 => 95
# case history count n=60 => 7230066026557
from ways import choose, irange, puzzle, require


@puzzle
def long_strides(n=12):
    strides = []
    while sum(strides) < n:
        strides.append(choose(irange(1, 5)))
    require(sum(strides) == n, len(strides) <= n // 3)
    return strides
