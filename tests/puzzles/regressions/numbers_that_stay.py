"""Equal numbers that are written otherwise stay apart, also in a tuple or where a pick decides the type."""

# case plain count:either_start => 8
# case plain count:negative_zero => 4
# case plain count:shared_tuples => 2

from ways import choose, puzzle, require


@puzzle
def either_start():
    xs = [choose(range(4)) for _ in range(2)]
    start = True if choose(range(3)) else 2
    require(str(sum([x for x in xs if x > 1], start)) == "True")


@puzzle
def negative_zero():
    xs = [choose(range(4)) for _ in range(2)]
    require(str(sum([x for x in xs if x > 1], -0.0)) == "-0.0")


@puzzle
def shared_tuples():
    x = choose(range(3))
    require(str({(x > 0,)} & {(0,), (1,)}) == "{(True,)}")
