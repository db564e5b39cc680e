"""Time each notebook from kernel start to last cell on one core, and read its peak memory.

    python -m benchmarks.notebooks

Linux only, like Binder. The peer is a notebook that just imports SciPy's stats and pyplot.
"""

import os
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

PEER = "import scipy.stats, matplotlib.pyplot"
PEAK_MEGABYTES = (
    "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)"
)


def run(cells: list[nbformat.NotebookNode]) -> tuple[float, int]:
    notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell(PEAK_MEGABYTES)])
    client = NotebookClient(notebook)
    began = time.perf_counter()
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        seconds = time.perf_counter() - began
    return seconds, int(notebook.cells[-1].outputs[0].text)


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    peer, megabytes = run([nbformat.v4.new_code_cell(PEER)])
    print("| notebook | seconds | times the peer | MB |\n|---|--:|--:|--:|")
    print(f"| imports alone | {peer:.1f} | 1.0 | {megabytes} |")
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        seconds, megabytes = run(nbformat.read(path, 4).cells)
        print(f"| {path.stem} | {seconds:.1f} | {seconds / peer:.1f} | {megabytes} |", flush=True)


if __name__ == "__main__":
    main()
