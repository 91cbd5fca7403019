"""Each patch is a tree, whose root counts its cells. Equal neighbours have the same root."""

from boards import grid, model, near, print_each_different

top = max(int(word) for word in grid.values() if word != "-")
value = {cell: model.new_int_var(1, top, "") for cell in grid}
below = {cell: model.new_int_var(1, top, "") for cell in grid}
root = {cell: model.new_int_var(0, number, "") for number, cell in enumerate(grid)}
parents = {(a, b): model.new_bool_var("") for a in grid for b in [a, *near(a, grid)]}
for number, (cell, word) in enumerate(grid.items()):
    if word != "-":
        model.add(value[cell] == int(word))
    model.add_exactly_one(parents[cell, other] for other in [cell, *near(cell, grid)])
    model.add(below[cell] == value[cell]).only_enforce_if(parents[cell, cell])
    model.add(root[cell] == number).only_enforce_if(parents[cell, cell])
    shares = []
    for other in near(cell, grid):
        shares.append(model.new_int_var(0, top - 1, ""))
        model.add(shares[-1] == below[other]).only_enforce_if(parents[other, cell])
        model.add(shares[-1] == 0).only_enforce_if(~parents[other, cell])
        if cell < other:
            is_same = model.new_bool_var("")
            model.add(value[cell] == value[other]).only_enforce_if(is_same)
            model.add(value[cell] != value[other]).only_enforce_if(~is_same)
            model.add(root[cell] == root[other]).only_enforce_if(is_same)
            model.add(parents[cell, other] + parents[other, cell] <= is_same)
    model.add(below[cell] == 1 + sum(shares))
print_each_different(list(value.values()))
