"""`python -m mclib FOLDER`. .ci/run also tries it with a live server, from each kind of install."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from mclib import handout
from mclib.__main__ import START, main, prepare
from mclib._course import RECORD, files_in
from tests.course import cells, solutions

ROOT = Path(__file__).parents[1]
NOTEBOOKS = ROOT / "notebooks"
OTHER = "33a_markov_chains.ipynb"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def launch(cwd, *arguments):
    """Return what the command prints, up to the point where it would start the server."""
    return subprocess.run(
        [sys.executable, "-m", "mclib", *arguments, "--show-config-json"],
        cwd=cwd,
        env=os.environ | {"JUPYTER_CONFIG_DIR": str(cwd.parent / "jupyter")},
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    ).stdout


def git(cwd, *arguments):
    identity = ["-c", "user.name=Teacher", "-c", "user.email=teacher@example.org"]
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.check_output(["git", *identity, *arguments], cwd=cwd, env=env, text=True)


def run_and_save(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(execution_count=99, outputs=[])
    notebook.cells.append(nbformat.v4.new_code_cell())  # as Shift+Enter in the last cell does
    notebook.metadata.language_info.version = "3.99"
    nbformat.write(notebook, path)


def edit(path, words):
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source += words
    nbformat.write(notebook, path)


def listed(folder):
    return [line.strip() for line in prepare(folder) if ".ipynb" in line]


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The course's own notebooks, in a place where a test may change them."""
    folder = shutil.copytree(NOTEBOOKS, tmp_path / "notebooks")
    for module in "__main__", "_course", "handout":
        monkeypatch.setattr(f"mclib.{module}.course_folder", lambda: folder)
    return folder


def test_copies_the_course_and_hands_over_to_jupyterlab(tmp_path):
    shown = launch(tmp_path, "new/my course", "--port", "9999")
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
    prepare(tmp_path)
    assert contents(tmp_path) == contents(NOTEBOOKS) | own
    assert f"{len(files_in(NOTEBOOKS)) - 1} new, 1 kept" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("git"), reason="there is no git on PATH")
def test_git_pull_succeeds_after_the_readmes_command_and_saved_work(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    for name in ("mclib", "notebooks"):
        shutil.copytree(ROOT / name, origin / name)
    shutil.copy(ROOT / ".gitignore", origin)
    git(origin, "init")
    git(origin, "add", ".")
    git(origin, "commit", "-m", "Release")
    git(tmp_path, "clone", "origin", "clone")
    folder = re.search(r"-m mclib (\S+)", (ROOT / "README.md").read_text(encoding="utf-8"))[1]

    assert "newer" not in launch(clone, folder)
    for name in (START, OTHER):
        run_and_save(clone / folder / name)
        edit(clone / folder / name, "My note.")
    saved = contents(clone / folder)
    edit(origin / "notebooks" / START, "A correction.")
    git(origin, "commit", "-am", "Correct")
    git(clone, "pull")

    shown = launch(clone, folder)
    assert f"newer version of:\n  {START}\nYour copies" in shown
    assert "rename or delete" in shown
    assert '"log_level": "WARN"' in shown
    assert contents(clone / folder) == saved
    assert git(clone, "status", "--porcelain") == ""


def test_the_notice_stays_until_its_advice_is_followed(course, tmp_path):
    mine = tmp_path / "mine"
    prepare(mine)
    edit(course / START, "A correction.")
    assert listed(mine) == listed(mine) == [START]
    (mine / START).rename(mine / "old.ipynb")
    assert prepare(mine) == []
    assert contents(mine)[START] == contents(course)[START]
    edit(mine / START, "My note.")
    assert prepare(mine) == []


def test_new_outputs_alone_are_not_a_new_version(course, tmp_path):
    prepare(tmp_path / "mine")
    run_and_save(course / START)
    assert prepare(tmp_path / "mine") == []


@pytest.mark.parametrize("record", [None, b"", b"\xff{"], ids=["missing", "empty", "damaged"])
def test_a_copy_with_no_record_is_judged_by_its_own_cells(record, course, tmp_path):
    mine = shutil.copytree(course, tmp_path / "mine")
    if record is not None:
        (mine / RECORD).write_bytes(record)
    run_and_save(mine / OTHER)
    edit(course / START, "A correction.")
    (line,) = listed(mine)
    assert line.startswith(f"{START} (perhaps")
    edit(mine / OTHER, "My note.")  # it matched the course, so now it has a record
    assert listed(mine) == [line]


def test_the_tracked_folder_opens_with_a_notice_and_is_left_alone(course, capsys, monkeypatch):
    opened = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", opened.extend)
    monkeypatch.chdir(course.parent)
    before = set(course.iterdir())
    main(["notebooks"])
    assert "git's files" in capsys.readouterr().out
    assert f"--ServerApp.root_dir={course}" in opened
    assert set(course.iterdir()) == before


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


def test_files_beside_the_notebooks_travel_and_are_never_overwritten(course, tmp_path):
    for name in "own/quiz.py", "own/__pycache__/quiz.pyc", ".hidden", "my_matrices.py":
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text("first")
    prepare(mine := tmp_path / "mine")
    assert [
        path.name for path in mine.rglob("*") if path.is_file() and path.read_bytes() == b"first"
    ] == ["quiz.py"]
    (course / "own/quiz.py").write_text("second")
    assert "  own/quiz.py" in prepare(mine)
    assert (mine / "own/quiz.py").read_text() == "first"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size")
def test_a_full_disk_leaves_whole_copies_or_none(tmp_path):
    code = (
        "import resource, sys; from mclib.__main__ import main\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); main(sys.argv[1:])"
    )
    failed = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, timeout=60)
    assert b"cannot put the notebooks" in failed.stderr
    assert 0 < len(list(tmp_path.iterdir())) < len(contents(NOTEBOOKS))
    assert all(
        path.read_bytes() == (NOTEBOOKS / path.name).read_bytes() for path in tmp_path.iterdir()
    )
    assert prepare(tmp_path) == []


def test_a_complete_folder_opens_though_nothing_can_be_written(course, monkeypatch, tmp_path):
    def refuse(*_):
        raise PermissionError

    mine = shutil.copytree(course, tmp_path / "mine")
    monkeypatch.setattr(Path, "write_bytes", refuse)  # since root may write anywhere
    assert prepare(mine) == []


def test_a_damaged_copy_is_called_that(tmp_path):
    prepare(tmp_path)
    (tmp_path / START).write_text('{"cells": [')
    assert listed(tmp_path) == [f"{START} (your copy is damaged, and cannot be opened)"]


def test_a_handout_has_hints_and_no_solutions_and_overwrites_nothing(tmp_path):
    subprocess.run([sys.executable, "-m", "mclib.handout", tmp_path], check=True)
    for path in NOTEBOOKS.glob("*.ipynb"):
        before, after = ("".join(cells(f, "markdown")) for f in (path, tmp_path / path.name))
        assert after.count("<summary>Hint") == before.count("<summary>Hint")
        assert not any(code in after for code in solutions(path).values())
        assert cells(tmp_path / path.name, "code") == cells(path, "code")
    assert prepare(tmp_path) == []
    (mine := tmp_path / START).write_text("mine")
    for target in tmp_path, mine:
        with pytest.raises(SystemExit, match="2"):
            handout.main([str(target)])
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    "fold",
    [
        "<details>\n<summary>Solution</summary>\n\nsecret\n</details>",
        "<DETAILS open>\r\n  <summary><b>Show the\nsolution</b></summary>secret</DETAILS>",
        "<details><summary>Solution</summary><details><summary>Why</summary></details>secret</details>",
    ],
)
def test_a_solution_is_left_out_however_its_fold_is_written(fold, course, tmp_path):
    edit(course / START, f"<details><summary>Hint</summary>nudge</details>\n{fold} after")
    handout.main([str(tmp_path / "out")])
    assert cells(tmp_path / "out" / START, "markdown")[0].endswith("nudge</details> after")


def test_a_solution_that_does_not_end_in_its_cell_stops_the_handout(course, tmp_path, capsys):
    edit(course / OTHER, "<details><summary>Solution</summary>")
    with pytest.raises(SystemExit):
        handout.main([str(tmp_path / "out")])
    assert OTHER in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
