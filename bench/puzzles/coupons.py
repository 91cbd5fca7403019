"""Draw coupons until there is one of each kind. How many draws, on average?"""

from ways import chance, puzzle


@puzzle
def coupons(kinds=50):
    seen, draws = set(), 0
    while len(seen) < kinds:
        seen.add(chance(range(kinds)))
        draws += 1
    return draws
