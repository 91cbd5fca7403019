"""A list of unknown length is compared with a sorted one, on either side."""

# case plain count:left => 27
# case plain count:right => 27

from ways import choose, puzzle, require


def lists():
    xs = [choose(range(4)) for _ in range(3)]
    ys = [choose(range(4)) for _ in range(2)]
    return [x for x in xs if x > 0], sorted(ys)


@puzzle
def left():
    kept, ordered = lists()
    require(kept == ordered)


@puzzle
def right():
    kept, ordered = lists()
    require(ordered == kept)
