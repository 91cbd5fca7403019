"""Rings of coloured beads, with several ideas of when two are the same."""

from ways import choose, puzzle, relabel, require, reverse, rotate, up_to


@puzzle
def negatives(n=6):
    """A ring is the same as its negative."""
    beads = [choose((0, 1)) for _ in range(n)]
    up_to(beads, rotate, lambda ring: [1 - bead for bead in ring])
    return beads


@puzzle
def patterns(n=6):
    """Only the pattern matters, not which colour is which."""
    beads = [choose(["red", "green", "blue"]) for _ in range(n)]
    up_to(beads, rotate, relabel)
    return beads


@puzzle
def by_gold(n=6):
    """Sorted by how many beads are gold."""
    beads = [choose("SG") for _ in range(n)]
    up_to(beads, rotate, reverse)
    return beads.count("G")


@puzzle
def no_two_gold(n=6):
    """No gold bead is beside another."""
    beads = [choose("SG") for _ in range(n)]
    require(not any(beads[i - 1] == beads[i] == "G" for i in range(n)))
    ring = "".join(beads)
    up_to(ring, rotate)
    return ring


@puzzle
def with_clasp(n=6):
    """The first bead is always the gold one."""
    beads = [2] + [choose(range(3)) for _ in range(n - 1)]
    up_to(beads, rotate)
    return beads


# case plain count:negatives n=1..8 => 1 1 ;; 2 2 ;; 3 2 ;; 4 4 ;; 5 4 ;; 6 8 ;; 7 10 ;; 8 20
# case plain count:patterns n=1..7 => 1 1 ;; 2 2 ;; 3 3 ;; 4 6 ;; 5 9 ;; 6 26 ;; 7 53
# case plain tally:by_gold => 0 1 ;; 1 1 ;; 2 3 ;; 3 3 ;; 4 3 ;; 5 1 ;; 6 1
# case plain count:no_two_gold n=2..8 => 2 2 ;; 3 2 ;; 4 3 ;; 5 3 ;; 6 5 ;; 7 5 ;; 8 8
# case plain count:with_clasp => 116
# case symmetry count:negatives n=100 => 6338253001141158266483276560
# case symmetry count:patterns n=60 => 117753217431158408610725458
# case symmetry tally:by_gold n=40 => sha256 9ffcdb9b33a6f395
# case symmetry max:by_gold n=200 => 200
# case symmetry count:no_two_gold n=90 => 71555844765796815
# case symmetry count:with_clasp n=40 => 303941609075779482
