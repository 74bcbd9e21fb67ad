import shutil

import pytest

from torchtext_som.report.html import map_page

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium")
    assert path, "the browser tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(chromium, tmp_path):
    """Open a view, or some HTML, offline. Any script error or request fails the test."""
    file = tmp_path / "map.html"
    problems, contexts = [], []

    def open_page(view, width=1200, **options):
        file.write_text(view if isinstance(view, str) else map_page(view), encoding="utf-8")
        size = {"width": width, "height": 800}
        contexts.append(chromium.new_context(offline=True, viewport=size, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", problems.append)
        page.on("console", problems.append)  # a blocked request is reported here
        page.on("request", lambda sent: sent.url == file.as_uri() or problems.append(sent.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
