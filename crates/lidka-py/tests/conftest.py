import pathlib

import pytest


@pytest.fixture
def stored():
    """The folder of files that were saved by earlier versions, or are read as users' own."""
    return pathlib.Path(__file__).parent / "stored"
