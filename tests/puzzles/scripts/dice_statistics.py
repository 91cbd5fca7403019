import statistics as st
from fractions import Fraction
from itertools import product

pyramids = [sum(t) for t in product(range(1, 5), repeat=5)]
cubes = [sum(t) for t in product(range(1, 7), repeat=3)]
print(st.mean(pyramids), st.median(cubes), st.mode(cubes), st.pvariance(map(Fraction, cubes)))
print(round(st.stdev(pyramids), 10), st.quantiles(cubes), st.fmean(cubes), st.multimode(pyramids))
print("%.7f" % st.mean(p > c for p in pyramids[::7] for c in cubes))

# case python run => file dice_statistics.out
