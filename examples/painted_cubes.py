"""In how many ways can the faces of a cube be painted, if turning the cube makes no difference?

OEIS A047780. Six different colours give MacMahon's 30 cubes.

    ways count painted_cubes colours=1..4
    ways list painted_cubes colours=6 all_different=True --draw cubes.svg
"""

from ways import choose, distinct, picture, puzzle, require, tile, up_to


def spin(faces):
    up, down, front, right, back, left = faces
    return up, down, right, back, left, front


def roll(faces):
    up, down, front, right, back, left = faces
    return front, back, down, right, up, left


@puzzle
def painted_cubes(colours=3, all_different=False):
    faces = [choose(range(colours)) for _ in range(6)]
    if all_different:
        require(distinct(faces))
    up_to(faces, spin, roll)
    return faces


@picture(painted_cubes)
def net(result):
    places = [(1, 1), (1, -1), (1, 0), (2, 0), (3, 0), (0, 0)]
    return [tile(at, fill=colour) for at, colour in zip(places, result)]
