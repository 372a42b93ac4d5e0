import numpy as np
import pytest

from lidka import Pattern

STATES = np.random.default_rng(1).integers(0, 100, (70, 131))
MANY_STATES = "23/3/256"
INTEGERS = [order + kind + size for order in "<>" for kind in "iu" for size in "1248"]


def unaligned(array):
    records = np.zeros(array.shape, [("pad", "u1"), ("state", array.dtype)])
    records["state"] = array
    return records["state"]


LAYOUTS = {
    "rows": lambda array: array,
    "columns": np.asfortranarray,
    "backward": lambda array: array[::-1, ::-1],
    "sparse": lambda array: array[::3, ::2],
    "turned": np.rot90,
    "read-only broadcast": lambda array: np.broadcast_to(array[0], (65, 131)),
    "one column": lambda array: array[:, :1],
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_integers_in_any_layout_come_back_the_same(layout):
    for dtype in [*INTEGERS, np.longlong, bool]:
        cells = LAYOUTS[layout](STATES.astype(dtype))
        height, width = cells.shape
        pattern = Pattern.from_array(cells, rule=f"{MANY_STATES}:T{width},{height}")
        np.testing.assert_array_equal(pattern.to_array(), cells, err_msg=str(dtype))


def test_a_torus_runs_as_numpy_says_it_should():
    cells = STATES < 40
    pattern = Pattern.from_array(cells, "B3/S23:T131,70").advance(20)
    for _ in range(20):
        block = sum(np.roll(cells, (y, x), (0, 1)) * 1 for y in (-1, 0, 1) for x in (-1, 0, 1))
        cells = (block == 3) | (cells & (block == 4))
    np.testing.assert_array_equal(pattern, cells)


def test_on_the_plane_an_array_starts_at_the_origin_and_comes_back_as_the_bounds():
    pattern = Pattern.from_array([[0, 0, 0], [0, 1, 1]])
    assert (pattern.bounds, pattern.to_array().tolist()) == ((1, 1, 2, 1), [[1, 1]])
    assert pattern.to_array((0, 0, 2, 3)).tolist() == [[0, 0], [0, 1], [0, 0]]
    assert pattern.translated(10**30, 0).to_array().tolist() == [[1, 1]]
    assert Pattern.from_array(np.zeros((0, 5))).to_array().shape == (0, 0)
    assert np.asarray(pattern, float).dtype == float


def test_a_smaller_array_lies_in_the_middle_of_a_grid():
    pattern = Pattern.from_array([[1]], "B3/S23:P3,3")
    assert pattern.to_array().tolist() == [[0, 0, 0], [0, 1, 0], [0, 0, 0]]


def test_true_is_alive_whatever_byte_holds_it():
    assert Pattern.from_array(np.full((1, 3), 255, np.uint8).view(bool)) == Pattern("3o!")


def test_an_array_is_the_callers_own_to_change():
    glider = Pattern("glider")
    glider.to_array()[:] = 0
    assert glider.population == 5


def test_coordinates_are_in_reading_order():
    pattern = Pattern.from_array(STATES, MANY_STATES)
    y, x = np.nonzero(STATES)
    np.testing.assert_array_equal(pattern.cells(), np.column_stack([x, y]))
    np.testing.assert_array_equal(pattern.cells(states=True)[:, 2], STATES[y, x])
    assert Pattern.from_cells(pattern.cells(states=True)[::-1], MANY_STATES) == pattern


def test_coordinates_may_be_in_any_collection():
    for cells in ({(0, 0), (1, 0)}, [[0, 0], [1, 0]], ((x, 0) for x in range(2))):
        assert Pattern.from_cells(cells) == Pattern("2o!")
    assert Pattern.from_cells([]).cells().shape == (0, 2)


@pytest.mark.parametrize(
    ("dtype", "state"), [("u1", 2), ("i1", -1), ("i2", 256), ("i8", -256), ("u8", 2**63)]
)
def test_a_state_that_the_rule_lacks_is_named(dtype, state):
    rule = "B3/S23" if state == 2 else MANY_STATES
    with pytest.raises(ValueError, match=f"out of range.* not {state}"):
        Pattern.from_array(np.array([[0, 1], [state, 0]], dtype), rule)


SOLID = Pattern().filled((0, 0, 10**7, 10**7))
REFUSALS = [
    (TypeError, "integers or booleans, not float64", lambda: Pattern.from_array(np.ones((2, 2)))),
    (ValueError, "two dimensions", lambda: Pattern.from_array(np.ones((2, 2, 3), int))),
    (ValueError, "larger than the grid", lambda: Pattern.from_array(STATES < 9, "B3/S23:T70,131")),
    (TypeError, "integers", lambda: Pattern.from_cells([(0.5, 1)])),
    (TypeError, "within int64", lambda: Pattern.from_cells(np.array([(2**63, 1)], np.uint64))),
    (ValueError, "out of range", lambda: Pattern.from_cells([(0, 0, 257)])),
    (ValueError, "shape", lambda: Pattern.from_cells([1, 2])),
    (ValueError, "translate", lambda: Pattern("o!").translated(2**63, 0).cells()),
    (MemoryError, "crop", lambda: Pattern("acorn").advance(10**12).to_array()),
    (MemoryError, "crop", SOLID.cells),
    (MemoryError, "cap", lambda: Pattern.from_array(np.broadcast_to(True, (10**8, 10**8)))),
]


@pytest.mark.parametrize(("kind", "message", "mistake"), REFUSALS)
def test_an_array_that_cannot_be_is_refused(kind, message, mistake):
    with pytest.raises(kind, match=message):
        mistake()
