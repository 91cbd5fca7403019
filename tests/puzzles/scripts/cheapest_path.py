from __future__ import annotations

import heapq
from dataclasses import dataclass, field, replace


@dataclass(order=True)
class Entry:
    cost: int
    cell: tuple[int, int] = field(compare=False)
    before: Entry | None = field(default=None, compare=False, repr=False)


class Node:
    count = 0

    def __init__(self, weight):
        Node.count += 1
        self.weight, self.best = weight, float("inf")

    def __lt__(self, other):
        return self.best < other.best


N = 25
grid = {(r, c): Node((r * r * 31 + c * 17 + r * c) % 97 + 1) for r in range(N) for c in range(N)}
queue = [Entry(grid[0, 0].weight, (0, 0))]
while queue:
    entry = heapq.heappop(queue)
    if entry.cost >= grid[entry.cell].best:
        continue
    grid[entry.cell].best = entry.cost
    r, c = entry.cell
    if r == c == N - 1:
        break
    for cell in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
        if cell in grid:
            heapq.heappush(queue, Entry(entry.cost + grid[cell].weight, cell, entry))
print(entry, replace(entry, cost=0), Node.count, [n.best for n in heapq.nsmallest(4, grid.values())])
steps = 0
while entry := entry.before:
    steps += 1
print(steps, sorted(grid.values())[9].weight)

# case python run => file cheapest_path.out
