"""One circuit, which a dot may stay out of."""

from boards import grid, model, near, print_each_different

dots = sorted({(r + down, c + right) for r, c in grid for down in (0, 1) for right in (0, 1)})
numbers = {dot: number for number, dot in enumerate(dots)}
arcs = {(a, b): model.new_bool_var("") for a in dots for b in [a, *near(a, numbers)]}
model.add_circuit([(numbers[a], numbers[b], arc) for (a, b), arc in arcs.items()])
on = {(a, b): model.new_bool_var("") for a, b in arcs if a < b}
for (a, b), is_on in on.items():
    model.add(is_on == arcs[a, b] + arcs[b, a])
for (r, c), clue in grid.items():
    if clue != "-":
        a, b, d, e = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
        model.add(on[a, b] + on[a, d] + on[b, e] + on[d, e] == int(clue))
print_each_different(list(on.values()))
