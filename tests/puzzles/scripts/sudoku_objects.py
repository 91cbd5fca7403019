import copy


class Contradiction(Exception):
    def __init__(self, cell, message="no digit fits"):
        super().__init__(f"{message} at {cell}")
        self.cell = cell


class Solved(Exception):
    pass


class Board:
    PEERS = [{j for j in range(81) if j != i and (j // 9 == i // 9 or j % 9 == i % 9 or (j // 27, j % 9 // 3) == (i // 27, i % 9 // 3))} for i in range(81)]

    def __init__(self, text):
        self.options = [set(range(1, 10)) for _ in text]
        for i, ch in enumerate(text):
            if ch != "0":
                self[i] = int(ch)

    def __setitem__(self, i, digit):
        self.options[i] = {digit}
        for j in sorted(self.PEERS[i]):
            if digit in self.options[j]:
                self.options[j].discard(digit)
                if not self.options[j]:
                    raise Contradiction(j)
                if len(self.options[j]) == 1:
                    self[j] = min(self.options[j])

    def __bool__(self):
        return all(len(o) == 1 for o in self.options)

    def __str__(self):
        return "".join(str(min(o)) for o in self.options)


dead_ends = []


def search(board):
    if board:
        raise Solved(board)
    _, i = min((len(o), i) for i, o in enumerate(board.options) if len(o) > 1)
    for digit in sorted(board.options[i]):
        trial = copy.deepcopy(board)
        try:
            trial[i] = digit
        except Contradiction as why:
            dead_ends.append(why)
        else:
            search(trial)


try:
    search(Board("300200000000107000706030500070009080900020004010800050009040301000702000000008006"))
except Solved as done:
    print(done.args[0], len(dead_ends), dead_ends[:1], dead_ends[0].cell, dead_ends[0])

# case python run => file sudoku_objects.out
