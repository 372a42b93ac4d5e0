"""Searching soups, in this process or on an executor."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import sys
from typing import TYPE_CHECKING, Unpack

from lidka._native import Census, Pattern, PatternFile, Search, count, search_and_save

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from concurrent.futures import Executor

    from lidka._cluster import DaskClient, SpreadSearch
    from lidka._types import Count, Options, Path

    Report = Callable[[int, int], object]

_NO_TOTAL = 0


def census(
    root: str = "lidka_",
    soups: Count = 100_000,
    *,
    first: Count = 0,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    output: Path | None = None,
    progress: bool | Report | None = None,
    executor: Executor | DaskClient | None = None,
    batch: Count | None = None,
    **options: Unpack[Options],
) -> Census:
    """Runs soups until they settle, and counts the objects that they leave.

    A soup's id is `root` followed by its number, from `first` on. The result depends only on the
    ids, the symmetry and the rule, and not on how the work was shared.

    If the rule proves explosive, small and sparse soups are searched instead, and the result's
    `abandoned` is the search that showed it.

    `output` is a file that is saved as the search goes, and from which the same call, or
    `lidka census -o`, resumes. If the search is interrupted or fails, the file is saved, and the
    exception's `partial` is the census so far.

    `progress` is True for a bar, False for none, or a function of the soups done and their total.
    By default a terminal gets a bar.

    `executor` is a Dask Client or any concurrent.futures.Executor, which is handed ranges of up to
    `batch` soups. The options are those of Universe; each task has one thread unless they say more.

    >>> census("lidka_", 2).objects["xs4_33"]
    8
    """
    soups, first = count(soups), count(first)
    start = Census(rule, symmetry)
    if output is not None:
        start = start._resume(output, root, soups, first)
    # Even if the work is for an executor, this refuses bad arguments before any is sent.
    here = Search(start, root, soups, first, **options)
    if executor is None:
        return _run(here, here.run_a_while, lambda: None, output, progress, soups)
    # Only here, since concurrent.futures is slow to import.
    from lidka import _cluster

    start = _with_growth_counted(here.census(), options)
    spread = _cluster.SpreadSearch(start, root, soups, first, executor, batch, options)
    return _run(spread, spread.run_a_while, spread.cancel, output, progress, soups)


def census_of(
    patterns: Iterable[Pattern | str] | Path,
    *,
    root: str = "pattern#",
    rule: str | None = None,
    output: Path | None = None,
    progress: bool | Report | None = None,
    **options: Unpack[Options],
) -> Census:
    """Takes a census of your own patterns, as `lidka census --from` does.

    `patterns` is the path of a file that holds many, or any iterable of patterns or of what Pattern
    takes. They run in `rule`, or else must all have the rule of the first. Each one's id is `root`
    followed by its number from 1, and Census.soup opens those that are samples or records.

    The rest is as for census. To resume, give the same patterns again. A `progress` function is
    given 0 for the total.

    >>> census_of(["r-pentomino", "glider"]).objects["xq4_153"]
    7
    """
    if isinstance(patterns, str | os.PathLike):
        patterns = PatternFile(patterns, rule)
    opened = (_opened(pattern, rule) for pattern in patterns)
    first = next(opened, None)
    if first is None:
        raise ValueError("there are no patterns")
    search = Search.of_patterns(Census._of_patterns(first.rule, output, root), root, **options)
    waiting = itertools.chain([first], opened)

    def run_a_while() -> bool:
        try:
            while search.wants_patterns():
                pattern = next(waiting, None)
                if pattern is None:
                    search.check_input_is_whole()
                    return search.run_a_while()
                search.add_pattern(pattern)
        except Exception:
            # Those before a faulty pattern cannot be had again from a generator.
            while not search.run_a_while():
                pass
            raise
        search.run_a_while()
        return False

    return _run(search, run_a_while, lambda: None, output, progress, _NO_TOTAL)


def merge(*censuses: Census | Path) -> Census:
    """Adds censuses, or their files. They must agree in rule and symmetry, and share no soup."""
    if not censuses:
        raise ValueError("there are no censuses to merge")
    loaded = (part if isinstance(part, Census) else Census.load(part) for part in censuses)
    return _with_growth_counted(functools.reduce(Census.merge, loaded), {})


def _opened(pattern: Pattern | str, rule: str | None) -> Pattern:
    if not isinstance(pattern, Pattern):
        return Pattern(pattern, rule=rule)
    return pattern if rule is None else pattern.with_rule(rule)


def _with_growth_counted(census: Census, options: Options) -> Census:
    if not census.uncounted:
        return census
    search = Search.of_uncounted(census, **options)
    while not search.run_a_while():
        pass
    return search.census()


def _run(
    search: Search | SpreadSearch,
    run_a_while: Callable[[], bool],
    cancel: Callable[[], None],
    output: Path | None,
    progress: bool | Report | None,
    total: int,
) -> Census:
    def save() -> None:
        if output is not None:
            search.census().save(output)

    def step(report: Report) -> bool:
        try:
            is_over = run_a_while()
            report(search.soups(), total)
        except BaseException:
            # The results that have come are collected before the last save.
            cancel()
            raise
        return is_over

    try:
        with _reporter(progress, search.soups(), total) as report:
            search_and_save(functools.partial(step, report), save)
        return search.census()
    except BaseException as error:
        cancel()
        vars(error)["partial"] = search.census()
        raise


@contextlib.contextmanager
def _reporter(progress: bool | Report | None, done: int, total: int) -> Iterator[Report]:
    if callable(progress):
        yield progress
        return
    if not (sys.stderr and sys.stderr.isatty() if progress is None else progress):
        yield lambda _done, _total: None
        return
    # Only here, since it is slow to import and starts a thread.
    import tqdm

    quiet_seconds = 0 if progress else 0.5
    with tqdm.tqdm(
        total=total, initial=done, unit=" soups", unit_scale=True, delay=quiet_seconds
    ) as bar:
        yield lambda done, _: bar.update(done - bar.n)
