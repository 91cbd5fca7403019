"""What `strategy` gives."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NamedTuple


class Situation(NamedTuple):
    """A player's turn that best play can meet. A worth without bound is an infinite float."""

    # That of the `decide`.
    line: int
    # What tells this situation from the others of that `decide`.
    variables: dict[str, Any]
    option: Any
    worth: Fraction | float
    # A running total that each worth is added to, such as "score" or "-moves".
    total: str | None
    # With `using(others=True)`: each other legal option, and its worth.
    others: list[tuple[Any, Fraction | float]]
