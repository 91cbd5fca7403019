"""Sums, crossings, and a tree along the bridges."""

from boards import grid, keep_connected, model, print_each_different

islands = {cell: int(word) for cell, word in grid.items() if word != "-"}
across = [(a, min(b)) for a in islands if (b := [x for x in islands if x[0] == a[0] and x > a])]
down = [(a, min(b)) for a in islands if (b := [x for x in islands if x[1] == a[1] and x > a])]
bridges = {link: model.new_int_var(0, 2, "") for link in across + down}
used = {link: model.new_bool_var("") for link in bridges}
ends = {island: [] for island in islands}
for (a, b), count in bridges.items():
    model.add_linear_constraint(2 * used[a, b] - count, 0, 1)
    ends[a].append(b)
    ends[b].append(a)
for island, clue in islands.items():
    model.add(sum(bridges[min(island, end), max(island, end)] for end in ends[island]) == clue)
for a, b in across:
    for c, d in down:
        if a[1] < c[1] < b[1] and c[0] < a[0] < d[0]:
            model.add_bool_or(~used[a, b], ~used[c, d])
present = dict.fromkeys(islands, model.new_constant(1))
for link, is_parent in keep_connected(present, min(islands), lambda island, _: ends[island]).items():
    model.add_implication(is_parent, used[min(link), max(link)])
print_each_different(list(bridges.values()))
