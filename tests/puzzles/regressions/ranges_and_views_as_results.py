"""Equal results must sort side by side, and no others may tie: `range(1, 0) == range(2, 2)`."""

# case plain count:spans --different => 31
# case plain count:keys --different => 1
# case plain count:parts --different => 3

from ways import choose, puzzle


@puzzle
def spans():
    return range(choose(range(6)), choose(range(6)), choose([1, 2, -1]))


@puzzle
def keys():
    return {"a": choose(range(3))}.keys()


@puzzle
def parts():
    table = {1: 2}
    return choose([table.keys(), table.values(), table.items()])
