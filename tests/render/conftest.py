import contextlib

import pytest

from tests.rig.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page, and fails the test on a console message, an error or a request."""

    @contextlib.contextmanager
    def open_page(html, **options):
        file, trouble = tmp_path / "page.html", []
        file.write_text(html, encoding="utf-8")
        with contextlib.closing(browser.new_page(**options)) as page:
            page.set_default_timeout(120_000)
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda each: trouble.append(each))
            page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
            page.goto(file.as_uri())
            yield page
        assert trouble == []

    return open_page
