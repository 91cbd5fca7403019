"""What the CP-SAT models of pencil puzzles share."""

import sys
from pathlib import Path

from cpsat import cp_model

text = Path(sys.argv[1].removeprefix("@")).read_text()
grid = {(r, c): word for r, line in enumerate(text.splitlines()) for c, word in enumerate(line.split())}
corners = [(r, c) for r, c in grid if (r + 1, c + 1) in grid]
blocks = [[(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)] for r, c in corners]
model = cp_model.CpModel()


def near(cell, among):
    r, c = cell
    return [other for other in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)) if other in among]


def keep_connected(present, root, exits=near):
    """Each node that is present, but the root, has a parent that is less deep. Gives the parent literals."""
    depth = {node: model.new_int_var(0, len(present), "") for node in present}
    parents = {}
    for node in present.keys() - {root}:
        own = {(node, other): model.new_bool_var("") for other in exits(node, present)}
        model.add(sum(own.values()) == present[node])
        for (_, other), is_parent in own.items():
            model.add_implication(is_parent, present[other])
            model.add(depth[node] > depth[other]).only_enforce_if(is_parent)
        parents |= own
    return parents


def print_each_different(shown):
    """Solves again with the last result forbidden, since the helper variables would repeat it."""
    solver = cp_model.CpSolver()
    while solver.solve(model) == cp_model.OPTIMAL:
        values = [solver.value(variable) for variable in shown]
        print(values)
        differs = [model.new_bool_var("") for _ in shown]
        for variable, value, is_other in zip(shown, values, differs):
            model.add(variable != value).only_enforce_if(is_other)
            model.add(variable == value).only_enforce_if(~is_other)
        model.add_bool_or(differs)
