"""The types of arguments, for type checkers."""

from collections.abc import Sequence
from os import PathLike
from typing import Literal, SupportsIndex, TypeAlias, TypedDict

Count: TypeAlias = SupportsIndex | float | str
Path: TypeAlias = str | PathLike[str]
Folders: TypeAlias = Path | Sequence[Path]
Region: TypeAlias = Sequence[SupportsIndex]
Edges: TypeAlias = Literal["dead", "wrapped"]
Transform: TypeAlias = Literal[
    "identity",
    "rotate_clockwise",
    "rotate_half",
    "rotate_anticlockwise",
    "flip_horizontal",
    "flip_vertical",
    "transpose",
    "anti_transpose",
]


class Options(TypedDict, total=False):
    """How to run a pattern."""

    engine: str | None
    threads: Count | None
    memory: Count | None
    cpu: str | None


class IdentifyOptions(Options, total=False):
    """How long to look at a pattern, or which period to check."""

    seconds: float | None
    period: Count | None


class Look(TypedDict, total=False):
    """What a picture shows, and how."""

    region: Region | None
    width: Count | None
    height: Count | None
    cell_size: Count | None
    theme: Literal["dark", "light", "mono"]
    hide_grid: bool
    cell_periods: bool
    period: Count | None


class FilmOptions(Options, Look, total=False):
    """How to run and draw an animation."""

    follow: bool
    zoom_from: Region | None
    zoom_to: Region | None


class Soup(TypedDict, total=False):
    """How to make "random:WxH" and "soup:ID"."""

    seed: Count | None
    density: float
    symmetry: str
