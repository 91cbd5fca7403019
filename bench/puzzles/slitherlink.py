"""Join dots into one loop. A number says how many sides of its cell the loop takes."""

from ways import choose, is_loop, neighbours, puzzle, require


def read(board):
    return {(r, c): word for r, line in enumerate(board.splitlines()) for c, word in enumerate(line.split())}


@puzzle
def slitherlink(board=""):
    grid = read(board)
    dots = sorted({(r + down, c + right) for r, c in grid for down in (0, 1) for right in (0, 1)})
    on = {(a, b): choose([0, 1]) for a in dots for b in neighbours(a, dots) if a < b}
    for (r, c), clue in grid.items():
        if clue != "-":
            a, b, d, e = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
            require(on[a, b] + on[a, d] + on[b, e] + on[d, e] == int(clue))
    require(is_loop(link for link in on if on[link]))
    return list(on.values())
