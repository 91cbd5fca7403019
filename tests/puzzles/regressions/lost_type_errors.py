"""A rule must not give an answer where the run raises a `TypeError`."""

# case error count:rows_in_a_set --method search => exit 2 unhashable
# case error count:row_as_a_key --method search => exit 2 unhashable
# case error count:disjoint --method search => exit 2 unhashable
# case error count:distinct_keys --method search => exit 2 always distinct
# case error count:reversed_set --method search => exit 2 not reversible

from ways import choose, distinct, puzzle, require

ROWS = [[1], [2], [3]]


@puzzle
def rows_in_a_set():
    require(len({choose(ROWS), choose(ROWS)}) <= 2)


@puzzle
def row_as_a_key():
    require(choose(ROWS) not in {choose(range(3)): 1})


@puzzle
def disjoint():
    require({choose(range(3))}.isdisjoint([[choose(range(3))]]))


@puzzle
def distinct_keys():
    x = choose(range(3))
    require(distinct({1: x, 2: 0} if x else {1: x}))


@puzzle
def reversed_set():
    require(len(list(reversed({1} if choose([False, True]) else {2}))) == 1)
