import os
from itertools import chain, count, islice, repeat

import distributed
import pytest

from sayagain.errors import InputError
from sayagain.logs import batches
from tests.logs.samples import broker_lines, misheard_call, smooth_call, write_lines


@pytest.fixture
def outputs(sayagain, tmp_path, monkeypatch):
    """Everything that a replay of many batches writes, by way of running it."""
    monkeypatch.setattr(batches, "_BATCH_CALLS", 5)
    calls = [(misheard_call if n % 3 else smooth_call)(f"c{n}") for n in range(150)]
    lines = [*calls[:100], {"id": "bad", "turns": [{}]}, *chain(*map(broker_lines, calls[100:]))]
    log = write_lines(tmp_path / "log", lines)
    files = [tmp_path / name for name in ("output", "csv", "html")]

    def replay(*options):
        named = (f"--{file.name}={file}" for file in files)
        result = sayagain("replay", log, "--html-calls=20", *named, *options)
        assert result.code == 1 and "log:101: turns[0]" in result.err
        return result.out, *map(type(log).read_bytes, files)

    return replay


def test_all_cores_give_the_output_of_one(outputs):
    assert outputs() == outputs("--jobs", "1")


def test_a_dask_cluster_gives_the_same_output(outputs):
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        assert outputs("--scheduler", cluster.scheduler_address) == outputs("--jobs", "1")
        assert cluster.scheduler.n_tasks >= 30


def test_reading_stays_only_a_little_ahead_of_the_results():
    numbers = count()
    results = batches.map_batches(len, ([None] * number for number in numbers), jobs=2)
    assert [result for _, result in islice(results, 5)] == [0, 1, 2, 3, 4]
    results.close()
    assert next(numbers) < 15


def die(batch):
    os._exit(1)


def test_a_killed_worker_ends_the_run_even_while_a_big_batch_is_being_sent():
    with pytest.raises(InputError, match="a worker was killed"):
        list(batches.map_batches(die, repeat(["x" * 1_000_000], 20), jobs=2))
