import json
import os
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import lidka
from lidka import Census, Pattern
from lidka._cluster import search_soups

SOUPS = 600


@pytest.fixture(scope="module")
def whole():
    return lidka.census("lidka_", SOUPS)


def test_a_census_says_what_it_found(whole):
    assert (whole.rule, whole.symmetry, whole.soups) == ("B3/S23", "C1", SOUPS)
    assert whole.ranges == [("lidka_", range(SOUPS))]
    block = whole.table()[0]
    assert (block.name, (block.apgcode, block.count)) == (
        "block",
        next(iter(whole.objects.items())),
    )
    rarest = whole.table()[-1].apgcode
    assert rarest in Pattern(f"soup:{whole.samples[rarest][0]}").identify().census
    record = whole.longest_lived[0]
    assert Pattern(f"soup:{record.id}").identify().lifespan == record.lifespan
    assert lidka.census("lidka_", 1, first=12926).growing == ["lidka_12926"]


def test_an_id_opens_its_soup_in_any_symmetry_and_rule():
    found = lidka.census("u_", 3, symmetry="D8_1", rule="B38/S23")
    record = found.longest_lived[0]
    assert record.id.startswith("D8_1:B38/S23:u_")
    assert Pattern(f"soup:{record.id}").identify().lifespan == record.lifespan


def test_parts_add_up_to_the_whole_and_are_never_counted_twice(whole, tmp_path):
    lidka.census("lidka_", 200, output=tmp_path / "0.json")
    rest = lidka.census("lidka_", SOUPS - 200, first=200)
    assert lidka.merge(rest, tmp_path / "0.json") == whole
    with pytest.raises(ValueError, match="counted twice"):
        lidka.merge(whole, rest)


def test_a_search_resumes_from_a_file_of_the_command_line(whole, stored, tmp_path):
    # From `lidka census --root lidka_ --first 100 --soups 20 -o census.json`.
    file, saved = tmp_path / "census.json", (stored / "census.json").read_text()
    assert json.loads(saved)["version"] == 1
    with ThreadPoolExecutor(2) as pool:
        for executor in (None, pool):
            file.write_text(saved)
            reports = []
            resumed = lidka.census(
                "lidka_",
                SOUPS,
                output=file,
                executor=executor,
                progress=lambda *report, reports=reports: reports.append(report),
            )
            assert resumed == Census.load(file)
            assert (resumed.objects, resumed.samples) == (whole.objects, whole.samples)
            assert resumed.longest_lived == whole.longest_lived
            assert (reports[0] >= (20, SOUPS), reports[-1]) == (True, (SOUPS, SOUPS))


def test_a_file_of_another_search_is_left_as_it_is(whole, tmp_path):
    whole.save(tmp_path / "census.json")
    with pytest.raises(ValueError, match="different search"):
        lidka.census("other_", 5, output=tmp_path / "census.json")
    assert Census.load(tmp_path / "census.json") == whole


def test_a_bar_shows_only_when_asked_for_or_on_a_terminal(capsys):
    lidka.census("a", 5)
    assert capsys.readouterr() == ("", "")
    lidka.census("a", 5, progress=True)
    assert "100%" in capsys.readouterr().err


def test_any_executor_gives_the_same_census(whole):
    with ProcessPoolExecutor(2) as pool:
        assert lidka.census("lidka_", SOUPS, executor=pool, batch=250) == whole
        assert lidka.census("lidka_", 0, executor=pool) == lidka.census("lidka_", 0)


def test_what_a_task_has_no_time_for_is_sent_out_again(whole, monkeypatch):
    def hurried(empty, root, numbers, options):
        return search_soups(empty, root, numbers[:250], options)

    monkeypatch.setattr("lidka._cluster.search_soups", hurried)
    with ThreadPoolExecutor(1) as pool:
        assert lidka.census("lidka_", SOUPS, executor=pool) == whole


def test_an_explosive_rule_gives_the_ships_of_small_soups():
    small = lidka.census("a", 300, rule="B2/S", symmetry="small")
    with ThreadPoolExecutor(1) as pool:
        for executor in (None, pool):
            found = lidka.census("a", 300, rule="B2/S", executor=executor, batch=100)
            assert (found.symmetry, found.objects) == ("small", small.objects)
            assert found.abandoned.unsettled[0] == "C1:B2/S:a0"
            assert "B2/S is explosive" in found.remarks[0]
    assert "c orthogonal" in {ship.speed for ship in small.finds("spaceship")}


def test_finds_say_what_each_object_is(tmp_path):
    found = lidka.census("lidka_", 1, first=12926)
    (puffer,) = found.finds("guns", "puffers")
    assert (puffer.kind, puffer.speed, puffer.sample) == ("puffer", "c/12 diagonal", "lidka_12926")
    assert found.pattern(puffer.apgcode).identify().period == puffer.period
    assert found.soup(puffer.sample) == Pattern("soup:lidka_12926")
    found.save_report(tmp_path / "found.html", "puffer")
    page = (tmp_path / "found.html").read_text(encoding="utf-8")
    assert (puffer.apgcode in page, "xs4_33" in page) == (True, False)
    with pytest.raises(ValueError, match="html"):
        found.save_report(tmp_path / "found.json")
    with pytest.raises(ValueError, match="no kind"):
        found.finds("knightship")


def test_own_patterns_come_from_an_iterable_or_a_file(tmp_path):
    names = ["diehard", "r-pentomino", "gosper-gun"]
    found = lidka.census_of(iter(names), output=tmp_path / "census.json")
    assert found.diehards == [("pattern#1", 130, 0)]
    assert found.soup(found.largest[0].id).identify().lifespan == 1103
    assert [gun.period for gun in found.finds("gun")] == [30]
    for name in names:
        Pattern(name).save(tmp_path / f"{name}.rle")
    file = tmp_path / "all.rle"
    file.write_text("".join((tmp_path / f"{name}.rle").read_text() for name in names))
    assert lidka.census_of(file) == lidka.census_of(names, output=tmp_path / "census.json") == found
    with pytest.raises(ValueError, match="different search"):
        lidka.census_of(reversed(names), output=tmp_path / "census.json")


def test_patterns_before_a_faulty_one_are_kept():
    with pytest.raises(ValueError, match="pattern 2 is in B36/S23") as caught:
        lidka.census_of(["block", Pattern("block", rule="HighLife")])
    assert caught.value.partial.objects == {"xs4_33": 1}


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_census(tmp_path):
    soups, killed = 1500, []
    with (
        LocalCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=1,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=tmp_path,
        ) as cluster,
        Client(cluster) as client,
    ):
        processes = client.run(os.getpid)

        def kill_a_busy_worker(done, _total):
            busy = [worker for worker, tasks in client.processing().items() if tasks]
            if done and busy and not killed:
                os.kill(processes[busy[0]], signal.SIGKILL)
                killed.append(done)

        spread = lidka.census(
            "lidka_",
            soups,
            executor=client,
            batch=150,
            output=tmp_path / "census.json",
            progress=kill_a_busy_worker,
        )

    assert len(set(processes.values()) - {os.getpid()}) == 2
    assert 0 < killed[0] < soups
    assert spread.to_json() == lidka.census("lidka_", soups).to_json()
    assert Census.load(tmp_path / "census.json") == spread
