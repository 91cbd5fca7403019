"""Roll four dice and add up the best three: how likely is each total?

That is how a Dungeons & Dragons character gets an ability score.

    ways tally ability_score
    ways mean ability_score
    ways mean ability_score dice=20 keep=5 sides=10
"""

from ways import chance, irange, puzzle


@puzzle
def ability_score(dice=4, keep=3, sides=6):
    rolls = [chance(irange(1, sides)) for _ in range(dice)]
    return sum(sorted(rolls, reverse=True)[:keep])
