"""A server wins each point with probability p. How likely is he to win the game?

A game goes to the first player with four points and a lead of two, so it may go on for ever. A classic.

    ways mean tennis p=0.6
    ways mean tennis --formula p
    ways mean tennis --formula p --equals 0.9
    ways mean tennis --formula p --draw tennis.svg
"""

from ways import chance, puzzle


@puzzle
def tennis(p=0.6):
    server = receiver = 0
    while max(server, receiver) < 4 or abs(server - receiver) < 2:
        if chance({True: p, False: 1 - p}):
            server += 1
        else:
            receiver += 1
    return server > receiver
