"""A tree for each colour, and the expert's rule that no block is chequered."""

from boards import blocks, grid, keep_connected, model, print_each_different

colour = {cell: model.new_bool_var("") for cell in grid}
for cell, word in grid.items():
    if word != "-":
        model.add(colour[cell] == int(word))
for word, side in ("1", colour), ("0", {cell: ~colour[cell] for cell in grid}):
    keep_connected(side, next(cell for cell in grid if grid[cell] == word))
    for a, b, c, d in blocks:
        model.add_bool_or(side[a], side[b], side[c], side[d])
        model.add_bool_or(side[a], ~side[b], ~side[c], side[d])
print_each_different(list(colour.values()))
