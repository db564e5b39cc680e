"""Time sliders in JupyterLab, as ratios to peers timed in the same run.

    python -m benchmarks.sliders [--delay MS] [NOTEBOOK ...]

Each kernel is held to one core, as on Binder. A slider is first dragged, a second after a new run
of its cell has come into view, and then stepped with an arrow key. Linux only. Needs the
`benchmark` extra, and chromium on PATH.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page

from tools.lab import NOTEBOOKS, Lab, jupyterlab, launch, room, sliders
from tools.network import Network

PRESSES = 7

# Each peer shows a histogram of 10,000 Gamma draws under their density.
PEER_SETUP = """
import ipywidgets, numpy as np
from scipy import stats
edges, grid = np.arange(31.0), np.linspace(0, 30, 200)
density = stats.gamma.pdf(grid, 2, scale=3)
seed = ipywidgets.IntSlider(32, max=200, description="seed")
def sample(): return np.random.default_rng(seed.value).gamma(2, 3, 10_000)
def heights(): return np.histogram(sample(), edges, density=True)[0]
def follow(update, view):
    seed.observe(lambda _: update(), "value")
    return ipywidgets.VBox([seed, view])
"""
PEERS = {
    "interact": """
from matplotlib import pyplot
@ipywidgets.interact(seed=seed)
def redraw(seed):
    pyplot.hist(sample(), edges, density=True, label="simulated")
    pyplot.plot(grid, density, label="exact")
    pyplot.legend()
    pyplot.show()
""",
    "bqplot": """
from bqplot import pyplot
figure = pyplot.figure()
columns = pyplot.bar(edges[1:] - 0.5, heights())
pyplot.plot(grid, density)
follow(lambda: columns.set_trait("y", heights()), figure)
""",
}

# A new seed replaces every draw, so no frame costs more than these.
COSTLIEST = ["gamma(m=1e6)", "integration(m=1e6)", "marginal(m=1e6)", "coverage(n=10_000)"]

ONE_CORE = "__import__('os').sched_setaffinity(0, {0})"

_TIME_A_CHANGE = """(control, key) => new Promise((resolve, reject) => {
  const output = control.closest(".jp-OutputArea"), began = performance.now();
  const isPicture = ({target, addedNodes}) => addedNodes.length
    ? target.closest("svg") || [...addedNodes].some(node => node.querySelector?.("img"))
    : target.parentElement?.closest("svg");
  const observer = new MutationObserver(async changes => {
    if (!changes.some(isPicture)) return;
    observer.disconnect();
    await Promise.all([...output.querySelectorAll("img")].map(image => image.decode()));
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  });
  observer.observe(output, {subtree: true, childList: true, attributes: true});
  control.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  setTimeout(() => reject(new Error("The picture did not change.")), 10000);
})"""
# At each paint, note whether the handle has moved and whether the picture has changed.
_COUNT_PAINTS = """handle => {
  const output = handle.closest(".jp-OutputArea");
  const now = () => [
    handle.ariaValueNow,
    [...output.querySelectorAll("svg, img")].map(e => e.src ?? e.innerHTML).join(),
  ];
  let last = now();
  const changes = window.changes = [0, 0];
  (function look() {
    last = now().map((state, i) => (changes[i] += state !== last[i], state));
    if (window.changes === changes) requestAnimationFrame(look);
  })();
}"""


def share_shown(page: Page, handle: Locator) -> float:
    """Drag over half the track in a second. Return the share of moves that got a picture."""
    track = handle.locator("../..").bounding_box()["width"]
    way = 1 if max(space := room(handle), key=space.get) == "ArrowRight" else -1
    handle.hover()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    handle.evaluate(_COUNT_PAINTS)
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < 1:
        page.mouse.move(x + way * elapsed * track / 2, y)
    page.wait_for_timeout(40)
    moves, pictures = page.evaluate("() => { const all = changes; changes = null; return all; }")
    page.mouse.up()
    return min(pictures / moves, 1)


def step_time(page: Page, handle: Locator) -> float:
    """The median milliseconds from an arrow key to the painted picture."""
    handle.focus()
    page.wait_for_timeout(400)
    key, times = max(space := room(handle), key=space.get), []
    while len(times) < PRESSES and room(handle)[key] > 0:
        page.wait_for_timeout(100 + 7 * len(times))  # to land at all moments of a browser frame
        times.append(handle.evaluate(_TIME_A_CHANGE, key))
    return median(times)


def typing_time(page: Page, readout: Locator) -> float:
    """The same for seeds that are typed, and so cannot be held."""
    times = []
    for seed in range(1000, 1000 + PRESSES):
        readout.fill(str(seed))
        page.wait_for_timeout(300)
        times.append(readout.evaluate(_TIME_A_CHANGE, "Enter"))
    return median(times)


def measure(lab: Lab) -> Iterator[tuple[str, float, float]]:
    """Yield each slider's name, with the call that made it, its time and its share shown."""
    lab.ask(ONE_CORE)
    for label, handle, output in sliders(lab.page):
        code = output.evaluate("e => e.closest('.jp-Cell').querySelector('.cm-content').innerText")
        if "explore." in code:  # so that it holds no frames from the slider before
            lab.rerun(output)
        output.scroll_into_view_if_needed()
        lab.page.wait_for_timeout(1000)
        share = share_shown(lab.page, handle)
        yield (
            f"`{code.rpartition('explore.')[2].partition('(')[0]}` {label}",
            step_time(lab.page, handle),
            share,
        )
        lab.page.mouse.move(0, 0)
        lab.page.evaluate("document.activeElement.blur()")
        lab.page.locator(".jp-Cell").first.scroll_into_view_if_needed()
        lab.wait_until_quiet()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all")
    parser.add_argument("--delay", type=float, default=0, help="a round trip to add, in ms")
    options = parser.parse_args()
    via = Network(options.delay / 2000).to if options.delay else str
    with (
        TemporaryDirectory() as folder,
        launch() as browser,
        jupyterlab(browser, Path(folder), (1300, 1000), via) as lab,
    ):
        peers = {}
        for name, code in PEERS.items():
            with lab.run([PEER_SETUP, code]) as page:
                page.locator(".jp-OutputArea :is(svg, img)").first.wait_for()
                [(_, *peers[name])] = measure(lab)
        print(
            "| slider | ms | times faster than bqplot | share of a drag shown |\n|---|--:|--:|--:|"
        )

        def report(name: str, ms: float, share: float | None = None) -> None:
            shown = "" if share is None else f"{share:.2f}"
            print(f"| {name} | {ms:.0f} | {peers['bqplot'][0] / ms:.1f} | {shown} |", flush=True)

        for name, row in peers.items():
            report(name, *row)
        for notebook in options.notebooks or sorted(NOTEBOOKS.glob("*.ipynb")):
            with lab.run(notebook):
                for row in measure(lab):
                    report(*row)
        for call in ["gamma()", *COSTLIEST]:
            with lab.run([f"import mclib; mclib.explore.{call}"]) as page:
                lab.ask(ONE_CORE)
                report(
                    f"`{call}`, a typed seed",
                    typing_time(page, page.locator(".widget-readout").last),
                )


if __name__ == "__main__":
    main()
