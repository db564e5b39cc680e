"""Write a copy of the course without its solutions. It never overwrites a notebook."""

import argparse
import json
import re
from pathlib import Path

from mclib.__main__ import RECORD, course_folder, version

_SOLUTION = re.compile(r"\s*<details><summary>Solution</summary>.*?</details>", re.DOTALL)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m mclib.handout", description=__doc__)
    parser.add_argument("folder", type=Path, help="made if it is missing")
    folder = parser.parse_args(argv).folder.expanduser()
    paths = sorted(course_folder().glob("*.ipynb"))
    if there := [path.name for path in paths if (folder / path.name).exists()]:
        parser.error(f"{folder} already holds {there[0]}. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = _SOLUTION.sub("", "".join(cell["source"]))
        (folder / path.name).write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    # Or the launcher would take the missing solutions for a sign of an older version.
    (folder / RECORD).write_text(json.dumps({path.name: version(path) for path in paths}, indent=2))
    print(f"Wrote {len(paths)} notebooks to {folder}, with hints and without solutions.")


if __name__ == "__main__":
    main()
