"""An automaton for each line."""

from boards import model, print_each_different, text

across, down = ([list(map(int, line.split())) for line in part.splitlines()] for part in text.split("\n\n"))
grid = [[model.new_bool_var("") for _ in down] for _ in across]
for line, clue in zip(grid + list(zip(*grid)), across + down):
    pattern = [0] + [cell for length in clue for cell in [1] * length + [0]]
    steps = [(state, cell, state + 1) for state, cell in enumerate(pattern[1:])]
    steps += [(state, 0, state) for state, cell in enumerate(pattern) if not cell]
    model.add_automaton(line, 0, [len(pattern) - 2, len(pattern) - 1], steps)
print_each_different([cell for row in grid for cell in row])
