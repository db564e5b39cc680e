"""Copy the course's notebooks to a folder, keeping any that are there, and open JupyterLab."""

import argparse
from pathlib import Path

START = "00_start_here.ipynb"


def course_notebooks() -> list[Path]:
    """A wheel holds the notebooks inside the package, and a checkout holds them beside it."""
    package = Path(__file__).resolve().parent
    source = package / "notebooks"
    return sorted((source if source.is_dir() else package.parent / "notebooks").glob("*.ipynb"))


def copy_course(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    notebooks, copied = course_notebooks(), 0
    for notebook in notebooks:
        try:
            with open(folder / notebook.name, "xb") as copy:  # "x" never overwrites
                copy.write(notebook.read_bytes())
        except FileExistsError:
            continue
        copied += 1
    print(f"Notebooks in {folder}: {copied} new, {len(notebooks) - copied} kept as they were.")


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
        copy_course(folder)
    except FileExistsError:
        parser.error(f"{arguments.folder} is a file. Name a folder, new or existing.")
    except (OSError, RuntimeError) as error:  # RuntimeError: an unknown ~user, or a loop of links
        parser.error(f"cannot put the notebooks in {arguments.folder} ({error}). Choose another.")

    from jupyterlab.labapp import LabApp  # slow to import, so a mistake is reported first

    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{START}",
            *arguments.options,
        ]
    )


if __name__ == "__main__":
    main()
