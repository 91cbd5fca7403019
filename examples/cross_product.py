"""Fill a table with digits so that each row and each column has a given product.

CrossProduct, from FiveThirtyEight's Riddler Express of February 2021.

    ways solve cross_product --draw table.svg
    ways solve cross_product rows=6,12 columns=8,9
"""

from math import prod

from ways import choose, label, picture, puzzle, require, tile


@puzzle
def cross_product(rows=(1458, 128, 2688, 125), columns=(960, 384, 630, 270)):
    table = [[choose(range(10)) for _ in columns] for _ in rows]
    for row, target in zip(table, rows):
        require(prod(row) == target)
    for column, target in zip(zip(*table), columns):
        require(prod(column) == target)
    return table


@picture(cross_product)
def with_products(result, rows, columns):
    for r, row in enumerate(result):
        yield [tile((c, -r), digit, "aliceblue") for c, digit in enumerate(row)]
        yield label((len(columns) + 0.15, -r), rows[r], size=0.38)
    yield [label((c, 0.1 - len(rows)), target, size=0.38) for c, target in enumerate(columns)]
