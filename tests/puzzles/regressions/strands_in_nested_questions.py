"""A nested question that starts again inside a strand must not cancel the threads of the outer one."""

# case merge count --method walk --threads 4 => 396552

from ways import choose, count, puzzle, require


def ring(shift):
    first = choose(range(1000))
    place = mark = 0
    for i in range(6):
        place = (place + choose(range(60 if i == 0 else 3))) % 60
        # Only one strand finds that `mark` is needed.
        if i == 5 and first == 17 and place == 33:
            require(mark == 0)
        mark = place % 2
    require(place != (first + shift) % 60)


@puzzle
def rings():
    shift = choose(range(6))
    total = 0
    for i in range(2):
        total += choose(range(300))
        require(total % 7)
        if i == 0 and total == 1:
            require(count(ring, shift) > 0)
