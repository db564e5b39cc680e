"""Time mclib's chains beside QuantEcon's, and AR(1) beside drawing its normals.

    pip install -e ".[benchmark]"
    python benchmarks/numerics.py [--quick] [--seed N]

Prints a Markdown table. Each time is the best of a few runs, taken in turn with its reference,
and a ratio below 1 means that mclib is faster. QuantEcon's compilation is not counted.
"""

import argparse
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import quantecon
from scipy.sparse import csr_matrix

import mclib

Task = Callable[[], object]
Case = tuple[str, Task, Task]  # its name, mclib's task and the reference's

OUR_SCRIPT = "import mclib; mclib.MarkovChain.ring(5).simulate(10**6, rng=1)"
THEIR_SCRIPT = """
import numpy as np, quantecon
Q = (np.roll(np.eye(5), 1, 1) + np.roll(np.eye(5), -1, 1)) / 2
quantecon.MarkovChain(Q).simulate(10**6, init=0, random_state=np.random.default_rng(1))
"""


def dense(k: int, rng: np.random.Generator) -> np.ndarray:
    return rng.dirichlet(np.ones(k), size=k)


def sticky(k: int, rng: np.random.Generator) -> np.ndarray:
    """Dense, but so predictable that compiled code runs at its fastest."""
    return 0.95 * np.eye(k) + 0.05 * dense(k, rng)


def sparse(k: int, rng: np.random.Generator) -> np.ndarray:
    """Three possible steps from each state."""
    Q = np.zeros((k, k))
    for row in Q:
        row[rng.choice(k, size=3, replace=False)] = rng.dirichlet(np.ones(3))
    return Q


def ring(k: int, rng: np.random.Generator) -> np.ndarray:
    return np.array(mclib.MarkovChain.ring(k).Q)


def new_process() -> Iterator[Case]:
    ours, theirs = (
        partial(subprocess.run, [sys.executable, "-c", script], check=True)
        for script in (OUR_SCRIPT, THEIR_SCRIPT)
    )
    yield "new process to 1,000,000 ring steps", ours, theirs


def simulations(lengths: list[int], rng: np.random.Generator) -> Iterator[Case]:
    sizes = {ring: [5, 1000], dense: [2, 3, 4, 5, 10, 100, 1000], sticky: [2, 5, 30]}
    for make, ks in (sizes | {sparse: [10, 100, 1000]}).items():
        for k in ks:
            Q = make(k, rng)
            ours = mclib.MarkovChain(Q)
            # QuantEcon is quicker on a large sparse matrix when it is told that it is one.
            theirs = quantecon.MarkovChain(csr_matrix(Q) if (Q > 0).mean() < 0.1 else Q)
            for n in lengths:
                yield (
                    f"simulate, {make.__name__}, {k:,} states, {n:,} steps",
                    partial(ours.simulate, n, rng=rng),
                    partial(theirs.simulate, n, init=0, random_state=rng),
                )


def first_runs(rng: np.random.Generator) -> Iterator[Case]:
    """Both libraries keep the rows that they have prepared, so only a new chain shows that cost."""
    for k in (5, 2000):
        Q = dense(k, rng)
        yield (
            f"build and simulate, dense, {k:,} states, 10 steps",
            lambda Q=Q: mclib.MarkovChain(Q).simulate(10, rng=rng),
            lambda Q=Q: quantecon.MarkovChain(Q).simulate(10, init=0, random_state=rng),
        )


def stationary_laws(rng: np.random.Generator) -> Iterator[Case]:
    for make, k in [(dense, 5), (dense, 100), (dense, 1000), (ring, 1000)]:
        Q = make(k, rng)
        yield (
            f"stationary, {make.__name__}, {k:,} states",
            lambda Q=Q: mclib.MarkovChain(Q).stationary(),
            lambda Q=Q: quantecon.MarkovChain(Q).stationary_distributions,
        )


def autoregressions(lengths: list[int], rng: np.random.Generator) -> Iterator[Case]:
    for phi in (-0.6, 1):
        for n in lengths:
            yield (
                f"ar1, phi = {phi}, {n:,} steps (against its normals)",
                partial(mclib.ar1, n, phi, rng=rng),
                partial(rng.normal, size=n - 1),
            )


def best_seconds(*tasks: Task) -> np.ndarray:
    """Run the tasks in turn, so that a busy moment slows them alike: 3 rounds, more if quick."""
    rounds: list[list[float]] = []
    while len(rounds) < 3 or (np.sum(rounds[1:]) < 0.5 and len(rounds) < 100):
        rounds.append([seconds(task) for task in tasks])
    return np.min(rounds, axis=0)


def seconds(task: Task) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="only runs of a million steps")
    parser.add_argument("--seed", type=int, default=0, help="picks the random matrices")
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    lengths = [10**6] if options.quick else [10, 10**3, 10**6, 10**7]

    print(
        f"Python {platform.python_version()}, NumPy {np.__version__}, "
        f"QuantEcon {quantecon.__version__}, {platform.system()} {platform.machine()}\n"
    )
    print("| task | mclib (ms) | reference (ms) | ratio |\n|---|--:|--:|--:|")
    for cases in (
        new_process(),
        simulations(lengths, rng),
        first_runs(rng),
        stationary_laws(rng),
        autoregressions(lengths, rng),
    ):
        for name, *tasks in cases:
            ours, theirs = 1000 * best_seconds(*tasks)
            print(f"| {name} | {ours:,.2f} | {theirs:,.2f} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
