"""The types of arguments, for type checkers."""

from collections.abc import Sequence
from os import PathLike
from typing import Literal, SupportsIndex, TypeAlias, TypedDict

from lidka._native import Pattern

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
    # lifelib's names.
    "rcw",
    "rccw",
    "rot90",
    "rot180",
    "rot270",
    "flip",
    "flip_x",
    "flip_y",
    "swap_xy",
    "swap_xy_flip",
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


class Scan(Options, total=False):
    """How to look through a pattern for objects."""

    max_period: Count | None


class RegionScan(Scan, total=False):
    """The same, for a part of the pattern."""

    region: Region | None


class Query(RegionScan, total=False):
    """What counts as a copy of a pattern."""

    border: Count | None
    dead: Pattern | str | None
    ignore: Pattern | str | None
    any_orientation: bool
    any_phase: bool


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
