import pytest

from tests.rig.tools import unavailable
from tests.rig.tree_cache import TreeCache


def pytest_configure(config):
    if config.pluginmanager.has_plugin("cacheprovider"):
        TreeCache.root = config.cache.mkdir("evaluated-trees")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "pool" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.lab)


@pytest.fixture(scope="session")
def pool():
    """The four-host lab pool. A test leaves it healthy, through `pool.staged` or `pool.reset`."""
    from tests.rig.debian import why_unavailable
    from tests.rig.pool import Pool

    if reason := why_unavailable():
        unavailable(reason)
    with Pool() as running:
        yield running
