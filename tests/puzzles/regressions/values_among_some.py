"""Three values for three picks make them all different, but each value must still go where its clue says."""

# case plain count:either => 2
# case plain list:either => (1, 2, 3) ;; (3, 1, 2)
# case plain count:exactly_one => 9

from ways import choose, puzzle, require


@puzzle
def either():
    a, b, c = [choose(range(1, 5)) for _ in range(3)]
    require(a == 1 or b == 1)
    require(b == 2 or c == 2)
    require(a == 3 or c == 3)
    return a, b, c


@puzzle
def exactly_one():
    seats = [choose(range(4)) for _ in range(4)]
    for guest in range(4):
        require(sum(seats[i] == guest for i in range(4) if i != guest) == 1)
    return seats
