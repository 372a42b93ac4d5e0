"""Conway's Game of Life and its relatives, on very fast engines.

>>> import lidka
>>> lidka.Pattern("gosper-gun").advance(10**12).population
166666666713

Pattern is a value to load, edit, run, identify and draw. Universe runs one step by step. Board and
Cell are the beginner's view, and census searches soups.
"""

from lidka._census import census, census_of, merge
from lidka._display import Picture
from lidka._native import (
    VERSION,
    Board,
    Census,
    Matches,
    Object,
    Objects,
    Pattern,
    Universe,
    built_in_patterns,
    catalogue,
    identify,
    named_rules,
)
from lidka._values import (
    Bounds,
    BuiltIn,
    Cell,
    Changes,
    Entry,
    Find,
    Identity,
    LongLived,
    Match,
    Notes,
    Rule,
    Series,
    Tally,
)

__version__: str = VERSION

__all__ = [
    "Board",
    "Bounds",
    "BuiltIn",
    "Cell",
    "Census",
    "Changes",
    "Entry",
    "Find",
    "Identity",
    "LongLived",
    "Match",
    "Matches",
    "Notes",
    "Object",
    "Objects",
    "Pattern",
    "Picture",
    "Rule",
    "Series",
    "Tally",
    "Universe",
    "built_in_patterns",
    "catalogue",
    "census",
    "census_of",
    "identify",
    "merge",
    "named_rules",
]

# Pickles then name each class where it is public, and so outlast any move within the package.
for _name in __all__:
    if globals()[_name].__module__ != __name__:
        globals()[_name].__module__ = __name__
