"""One pair of scores at a time, from the end: floats find the policy, and fractions solve and confirm it."""

import sys
from fractions import Fraction

sys.set_int_max_str_digits(0)
goal = int(sys.argv[1])
wins, rough = {}, {}  # the chance of the player who is about to start a turn, by his score and the other's


def turn(mine, other, after_one, table, holds=None):
    """Gives his chance, how much of it is `after_one`, and where he holds. `holds` fixes the policy."""
    value, share, policy = [1] * (goal - mine + 6), [0] * (goal - mine + 6), set()
    for total in [*range(goal - mine - 1, 1, -1), 0]:
        roll = (after_one + sum(value[total + 2 : total + 7])) / 6
        hold = 1 - table[other, mine + total] if total else 0
        if total and (hold > roll if holds is None else total in holds):
            value[total] = hold
            policy.add(total)
        else:
            value[total], share[total] = roll, (after_one * 0 + 1 + sum(share[total + 2 : total + 7])) / 6
    return value[0], share[0], policy


for both in range(2 * goal - 2, -1, -1):
    for a in range(max(0, both - goal + 1), both // 2 + 1):
        b, x, y = both - a, 0.5, 0.5
        for _ in range(40):
            x, _, holds_a = turn(a, b, 1 - y, rough)
            y, _, holds_b = turn(b, a, 1 - x, rough)
        while True:
            c, p, _ = turn(a, b, Fraction(0), wins, holds_a)
            d, q, _ = turn(b, a, Fraction(0), wins, holds_b)
            x = (c + p * (1 - d - q)) / (1 - p * q)
            y = d + q * (1 - x)
            (best_x, _, holds_a), (best_y, _, holds_b) = turn(a, b, 1 - y, wins), turn(b, a, 1 - x, wins)
            if (best_x, best_y) == (x, y):
                break
        wins[a, b], wins[b, a], rough[a, b], rough[b, a] = x, y, float(x), float(y)
print(wins[0, 0])
