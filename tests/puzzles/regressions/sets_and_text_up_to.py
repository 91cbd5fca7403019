"""Burnside's lemma for values that are sets or text. OEIS has three of the counts: A000029, A000088, A054247."""

# case symmetry count:chords n=12 => 224
# case symmetry count:chords n=40 => 13744694928
# case symmetry count:graphs n=8 => 12346
# case symmetry count:strands n=20 => 549756338176
# case symmetry count:pictures n=5 => 4211744

from itertools import combinations

from ways import choose, mirror, puzzle, subsets, turn, up_to


@puzzle
def chords(n=12):
    notes = {note for note in range(n) if choose([False, True])}
    up_to(notes, lambda s: {(x + 1) % n for x in s}, lambda s: {-x % n for x in s})
    return notes


@puzzle
def graphs(n=5):
    def renumbered(names):
        return lambda graph: {frozenset(names[v] for v in edge) for edge in graph}

    edges = {frozenset(edge) for edge in choose(subsets(combinations(range(n), 2)))}
    up_to(edges, renumbered([1, 0, *range(2, n)]), renumbered([*range(1, n), 0]))
    return len(edges)


@puzzle
def strands(n=5):
    partner = dict(zip("ACGT", "TGCA"))
    strand = "".join(choose("ACGT") for _ in range(n))
    up_to(strand, lambda s: "".join(partner[base] for base in reversed(s)))
    return strand


@puzzle
def pictures(n=3):
    rows = ["".join(choose(".#") for _ in range(n)) for _ in range(n)]
    up_to(rows, turn, mirror)
    return rows
