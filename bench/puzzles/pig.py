"""Pig: roll a die as often as you dare, then bank the turn's total. A 1 loses it. Who is to win?"""

from ways import chance, decide, irange, puzzle


@puzzle
def pig(goal=100):
    scores, who = [0, 0], 0
    while True:
        turn = 0
        while True:
            die = chance(irange(1, 6))
            if die == 1:
                break
            turn += die
            if scores[who] + turn >= goal:
                return who == 0
            if decide(["roll", "hold"], max if who == 0 else min, sees=all) == "hold":
                scores[who] += turn
                break
        who = 1 - who
