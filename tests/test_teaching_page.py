"""The examples for instructors run when they are pasted into cells, one after another."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mclib import check, exercises

PAGE = Path(__file__).parents[1] / "docs" / "teaching.md"


def test_the_examples_run_and_do_what_the_page_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(exercises, "EXERCISES", dict(exercises.EXERCISES))
    names = {}
    for code in re.findall(r"^```python\n(.*?)^```$", PAGE.read_text("utf-8"), re.DOTALL | re.M):
        exec(code, names)
    names["explorer"].set(m=3000)
    assert 4 * names["explorer"].draws.mean() == pytest.approx(np.pi, abs=0.1)
    assert Image.open("powers.gif").n_frames == 11
    assert "adds chances" in check("quiz.1", 0.667).message
    assert check("quiz.2", lambda dice, rng: sum(rng.choice(6, dice) + 1))
