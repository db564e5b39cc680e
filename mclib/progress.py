"""Count the exercises that are right, tried and untried in saved notebooks. It runs no code."""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

from mclib._course import files_in

STAGES = "untried", "tried", "right"
_CALL = re.compile(r"""^[^#\n]*?\bcheck\(\s*["']([\w. -]+)["']""", re.M)
_VERDICT = re.compile(r"^(Not tried yet|Not yet|Right)\. ", re.M)


def verdicts(notebook: Path) -> Iterator[tuple[str, int]]:
    """Yield each exercise that a cell checks, with its place in STAGES."""
    for cell in json.loads(notebook.read_bytes())["cells"]:
        outputs = cell.get("outputs", [])
        texts = (out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs)
        said = _VERDICT.findall("\n".join(map("".join, texts)))
        failed = any(out["output_type"] == "error" for out in outputs)
        names = _CALL.findall("".join(cell["source"])) if cell["cell_type"] == "code" else []
        for name in reversed(names):  # a cell shows the value of its last line
            verdict = said.pop() if said else "Not yet" if failed else "Not tried yet"
            yield name.strip().lower(), ["Not tried yet", "Not yet", "Right"].index(verdict)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m mclib.progress", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="one for each learner")
    folders = parser.parse_args(argv).folders
    print("right  tried  untried  folder")
    for folder in folders:
        best: dict[str, int] = {}
        for path in (paths := [path for path in files_in(folder) if path.suffix == ".ipynb"]):
            try:
                for name, stage in list(verdicts(path)):
                    best[name] = max(stage, best.get(name, 0))
            except (OSError, ValueError, KeyError, TypeError, AttributeError):
                print(f"{path} is damaged, and is not counted.")
        groups = [[name for name in best if best[name] == stage] for stage in range(len(STAGES))]
        untried, tried, right = map(len, groups)
        print(f"{right:5}  {tried:5}  {untried:7}  {folder}{'' if paths else ' (no notebooks)'}")
        for title, names in zip(STAGES, groups, strict=True):
            if names and (len(folders) == 1 or title == "tried"):
                print(f"{title:>22}: {', '.join(names)}")
    print("These results are self-reported: a learner can edit a notebook or read a solution.")


if __name__ == "__main__":
    main()
