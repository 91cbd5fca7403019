"""How many packets must you buy, on average, to collect every kind of sticker?

The coupon collector's problem, as one trial of an ordinary simulation.

    ways mean coupons
    ways mean coupons kinds=30 size=5
    ways tally coupons kinds=6 --limit 20 --at-most
"""

import random

from ways import puzzle


@puzzle
def coupons(kinds=50, size=1):
    """No packet holds the same sticker twice."""
    album, packets = set(), 0
    while len(album) < kinds:
        album.update(random.sample(range(kinds), size))
        packets += 1
    return packets
