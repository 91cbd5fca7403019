"""Which digits do the letters of a sum stand for, such as SEND + MORE = MONEY?

Different letters are different digits, and no word starts with 0.

By Henry Dudeney, in the Strand Magazine of July 1924.

    ways solve alphametic
    ways solve alphametic text=SATURN+URANUS+NEPTUNE+PLUTO=PLANETS
"""

from ways import letters, puzzle, require


@puzzle
def alphametic(text="SEND + MORE = MONEY"):
    *terms, total = letters(text.replace("+", " ").replace("=", " "))
    require(sum(terms) == total)
    return " + ".join(map(str, terms)) + f" = {total}"
