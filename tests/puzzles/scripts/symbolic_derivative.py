from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Add:
    left: object
    right: object


@dataclass(frozen=True)
class Mul:
    left: object
    right: object


def simple(e):
    match e:
        case Add(0, x) | Add(x, 0) | Mul(1, x) | Mul(x, 1):
            return x
        case Mul(0, _) | Mul(right=0):
            return 0
        case Add(int(a), int(b)):
            return a + b
        case other:
            return other


@cache
def derive(e):
    match e:
        case "x":
            return 1
        case int() | str():
            return 0
        case Add(a, b):
            return simple(Add(derive(a), derive(b)))
        case Mul(a, b):
            return simple(Add(simple(Mul(derive(a), b)), simple(Mul(a, derive(b)))))


def value(e, **names):
    match e, names:
        case "x", {"x": x, **others} if not others:
            return x
        case (Add(a, b) | Mul(a, b)) as node, _:
            a, b = value(a, **names), value(b, **names)
            return a + b if type(node) is Add else a * b
    return e


f = 1
for k in range(1, 7):
    f = simple(Mul(f, Add("x", k)))
print(derive(Mul("x", Add("x", 2))))
for order in range(4):
    print(order, value(f, x=0))
    f = derive(f)

# case python run => file symbolic_derivative.out
