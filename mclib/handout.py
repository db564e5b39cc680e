"""Write a copy of the course without its solutions. It never overwrites a file."""

import argparse
import json
import re
from pathlib import Path

from mclib._course import copy_course, course_folder, files_in

_SOLUTION = re.compile(r"<details[^>]*>\s*<summary(?:(?!</summary>).)*solution", re.I | re.S)
_FOLD = re.compile(r"<(/?)details[^>]*>", re.I)


def without_solutions(path: Path) -> bytes:
    if path.suffix != ".ipynb":
        return path.read_bytes()
    notebook = json.loads(path.read_bytes())
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"):
        text = "".join(cell["source"])
        while opening := _SOLUTION.search(text):
            depth = 0
            for tag in _FOLD.finditer(text, opening.start()):
                if not (depth := depth + (-1 if tag[1] else 1)):
                    break
            else:
                raise ValueError(f"a solution in {path.name} has no </details> in its own cell")
            text = text[: opening.start()].rstrip() + text[tag.end() :]
        cell["source"] = text
    return json.dumps(notebook, indent=1).encode()


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m mclib.handout", description=__doc__)
    parser.add_argument("folder", type=Path, help="made if it is missing")
    folder = parser.parse_args(argv).folder
    try:
        folder = folder.expanduser()
        contents = {path: without_solutions(path) for path in files_in(course_folder())}
        names = (path.relative_to(course_folder()) for path in contents if path.suffix == ".ipynb")
        if there := [name for name in names if (folder / name).exists()]:
            parser.error(f"{folder} already holds {there[0]}. Name a new folder.")
        copy_course(folder, contents.__getitem__)
    except FileExistsError:
        parser.error(f"{folder} is a file. Name a new folder.")
    except (OSError, RuntimeError, ValueError) as error:
        parser.error(f"cannot write the handout: {error}.")
    print("The notebooks keep their hints. Every fold whose title says Solution is left out.")


if __name__ == "__main__":
    main()
