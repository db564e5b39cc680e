"""Copy the course to a folder, keeping any file that is there, and open JupyterLab."""

import argparse
from pathlib import Path

from mclib._course import copy_course, course_folder

START = "00_start_here.ipynb"


def prepare(folder: Path) -> list[str]:
    """Fill the folder, and return the lines of anything that the learner must be told."""
    if folder == course_folder():
        return [
            "These notebooks are git's files: if you save one, `git pull` can fail.",
            "To work on your own copy, run: python -m mclib my-course",
        ]
    if behind := copy_course(folder):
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
