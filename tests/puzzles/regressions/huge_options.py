"""Each option fits the solver's range, but an option and a constant together do not."""

# case plain count:equal => 3
# case plain count:selecting => 4

from ways import choose, puzzle, require

N = 10**18


@puzzle
def equal():
    x = choose([N, N + 1])
    choose(range(N, N + 3))
    require(x == N)


@puzzle
def selecting():
    x, y = choose([N, N + 1, N + 2]), choose(range(3))
    require({N: y > 0, N + 1: y < 1, N + 2: y == 1}[x])
