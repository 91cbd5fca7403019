from abc import ABC, abstractmethod
from itertools import islice
from math import isqrt


class Expansion(ABC):
    @abstractmethod
    def terms(self): ...

    def __iter__(self):
        h, k, h0, k0 = 1, 0, 0, 1
        for a in self.terms():
            h, k, h0, k0 = a * h + h0, a * k + k0, h, k
            yield h, k


class E(Expansion):
    def terms(self):
        yield 2
        n = 2
        while True:
            yield from (1, n, 1)
            n += 2


class Root(Expansion):
    class Terms:
        def __init__(self, n):
            self.n, self.m, self.d = n, 0, 1

        def __iter__(self):
            return self

        def __next__(self):
            a = (isqrt(self.n) + self.m) // self.d
            self.m = self.d * a - self.m
            self.d = (self.n - self.m**2) // self.d
            return a

    def __init__(self, n):
        super().__init__()
        self.__n = n

    def terms(self):
        return Root.Terms(self.__n)

    def pell(self):
        return next(h for h, k in self if h * h - self.__n * k * k == 1)


print(sum(map(int, str(next(islice(E(), 99, None))[0]))))
print(max((Root(n).pell(), n) for n in range(2, 200) if isqrt(n) ** 2 < n))
try:
    Expansion()
except TypeError:
    print("abstract", isinstance(E(), Expansion), Root.Terms.__name__, hasattr(Root(2), "_Root__n"))

# case python run => file continued_fractions.out
