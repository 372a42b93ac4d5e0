"""The Python side of `cargo xtask bench python`.

Usage: speed.py step PATTERN | array-in DTYPE ORDER | array-out | run GENERATIONS PATTERN RULE
Each prints the seconds that one call took, and a population.
"""

import sys
import timeit
from collections.abc import Callable

import numpy as np

import lidka

SIDE = 4096
TORUS = f"B3/S23:T{SIDE},{SIDE}"


def fastest(call: Callable[[], object], number: int = 1) -> float:
    return min(timeit.repeat(call, number=number, repeat=5)) / number


def step(name: str) -> tuple[float, int]:
    universe = lidka.Universe(lidka.Pattern(name))
    return fastest(universe.step, 20_000), universe.population


def array_in(dtype: str, order: str) -> tuple[float, int]:
    soup = lidka.Pattern.random(SIDE, SIDE, seed=1, rule=TORUS)
    cells = soup.to_array().astype(dtype, order="F" if order == "F" else "C")
    seconds = fastest(lambda: lidka.Pattern.from_array(cells, TORUS))
    return seconds, lidka.Pattern.from_array(cells, TORUS).population


def array_out() -> tuple[float, int]:
    soup = lidka.Pattern.random(SIDE, SIDE, seed=1, rule=TORUS)
    return fastest(soup.to_array), int(np.count_nonzero(soup.to_array()))


def run(generations: str, name: str, rule: str) -> tuple[float, int]:
    """All that `lidka run` does, from loading to the population."""
    start = timeit.default_timer()
    population = lidka.Pattern(name, rule, seed=1).advance(generations).population
    return timeit.default_timer() - start, population


if __name__ == "__main__":
    jobs: dict[str, Callable[..., tuple[float, int]]] = {
        "step": step,
        "array-in": array_in,
        "array-out": array_out,
        "run": run,
    }
    print(*jobs[sys.argv[1]](*sys.argv[2:]))
