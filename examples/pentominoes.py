"""In how many ways can pentominoes cover a rectangle, each used once and turned or flipped at will?

Turned and flipped copies of a tiling all count. So the two classic tilings of 3 by 20 give 8, and
the 2,339 of 6 by 10, which the Haselgroves found in 1960, give 9,356.

    ways list pentominoes --draw tilings.svg
    ways count pentominoes height=5 width=5 pieces=LPTUX
"""

from ways import choose, puzzle, require

SHAPES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #...",
    "N": "###. ..##",
    "P": "### ##.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "#.. #.. ###",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": "#### .#..",
    "Z": "##. .#. .##",
}


def poses(shape):
    """Each way to turn or flip a piece, as offsets from its first cell."""
    cells = [(x, y) for y, row in enumerate(shape.split()) for x, mark in enumerate(row) if mark == "#"]
    found = set()
    for step in range(8):
        cells = sorted((y, x) if step % 2 else (-x, y) for x, y in cells)
        found.add(tuple((x - cells[0][0], y - cells[0][1]) for x, y in cells))
    return found


POSES = {name: poses(shape) for name, shape in SHAPES.items()}


@puzzle
def pentominoes(height=3, width=20, pieces="FILNPTUVWXYZ"):
    free = {(x, y) for x in range(width) for y in range(height)}
    left = set(pieces)
    placed = []
    while free:
        x, y = min(free)  # Some piece must cover the first gap.
        name = choose(left)
        cells = {(x + dx, y + dy) for dx, dy in choose(POSES[name])}
        require(cells <= free)
        free -= cells
        left.remove(name)
        placed.append((name, sorted(cells)))
    require(not left)
    return [cells for _, cells in sorted(placed)]
