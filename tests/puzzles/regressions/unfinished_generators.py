"""A generator that is not read to its end does not make the rest of its picks."""

# case plain count:disjoint => 6
# case plain count:zipped => 4
# case plain count:compared => 3

from ways import choose, puzzle, require


def tosses():
    return (choose(range(2)) for _ in range(3))


@puzzle
def disjoint():
    require(not {choose(range(3))}.isdisjoint(tosses()))


@puzzle
def zipped():
    players = ["Ann"] if choose([False, True]) else ["Bob"]
    list(zip(players, tosses()))


@puzzle
def compared():
    require(choose(range(3)) != tosses())
