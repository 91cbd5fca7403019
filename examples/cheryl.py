"""Albert is told the month of Cheryl's birthday, and Bernard the day. From their remarks, when is it?

Albert: I don't know when it is, but I know that Bernard doesn't either.
Bernard: I didn't know, but now I do.
Albert: Then so do I.

A contest question from Singapore that went round the world in April 2015.

    ways solve cheryl
"""

from ways import choose, puzzle, unique_by

DAYS = {"May": (15, 16, 19), "June": (17, 18), "July": (14, 16), "August": (14, 15, 17)}
DATES = [(name, number) for name in DAYS for number in DAYS[name]]


def month(date):
    return date[0]


def day(date):
    return date[1]


@puzzle
def cheryl():
    giveaways = unique_by(DATES, month) + unique_by(DATES, day)
    after_albert = [date for date in DATES if month(date) not in map(month, giveaways)]
    after_bernard = unique_by(after_albert, day)
    return choose(unique_by(after_bernard, month))
