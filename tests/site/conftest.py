"""The built site, served under a sub-path, and a browser to read it with."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from sitekit import ROOT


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
            command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
            build = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
            assert build.returncode == 0, build.stderr
            (shared / "built").touch()
    return folder


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def handle(self):
        with suppress(ConnectionError):  # the browser has left the page
            super().handle()


@pytest.fixture(scope="session")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site.parent)) as www:
        threading.Thread(target=www.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{www.server_port}/{site.name}/"
        www.shutdown()


@pytest.fixture(scope="package")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("no chromium on PATH; install it, or set CHROMIUM to a browser's path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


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
