"""CPython 3.11 drops what follows the NUL, so keeping it would differ in silence."""

# case error solve => exit 2 NotImplementedError

from datetime import date

from ways import puzzle


@puzzle
def stamp():
    return date(2023, 3, 28).strftime("%d\0%m")
