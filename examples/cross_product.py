"""Fill a table with digits so that each row and each column has a given product.

CrossProduct, from FiveThirtyEight's Riddler Express of February 2021.

    ways solve cross_product --draw table.svg
    ways solve cross_product rows=6,12 columns=8,9
"""

from math import prod

from ways import choose, label, picture, puzzle, require, tile


def divides(part, whole):
    return whole == 0 or (part != 0 and whole % part == 0)


@puzzle
def cross_product(rows=(1458, 128, 2688, 125), columns=(960, 384, 630, 270)):
    table = []
    so_far = [1] * len(columns)  # The product of each column, down to this row.
    for target in rows:
        row = []
        for c, column in enumerate(columns):
            digit = choose(range(10))
            row.append(digit)
            so_far[c] *= digit
            require(divides(prod(row), target), divides(so_far[c], column))
        require(prod(row) == target)
        table.append(row)
    require(so_far == list(columns))
    return table


@picture(cross_product)
def with_products(result, rows, columns):
    for r, row in enumerate(result):
        yield [tile((c, -r), digit, "aliceblue") for c, digit in enumerate(row)]
        yield label((len(columns) + 0.15, -r), rows[r], size=0.38)
    yield [label((c, 0.1 - len(rows)), target, size=0.38) for c, target in enumerate(columns)]
