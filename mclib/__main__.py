"""Copy the course's notebooks to a folder, keeping any that are there, and open JupyterLab."""

import argparse
import hashlib
import json
from pathlib import Path

START = "00_start_here.ipynb"
RECORD = ".course.json"  # in the learner's folder: the version that each copy was made from


def course_folder() -> Path:
    """A wheel holds the notebooks inside the package, and a checkout holds them beside it."""
    package = Path(__file__).resolve().parent
    inside = package / "notebooks"
    return inside if inside.is_dir() else package.parent / "notebooks"


def version(notebook: Path) -> str:
    """A digest of the cells' text, which running and saving leave alone. Empty if damaged."""
    try:
        sources = ["".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"]]
    except (ValueError, KeyError, TypeError):
        return ""
    written = [source for source in sources if source]  # running the last cell adds an empty one
    return hashlib.sha256(json.dumps(written).encode()).hexdigest()


def copy_course(notebooks: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    copied = 0
    for notebook in notebooks:
        try:
            with open(folder / notebook.name, "xb") as copy:  # "x" never overwrites
                copy.write(notebook.read_bytes())
        except FileExistsError:
            continue
        copied += 1
    print(f"Notebooks in {folder}: {copied} new, {len(notebooks) - copied} kept as they were.")


def compare_copies(notebooks: list[Path], folder: Path) -> list[str]:
    """Record the copies that match the course, and return a line for each that is behind it."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        record = {}
    behind = []
    for notebook in notebooks:
        name, newest = notebook.name, version(notebook)
        if version(folder / name) == newest:
            record[name] = newest
        elif name not in record:
            behind.append(f"{name} (perhaps: the difference may be only your own edits)")
        elif record[name] != newest:
            behind.append(name)
    (folder / RECORD).write_text(json.dumps(record, indent=2))
    return behind


def prepare(folder: Path) -> list[str]:
    """Fill the folder, and return the lines of anything that the learner must be told."""
    if folder == course_folder():
        return [
            "These notebooks are git's files: if you save one, `git pull` can fail.",
            "To work on your own copy, run: python -m mclib my-course",
        ]
    notebooks = sorted(course_folder().glob("*.ipynb"))
    copy_course(notebooks, folder)
    if behind := compare_copies(notebooks, folder):
        return [
            "The course has a newer version of:",
            *(f"  {line}" for line in behind),
            "Your copies are unchanged. To get a new version, rename or delete your copy,",
            "then run this command again.",
        ]
    return []


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m mclib", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep your copy; made if it is missing")
    options = parser.add_argument(
        "options", nargs=argparse.REMAINDER, help="passed on to JupyterLab, such as --port=9999"
    )
    options.required = False
    arguments = parser.parse_args(argv)

    try:
        folder = arguments.folder.expanduser().resolve()
        notice = prepare(folder)
    except FileExistsError:
        parser.error(f"{arguments.folder} is a file. Name a folder, new or existing.")
    except (OSError, RuntimeError) as error:  # RuntimeError: an unknown ~user, or a loop of links
        parser.error(f"cannot put the notebooks in {arguments.folder} ({error}). Choose another.")
    if notice:
        print("", "=" * 79, *notice, "=" * 79, "", sep="\n", flush=True)

    from jupyterlab.labapp import LabApp  # slow to import, so a mistake is reported first

    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{START}",
            # Jupyter's usual log would push the notice off the screen. Its address still prints.
            *(["--Application.log_level=WARN"] if notice else []),
            *arguments.options,
        ]
    )


if __name__ == "__main__":
    main()
