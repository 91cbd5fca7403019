"""What fills a container one item at a time sees the items that it has already put in."""

# case plain count:new_ones => 1
# case plain count:running_total => 2
# case plain count:members => 1
# case plain count:pairs => 9
# case plain count:counts => 2
# case plain count:repeated => 3

from collections import Counter
from itertools import islice

from ways import choose, puzzle, require


@puzzle
def new_ones():
    seen = []
    if choose([False, True]):
        seen.extend(v for v in (1, 1, 2) if v not in seen)
    require(len(seen) == 2)


@puzzle
def running_total():
    steps = [choose(range(3)) for _ in range(2)]
    totals = [0]
    if choose([False, True]):
        totals += (totals[-1] + step for step in steps)
    require(totals[-1] == 3)


@puzzle
def members():
    sizes = {choose(range(3))}
    sizes.update(len(sizes) for _ in range(2))
    require(len(sizes) == 3)


@puzzle
def pairs():
    a, b = choose(range(3)), choose(range(3))
    numbered = {0: 5}
    numbered.update((len(numbered), v) for v in (a, b))
    require(len(numbered) == 3)


@puzzle
def counts():
    a, b = choose(range(3)), choose(range(3))
    tally = Counter()
    tally.update(len(tally) + v for v in (a, b))
    require(len(tally) == 1)


@puzzle
def repeated():
    beat = [1, choose(range(3))]
    if choose([False, True]):
        beat.extend(islice(beat, 3))
    require(len(beat) == 5)
