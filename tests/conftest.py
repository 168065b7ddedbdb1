import contextlib
import itertools
import logging
import os
from pathlib import Path

import pytest

from tests.rig import components
from tests.rig.components import COMPONENTS, components_of, is_test_code
from tests.rig.debian import why_unavailable
from tests.rig.pool import Pool
from tests.rig.tools import path_with_quick_awk, unavailable
from tests.rig.tree_cache import TreeCache
from tests.rig.turns import turn

LAB_POOLS = 3
# The tests of the probes' own scripts keep the system's awk.
PROBE_TESTS = ("tests/collect/", "tests/plan/test_overlay.py")
# Their tests take long or mostly wait, so one that started last would leave the other cores idle.
STARTED_FIRST = ("alone", "lab", "wheel", "ansible", "sshd", "powershell", "chromium")

# Tests start condorlint hundreds of times, and compiling it is a third of a short run.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class _RaiseCrash(logging.Handler):
    """The engine logs a check's crash and goes on. In a test the crash must fail it."""

    def emit(self, record):
        raise record.exc_info[1]


def pytest_configure(config):
    logging.getLogger("condorlint.engine").addHandler(_RaiseCrash())
    if config.pluginmanager.has_plugin("cacheprovider"):
        TreeCache.root = config.cache.mkdir("evaluated-trees")
    for name, description in COMPONENTS.items():
        config.addinivalue_line("markers", f"{name}: uses {description}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        for name in _components(item):
            item.add_marker(name)
        if _is_first_example(item) or not any(map(item.get_closest_marker, COMPONENTS)):
            item.add_marker("quick")
    if hasattr(config, "workerinput"):
        _share_out(items)


def _is_first_example(item):
    return item.originalname == "test_example" and item.name.endswith("-1]")


def _fixtures(item):
    return [each for definitions in item._fixtureinfo.name2fixturedefs.values() for each in definitions]


def _components(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    called = [item.function, *(fixture.func for fixture in _fixtures(item)), *parameters]
    return set().union(*map(components_of, filter(is_test_code, called)))


def _share_out(items):
    """Put the tests that share a pool or a module's fixture in one worker, with the longest groups first."""
    # A test that runs alone keeps the others waiting least when none has started.
    items.sort(key=_place_in_the_run)
    pools = itertools.cycle(range(LAB_POOLS))
    for item in items:
        if item.get_closest_marker("lab"):
            item.add_marker(pytest.mark.xdist_group(f"pool{next(pools)}"))
        elif any(fixture.scope == "module" for fixture in _fixtures(item)):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def _place_in_the_run(item):
    places = (place for place, name in enumerate(STARTED_FIRST) if item.get_closest_marker(name))
    return next(places, len(STARTED_FIRST))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    components.running_test = item
    with _turn_of(item), pytest.MonkeyPatch.context() as patch:
        if not item.nodeid.startswith(PROBE_TESTS):
            patch.setenv("PATH", path_with_quick_awk())
        return (yield)


def _turn_of(item):
    """Not a fixture, because the wait would then count as the test's own time."""
    worker = getattr(item.config, "workerinput", None)
    if not worker:
        return contextlib.nullcontext()
    workers = [f"gw{number}" for number in range(worker["workercount"])]
    shared = Path(item.config.option.basetemp).parent
    return turn(shared, worker["workerid"], workers, alone=item.get_closest_marker("alone"))


@pytest.fixture(scope="session")
def pool():
    """The four-host lab pool. A test leaves it healthy, through `pool.staged` or `pool.reset`."""
    if reason := why_unavailable():
        unavailable(reason)
    with Pool() as running:
        yield running
