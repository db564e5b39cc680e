"""`python -m mclib.progress`, on notebooks as a kernel leaves them."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mclib import progress
from tools.refresh_outputs import client

CELLS = [
    "import mclib, pathlib; pathlib.Path('ran').touch()",
    "mclib.check('33d.1', 25 / 9)",
    "mclib.check('33d.1', 1)",
    "# mclib.check('33d.3', 0)\nmclib.check('33d.2', 'a')",
    "print(mclib.check('33a.1', 'a, c'))\nmclib.check('33a.2', ...)",
    "1 / 0\nmclib.check('32a.1', 'c')",
]


def test_it_counts_the_best_verdicts_runs_nothing_and_goes_on_past_damage(tmp_path, capsys):
    ann, bob = tmp_path / "ann", tmp_path / "bob"
    cells = [*map(new_code_cell, CELLS), new_markdown_cell("mclib.check('32a.3', 1)")]
    for folder in ann, bob:
        folder.mkdir()
        (folder / "cut.ipynb").write_text('{"cells": [')
    notebook = new_notebook(cells=cells)
    nbformat.write(notebook, bob / "work.ipynb")
    runner = client(notebook)
    runner.allow_errors = True
    runner.execute(cwd=ann, cleanup_kc=True)
    nbformat.write(notebook, ann / "work.ipynb")
    (ann / "ran").unlink()

    progress.main([str(ann), str(bob), str(tmp_path / "nobody")])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[1:4] == [
        f"{ann / 'cut.ipynb'} is damaged, and is not counted.",
        f"2 2 1 {ann}",
        "tried: 33d.2, 32a.1",
    ]
    assert f"0 0 5 {bob}" in lines
    assert lines[-2].endswith("nobody (no notebooks)")
    assert "self-reported" in lines[-1]
    assert not list(tmp_path.rglob("ran"))
    progress.main([str(ann)])
    assert "right: 33d.1, 33a.1" in capsys.readouterr().out
