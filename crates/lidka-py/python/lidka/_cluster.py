"""A search whose ranges of soups are tasks on an executor.

Scheduling, and running again what a lost worker held, are the executor's business. A task returns
the census of as much of its range as it did, and the rest is sent out again. Invariant: each soup
is counted, in one task, or waiting.
"""

from __future__ import annotations

import collections
import queue
import time
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from lidka._native import Census, Search, count

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    from lidka._types import Count, Options

# By default a search is cut into this many batches, unless they would be outside these sizes. Small
# ones are wasteful: timing a batch's longest-lived soups costs as much as thousands of others.
_BATCHES = 64
_SMALLEST_BATCH = 10_000
_LARGEST_BATCH = 200_000
# Enough for a large cluster, while a search of any length takes little memory.
_MOST_TASKS = 4096
# This bounds the work that a lost worker takes with it, however slow the rule.
_LONGEST_TASK_SECONDS = 20
# Short enough for progress to show, and for Ctrl-C where a wait cannot be interrupted.
_WAIT_SECONDS = 0.1


@runtime_checkable
class DaskClient(Protocol):
    """The part of distributed.Client that is needed."""

    def get_executor(self, **kwargs: Any) -> Any: ...


class SpreadSearch:
    """Runs and reports as Search does, and can be cancelled."""

    def __init__(
        self,
        census: Census,
        root: str,
        soups: int,
        first: int,
        executor: Executor | DaskClient,
        batch: Count | None,
        options: Options,
    ) -> None:
        # Dask would otherwise share tasks between equal searches, and one could cancel the other's.
        self._executor: Executor = (
            executor.get_executor(pure=False) if isinstance(executor, DaskClient) else executor
        )
        self._root = root
        self._soups = soups
        self._first = first
        self._options: Options = {**options, "threads": options.get("threads") or 1}
        self._start(census)
        usual = min(max((soups - census.soups) // _BATCHES, _SMALLEST_BATCH), _LARGEST_BATCH)
        self._batch = usual if batch is None else count(batch)
        if self._batch == 0:
            raise ValueError("batch must be at least 1")

    def _start(self, census: Census) -> None:
        self._census = census
        self._empty = Census(census.rule, census.symmetry)
        self._waiting = collections.deque(census.missing(self._root, self._soups, self._first))
        self._tasks: dict[Future[Census], range] = {}
        self._finished: queue.SimpleQueue[Future[Census]] = queue.SimpleQueue()

    def run_a_while(self) -> bool:
        """Keeps the executor supplied, adds a result if one comes, and says whether all have."""
        while self._waiting and len(self._tasks) < _MOST_TASKS and self._finished.empty():
            self._submit_next()
        if self._tasks:
            try:
                self._collect(self._finished.get(timeout=_WAIT_SECONDS))
            except queue.Empty:
                return False
            # Unlucky tasks give up soonest, so judge only once the search's first has come.
            if not self._census.missing(self._root, 1, self._first):
                self._turn_to_small_soups_if_explosive()
        return not self._tasks and not self._waiting

    def soups(self) -> int:
        return self._census.soups

    def census(self) -> Census:
        return self._census

    def cancel(self) -> None:
        """Withdraws the tasks that have not started, and keeps the results that have come."""
        for task in list(self._tasks):
            if not task.cancel() and task.done() and task.exception() is None:
                self._collect(task)

    def _turn_to_small_soups_if_explosive(self) -> None:
        small = self._census._with_small_soups_if_explosive()
        if small is not None:
            for task in self._tasks:
                task.cancel()
            self._start(small)

    def _submit_next(self) -> None:
        numbers = self._waiting.popleft()
        numbers, rest = numbers[: self._batch], numbers[self._batch :]
        if rest:
            self._waiting.appendleft(rest)
        task = self._executor.submit(search_soups, self._empty, self._root, numbers, self._options)
        self._tasks[task] = numbers
        task.add_done_callback(self._finished.put)

    def _collect(self, task: Future[Census]) -> None:
        numbers = self._tasks.pop(task)
        part = task.result()
        self._census = self._census.merge(part)
        self._waiting.extendleft(part.missing(self._root, len(numbers), numbers.start))


def search_soups(empty: Census, root: str, numbers: range, options: Options) -> Census:
    """The task that a worker runs."""
    deadline = time.monotonic() + _LONGEST_TASK_SECONDS
    search = Search(empty, root, len(numbers), numbers.start, **options)
    while not search.run_a_while() and time.monotonic() < deadline:
        if search.has_turned_to_small_soups():
            break
    # Whether the rule is explosive is for the caller to judge, since this is one part of many.
    census = search.census()
    return census.abandoned or census
