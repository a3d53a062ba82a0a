"""The built site, served under a sub-path, and a browser to read it with."""

import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from tests.site.pages import build, serve

# Nothing here needs a GPU, a spare process or the browser's own interface, and they cost time.
LEAN = [
    "--disable-gpu",
    "--disable-features=SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "InitialWebUI,PreloadTopChromeWebUI",
]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("BUILT_SITE"):  # saves a build while you work on these tests
        return Path(built).resolve()
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:  # the workers share one build
        shared = shared.parent
    folder = shared / "www" / "guide"
    with FileLock(shared / "build.lock"):
        if not (shared / "built").exists():
            build(folder)
            (shared / "built").touch()
    return folder


@pytest.fixture(scope="session")
def address(site):
    with serve(site) as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("no chromium on PATH; install it, or set CHROMIUM to a browser's path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=LEAN)


@pytest.fixture
def visit(browser, address):
    """Open a page. A script error, or a request that leaves the site, fails the test."""
    contexts, trouble = [], []

    def on_request(request):
        if not request.url.startswith((address, "data:", "blob:")):
            trouble.append(f"asked for {request.url}")

    def on_response(response):
        if response.status >= 400:
            trouble.append(f"{response.status} for {response.url}")

    def visit(path, **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        contexts.append(context)
        context.on("request", on_request)
        context.on("response", on_response)
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.goto(address + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []
