"""Finding the classes must set nothing aside for each of a pick's options."""

# case symmetry count --method search => 336

from ways import choose, puzzle, require, rotate, up_to


@puzzle
def beads(options=2**50):
    necklace = [choose(range(options)) for _ in range(4)]
    require(all(bead <= 5 for bead in necklace))
    up_to(necklace, rotate)
    return necklace
