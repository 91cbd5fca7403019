"""What is the chance that two people at a party share a birthday?

A classic. The odds pass one half at 23 people for two, and at 88 for three.

    ways tally birthdays
    ways mean birthdays people=1..60 --draw birthdays.svg
    ways mean birthdays people=88 sharing=3
"""

from collections import Counter

from ways import chance, puzzle


@puzzle
def birthdays(people=23, sharing=2, days=365):
    born = [chance(range(days)) for _ in range(people)]
    return max(Counter(born).values()) >= sharing
