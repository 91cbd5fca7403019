"""What `draw` gives."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from ways import _engine


@dataclass(frozen=True, repr=False)
class Picture:
    """A notebook shows it."""

    svg: str
    html: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file whose name ends in `.svg` or `.html`."""
        documents, path = {".svg": self.svg, ".html": self.html}, Path(path)
        if path.suffix.lower() not in documents:
            raise ValueError(f"cannot write `{path}`: give it a name that ends in `.svg` or `.html`")
        _engine.save(path, documents[path.suffix.lower()])

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<ways.Picture>"
