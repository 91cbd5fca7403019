from typing import *


class Edge(NamedTuple):
    weight: int
    u: int
    v: int = 0

    def ends(self) -> Tuple[int, int]:
        return self.u, self.v


class UnionFind(object):
    __slots__ = ("parent", "size")

    def __init__(self, n: int) -> None:
        self.parent: List[int] = list(range(n))
        self.size = [1] * n

    def __getitem__(self, x: int) -> int:
        while self.parent[x] != x:
            self.parent[x] = x = self.parent[self.parent[x]]
        return x

    def __len__(self) -> int:
        return sum(self[x] == x for x in range(len(self.parent)))

    def union(self, a: int, b: int) -> bool:
        a, b = sorted((self[a], self[b]), key=self.size.__getitem__)
        if a == b:
            return False
        self.parent[a] = b
        self.size[b] += self.size[a]
        return True


Graph = Dict[int, Optional[List[Edge]]]
edges = sorted(Edge((u * 7919 + v * 104729) % 997, u, v) for u in range(40) for v in range(u) if (u + v) % 3)
forest = UnionFind(40)
kept = [e for e in edges if forest.union(*e.ends())]
print(sum(e.weight for e in edges) - sum(e.weight for e in kept), len(forest), kept[-1], Edge(1, 2)._asdict())

# case python run => file minimal_network.out
