"""Icepool's mean time until a chain is absorbed. Its state is the number of kinds so far."""

import sys

from icepool import Die, d

kinds = int(sys.argv[1])
print(Die([0]).mean_time_to_absorb(lambda seen: seen + (d(kinds) > seen)))
