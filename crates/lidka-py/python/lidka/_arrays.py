"""Brings what callers pass as arrays into the few forms that the native half reads in place."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Cells are converted this many at a time, so that a long generator keeps to the memory cap.
BATCH = 1 << 16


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


def coordinates(cells: Iterable[Any]) -> Iterator[NDArray[np.int64]]:
    """Batches of rows of (x, y), or of (x, y, state) with each state in a byte's range."""
    if hasattr(cells, "__array__"):
        array = np.atleast_1d(np.asarray(cells))
        return (_checked(array[start : start + BATCH]) for start in range(0, len(array), BATCH))
    rest = iter(cells)
    return (_checked(np.asarray(rows)) for rows in iter(lambda: list(islice(rest, BATCH)), []))


def _checked(array: NDArray[Any]) -> NDArray[np.int64]:
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(f"cells must be (x, y) or (x, y, state), not of the shape {array.shape}")
    if array.dtype.kind not in "iu" or int(array.max()) > np.iinfo(np.int64).max:
        raise TypeError(f"coordinates must be integers within int64, not {array.dtype}")
    if ((array[:, 2:] < 0) | (array[:, 2:] > 255)).any():
        raise ValueError("cell state out of range: no rule has states outside 0 to 255")
    return np.require(array, np.int64, "A")
