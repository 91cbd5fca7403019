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


@puzzle
def sees_a_later_change():
    a, b = choose(range(3)), choose(range(2))
    factor = [1]
    pairs = zip([a] if b else [a, a], (v * factor[0] for v in range(1, 3)))
    factor[0] = 2
    require(list(pairs)[0] == (a, 2))


@puzzle
def is_held_elsewhere():
    a = choose(range(3))
    numbers = (v for v in range(3))
    holder = [numbers]
    {a}.isdisjoint(numbers)
    require(len(list(holder[0])) == 1)


# case plain count:sees_a_later_change => 6
# case plain count:is_held_elsewhere => 1
