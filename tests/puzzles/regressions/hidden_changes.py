"""Changes that are made through a type, or to an iterator that lies inside a list."""

# case plain count:through_a_type => 18
# case plain count:inside_a_list => 1

from ways import choose, puzzle, require


@puzzle
def through_a_type():
    k = choose(range(2))
    kept, kind = [], type([k])
    choose(range(3))
    kind.append(kept, 1)
    choose(range(3))
    require(len(kept) == 1)


@puzzle
def inside_a_list():
    reads = choose([False, True])
    pair = iter([1, 2])
    if reads:
        dict([pair])
    require(list(pair) == [1, 2])
