"""Two unusual dice throw 2 to 12, ranked from rare to common as usual. What is on the red one?

Both carry positive whole numbers, and the red one has the greater total. Their sums, from rarest to
commonest, are 2 and 12, then 3 and 11, and so on up to 7.

Sunday Times Teaser 2739, by Michael Fletcher.

    ways solve funny_dice
"""

from collections import Counter
from itertools import product

from ways import choose, puzzle, require


def die():
    faces = [choose(range(1, 12)) for _ in range(6)]
    require(faces == sorted(faces))
    return faces


@puzzle
def funny_dice():
    red, blue = die(), die()
    require(sum(red) > sum(blue))
    require(red[0] + blue[0] == 2, red[-1] + blue[-1] == 12)
    often = Counter(r + b for r, b in product(red, blue))
    for total in range(2, 7):
        require(often[total] == often[14 - total] < often[total + 1])
    return red
