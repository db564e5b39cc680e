"""Real JupyterLab in a real browser, for the browser tests, the benchmark and the recording."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from ast import literal_eval
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import nbformat
from playwright.sync_api import Browser, Locator, Page, sync_playwright

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
BROWSER = os.environ.get("MCLIB_BROWSER", "chromium")
PROGRAM = shutil.which(BROWSER)

_OPEN = """async path => {
  const panel = await jupyterapp.commands.execute("docmanager:open", {path});
  await panel.sessionContext.ready;
  jupyterapp.shell.activateById(panel.id);
  // JupyterLab would otherwise leave cells that are out of view off the page.
  panel.content.notebookConfig = {...panel.content.notebookConfig, windowingMode: "none"};
}"""
_CLOSE = """async () => {
  const panel = jupyterapp.shell.currentWidget;
  await panel.sessionContext.shutdown();
  panel.dispose();
}"""
_START_LAST_CELL = """code => {
  const notebook = jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = notebook.widgets.length - 1;
  notebook.activeCell.model.sharedModel.setSource(code);
  jupyterapp.commands.execute("notebook:run-cell");
}"""
_RERUN = """async output => {
  const notebook = jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.node.contains(output));
  await jupyterapp.commands.execute("notebook:run-cell");
}"""
_ASK = """async value => {
  const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
  const reply = await kernel.requestExecute({code: "", user_expressions: {value}}).done;
  return reply.content.user_expressions.value;
}"""
_LISTEN = """async milliseconds => {
  const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
  let heard = false;
  const hear = () => { heard = true; };
  kernel.anyMessage.connect(hear);
  await new Promise(done => setTimeout(done, milliseconds));
  kernel.anyMessage.disconnect(hear);
  return heard || kernel.status === "busy";
}"""
_WIDGETS_ARE_READY = """() => !document.body.innerText.includes("Loading widget") &&
  [...document.querySelectorAll(".mclib-explorer")].every(e => e.querySelector("[role=textbox]"))
"""
_KERNEL_IS_READY = """() =>
  window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle"
"""


class Lab:
    """A server in a scratch folder, so that no notebook of the user's is ever written to."""

    def __init__(self, folder: Path, page: Page) -> None:
        self.folder, self.page = folder, page

    @contextmanager
    def open(self, name: str) -> Iterator[Page]:
        """Open a notebook that is in the folder, and start its kernel."""
        self.page.evaluate(_OPEN, name)
        self.page.wait_for_function(_KERNEL_IS_READY, timeout=120_000)
        try:
            yield self.page
        finally:
            self.page.evaluate(_CLOSE)

    @contextmanager
    def run(self, source: Path | list[str], name: str = "") -> Iterator[Page]:
        """Open a copy of a notebook, or one made of these code cells, and run it all."""
        name = name or f"{secrets.token_hex(4)}.ipynb"
        if isinstance(source, Path):
            notebook = nbformat.read(source, 4)
            beside = shutil.ignore_patterns("*.ipynb", ".*")
            shutil.copytree(source.parent, self.folder, ignore=beside, dirs_exist_ok=True)
        else:
            notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, source)])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        with self.open(name) as page:
            self.run_all()
            yield page

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(_WIDGETS_ARE_READY)

    def rerun(self, output: Locator) -> None:
        """Run the cell that made an explorer, and wait for the new one."""
        output.evaluate(_RERUN)
        output.get_by_role("textbox").first.wait_for()

    def interrupt(self) -> None:
        self.command("kernelmenu:interrupt")

    def command(self, name: str) -> None:
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name); }", name)

    def start_last_cell(self, code: str) -> None:
        """Put code in the last cell and run it, without waiting."""
        self.page.evaluate(_START_LAST_CELL, code)

    def wait_until_quiet(self) -> None:
        """Wait until nothing has passed to or from the kernel for a while."""
        while self.page.evaluate(_LISTEN, 700):
            pass

    def ask(self, expression: str) -> Any:
        """Evaluate Python in the notebook's kernel. The value must suit JSON."""
        reply = self.page.evaluate(_ASK, f"__import__('json').dumps({expression})")
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return json.loads(literal_eval(reply["data"]["text/plain"]))


@contextmanager
def launch() -> Iterator[Browser]:
    """Start the system's own browser. Playwright drives a stock Firefox by WebDriver BiDi."""
    with sync_playwright() as playwright:
        if "firefox" in BROWSER:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=PROGRAM)
        else:
            yield playwright.chromium.launch(executable_path=PROGRAM)


@contextmanager
def jupyterlab(
    browser: Browser,
    folder: Path,
    size: tuple[int, int] = (1100, 1000),
    via: Callable[[str], str] = str,
) -> Iterator[Lab]:
    """Serve `folder` and open JupyterLab, at the address that `via` makes of the server's."""
    with tempfile.TemporaryDirectory() as home:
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
            env=os.environ | {f"JUPYTER_{name}": home for name in private},
            stderr=subprocess.DEVNULL,
        )
        try:
            with browser.new_page(viewport={"width": size[0], "height": size[1]}) as page:
                details = _wait_for_details(server, Path(home))
                page.goto(f"{via(details['url'])}lab?token={details['token']}")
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
        for file in home.glob("jpserver-*.json"):
            with suppress(OSError, ValueError):  # the file appears before the server listens
                details = json.loads(file.read_text())
                urlopen(f"{details['url']}api", timeout=30).close()
                return details
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start.")
