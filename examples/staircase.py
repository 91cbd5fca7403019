"""In how many orders can a staircase be built against a wall, one block at a time?

The bottom row has n blocks, the next has n - 1, and so on. Every block slides up to the wall or to
the block before it, and needs a block beneath it. An order is written as the rows that get a block,
with A for the bottom row.

From FiveThirtyEight's Riddler Classic of February 2021.

    ways count staircase
    ways list staircase --draw staircases.svg
    ways count staircase n=1..12
"""

from ways import choose, picture, puzzle, require, tile


@puzzle
def staircase(n=4):
    rows = [0] * n
    order = ""
    for _ in range(n * (n + 1) // 2):
        r = choose(range(n))
        require(rows[r] < n - r)  # The row is not full yet.
        require(r == 0 or rows[r] < rows[r - 1])  # There is a block beneath.
        rows[r] += 1
        order += chr(ord("A") + r)
    return order


@picture(staircase)
def blocks(result):
    """Each block bears its turn, and the later ones are darker."""
    for turn, letter in enumerate(result):
        at = result[:turn].count(letter), ord(letter) - ord("A")
        yield tile(at, turn + 1, f"hsl({45 - 45 * turn / len(result)} 90% {92 - 55 * turn / len(result)}%)")
