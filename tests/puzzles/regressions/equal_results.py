"""Of results that are equal, every method shows the same one, or the output would depend on who wins a race."""

# case plain tally:ones => 0 3 ;; 1 6
# case plain max:ones => 1
# case plain count:shared_cases => 64

from ways import choose, puzzle, require


@puzzle
def ones():
    choose(range(3))
    return choose([True, 1, 0])


@puzzle
def shared_cases():
    """Each selection has the last two as its cases, so there are very many paths to the first."""
    bits = [choose([False, True]) for _ in range(6)]
    a, b = (bits[0], "a"), (bits[1], "b", None)
    for k in range(80):
        a, b = (a if bits[k % 6] else b), (b if bits[(k + 1) % 6] else a)
    require(a is not None)
