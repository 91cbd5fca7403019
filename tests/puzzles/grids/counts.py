# Counts on grids and graphs, in several spellings. Values: what stands above each function, mostly an entry of the OEIS.
from itertools import combinations

from ways import chance, choose, connected, is_loop, is_path, neighbours, regions, require, stretches, subsets


def square(n):
    return [(r, c) for r in range(n) for c in range(n)]


def sides(cells):
    return [(a, b) for a in cells for b in neighbours(a, cells) if a < b]


def some(items):
    return [item for item in items if choose([False, True])]


# A059525
# case plain count:blobs n=3 => 218
# case grid count:blobs n=7 => 4872949974666
def blobs(n):
    cells = choose(subsets(square(n)))
    require(len(cells) > 0, connected(cells))


# A068416
# case plain count:two_pieces n=3 => 53
# case grid count:two_pieces n=8 => 127561384993
def two_pieces(n):
    colour = {cell: choose("bw") for cell in square(n)}
    require(colour[0, 0] == "b", len(regions(colour)) == 2)


# A113900
# case grid count:halves n=6 => 80518
def halves(n):
    side = {cell: choose([0, 1]) for cell in square(n)}
    require(side[0, 0] == 0, 2 * sum(side.values()) == n * n)
    require(all(connected(cell for cell in side if side[cell] == own) for own in (0, 1)))


# A007341
# case plain count:mazes n=3 => 192
# case grid count:mazes n=8 => 126231322912498539682594816
def mazes(n):
    doors = some(sides(square(n)))
    require(connected(square(n), doors), len(doors) == n * n - 1)


# A140517, with the links in an order that does not suit
# case grid count:loops n=8 => 603841648931
def loops(n):
    across = some(((r, c), (r, c + 1)) for r in range(n) for c in range(n - 1))
    down = some(((r, c), (r + 1, c)) for r in range(n - 1) for c in range(n))
    require(is_loop(across + down))


# A003763
# case grid count:rook_tours n=8 => 4638576
# case grid count:rook_tours n=12 => 1076226888605605706
def rook_tours(n):
    tour = some(sides(square(n)))
    require(len(tour) == n * n, is_loop(tour))


# A001230
# case grid count:knight_tours n=6 => 9862
def knight_tours(n):
    tour = some((a, b) for a, b in combinations(square(n), 2) if abs((a[0] - b[0]) * (a[1] - b[1])) == 2)
    require(is_loop(tour), len(tour) == n * n)


# Values: the reference. With an odd side, the longest walk meets every dot.
# case plain tally:walks n=3 => 4 6 ;; 6 4 ;; 8 2
# case grid max:walks n=7 => 48
def walks(n):
    path = some(sides(square(n)))
    require(is_path(path, end=(0, 0), start=(n - 1, n - 1)))
    return len(path)


# A001187
# case grid count:graphs n=8 => 251548592
def graphs(n):
    require(connected(range(n), some(combinations(range(n), 2))))


# Value: a separate enumeration, row by row. The grid that is all black counts.
# case grid count:crosswords n=7 => 398
def crosswords(n):
    white = {cell: choose([True, False]) for cell in square(n)}
    require(all(white[r, c] == white[n - 1 - r, n - 1 - c] for r, c in white))
    for i in range(n):
        for line in [white[i, j] for j in range(n)], [white[j, i] for j in range(n)]:
            require(all(length >= 3 for length in stretches(line)))
    require(connected(cell for cell in white if white[cell]))


# One half, since either the bridges join the banks or the gaps let a boat through.
# case plain mean:bridges n=2 => 1/2
# case grid mean:bridges n=6 => 1/2
def bridges(n):
    def place(r, c):
        return "west" if c == 0 else "east" if c == n else (r, c)

    spans = [(place(r, c), place(r, c + 1)) for r in range(n) for c in range(n)]
    spans += [((r, c), (r + 1, c)) for r in range(n - 1) for c in range(1, n)]
    left = [span for span in spans if chance([False, True])]
    places = {end for span in spans for end in span}
    return any("west" in part and "east" in part for part in regions(places, left))
