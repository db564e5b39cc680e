"""Real JupyterLab in real Chromium, for the browser test, the benchmark and the recording."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Locator, Page, sync_playwright

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
CHROMIUM = shutil.which("chromium")

_OPEN = """async path => {
  const panel = await jupyterapp.commands.execute("docmanager:open", {path});
  await panel.sessionContext.ready;
  jupyterapp.shell.activateById(panel.id);
}"""
_CLOSE = """async () => {
  const panel = jupyterapp.shell.currentWidget;
  await panel.sessionContext.shutdown();
  panel.dispose();
}"""
_RUN_ALL = """async () => {
  const panel = jupyterapp.shell.currentWidget;
  // JupyterLab would otherwise leave cells that are out of view off the page.
  panel.content.notebookConfig = {...panel.content.notebookConfig, windowingMode: "none"};
  await jupyterapp.commands.execute("notebook:run-all-cells");
}"""
_KERNEL_IS_READY = """() =>
  window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle"
"""


class Lab:
    """A server in a scratch folder, so that no notebook of the user's is ever written to."""

    def __init__(self, folder: Path, page: Page) -> None:
        self._folder, self._page = folder, page

    @contextmanager
    def run(self, source: Path | list[str]) -> Iterator[Page]:
        """Open a copy of a notebook, or one made of these code cells, and run it all."""
        name = secrets.token_hex(4)
        if isinstance(source, Path):
            notebook = nbformat.read(source, 4)
        else:
            notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, source)])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self._folder / f"{name}.ipynb")
        page = self._page
        page.evaluate(_OPEN, f"{name}.ipynb")
        page.wait_for_function(_KERNEL_IS_READY, timeout=120_000)
        try:
            page.evaluate(_RUN_ALL)
            page.wait_for_function("!document.body.innerText.includes('Loading widget')")
            yield page
        finally:
            page.evaluate(_CLOSE)


@contextmanager
def jupyterlab(width: int = 1300) -> Iterator[Lab]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        home = folder / ".jupyter"
        private = ["CONFIG_DIR", "RUNTIME_DIR", "DATA_DIR"]
        server = subprocess.Popen(
            [
                *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
                *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
                # None of these may call home.
                "--LabApp.news_url=",
                "--LabApp.extension_manager=readonly",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            ],
            cwd=folder,
            env=os.environ | {f"JUPYTER_{name}": str(home) for name in private},
            stderr=subprocess.DEVNULL,
        )
        try:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            page = browser.new_page(viewport={"width": width, "height": 1000})
            details = _wait_for_details(server, home)
            page.goto(f"{details['url']}lab?token={details['token']}")
            page.locator(".jp-Launcher").wait_for(timeout=120_000)
            yield Lab(folder, page)
        finally:
            server.terminate()
            server.wait(60)


def sliders(page: Page) -> Iterator[tuple[str, Locator, Locator]]:
    """Yield each slider's label, its handle, and the output that holds it."""
    for output in page.locator(".jp-OutputArea:has(.widget-slider)").all():
        for slider in output.locator(".widget-slider").all():
            yield slider.locator("label").inner_text(), slider.locator(".noUi-handle"), output


def room(handle: Locator) -> dict[str, float]:
    """How far each arrow key can still move a slider."""
    low, now, high = (float(handle.get_attribute(f"aria-value{x}")) for x in ("min", "now", "max"))
    return {"ArrowLeft": now - low, "ArrowRight": high - now}


def _wait_for_details(server: subprocess.Popen[bytes], home: Path) -> dict[str, Any]:
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        # The server writes this page after the file of details, so those are complete by then.
        if any(home.glob("jpserver-*-open.html")):
            return json.loads(next(home.glob("jpserver-*.json")).read_text())
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start.")
