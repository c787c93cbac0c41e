from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from puzzlebus.runtime import tables
from puzzlebus.runtime.problems import Problem
from tests.handlers import Bystander


@pytest.fixture
def builds(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEBUS_CACHE", str(tmp_path / "cache"))
    return []


def load(builds, context=None, name="squares", **options):
    def fill(table):
        builds.append(name)
        yield 0.5
        table[:] = np.arange(10) ** 2

    return tables.cached(name, 10, fill, context or Bystander(), **options)


def test_a_table_is_built_once_however_many_ask(builds):
    context = Bystander()
    with ThreadPoolExecutor(4) as pool:
        loaded = list(pool.map(lambda _: load(builds, context), range(4)))
    tables._opened.clear()
    assert all(table[9] == 81 for table in [*loaded, load(builds)])
    assert len(builds) == 1 and 50 in [said.get("done") for said in context.said]


@pytest.mark.parametrize("damage", [lambda b: b[:5], lambda b: b"\1" + b[1:], lambda b: b""])
def test_a_damaged_table_is_built_again(builds, damage):
    load(builds)
    tables._opened.clear()
    path = tables.path_of("squares")
    path.write_bytes(damage(path.read_bytes()))
    assert load(builds).tolist() == [n * n for n in range(10)] and len(builds) == 2


def test_a_stopped_build_leaves_no_table(builds):
    context = Bystander()

    def fill(_):
        context.stop.set()
        yield 0

    assert tables.cached("squares", 10, fill, context) is None
    assert not tables.path_of("squares").exists()


def test_a_table_can_replace_another(builds):
    load(builds)
    load(builds, name="better", replaces="squares")
    assert not tables.path_of("squares").exists()


def test_a_cache_that_cannot_be_written_is_named(builds, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(Problem, match="PUZZLEBUS_CACHE"):
        load(builds)
