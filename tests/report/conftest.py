import pytest

from tests.report.site import Site


@pytest.fixture
def site(tmp_path):
    """A healthy pool that has had its first report."""
    site = Site(tmp_path)
    assert site.news() == (0, {"first": True})
    return site
