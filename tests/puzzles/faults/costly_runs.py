# Forty picks, some work that no pick affects, and then clues that fix every pick.
# `solve` must not take much longer than `count`: the race has to charge each method for all its work.
# case fault solve:costly_runs work=400000 => 160
# case fault count:costly_runs work=400000 => 1
from ways import choose, puzzle, require


@puzzle
def costly_runs(n=40, work=20000):
    xs = [choose(range(5)) for _ in range(n)]
    table = [i * i for i in range(work)]
    for x in xs:
        require(x == table[2])
    return sum(xs)


# The same where the library does the work, and for the other questions that take turns by rounds.
# case fault solve:costly_calls => 160
# case fault list:costly_calls => 160
# case fault sample:costly_calls => 160
@puzzle
def costly_calls(n=40):
    xs = [choose(range(5)) for _ in range(n)]
    table = sorted(range(400000), reverse=True)
    for x in xs:
        require(x == table[-5])
    return sum(xs)
