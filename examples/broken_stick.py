"""Break a stick at random points: how likely is it that the pieces make a polygon?

The function is one trial of an ordinary simulation. Whether a triangle is acute is not linear, so that is
estimated.

    ways mean broken_stick
    ways mean broken_stick pieces=3..8
    ways mean broken_stick acute=True --estimate --runs 100000
"""

import random

from ways import puzzle


@puzzle
def broken_stick(pieces=3, acute=False):
    cuts = sorted(random.random() for _ in range(pieces - 1))
    *others, longest = sorted(right - left for left, right in zip([0, *cuts], [*cuts, 1]))
    if acute:
        return longest**2 < sum(side**2 for side in others)
    return longest < sum(others)
