"""Run notebooks with this Python and store their outputs. A failing notebook is left as it was."""

import argparse
import sys
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.preprocessors import CoalesceStreamsPreprocessor

from mclib.saving import WIDGET_VIEW

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def client(notebook: nbformat.NotebookNode) -> NotebookClient:
    # With no folder to search for kernels, "python3" can only mean this Python.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    return NotebookClient(notebook, kernel, store_widget_state=False)


def tidy(notebook: nbformat.NotebookNode) -> None:
    """Drop what differs between runs or machines: versions, timings and widgets."""
    notebook.metadata = nbformat.from_dict(METADATA)
    # Timing decides where the kernel splits printed text.
    CoalesceStreamsPreprocessor().preprocess(notebook, {})
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
        for output in cell.get("outputs", []):
            # Without its view, a reopened explorer shows its picture, not "model not found".
            output.get("data", {}).pop(WIDGET_VIEW, None)


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client(notebook).execute(cwd=path.parent, cleanup_kc=True)
    tidy(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all in notebooks/")
    failed = []
    for path in parser.parse_args().notebooks or sorted(NOTEBOOKS.glob("*.ipynb")):
        print(path.name, flush=True)
        try:
            refresh(path)
        except (CellExecutionError, DeadKernelError, OSError, ValueError) as error:
            print(error, file=sys.stderr)
            failed.append(path.name)
    if failed:
        sys.exit(f"Failed, and left unchanged: {', '.join(failed)}")


if __name__ == "__main__":
    main()
