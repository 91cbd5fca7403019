"""People of different heights stand in two sorted rows, each behind someone shorter: the Catalan numbers."""

from itertools import permutations

from ways import choose, puzzle, require


@puzzle
def two_rows(n=3):
    heights = list(choose(permutations(range(2 * n))))
    front, back = heights[:n], heights[n:]
    require(front == sorted(front), sorted(back) == back)
    require(all(a < b for a, b in zip(front, back)))
    return front


# case plain count n=1..3 => 1 1 ;; 2 2 ;; 3 5
# case formula count n=30 => 3814986502092304
