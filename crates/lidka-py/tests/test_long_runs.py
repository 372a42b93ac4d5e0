"""Runs that keep to a memory cap, and that carry on after a stop."""

import concurrent.futures
import multiprocessing

import numpy as np
import pytest
from distributed import Client, LocalCluster

from lidka import Pattern, _pools

GROWING = Pattern.random(20, 20, seed=1, rule="B2/S")


def test_a_stopped_run_carries_on_from_its_file_and_then_removes_it(tmp_path):
    output, unfinished = tmp_path / "out.mc", tmp_path / "out.unfinished.mc"
    with pytest.raises(MemoryError, match="out.unfinished.mc") as stop:
        GROWING.advance(2500, output=output, engine="tiles", memory="2MiB")
    assert Pattern.load(unfinished) == stop.value.partial
    with pytest.raises(ValueError, match="already at generation"):
        Pattern.resume(unfinished, 1, output=output)

    result = Pattern.resume(unfinished, 2500, output=output, engine="tiles")
    assert result == Pattern.load(output) == GROWING.advance(2500, engine="tiles")
    assert list(tmp_path.iterdir()) == [output]


def test_an_output_that_cannot_be_written_is_refused_before_an_endless_run(tmp_path):
    with pytest.raises(FileNotFoundError):
        GROWING.advance(10**30, output=tmp_path / "nowhere" / "out.mc")


def test_scattered_cells_and_long_series_are_refused_past_the_cap():
    cells = np.random.default_rng(1).integers(0, 2**40, (1_000_000, 2))
    with pytest.raises(MemoryError, match="memory cap of 64 MiB"):
        Pattern.from_cells(cells, memory="64MiB")
    with pytest.raises(MemoryError, match="series"):
        Pattern("glider").population_series(16_000_000, memory="32MiB")


def test_a_generator_of_cells_is_read_only_as_far_as_the_cap():
    cells = ((64 * x, 0) for x in range(10**7))
    with pytest.raises(MemoryError, match="memory cap"):
        Pattern.from_cells(cells, memory="32MiB")
    assert next(cells)[0] < 64 * 10**6


def test_a_pattern_saved_under_a_cap_loads_whole(tmp_path):
    soup = Pattern.random(4000, 4000, 0.05, seed=1)
    soup.save(tmp_path / "tight.mc", memory="1MiB")
    soup.save(tmp_path / "roomy.mc")
    assert (tmp_path / "tight.mc").stat().st_size > (tmp_path / "roomy.mc").stat().st_size
    assert Pattern.load(tmp_path / "tight.mc", memory="64MiB") == soup


def test_only_work_in_a_pool_shares_the_default_cap():
    assert _pools.default_memory(800, 4) is None
    spawn = multiprocessing.get_context("spawn")
    for pool in (
        concurrent.futures.ThreadPoolExecutor(1),
        concurrent.futures.ProcessPoolExecutor(1, spawn),
    ):
        with pool:
            assert pool.submit(_pools.default_memory, 800, 4).result() == 200


def test_a_dask_task_keeps_to_its_share_of_the_workers_limit(tmp_path):
    def series():
        return Pattern("glider").population_series(16_000_000)

    with (
        LocalCluster(
            host="127.0.0.1",
            n_workers=1,
            threads_per_worker=4,
            memory_limit="1GB",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=tmp_path,
        ) as cluster,
        Client(cluster) as client,
    ):
        assert client.submit(_pools.default_memory, 10**12, 64).result() == 150_000_000
        with pytest.raises(MemoryError, match="series"):
            client.submit(series).result()
