import pathlib
import re
import runpy

import pytest

ROOT = pathlib.Path(__file__).parents[3]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/coming-from.md", "docs/objects.md", "docs/python.md"]
)
def test_the_examples_in_the_manual_run(page, tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples.py").write_text("".join(examples), "utf-8")
    runpy.run_path("examples.py")
