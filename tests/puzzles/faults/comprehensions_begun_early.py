# A comprehension's list is made before its first pick, and filled by a loop that a reader runs.
# The list must not be taken for one that never changes.
# case fault tally:shifted --method walk => 1 1/8 ;; 2 7/8
# case fault tally:zipped --method walk => 2 1/16 ;; 3 15/16
# case fault tally:filtered --method walk => 0 32 ;; 1 32
from ways import chance, choose, puzzle


@puzzle
def shifted():
    return len(set([1 + die for die in [chance(range(2)) for _ in range(4)]]))


@puzzle
def zipped():
    row = [a + b for a, b in zip([1] * 4, [chance(range(2)) for _ in range(4)])] + [1, 0]
    return len(set(row))


@puzzle
def filtered():
    return len([b for i in range(3) for a in [choose(range(2))] for b in [choose(range(2))] if i == 0 and a])
