"""`python -m mclib FOLDER`. .ci/run also tries it with a live server, from each kind of install."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from mclib.__main__ import START, copy_course, main

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def test_copies_the_course_and_hands_over_to_jupyterlab(tmp_path):
    shown = subprocess.run(
        [sys.executable, "-m", "mclib", "new/my course", "--port", "9999", "--show-config-json"],
        cwd=tmp_path,
        env=os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    ).stdout
    folder = tmp_path / "new" / "my course"
    assert contents(folder) == contents(NOTEBOOKS)
    server = json.loads(shown[shown.index("{") :])["ServerApp"]
    assert Path(server["root_dir"]) == folder
    assert server["default_url"] == f"/lab/tree/{START}"
    assert server["port"] == 9999


def test_keeps_a_learners_work_and_adds_what_is_missing(tmp_path, capsys):
    own = {START: b"my answers", "notes.ipynb": b"my notes"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)
    copy_course(tmp_path)
    assert contents(tmp_path) == contents(NOTEBOOKS) | own
    assert f"{len(contents(NOTEBOOKS)) - 1} new, 1 kept" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ([], "required: folder"),
        (["notes.txt"], "notes.txt is a file"),
        (["notes.txt/course"], "Choose another"),
        (["x" * 300], "Choose another"),
        (["--port", "9999", "course"], "unrecognized arguments: --port"),
    ],
    ids=["no folder", "a file", "inside a file", "too long", "options first"],
)
def test_a_bad_folder_is_explained_and_nothing_is_written(
    argv, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("mine")
    with pytest.raises(SystemExit, match="2"):
        main(argv)
    assert message in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"notes.txt": "mine"}
