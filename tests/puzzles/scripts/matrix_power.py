MOD = 10**9 + 7


class Mod:
    def __init__(self, v): self.v = v.v if isinstance(v, Mod) else v % MOD
    def __add__(self, o): return Mod(self.v + Mod(o).v)
    def __mul__(self, o): return Mod(self.v * Mod(o).v)
    def __sub__(self, o): return Mod(self.v - Mod(o).v)
    def __neg__(self): return Mod(-self.v)
    def __pow__(self, e): return Mod(pow(self.v, e, MOD))
    def __truediv__(self, o): return self * Mod(o) ** (MOD - 2)
    def __int__(self): return self.v
    def __repr__(self): return str(self.v)
    __radd__ = __add__
    __rmul__ = __mul__


class Matrix:
    def __init__(self, rows):
        self.rows = [[Mod(x) for x in row] for row in rows]

    @staticmethod
    def identity(n):
        return Matrix([[int(i == j) for j in range(n)] for i in range(n)])

    def __matmul__(self, other):
        return Matrix([[sum(a * b for a, b in zip(r, c)) for c in zip(*other)] for r in self])

    def __iter__(self):
        yield from self.rows

    def __getitem__(self, key):
        i, j = key
        return self.rows[i][j]

    def __pow__(self, e):
        result, base = Matrix.identity(len(self.rows)), self
        while e:
            if e & 1:
                result @= base
            base, e = base @ base, e >> 1
        return result


m = Matrix([[1, 1, 1], [1, 0, 0], [0, 1, 0]]) ** 10**18
print(m[0, 0], list(m), int(-m[1, 2] / 3), "{} {!r}".format(m[2, 2], 2 * m[2, 2] - 1))

# case python run => file matrix_power.out
