"""A board connects some of n callers to some of n lines. How many boards are there, if neither has a name?"""

from ways import choose, puzzle, reorder, up_to


@puzzle
def switchboards(n=3):
    board = [[choose((False, True)) for _ in range(n)] for _ in range(n)]
    shift = lambda rows: [row[1:] + row[:1] for row in rows]
    swap = lambda rows: [row[1::-1] + row[2:] for row in rows]
    up_to(board, reorder, shift, swap)
    return board


# case plain count n=1..3 => 1 2 ;; 2 7 ;; 3 36
# case symmetry count n=10 => 105735224248507784
