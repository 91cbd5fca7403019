"""All teams play each other once, with no draws. How many outcomes are there, if teams have no names?"""

from itertools import combinations

from ways import choose, puzzle, up_to


def renumbering(order):
    return lambda beats: [[beats[i][j] for j in order] for i in order]


@puzzle
def tournaments(n=4):
    beats = [[0] * n for _ in range(n)]
    for i, j in combinations(range(n), 2):
        beats[i][j] = choose((0, 1))
        beats[j][i] = 1 - beats[i][j]
    up_to(beats, renumbering([1, 0, *range(2, n)]), renumbering([*range(1, n), 0]))
    return sorted(map(sum, beats))


# case plain count n=2..5 => 2 1 ;; 3 2 ;; 4 4 ;; 5 12
# case plain list n=4 => [0, 1, 2, 3] ;; [0, 2, 2, 2] ;; [1, 1, 1, 3] ;; [1, 1, 2, 2]
# case symmetry count n=15 => 31021002160355166848
