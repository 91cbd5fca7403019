"""Whether so many people at a party share a birthday."""

from collections import Counter

from ways import chance, puzzle


@puzzle
def birthdays(people=23, sharing=2, days=365):
    born = [chance(range(days)) for _ in range(people)]
    return max(Counter(born).values()) >= sharing
