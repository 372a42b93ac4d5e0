import pytest

import lidka
from lidka import Bounds, Pattern


def test_an_oscillator_has_every_figure_of_a_wiki_page():
    blinker = Pattern("3o!").identify()
    assert (blinker.mod, blinker.rotor, blinker.stator) == (1, 4, 1)
    assert (blinker.volatility, blinker.strict_volatility) == (0.8, 0.8)
    assert (blinker.symmetry, blinker.bounds) == ("D4_+1", Bounds(0, -1, 3, 3))
    assert Pattern("3o!", rule=blinker.max_rule).identify().period == 2


def test_a_period_is_checked_and_the_time_limited():
    assert Pattern("pulsar").identify(period=3e12).period == 3
    assert Pattern("pulsar").identify(period=4).limit == "period"
    assert Pattern("Max").identify(seconds=0.01).limit == "time"
    with pytest.raises(ValueError, match="above 0"):
        Pattern("Max").identify(seconds=-1)


def test_many_patterns_are_identified_in_order(tmp_path):
    Pattern("gosper-gun").save(tmp_path / "gun.rle")
    identities = lidka.identify(iter([Pattern("acorn"), tmp_path / "gun.rle", "xq4_153/b3s23"]))
    assert [identity.name for identity in identities] == ["acorn", "Gosper glider gun", "glider"]
    assert lidka.identify([]) == []
    with pytest.raises(ValueError, match="marmalade"):
        lidka.identify(["block", "marmalade"])
    with pytest.raises(TypeError, match="list of patterns"):
        lidka.identify("block")


def test_the_catalogue_is_searched_and_its_names_open():
    (eater,) = lidka.catalogue("fishhook")
    assert (eater.kind, eater.year, eater.other_names) == (
        "still life",
        1971,
        ("eater", "fishhook"),
    )
    assert Pattern(eater.name).identify().apgcode == eater.apgcode
    assert len(lidka.catalogue()) >= 1500


def test_a_film_follows_and_zooms_and_cells_are_coloured_by_period():
    glider = Pattern("glider")
    assert glider.gif(follow=True) == glider.gif(4, 1, follow=True) != glider.gif(4)
    assert glider.gif(3, 0, zoom_to=(0, 0, 2, 2)) != glider.gif(3, 0, zoom_from=(0, 0, 2, 2))
    assert b"#808080" in Pattern("pulsar").svg(cell_periods=True)
    with pytest.raises(ValueError, match="only an oscillator"):
        glider.png(cell_periods=True)
