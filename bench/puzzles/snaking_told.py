"""Snaking Up as it is told: walk the whole route, and then look at it."""

from ways import choose, puzzle, require

RIGHT, UP = (1, 0), (0, 1)


def label(x, y, n):
    return n * y + (n - x if y % 2 else x + 1)


@puzzle
def snaking_told(n=10):
    route = [(0, 0), (1, 0)]
    while route[-1] != (n - 1, n - 1):
        x, y = route[-1]
        dx, dy = choose([RIGHT, UP])
        require(x + dx < n and y + dy < n)
        route.append((x + dx, y + dy))
    total = sum(label(x, y, n) for x, y in route)
    straight = [b for a, b, c in zip(route, route[1:], route[2:]) if a[0] == c[0] or a[1] == c[1]]
    require(any(label(x, y, n) ** 2 == total for x, y in straight))
    return total
