"""One piece of a shard has results without a bound, and the others have plain ones."""

from ways import choose, puzzle


@puzzle
def witnessed():
    x, n = choose(range(40)), 0
    if x == 3:
        while choose([0, 1]):
            n += 1
    return n, x


@puzzle
def outranked():
    if choose(range(40)) != 3:
        return "a"
    n = 0
    while choose([0, 1]):
        n += 1
    return n


# case loops max:witnessed --by 0 --shard 1/1 => infinite
# case loops max:witnessed --by 0 --shard 1/2 => infinite
# case loops max:outranked --shard 1/2 => a
