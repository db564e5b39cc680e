"""The processor time for a frame of plain matplotlib, beside the PNG that `interact` sends."""

import time
from statistics import median

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.pylabtools import print_figure

from mclib.live import Explorer, Layout, Panels, controls


def darts(panels: Panels, m: int, seed: int) -> None:
    x, y = np.random.default_rng(seed).uniform(-1, 1, (m, 2)).T
    hit = x**2 + y**2 < 1
    panels["board"].plot(x[hit], y[hit], ".", x[~hit], y[~hit], "x")
    panels["board"].set(aspect="equal", title=rf"$\pi \approx$ {4 * hit.mean():.3f}")


def as_png(m: int, seed: int) -> None:
    figure, ax = plt.subplots()
    darts({"board": ax}, m, seed)
    print_figure(figure, base64=True)
    plt.close(figure)


def main() -> None:
    plt.switch_backend("agg")
    sliders = {"m": controls.logarithmic("m", 300, 10, 3000), "seed": controls.seed(0)}
    explorer = Explorer(darts, Layout([["board"]], heights=[3.5]), sliders)
    print("| darts | frame, ms | PNG, ms | times faster |\n|--:|--:|--:|--:|")
    for m in 30, 300, 3000:
        times: dict[object, list[float]] = {explorer.set: [], as_png: []}
        for seed in range(40):
            for draw, taken in times.items():
                began = time.process_time()
                draw(m=m, seed=seed)
                taken.append(1000 * (time.process_time() - began))
        ours, theirs = map(median, times.values())
        print(f"| {m:,} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
