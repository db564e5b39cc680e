"""Time sliders from key press to painted picture, as ratios to peers timed in the same run.

    python -m benchmarks.sliders [NOTEBOOK ...]

Needs the `benchmark` extra, and chromium on PATH.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

from tools.lab import NOTEBOOKS, jupyterlab, room, sliders

PRESSES = 11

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
    "ipympl": """
%matplotlib widget
from matplotlib import pyplot
pyplot.ioff()
steps = pyplot.stairs(heights(), edges, fill=True, label="simulated")
pyplot.plot(grid, density, label="exact")
canvas = pyplot.legend().figure.canvas
follow(lambda: (steps.set_data(heights()), canvas.draw_idle()), canvas)
""",
    "bqplot": """
from bqplot import pyplot
figure = pyplot.figure()
columns = pyplot.bar(edges[1:] - 0.5, heights())
pyplot.plot(grid, density)
follow(lambda: columns.set_trait("y", heights()), figure)
""",
    "floor": """
number = ipywidgets.HTML("<svg height=20></svg>")
def write(): number.value = f"<svg height=20><text y=16>{seed.value}</text></svg>"
follow(write, number)
""",
}

# The seed is the dearest control, since it replaces every draw.
COSTLIEST = [
    "gamma(m=1e6)",
    "integration(m=1e6)",
    "running_mean(m=1e6)",
    "marginal(m=1e6)",
    "joint(a=0.75, m=1e5)",
    "intervals(m=2000)",
    "cauchy(m=1000)",
    "visits(n=1e5, size=10)",
    "walks(steps=100)",
    "ar1(n=1e5)",
    "coverage(n=10_000)",
]

_TIME_A_PRESS = """(handle, key) => new Promise((resolve, reject) => {
  const output = handle.closest(".jp-OutputArea"), began = performance.now();
  const finish = async () => {
    observer.disconnect();
    await Promise.all([...output.querySelectorAll("img")].map(image => image.decode()));
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  };
  const isPicture = ({target, addedNodes}) => target.closest?.("svg") ||
    [...addedNodes].some(node => node.matches?.("svg, img") || node.querySelector?.("svg, img"));
  const observer = new MutationObserver(changes => changes.some(isPicture) && finish());
  observer.observe(output, {subtree: true, childList: true, attributes: true});
  // A canvas changes without any mutation, so listen to its pen.
  for (const pen of [...output.querySelectorAll("canvas")].map(c => c.getContext("2d"))) {
    pen.drawImage = (...image) => { delete pen.drawImage; pen.drawImage(...image); finish(); };
  }
  handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  setTimeout(() => reject(new Error("The picture did not change.")), 10000);
})"""


def time_slider(page: Page, handle: Locator) -> float:
    """The median milliseconds over values not shown before. The slider is then put back."""
    handle.scroll_into_view_if_needed()
    back, forth = sorted(room(handle), key=room(handle).__getitem__)
    times: list[float] = []
    while len(times) < PRESSES and room(handle)[forth] > 0:
        page.wait_for_timeout(200)
        times.append(handle.evaluate(_TIME_A_PRESS, forth))
    for _ in times:
        handle.press(back)
    page.wait_for_timeout(800)
    return median(times)


def time_page(page: Page, only: str | None = None) -> Iterator[tuple[str, float]]:
    """Yield each slider's name, with the call that made it, and its time."""
    page.wait_for_timeout(3000)
    for label, handle, output in sliders(page):
        if only in (None, label):
            code = output.evaluate(
                "e => e.closest('.jp-Cell').querySelector('.cm-content').innerText"
            )
            call = code.rpartition("explore.")[2].partition("\n")[0]
            yield f"`{call}` {label}", time_slider(page, handle)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "notebooks", nargs="*", type=Path, help="all, and the costliest settings, by default"
    )
    chosen = parser.parse_args().notebooks
    with jupyterlab() as lab:
        peers = {}
        for name, code in PEERS.items():
            with lab.run([PEER_SETUP, code]) as page:
                [(_, peers[name])] = time_page(page)
        print("| slider | ms | times faster than interact | than ipympl | times the floor |")
        print("|---|--:|--:|--:|--:|")

        def report(name: str, ms: float) -> None:
            ratios = peers["interact"] / ms, peers["ipympl"] / ms, ms / peers["floor"]
            print(f"| {name} | {ms:.0f} | {' | '.join(f'{r:.1f}' for r in ratios)} |", flush=True)

        for row in peers.items():
            report(*row)
        for notebook in chosen or sorted(NOTEBOOKS.glob("*.ipynb")):
            with lab.run(notebook) as page:
                for row in time_page(page):
                    report(*row)
        if not chosen:
            with lab.run(
                ["import mclib", *(f"mclib.explore.{call}" for call in COSTLIEST)]
            ) as page:
                for row in time_page(page, only="seed"):
                    report(*row)


if __name__ == "__main__":
    main()
