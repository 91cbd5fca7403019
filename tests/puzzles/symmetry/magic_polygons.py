"""Put 1 to 2n on the corners and the sides of an n-gon, so that all sides have the same sum."""

from ways import choose, distinct, irange, puzzle, require, up_to


@puzzle
def magic_polygons(n=3):
    ring = [choose(irange(1, 2 * n)) for _ in range(2 * n)]
    sums = [ring[i - 2] + ring[i - 1] + ring[i] for i in range(0, 2 * n, 2)]
    require(distinct(ring), all(total == sums[0] for total in sums))
    up_to(ring, lambda r: r[2:] + r[:2], lambda r: r[:1] + r[:0:-1])
    return ring


# case plain count => 4
# case symmetry count n=4..6 => 4 6 ;; 5 6 ;; 6 20
