"""The Python that checks answers in the browser: Pyodide, NumPy, and the course's own judge."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from mclib._course import files_in

# NumPy's wheel is built for this Pyodide's Python and platform, so change them together.
PYODIDE, NUMPY = "pyodide@314.0.8", "numpy==2.6.0"
_PLATFORM = "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"
_NEEDED = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"
_WEB = Path(__file__).parent
_ROOT = _WEB.parents[1]


def fetch(folder: Path) -> bool:
    """Put the runtime and its licences in `folder`. Without npm, do nothing and return False."""
    if not (npm := shutil.which("npm")):
        return False
    shutil.copytree(_WEB / "licences", folder / "licences")
    with TemporaryDirectory() as scratch:
        pip = sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"
        for command in [npm, "pack", PYODIDE], [*pip, *_PLATFORM, NUMPY]:
            done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"The site was not built: {command[-1]} was not fetched.\n{done.stderr}")
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as package:
            for name in _NEEDED.split():
                (folder / name).write_bytes(package.extractfile(f"package/{name}").read())
        shutil.copyfile(next(Path(scratch).glob("*.whl")), folder / "numpy.zip")
    with ZipFile(folder / "numpy.zip") as wheel:
        licences = [name for name in wheel.namelist() if ".dist-info/licenses/" in name]
        wheel.extractall(folder / "licences" / "NumPy", licences)
    shutil.copy(_WEB / "worker.js", folder)
    return True


def pack_judge(path: Path) -> None:
    """Zip `mclib` as it is, the script that calls it, and the files beside the notebooks."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.write(_WEB / "checker.py", "_checker.py")
        for module in sorted(_ROOT.glob("mclib/**/*.py")):
            archive.write(module, module.relative_to(_ROOT))
        for file in files_in(course := _ROOT / "notebooks"):
            if file.suffix != ".ipynb":
                archive.write(file, file.relative_to(course))
