"""With a tap, a drain and some unmarked jugs, how few moves measure an exact amount?

A move fills a jug, empties it, or pours it into another until one is empty or the other is full. The
result is the number of moves, and what the jugs hold after each.

    ways min water_jugs --by 0
    ways min water_jugs jugs=4,9 target=6 --by 0
    ways count water_jugs
"""

from itertools import permutations

from ways import choose, puzzle


@puzzle
def water_jugs(jugs=(3, 5), target=4):
    water = [0] * len(jugs)
    moves, steps = 0, []
    while target not in water:
        source, sink = choose(permutations([None, *range(len(jugs))], 2))  # None: the tap or the drain
        if source is None:
            water[sink] = jugs[sink]
        elif sink is None:
            water[source] = 0
        else:
            poured = min(water[source], jugs[sink] - water[sink])
            water[source] -= poured
            water[sink] += poured
        moves += 1
        steps.append(tuple(water))
    return moves, steps
