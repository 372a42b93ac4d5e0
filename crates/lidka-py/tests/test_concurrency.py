"""Ctrl-C, threads and forks. Endless work stands in for long work, so that nothing is timed."""

import contextlib
import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lidka
from lidka import Board, Pattern, Universe

FOR_EVER = 10**18
# It never settles, and never repeats.
CHAOS = Pattern.random(256, 256, seed=1, rule="B2/S:T256,256")


@contextlib.contextmanager
def interrupted(after=0.3):
    """Presses Ctrl-C from another thread, which can only run if the work lets go of the GIL."""
    main = threading.get_ident()
    timer = threading.Timer(after, signal.pthread_kill, [main, signal.SIGINT])
    # A shell starts a background job with this signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt) as caught:
            yield caught
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("engine", ["auto", "dense", "tiles"])
def test_an_interrupted_universe_carries_on_from_where_it_was(engine):
    universe = Universe(CHAOS, engine=engine)
    with interrupted():
        universe.advance(FOR_EVER)
    universe.step()
    assert universe.pattern() == CHAOS.advance(universe.generation)


def test_an_interrupted_advance_hands_over_the_generation_reached():
    soup = Pattern.random(64, 64, seed=1, rule="B2/S")
    with interrupted() as caught:
        soup.advance(FOR_EVER, engine="hash")
    reached = caught.value.partial
    assert reached == soup.advance(reached.generation)


def test_a_search_for_objects_can_be_interrupted():
    # In this rule every cluster grows, and each is followed for a million generations.
    sparse = Pattern.random(2048, 2048, 0.05, seed=1, rule="B2/S")
    with interrupted():
        sparse.objects(max_period=2**20)


def test_an_interrupted_series_hands_over_its_samples():
    with interrupted() as caught:
        CHAOS.population_series(10**9, every=100)
    generations, populations = caught.value.partial
    assert populations[-1] == CHAOS.advance(generations[-1]).population


def test_an_interrupted_board_is_at_a_whole_generation():
    board = Board.from_pattern(8, 8, Pattern("glider"), edges="wrapped")
    start = board.to_pattern()
    with interrupted():
        board.advance(FOR_EVER)
    assert board.to_pattern() == start.advance(board.generation % 32)


@pytest.mark.parametrize(
    "work",
    [
        lambda: CHAOS.identify(FOR_EVER),
        lambda: CHAOS.gif(100_000),
        lambda: CHAOS.gif(2, step=FOR_EVER),
        lambda: Universe(CHAOS).run_toward(FOR_EVER, 1e9),
        lambda: Pattern.from_array(np.broadcast_to(0, (60_000, 60_000))),
    ],
)
def test_every_other_long_call_stops(work):
    with interrupted():
        work()


@pytest.mark.parametrize("is_spread", [False, True])
def test_an_interrupted_census_is_saved_and_handed_over(tmp_path, is_spread):
    file = tmp_path / "census.json"
    with ThreadPoolExecutor(1) as pool, interrupted(1) as caught:
        lidka.census("a", FOR_EVER, output=file, executor=pool if is_spread else None, batch=100)
    so_far = caught.value.partial
    assert so_far == lidka.Census.load(file)
    soups = max((numbers.stop for _, numbers in so_far.ranges), default=0) + 5
    assert lidka.census("a", soups, output=file) == lidka.census("a", soups)


def test_the_runs_of_threads_that_share_a_universe_add_up():
    universe = Universe(CHAOS)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda count: (universe.advance(count), universe.population), range(200)))
    assert universe.generation == sum(range(200))
    assert universe.pattern() == CHAOS.advance(universe.generation)


def test_another_thread_can_watch_a_run():
    universe, seen = Universe(CHAOS), []

    def watch():
        while universe.generation == 0:
            pass
        seen.append(universe.pattern())

    watcher = threading.Thread(target=watch)
    watcher.start()
    with interrupted(1):
        universe.advance(FOR_EVER)
    watcher.join()
    assert seen[0] == CHAOS.advance(seen[0].generation)


def use_every_thread(seed):
    soup = Pattern.random(2048, 2048, seed=seed, rule="B3/S23:T2048,2048")
    return soup.advance(64, threads=2), lidka.census(f"{seed}_", 20, threads=2)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_process_works_after_its_parent_has_used_threads(method):
    expected = [use_every_thread(seed) for seed in range(2)]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(use_every_thread, range(2)) == expected
