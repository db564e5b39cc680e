"""Write a copy of the course without its solutions. It never overwrites a notebook."""

import argparse
import json
import re
from pathlib import Path

from mclib.__main__ import compare_copies, copy_course, course_folder

_SOLUTION = re.compile(r"\s*<details><summary>Solution</summary>.*?</details>", re.DOTALL)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m mclib.handout", description=__doc__)
    parser.add_argument("folder", type=Path, help="made if it is missing")
    folder = parser.parse_args(argv).folder.expanduser()
    paths = sorted(course_folder().glob("*.ipynb"))
    if there := [path.name for path in paths if (folder / path.name).exists()]:
        parser.error(f"{folder} already holds {there[0]}. Name a new folder.")
    copy_course(paths, folder)
    compare_copies(paths, folder)  # or the launcher would take them for an older version
    for copy in (folder / path.name for path in paths):
        notebook = json.loads(copy.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = _SOLUTION.sub("", "".join(cell["source"]))
        copy.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    print("They have hints and no solutions.")


if __name__ == "__main__":
    main()
