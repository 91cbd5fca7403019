"""Each island is a tree on the cells within its reach. The sea is one from a cell that must be wet."""

from boards import blocks, grid, keep_connected, model, near, print_each_different

clues = {cell: int(word) for cell, word in grid.items() if word != "-"}
wet = {cell: model.new_bool_var("") for cell in grid}
owners = {cell: [] for cell in grid}
for (r, c), size in clues.items():
    island = {cell: model.new_bool_var("") for cell in grid if abs(cell[0] - r) + abs(cell[1] - c) < size}
    model.add(island[r, c] == 1)
    model.add(sum(island.values()) == size)
    keep_connected(island, (r, c))
    for cell, is_in in island.items():
        owners[cell].append(is_in)
        for other in near(cell, grid):
            model.add_bool_or([~is_in, wet[other], *([island[other]] if other in island else [])])
for cell in grid:
    model.add_exactly_one(wet[cell], *owners[cell])
for block in blocks:
    model.add_bool_or(~wet[cell] for cell in block)
beside = [cell for cell in grid if sum(1 + (clues[it] == 1) for it in near(cell, clues)) > 1]
keep_connected(wet, beside[0])
print_each_different(list(wet.values()))
