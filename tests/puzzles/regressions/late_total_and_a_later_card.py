# With the first coin forgotten, a state runs past the card that it waits for. Only with a known total does it draw the bonus.
# The birthdays are there so that alike picks win the race.
# case alike tally => 5 1/3 ;; 6 1/3 ;; 7 1/3
# case plain tally people=1 => 5 1/3 ;; 6 1/3 ;; 7 1/3
from ways import chance, puzzle, require


@puzzle
def bonus(people=12):
    days = set()
    for _ in range(people):
        day = chance(range(100))
        require(day not in days)
        days.add(day)
    coin, floor, total = 0, [0], 0

    def shows_tails():
        return coin < floor[0] + coin or coin != 1

    coin = chance([0, 1]) + coin
    coin = chance(range(2))
    total = 0 - total
    total += chance(range(5, 8))
    require(shows_tails())
    return total
