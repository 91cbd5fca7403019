# A generator with a `finally` works, unless it is abandoned where CPython would run that.
# case plain tally:to_the_end => 0 1 ;; 1 2 ;; 2 2 ;; 3 2 ;; 4 1
# case plain tally:pruned => 0 2 ;; 2 2 ;; 6 2
# case plain tally:held_to_the_end => (1,) 1 ;; (2,) 1
# case plain tally:only_catches => 1 1 ;; 2 1
# case plain tally:recursive => 0 1 ;; 2 1 ;; 3 2 ;; 4 1 ;; 5 2 ;; 6 2 ;; 7 2 ;; 8 1 ;; 9 2 ;; 10 1 ;; 12 1
# case plain count:left_in_some_runs => exit 2 abandoning a generator
# case plain count:left_before_a_clue => exit 2 abandoning a generator
# case plain count:left_before_a_pick => exit 2 abandoning a generator
# case plain count:left_in_a_helper => exit 2 abandoning a generator
# case plain count:left_by_an_exception => exit 2 abandoning a generator
# case plain solve:seen_in_the_result => exit 2 abandoning a generator
from ways import choose, puzzle, require


def placed(board, items):
    for item in items:
        board.append(item)
        try:
            yield item
        finally:
            board.pop()


@puzzle
def to_the_end():
    board, total = [], choose([0, 1])
    for item in placed(board, [1, 2]):
        total += item * choose([0, 1]) * len(board)
    return total + len(board)


@puzzle
def pruned():
    board, total = [], 0
    for place, item in enumerate(placed(board, [1, 2, 3])):
        total += place * item * choose([0, 1])
        require(total < 7)
    return total


@puzzle
def held_to_the_end():
    board, wanted = [], choose([1, 2])
    for item in placed(board, [1, 2, 3]):
        if item == wanted:
            return tuple(board)


def tolerant():
    try:
        yield 1
    except ValueError:
        pass


@puzzle
def only_catches():
    return next(tolerant()) + choose([0, 1])


def rows(board, length):
    if not length:
        yield sum(board)
        return
    for _ in placed(board, [1, 2]):
        yield from rows(board, length - 1)


@puzzle
def recursive():
    return sum(total * choose([0, 1]) for total in rows([], 2))


@puzzle
def left_in_some_runs():
    board, wanted = [], choose([1, 5])
    for item in placed(board, [1, 2]):
        if item == wanted:
            break
    require(not board)


@puzzle
def left_before_a_clue():
    board = [choose([1, 2])]
    next(placed(board, [1]))
    require(len(board) == 1)


@puzzle
def left_before_a_pick():
    board = [choose([1, 2])]
    any(placed(board, [1]))
    choose(range(2 - len(board)))


def is_placed(wanted):
    board = []
    return wanted in placed(board, [1, 2]) and not board


@puzzle
def left_in_a_helper():
    require(is_placed(choose([1, 2, 3])))


@puzzle
def left_by_an_exception():
    board, divisor = [], choose([1, 0])
    try:
        for item in placed(board, [1]):
            item // divisor
    except ZeroDivisionError:
        require(not board)


@puzzle
def seen_in_the_result():
    board = [choose([1, 2])]
    for _ in placed(board, [1]):
        return board
