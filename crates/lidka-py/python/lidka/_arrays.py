"""Brings what callers pass as arrays into the few forms that the native half reads in place."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def states(cells: ArrayLike) -> tuple[NDArray[Any], bool]:
    """Two dimensions of the machine's own integers, and whether they stand for booleans."""
    array = np.asarray(cells)
    if array.dtype.kind not in "biu" and array.size:
        raise TypeError(
            f"cells must be integers or booleans, not {array.dtype}; "
            "convert them, as with cells > 0.5 or cells.astype(int)"
        )
    if array.ndim != 2:
        raise ValueError(f"cells must have two dimensions, not the shape {array.shape}")
    if not array.size:
        return np.empty(array.shape, np.uint8), False
    if array.dtype.kind == "b":
        return array.view(np.uint8), True
    return np.require(array, array.dtype.newbyteorder("="), "A"), False


def coordinates(cells: Iterable[Any]) -> NDArray[np.int64]:
    """Rows of (x, y), or of (x, y, state) with each state in a byte's range."""
    is_ordered = isinstance(cells, Sequence) or hasattr(cells, "__array__")
    array = np.asarray(cells if is_ordered else list(cells))
    if array.shape[:1] == (0,):
        return np.empty((0, 2), np.int64)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(f"cells must be (x, y) or (x, y, state), not of the shape {array.shape}")
    if array.dtype.kind not in "iu" or int(array.max()) > np.iinfo(np.int64).max:
        raise TypeError(f"coordinates must be integers within int64, not {array.dtype}")
    if ((array[:, 2:] < 0) | (array[:, 2:] > 255)).any():
        raise ValueError("cell state out of range: no rule has states outside 0 to 255")
    return np.require(array, np.int64, "A")
