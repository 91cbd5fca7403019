from itertools import combinations, count, permutations, product

SHAPES = ["(({0}{4}{1}){5}{2}){6}{3}", "({0}{4}{1}){5}({2}{6}{3})", "{0}{4}({1}{5}({2}{6}{3}))"]


def reach(digits):
    seen = set()
    for order in permutations(digits):
        for ops in product("+-*/", repeat=3):
            for shape in SHAPES:
                try:
                    value = eval(shape.format(*order, *ops))
                except ZeroDivisionError:
                    continue
                if abs(value - round(value)) < 1e-9:
                    seen.add(round(value))
    return next(n for n in count(1) if n not in seen) - 1


print(max((reach(d), d) for d in combinations(range(1, 6), 4)))

# case python run => file arithmetic_targets.out
