import numpy as np
import pytest

from lidka import Bounds, Match, Notes, Pattern

GLIDER = Pattern("glider")
EATER = Pattern("eater")


def test_objects_are_counted_listed_and_drawn():
    pattern = GLIDER.shift(30, -7) | Pattern("block") | Pattern("r-pentomino").shift(0, 40)
    found = pattern.objects()
    assert (found.census, found.other_cells, len(found)) == ({"xq4_153": 1, "xs4_33": 1}, 5, 2)
    assert found.other() == Pattern("r-pentomino").shift(0, 40)
    assert [(row.name, row.share) for row in found.table()] == [("glider", 0.5), ("block", 0.5)]
    glider, block = found
    assert (glider.name, glider.bounds, glider.dx, glider.dy) == ("glider", (30, -7, 3, 3), 1, 1)
    standard = Pattern(glider.apgcode)[glider.phase].transformed(glider.transform)
    assert standard.digest() == glider.pattern.digest()
    assert (block.lane, block.timing, pattern.object_at(1, 1)) == (None, None, block)
    assert pattern.object_at(1, 41) is None
    assert pattern.objects(region=(20, -10, 20, 20)).census == {"xq4_153": 1}
    assert b">1 glider<" in found.svg()
    assert found.png().startswith(b"\x89PNG")


def test_counts_are_exact_at_any_size():
    gun = Pattern("gosper-gun").advance(30 * 2**80)
    found = gun.find("glider")
    assert found.count == gun.objects().census["xq4_153"] == 2**80
    with pytest.raises(OverflowError, match="use count"):
        len(found)
    with pytest.raises(MemoryError, match="choose a region"):
        iter(found)


def test_matches_are_listed_and_replaced():
    pattern = EATER("rcw", 20, 0) | EATER | Pattern("o!").shift(4, 4)
    assert list(pattern.find(EATER)) == [Match(17, 0, 4, 4, "rotate_clockwise", 0)]
    assert len(pattern.find(EATER, ignore="4$4bo!")) == len(pattern.find(EATER, border=0)) == 2
    assert not pattern.find(EATER, any_orientation=False)
    assert pattern.replaced(EATER, "boat") == pattern - EATER("rcw", 20, 0) | Pattern("boat")(
        "rcw", 20, 0
    )
    assert len(Pattern("BAC2.BA!", "WireWorld").find("BA!")) == 1
    with pytest.raises(TypeError, match="Pattern"):
        pattern.find(3)


def test_a_rewind_is_proven_or_refused():
    assert GLIDER.rewound(401) == GLIDER[-401] == GLIDER[3].shift(-101, -101)
    with pytest.raises(ValueError, match=r"the block at \(-20, -20\) and the glider"):
        (GLIDER | Pattern("block").shift(-20, -20)).rewound(100)


def test_edits_convert_and_give_up_the_sources_name():
    marked = Pattern("x = 3, y = 1, rule = LifeHistory\nABC!").with_notes(Notes("Mine", "Me"))
    assert marked.converted("standard").bare_rle() == "x = 3, y = 1, rule = B3/S23\nobo!\n"
    for edited in (marked.converted("super"), marked.cropped((0, 0, 1, 1)), marked[:1, :]):
        assert edited.notes == Notes(comments=("Edited from Mine by Me",))
    with pytest.raises(ValueError, match=r'converted\("B3/S23"\)'):
        marked.with_rule("Life")
    changes = GLIDER.diff(GLIDER[4])
    assert changes[:5] == (8, Bounds(0, 0, 4, 4), 4, 4, (1, 1))


def test_lifelibs_spellings_mean_what_they_do_there():
    dot = Pattern("o!")(5, 2)
    places = {
        "rot90": [2, -5],
        "rccw": [2, -5],
        "rcw": [-2, 5],
        "flip_x": [-5, 2],
        "swap_xy_flip": [-2, -5],
    }
    assert {name: dot(name).coords().tolist()[0] for name in places} == places
    assert dot("flip_y", 1, 1).bounding_box == [6, -1, 1, 1]
    assert (dot[5, 2], dot[np.int64(5), 3], dot[5:, :3], dot[:5, 2].empty()) == (1, 0, dot, True)
    assert (GLIDER.apgcode, GLIDER.period, GLIDER.displacement) == ("xq4_153", 4, (1, 1))
    assert Pattern("4o!").centre().bounding_box == [-2, 0, 4, 1]
    assert (dot + GLIDER).components() == [GLIDER, dot]
    assert len((dot + GLIDER).components(3)) == 1
    assert GLIDER[4].digest() == GLIDER.digest() != GLIDER[2].digest()
    assert GLIDER[2].octodigest() == GLIDER.octodigest()
    with pytest.raises(ValueError, match="does not repeat"):
        _ = Pattern("diehard").apgcode
    for misuse in (
        lambda: list(GLIDER),
        lambda: GLIDER[1:2],
        lambda: GLIDER[1, 2, 3],
        lambda: GLIDER[0.5],
    ):
        with pytest.raises(TypeError):
            misuse()
