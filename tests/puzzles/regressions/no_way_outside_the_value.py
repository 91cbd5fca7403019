"""The clues that leave no way have nothing to do with the value, so no class is ever counted."""

# case symmetry count => 0
# case symmetry explain --method search => file no_way_outside_the_value.txt

from ways import choose, puzzle, require, rotate, up_to


@puzzle
def beads():
    necklace = [choose(range(2)) for _ in range(4)]
    x, y = choose(range(3)), choose(range(3))
    require(x < y, y < x)
    up_to(necklace, rotate)
    return necklace
