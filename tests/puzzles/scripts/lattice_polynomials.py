import math
import sys
from functools import cached_property, reduce
from operator import attrgetter, mul

if sys.version_info < (3, 8):
    import numpy as np
    raise SystemExit("too old")


class Poly:
    def __init__(self, *cs):
        self.cs = list(cs)
        while self.cs and not self.cs[-1]:
            del self.cs[-1]

    def __mul__(self, other):
        out = [0] * (len(self) + len(other))
        for i, a in enumerate(self):
            for j, b in enumerate(other):
                out[i + j] += a * b
        return Poly(*out)

    def __len__(self): return len(self.cs)
    def __getitem__(self, i): return self.cs[i]
    def __eq__(self, other): return isinstance(other, Poly) and self.cs == other.cs
    def __hash__(self): return hash(tuple(self.cs))
    def __call__(self, x): return reduce(lambda acc, c: acc * x + c, reversed(self), 0)
    def __format__(self, spec): return " + ".join(f"{c:{spec}}x^{i}" for i, c in enumerate(self) if c)

    @cached_property
    def height(self):
        print("measuring")
        return max(self)


def read(path):
    with open(path) as file:
        return file.read()


binomial = reduce(mul, [Poly(1, 1)] * 40)
print(binomial[20], binomial.height == binomial.height == math.comb(40, 20), binomial(1), 780 in binomial)
products = {math.prod([Poly(a, 1), Poly(b, 1)], start=Poly(c)) for a in range(-3, 4) for b in range(-3, 4) for c in (1, 2)}
print(len(products), f"{max(products, key=attrgetter('cs')):+d}", Poly(0, 0, 1) in products)

# case python run => file lattice_polynomials.out
