"""What a notebook shows. It needs no network and no script, and users' words stay text."""

from __future__ import annotations

import base64
import html
import pathlib
from typing import TYPE_CHECKING, Self

from lidka import _native

if TYPE_CHECKING:
    from lidka._types import Path

_EXTENSIONS = {"image/png": ".png", "image/svg+xml": ".svg", "image/gif": ".gif"}


class Picture(bytes):
    """The contents of a PNG, SVG or GIF file, which a notebook shows."""

    media_type: str

    def __new__(cls, contents: bytes, media_type: str = "image/png") -> Self:
        picture = super().__new__(cls, contents)
        picture.media_type = media_type
        return picture

    def save(self, path: Path) -> None:
        """Writes the file whole, or not at all. Its extension must suit the picture."""
        extension = _EXTENSIONS[self.media_type]
        if pathlib.Path(path).suffix.lower() != extension:
            raise ValueError(f"{path}: the name of this picture's file must end in {extension}")
        _native.write_file(path, self)

    def __repr__(self) -> str:
        return f"<Picture {self.media_type}, {len(self):,} bytes>"

    def _repr_mimebundle_(self, **_filters: object) -> dict[str, str]:
        encoded = base64.b64encode(self).decode()
        # Every notebook shows HTML, while not all of them take a GIF by itself.
        bundle = {"text/html": f'<img alt="Cells" src="data:{self.media_type};base64,{encoded}">'}
        if self.media_type == "image/png":
            bundle[self.media_type] = encoded
        return bundle


def figure(picture: Picture, caption: str) -> dict[str, str]:
    bundle = picture._repr_mimebundle_()
    bundle["text/html"] += _paragraph(caption)
    return bundle


# Without these classes, Jupyter typesets whatever lies between two dollar signs.
_NOT_MATHS = 'class="tex2jax_ignore mathjax_ignore"'


def _paragraph(text: str) -> str:
    return f"<p {_NOT_MATHS}>{html.escape(text)}</p>"
