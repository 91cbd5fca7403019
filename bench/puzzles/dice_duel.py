"""Two sides roll their dice and pair them off from the highest down. How many pairs does the attacker win?"""

from ways import chance, puzzle


@puzzle
def dice_duel(attack=3, defence=2, sides=6):
    attacker = sorted((chance(range(1, sides + 1)) for _ in range(attack)), reverse=True)
    defender = sorted((chance(range(1, sides + 1)) for _ in range(defence)), reverse=True)
    return sum(a > d for a, d in zip(attacker, defender))
