"""Copying the course: its notebooks, and whatever lies beside them."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

RECORD = ".course.json"  # in the learner's folder: the version that each copy was made from
_LEFT_BY_RUNNING = "__pycache__", "my_matrices.py"


def course_folder() -> Path:
    """A wheel holds the notebooks inside the package, and a checkout holds them beside it."""
    package = Path(__file__).resolve().parent
    inside = package / "notebooks"
    return inside if inside.is_dir() else package.parent / "notebooks"


def files_in(folder: Path) -> list[Path]:
    """List the files below a folder, less the hidden ones and those that running it leaves."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(p[0] == "." or p in _LEFT_BY_RUNNING for p in path.relative_to(folder).parts)
    ]


def version(path: Path) -> str:
    """A digest of a file, or of a notebook's text, which running leaves alone. Empty if damaged."""
    if path.suffix != ".ipynb":
        return hashlib.sha256(path.read_bytes()).hexdigest()
    try:
        sources = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    except (ValueError, KeyError, TypeError):
        return ""
    written = [source for source in sources if source]  # running the last cell adds an empty one
    return hashlib.sha256(json.dumps(written).encode()).hexdigest()


def copy_course(folder: Path, content: Callable[[Path], bytes] = Path.read_bytes) -> list[str]:
    """Copy the files that `folder` lacks, and return a line for each that is behind the course."""
    try:
        before = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        before = {}
    folder.mkdir(parents=True, exist_ok=True)
    record, behind, copied = dict(before), [], 0
    for source in (sources := files_in(course_folder())):
        name, newest = source.relative_to(course_folder()).as_posix(), version(source)
        if not os.path.lexists(copy := folder / name):
            _write_whole(copy, content(source))
            record[name], copied = newest, copied + 1
        elif (own := version(copy)) == newest:
            record[name] = newest
        elif not own:
            behind.append(f"{name} (your copy is damaged, and cannot be opened)")
        elif name not in record:
            behind.append(f"{name} (perhaps: the difference may be only your own edits)")
        elif record[name] != newest:
            behind.append(name)
    if record != before:
        with suppress(OSError):  # a folder that is complete but read-only should still open
            _write_whole(folder / RECORD, json.dumps(record, indent=2).encode())
    print(f"Files in {folder}: {copied} new, {len(sources) - copied} kept as they were.")
    return behind


def _write_whole(path: Path, content: bytes) -> None:
    """A file that a full disk had cut off would pass for the learner's own from then on."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    try:
        part.write_bytes(content)
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
