import base64
import json
import pickle
import struct
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

import lidka
from lidka import Board, Notes, Pattern, Universe

MARKUP = "</p><script>alert(1)</script>\x1b[2J"


class Page(HTMLParser):
    """What a notebook would show of a value."""

    def __init__(self, value):
        super().__init__()
        self.tags, self.images, self.text = set(), [], ""
        self.bundle, _ = DisplayFormatter().format(value)
        self.feed(self.bundle["text/html"])

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            heading, encoded = dict(attributes)["src"].split(",")
            assert heading.startswith("data:image/")
            self.images.append(base64.b64decode(encoded))

    def handle_data(self, text):
        self.text += text


def test_cells_show_as_a_picture_that_is_in_the_page():
    pattern, board = Pattern("gosper-gun").advance(10**12), Board.random(9, 9)
    for value, drawn in [(pattern,) * 2, (Universe(pattern), pattern), (board, board.to_pattern())]:
        page = Page(value)
        assert page.images == [drawn.png()] == [base64.b64decode(page.bundle["image/png"])]
        json.dumps(page.bundle)


def test_each_kind_of_picture_shows_saves_and_pickles(tmp_path):
    glider = Pattern("glider")
    for picture, name in [(glider.png(), "png"), (glider.svg(), "svg"), (glider.gif(4), "gif")]:
        page = Page(pickle.loads(pickle.dumps(picture)))
        assert page.images == [picture]
        assert page.bundle["text/plain"].startswith(f"<Picture image/{name}")
        picture.save(tmp_path / f"a.{name}")
        assert (tmp_path / f"a.{name}").read_bytes() == picture
        with pytest.raises(ValueError, match="must end in"):
            picture.save(tmp_path / "a.rle")


def test_a_picture_has_the_size_asked_for_and_a_film_has_room_for_every_frame():
    glider = Pattern("glider")
    png = glider.png(region=(0, 0, 5, 3), cell_size=10, theme="mono", hide_grid=True)
    assert struct.unpack(">II", png[16:24]) == (50, 30)
    short, long = (glider.gif(frames, step=4, cell_size=1) for frames in (1, 11))
    assert [struct.unpack("<HH", gif[6:10]) for gif in (short, long)] == [(7, 7), (17, 17)]
    with pytest.raises(ValueError, match="over the limit"):
        glider.png(width=60_000, height=60_000)


def test_users_words_stay_text():
    pattern = Pattern("glider").with_notes(Notes(name=MARKUP))
    for value in (pattern, Universe(pattern), lidka.census(MARKUP[:-4], 2)):
        page = Page(value)
        assert "script" not in page.tags
        assert "<script>alert(1)</script>" in page.text
        assert "\x1b" not in repr(value)
    assert not ElementTree.fromstring(pattern.svg()).findall(".//{*}script")
