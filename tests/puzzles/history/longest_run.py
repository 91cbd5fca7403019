# The longest run of equal faces in n tosses of a fair coin.
# Schilling, "The Longest Run of Heads" (1990). Values: a recurrence on the current run and its record.
# case plain tally n=10 => 1 1/512 ;; 2 11/64 ;; 3 185/512 ;; 4 127/512 ;; 5 63/512 ;; 6 7/128 ;; 7 3/128 ;; 8 5/512 ;; 9 1/256 ;; 10 1/512
# case history tally n=100 => sha256 58128a3722382c66
from itertools import groupby
from ways import chance, puzzle


@puzzle
def longest_run(n=10):
    tosses = [chance("HT") for _ in range(n)]
    return max(len(list(run)) for _, run in groupby(tosses))
