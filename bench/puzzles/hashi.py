"""Join all the islands by straight bridges that do not cross: as many as it says, and at most two a pair."""

from ways import choose, connected, puzzle, require


def read(board):
    return {(r, c): word for r, line in enumerate(board.splitlines()) for c, word in enumerate(line.split())}


@puzzle
def hashi(board=""):
    islands = {cell: int(word) for cell, word in read(board).items() if word != "-"}
    across = [(a, min(b)) for a in islands if (b := [x for x in islands if x[0] == a[0] and x > a])]
    down = [(a, min(b)) for a in islands if (b := [x for x in islands if x[1] == a[1] and x > a])]
    bridges = {link: choose([0, 1, 2]) for link in across + down}
    for island, clue in islands.items():
        require(sum(n for link, n in bridges.items() if island in link) == clue)
    for a, b in across:
        for c, d in down:
            if a[1] < c[1] < b[1] and c[0] < a[0] < d[0]:
                require(bridges[a, b] == 0 or bridges[c, d] == 0)
    require(connected(islands.keys(), [link for link in bridges if bridges[link]]))
    return list(bridges.values())
