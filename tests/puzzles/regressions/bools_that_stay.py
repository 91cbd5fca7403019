"""`True` equals 1 but is written otherwise, so it matters which of them an operation gives."""

# case plain count:empty_sum => 4
# case plain count:shared => 2

from ways import choose, puzzle, require


@puzzle
def empty_sum():
    xs = [choose(range(4)) for _ in range(2)]
    require(str(sum([x for x in xs if x > 1], True)) == "True")


@puzzle
def shared():
    x = choose(range(3))
    require(str({x > 0} & {0, 1}) == "{True}")
