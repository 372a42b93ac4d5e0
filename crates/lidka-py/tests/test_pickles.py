import copy
import dataclasses
import pickle

import pytest

import lidka
from lidka import Board, Notes, Pattern, Universe

NOTES = Notes(" Odd\nname ", "Zoë", ("", "#C x = 1, y = 1\r\n", "long " * 3000))


def examples(stored):
    """What stored/version-1.pickle holds."""
    spread = Pattern("o!", "Spread", rules=stored).advance(3).translated(-(10**30), 7)
    board = Board.random(9, 5, seed=1, edges="wrapped")
    board.advance(2)
    return [
        spread.with_generation(10**40).with_notes(NOTES),
        Pattern("glider", "B0123478/S34678:T30,20").advance(3),
        Pattern(rule="WireWorld").with_generation(5),
        Universe(Pattern("acorn").advance(9)),
        board,
        lidka.census("lidka_", 3),
        spread.rule,
        spread.bounds,
        Pattern("glider").identify(),
    ]


def contents(value):
    value = value.pattern() if isinstance(value, Universe) else value
    return value, [getattr(value, name, None) for name in ("generation", "notes", "definition")]


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_a_pickle_keeps_everything(stored, protocol):
    for value in examples(stored):
        assert contents(pickle.loads(pickle.dumps(value, protocol))) == contents(value)


def test_a_pickle_of_version_1_opens_whole(stored):
    restored = pickle.loads((stored / "version-1.pickle").read_bytes())
    *expected, glider = examples(stored)
    # Figures that came later are None in a stored identity.
    later = ["mod", "symmetry", "bounds", "min_rule", "max_rule"]
    expected.append(dataclasses.replace(glider, **dict.fromkeys(later)))
    assert list(map(contents, restored)) == list(map(contents, expected))
    assert restored[0].advance(1).population == 5


def test_a_pickle_from_a_later_version_says_so():
    restore, (version, state) = Pattern("glider").__reduce__()
    with pytest.raises(ValueError, match="version 2"):
        restore(version + 1, state)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_a_copy_runs_apart_from_its_original(clone):
    for original in (Universe(Pattern("glider")), Board.random(9, 9, seed=1)):
        clone(original).step()
        assert original.generation == 0
