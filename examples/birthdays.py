"""What is the chance that two people at a party share a birthday?

A classic. The odds pass one half at 23 people for two, and at 88 for three.

    ways tally birthdays
    ways mean birthdays people=1..60 --draw birthdays.svg
    ways mean birthdays people=88 sharing=3
"""

from ways import chance, puzzle


@puzzle
def birthdays(people=23, sharing=2, days=365):
    """All that matters is how many days have no birthday so far, how many have one, and so on."""
    days_with = [days] + [0] * (sharing - 1)
    for _ in range(people):
        before = chance(range(sharing), weights=days_with)
        if before + 1 == sharing:
            return True
        days_with[before] -= 1
        days_with[before + 1] += 1
    return False
