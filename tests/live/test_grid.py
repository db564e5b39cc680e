"""The editor adds each finished matrix to a file, and says so only when it has."""

import html
import re
import runpy
import subprocess
import sys

import pytest

from mclib import explore
from tests.marks import enter


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "my_matrices.py"


def type_row(editor, *texts):
    enter(editor, *texts, "1", "0", "1")
    return html.unescape(editor.controls["entries"].widget.children[1].value)


def test_every_finished_matrix_is_added_once_and_the_file_runs(kept):
    editor = explore.editor([[0.5, 0.5], [1, 0]])
    assert re.search(r"not finished.*\[0.25, 0.5\]", type_row(editor, "25%", "0.5"))
    assert not kept.exists()
    for row in ("25%", "0,75"), ("1/4", "0.75"), ("1/3", "2/3"):
        assert "is kept" in type_row(editor, *row)
    assert re.search(r"that you type.*\[0.5, 0.5\]", type_row(editor, "0.5", "0.5"))
    assert re.findall(r"\[\[(.*?)\]", kept.read_text()) == ["0.25, 0.75", "1/3, 2/3"]
    runpy.run_path(kept)


def test_what_the_file_held_stays_whatever_it_is(kept):
    earlier = b"mclib.MarkovChain([[1, 0], [1, 0]], states=[1, 2])\n# caf\xe9"
    kept.write_bytes(earlier)
    type_row(explore.editor([[0.5, 0.5], [1, 0]]), "0", "1")
    assert kept.read_bytes() == earlier + b"\nmclib.MarkovChain([[0, 1], [1, 0]], states=[1, 2])\n"


def test_a_matrix_that_cannot_be_written_is_not_said_to_be_kept(kept):
    kept.mkdir()
    editor = explore.editor([[0.5, 0.5], [1, 0]])
    assert re.search(r"Copy it now.*\[0, 1\]", type_row(editor, "0", "1"))
    assert editor.draws[0].tolist() == [0, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size")
def test_a_full_disk_leaves_no_half_line(kept):
    kept.write_text("# mine\n")
    code = (
        "import resource, pathlib, mclib.live.grid as grid\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))\n"
        f"grid._append(pathlib.Path({str(kept)!r}), 'x' * 50)"
    )
    assert b"is full" in subprocess.run([sys.executable, "-c", code], capture_output=True).stderr
    assert kept.read_text() == "# mine\n"
