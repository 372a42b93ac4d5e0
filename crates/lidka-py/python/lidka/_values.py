"""The plain values that Lidka takes and returns."""

from __future__ import annotations

import dataclasses
import enum
import json
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from lidka import _native

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from lidka._types import Count


class Cell(enum.IntEnum):
    """One square of a Board. It counts as 1 or true if it is alive.

    >>> Cell.DEAD.next(3)
    <Cell.ALIVE: 1>
    """

    DEAD = 0
    ALIVE = 1

    __str__ = enum.Enum.__str__

    def next(self, living_neighbours: Count) -> Cell:
        """What this cell becomes when that many of its eight neighbours are alive."""
        return _native.next_cell(self, living_neighbours)

    @property
    def is_alive(self) -> bool:
        """Whether this is Cell.ALIVE."""
        return self is Cell.ALIVE


class Rule(str):
    """A rule string, which brings the text of any .rule file wherever it is passed."""

    definition: str | None

    def __new__(cls, text: str, definition: str | None = None) -> Self:
        rule = super().__new__(cls, text)
        rule.definition = definition
        return rule


class Bounds(NamedTuple):
    """A rectangle of cells, from its top-left one. x grows to the right and y downward."""

    x: int
    y: int
    width: int
    height: int


class Notes(NamedTuple):
    """What a file says about its pattern."""

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()


class Series(NamedTuple):
    """A population over time. An array is of int64, or of Python's ints if one is past 2^63."""

    generations: NDArray[Any]
    populations: NDArray[Any]


class BuiltIn(NamedTuple):
    """A classic pattern that needs no file."""

    name: str
    description: str
    credit: str | None


class Entry(NamedTuple):
    """A pattern in the catalogue. Pattern(name) opens it."""

    name: str
    other_names: tuple[str, ...]
    kind: str | None
    period: int | None
    lifespan: int | None
    apgcode: str | None
    discoverer: str | None
    year: int | None
    rule: str
    file: str | None
    """Its file, if it is one of the user's own."""


def entry_from_json(text: str) -> Entry:
    fields = json.loads(text)
    return Entry(**fields | {"other_names": tuple(fields["other_names"])})


class Tally(NamedTuple):
    """A row of a census: an object, how many there are, and their share of all from 0 to 1."""

    apgcode: str
    name: str | None
    count: int  # type: ignore[assignment]  # It hides tuple.count, which a row has no use for.
    share: float


class Match(NamedTuple):
    """One copy of what was looked for: that pattern `phase` generations later, transformed."""

    x: int
    y: int
    width: int
    height: int
    transform: str
    phase: int


class Changes(NamedTuple):
    """What changed from one pattern to another. It has the fields of `lidka diff --json`."""

    changed: int
    """How many cells differ in their states."""
    bounds: Bounds | None
    added: int
    removed: int
    shift: tuple[int, int] | None
    """How far the pattern has moved, if that is the whole of the change."""
    cells: _native.Pattern
    """The cells that differ, each in its later state unless that is 0."""


class Find(NamedTuple):
    """An object in a census, and what it is. Census.pattern(apgcode) has its cells."""

    apgcode: str
    name: str | None
    count: int  # type: ignore[assignment]  # As in Tally.
    share: float
    kind: str
    """spaceship, oscillator, gun, puffer, linear growth or still life."""
    period: int
    dx: int
    dy: int
    speed: str | None
    sample: str
    """The id of the first soup that leaves it."""
    is_rare: bool
    """Whether the rule is Life, and fewer than one in a million C1 soups leave it."""


class LongLived(NamedTuple):
    """A soup that holds a record. Pattern(f"soup:{id}") is the soup."""

    id: str
    lifespan: int
    final_population: int


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Identity:
    """What a pattern is or becomes. It has the fields of `lidka identify --json`, or None."""

    headline: str
    """The answer in one line."""
    kind: str
    """still life, oscillator, spaceship, settles, gun, puffer, linear growth or unsettled."""
    name: str | None = None
    apgcode: str | None = None
    period: int | None = None
    dx: int | None = None
    """How far it moves to the right in a period."""
    dy: int | None = None
    """How far it moves down in a period."""
    speed: str | None = None
    heat: float | None = None
    """The mean number of cells that change in a generation."""
    min_population: int | None = None
    max_population: int | None = None
    mod: int | None = None
    """The least time after which it is itself again, perhaps moved, turned or mirrored."""
    rotor: int | None = None
    """How many of an oscillator's cells change."""
    stator: int | None = None
    """How many are always alive."""
    volatility: float | None = None
    """The rotor's share of the rotor and the stator."""
    strict_volatility: float | None = None
    """The share of both that has the full period."""
    symmetry: str | None = None
    """Catagolue's name for its symmetry, such as D2_+1."""
    bounds: Bounds | None = None
    """The box around all the phases of one period."""
    min_rule: str | None = None
    max_rule: str | None = None
    """With min_rule, the range of isotropic rules in which every phase evolves as it does here."""
    lifespan: int | None = None
    """The first generation from which only periodic objects and escaping spaceships remain."""
    final_population: int | None = None
    census: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The objects that it is made of or leaves, by apgcode."""
    growth: float | None = None
    """The mean gain of cells in a period."""
    generations: int | None = None
    """How far an unsettled pattern was examined."""
    limit: str | None = None
    """Why it is unsettled or lacks details: generations, time, memory, size or period."""

    def __str__(self) -> str:
        return self.headline

    def __repr__(self) -> str:
        return f"<Identity {self.headline}>"


def identity_from_json(headline: str, text: str) -> Identity:
    fields = json.loads(text)
    # Numbers that can pass 2^53 are strings there.
    for name in fields.keys() & {"final_population", "generations"}:
        fields[name] = int(fields[name])
    if bounds := fields.get("bounds"):
        fields["bounds"] = Bounds(**{name: int(value) for name, value in bounds.items()})
    return Identity(headline=headline, **fields)
