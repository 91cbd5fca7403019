from collections import namedtuple


class Vector(namedtuple("Vector", ["x", "y"])):
    __slots__ = ()

    def __sub__(self, o):
        return Vector(self.x - o.x, self.y - o.y)

    def __add__(self, o):
        return Vector(self.x + o.x, self.y + o.y)

    def __xor__(self, o):
        return self.x * o.y - self.y * o.x

    def __abs__(self):
        return (self.x ** 2 + self.y ** 2) ** .5


def numbers(t=0):
    while 1:
        t = (615949 * t + 797807) % 2 ** 20
        yield t % 2001 - 1000


source = numbers()
inside, longest = 0, 0
for _ in range(500):
    a, b, c = (Vector(next(source), next(source)) for _ in "abc")
    inside += len({(p ^ (q - p)) > 0 for p, q in ((a, b), (b, c), (c, a))}) == 1
    longest = max(longest, abs(a - b))
print(inside, "{:.4f}".format(longest), sum([a, b, c], Vector(0, 0)), a == tuple(a), a._replace(x=0))

# case python run => file triangle_origin.out
