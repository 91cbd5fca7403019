"""A pick decides which object is used, and the others must stay as they are."""

# case plain count:method => 3
# case plain count:iterator => 1
# case plain min:view => 7

from ways import choose, puzzle, require


@puzzle
def method():
    left, right = [], []
    for _ in range(3):
        add = left.append if choose([0, 1]) else right.append
        add(1)
    require(len(left) == 1)


@puzzle
def iterator():
    k = choose([0, 1])
    streams = [iter([1, 2, 3]), iter([4, 5, 6])]
    list(streams[k])
    require(len(list(streams[0])) == 3)


@puzzle
def view():
    k = choose([0, 1])
    tables = [{1: 1, 2: 2}, {1: 3, 2: 4}]
    total = 0
    for value in tables[k].values():
        tables[0][2] = 10
        total += value
    return total
